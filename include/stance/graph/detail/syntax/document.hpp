#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stance/graph/detail/text/diagnostic_list.hpp"

// A graph as it is written, before any name is looked up.

namespace stance::detail {

/// A number, or a value's name.
struct Operand {
  Place place;
  double number = 0;  ///< In seconds, after `after`.
  std::string valueName;
};

struct WrittenTerm {
  Place place;
  std::string name;  ///< Empty for `after`.
  bool negated = false;
  std::optional<Operand> operand;
};

struct WrittenRule {
  Place place;
  std::vector<WrittenTerm> terms;
  Place targetPlace;
  std::string target;
  std::string condition;  ///< As written.
  std::string text;       ///< Without its comment.
};

struct WrittenSection {
  [[nodiscard]] bool IsAnyState() const { return SameLetters(name, "AnyState"); }

  Place place;
  std::string name;  ///< Empty if the header couldn't be read.
  std::vector<WrittenRule> rules;
};

struct Document {
  std::string file;
  std::string text;
  std::vector<WrittenSection> sections;
  Faults faults;
};

}  // namespace stance::detail
