#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "stance/core/detail/exact_number.hpp"
#include "stance/graph/detail/containers/list.hpp"
#include "stance/graph/detail/short_time.hpp"
#include "stance/graph/detail/text/diagnostic_list.hpp"

// A graph as it is written, before any name is looked up.

namespace stance::detail {

/// A name, and where it stands. Both are empty if it is absent.
struct Token {
  std::string text;
  Span span;
};

/// A number, a time, a text or a name. Once the constants are filled in, a name is a value's.
struct Operand {
  /// `Broken` has had its error, and raises no more.
  enum class Kind : std::uint8_t { Number, Time, Text, Name, Broken };
  /// What its place in the line takes, besides a name.
  enum class Use : std::uint8_t { Number, Time, NumberOrText, Constant };

  Kind kind = Kind::Number;
  Use use = Use::Number;
  Span span;
  double number = 0;  ///< A time is in seconds.
  ExactNumber exact;  ///< A number with no unit again, for comparisons.
  std::string name;   ///< It is kept when a constant's value is filled in.
  /// Without its quotes. Every use of a constant shares it, and a loaded graph points at it.
  std::shared_ptr<const std::string> text;
  bool countsFrames = false;             ///< `frames` follows it, and it isn't a time yet.
  short_time::Duration frameLength = 0;  ///< For a time that was written in frames.
  bool endsRange = false;                ///< The operand before it starts the range.
};

/// A trigger, an event or an action.
struct WrittenCall {
  Token name;
  List<Operand> operands;
  List<Span> commas;
};

/// Each kind of term uses the parts that it needs.
struct WrittenTerm : WrittenCall {
  std::size_t kind = 0;  ///< Its place in `kTermKinds`.
  Span span;             ///< Without any `!`.
  std::string text;      ///< As written, with any `!`.
  bool negated = false;
  Token state;              ///< It is looked up as a target is.
  std::uint8_t option = 0;  ///< Such as which comparison it is.
};

struct WrittenTarget {
  Token name;
  std::optional<Operand> weight;
  std::optional<Operand> mostInARow;
  std::string odds;  ///< The weight and any `max`, as written.
};

struct WrittenRule {
  [[nodiscard]] bool IsChoice() const {
    return targets.size() > 1 || (targets.size() == 1 && !targets[0].odds.empty());
  }

  Span span;
  bool once = false;
  bool forces = false;
  bool resets = false;
  bool pushes = false;
  List<WrittenTerm> terms;
  List<WrittenTarget> targets;
  List<WrittenCall> actions;
  std::string condition;  ///< As written, with any `once`.
  std::string text;       ///< The whole line, without its comment.
};

/// `on enter Play("slam")`
struct WrittenStateAction {
  enum class Moment : std::uint8_t { Enter, Stay, Exit };

  Span span;
  Moment moment = Moment::Enter;
  List<WrittenCall> actions;
  std::string text;  ///< The whole line, without its comment.
};

/// The words after a header, each where it stands.
struct HeaderWords {
  std::optional<Span> uninterruptible;
  std::optional<Span> instant;
  std::optional<Operand> cooldown;
  std::optional<Span> replace;
  std::string cooldownText;  ///< As written.
};

/// A line `...`, and how much of its section stands above it.
struct BaseLinesMark {
  Span span;
  std::size_t rulesAbove = 0;
  std::size_t stateActionsAbove = 0;
};

struct WrittenSection {
  [[nodiscard]] bool IsAnyState() const { return SameLetters(name.text, "AnyState"); }

  Token name;  ///< Its text is empty if the header couldn't be read.
  HeaderWords words;
  List<WrittenRule> rules;
  List<WrittenStateAction> stateActions;
  std::optional<BaseLinesMark> baseLines;
  List<Token> headersInVariants;  ///< Other files' headers of this same section.
};

struct WrittenConstant {
  Token name;
  std::optional<Operand> value;  ///< Empty after an error.
  List<Token> replaced;          ///< Where the bases define it.
};

/// A line that has an error. An editor still wants the names that came before it.
struct BrokenRule {
  Token section;
  WrittenRule readSoFar;
};

/// What one file says, or a variant together with its bases.
struct Contents {
  List<WrittenConstant> constants;
  std::optional<Operand> rate;
  std::optional<Operand> base;    ///< The path after `extends`.
  List<WrittenSection> sections;  ///< Their rules are tried in this order.
};

struct Document : Contents {
  /// For a message at `from`: "line 5", and which file if it is another.
  [[nodiscard]] std::string LineOf(Span span, Span from) const {
    return "line " + std::to_string(span.line) +
           (span.file != from.file ? " of " + Quoted(files[span.file].name) : "");
  }

  List<SourceFile> files;  ///< The one that was asked for, then its base, and so on.
  List<BrokenRule> brokenRules;
  DiagnosticList diagnostics;
  bool lacksBase = false;  ///< One couldn't be read, so there is no point in looking names up.
};

}  // namespace stance::detail
