#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stance/graph/detail/text/diagnostic_list.hpp"

// A graph as it is written, before any name is looked up.

namespace stance::detail {

/// A number, or a value's name.
struct Operand {
  Span span;
  double number = 0;  ///< In seconds, after `after`.
  std::string valueName;
};

struct WrittenTerm {
  Span span;
  std::string name;  ///< Empty for `after`.
  bool negated = false;
  std::optional<Operand> operand;
};

struct WrittenRule {
  Span span;
  std::vector<WrittenTerm> terms;
  Span targetSpan;
  std::string target;
  std::string condition;  ///< As written.
  std::string text;       ///< Without its comment.
};

struct WrittenSection {
  [[nodiscard]] bool IsAnyState() const { return SameLetters(name, "AnyState"); }

  Span span;
  std::string name;  ///< Empty if the header couldn't be read.
  std::vector<WrittenRule> rules;
};

struct Document {
  std::string file;
  std::string text;
  std::vector<WrittenSection> sections;
  DiagnosticList faults;
};

}  // namespace stance::detail
