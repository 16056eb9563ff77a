#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "stance/graph/detail/text/diagnostic_list.hpp"

// A graph as it is written, before any name is looked up.

namespace stance::detail {

/// A name, and where it stands. Both are empty if it is absent.
struct Token {
  std::string text;
  Span span;
};

/// A number, or a value's name.
struct Operand {
  Span span;
  double number = 0;  ///< A time is in seconds.
  std::string name;
};

struct WrittenTerm {
  std::size_t kind = 0;  ///< Its place in `kTermKinds`.
  Span span;             ///< Without any `!`.
  bool negated = false;
  Token name;  ///< Of a trigger or an event.
  std::vector<Operand> operands;
};

struct WrittenRule {
  Span span;
  std::vector<WrittenTerm> terms;
  Token target;
  std::string condition;  ///< As written.
  std::string text;       ///< The whole line, without its comment.
};

struct WrittenSection {
  [[nodiscard]] bool IsAnyState() const { return SameLetters(name.text, "AnyState"); }

  Token name;  ///< Its text is empty if the header couldn't be read.
  std::vector<WrittenRule> rules;
};

/// A line that has an error. An editor still wants the names that came before it.
struct BrokenRule {
  std::optional<std::size_t> section;
  WrittenRule readSoFar;
};

struct Document {
  std::vector<SourceFile> files;
  std::vector<WrittenSection> sections;  ///< Their rules are tried in this order.
  std::vector<BrokenRule> brokenRules;
  DiagnosticList diagnostics;
};

}  // namespace stance::detail
