#pragma once

// The syntax tree: a graph as it is written, before any name is looked up.

#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stance/core/detail/exact_number.hpp"
#include "stance/core/detail/time.hpp"
#include "stance/graph/detail/operation.hpp"
#include "stance/graph/detail/relation.hpp"
#include "stance/graph/detail/text/diagnostic_list.hpp"

namespace stance::detail {

/// A name, and where it stands. Its text is empty if it is absent.
struct WrittenName {
  std::string_view text;
  Span span;
};

/// A term of a condition, an action, or an operand of one of those. The parser goes by form alone,
/// and constants.hpp then settles what each name is.
struct Expression {
  enum class Kind : std::uint8_t {
    Number,
    Time,
    Text,
    Name,      ///< Once the constants are filled in, a value's, or `dt`.
    Variable,  ///< The file's.
    Field,     ///< Its name is such as `Hit.Damage`.
    Formula,   ///< Its operands are joined from the left, each by its own `operation`.
    Random,    ///< A whole number between its two operands.
    Broken,    ///< It has had its error, and raises no more.
    Assign,    ///< An action, whose one operand is the variable's new value.
    Send,      ///< An action, whose name is an event's.
    // The rest are conditions.
    Call,       ///< A trigger, an event or an action. Only the bindings tell which.
    Compare,    ///< Of two operands.
    Chance,     ///< Its operand is in percent.
    In,         ///< Its name is looked up as a target is.
    After,      ///< One operand, or the two ends of a range.
    Every,      ///< The same.
    EveryTick,  ///< It keeps the operand `tick`, which the game may bind as a value.
    For,        ///< It takes all the terms before it.
    All,        ///< Terms that are joined by `&`.
    Any,        ///< Those that are joined by `or`.
  };

  [[nodiscard]] bool IsGroup() const { return kind == Kind::All || kind == Kind::Any; }
  [[nodiscard]] bool IsCondition() const { return kind >= Kind::Call || negated; }
  [[nodiscard]] bool IsFixed() const { return kind == Kind::Number || kind == Kind::Time; }

  /// Of a `Time`. One in seconds is put on the clock's grid, so that 16.667ms is one frame.
  [[nodiscard]] Duration Length() const {
    if (frameLength != 0) return static_cast<Duration>(number.nearest) * frameLength;
    return std::llround(number.nearest * (kUnitsPerSecond / kGrid)) * kGrid;
  }

  Kind kind = Kind::Number;
  std::optional<Operation> operation{};  ///< In a formula, or for `+=` and its like.
  Relation relation = Relation::Less;
  bool negated = false;
  bool countsFrames = false;   ///< `frames` follows it, and it isn't a time yet.
  bool mayBeArrow = false;     ///< `A > B do X`, which compares because no section is named `B`.
  std::uint16_t variable = 0;  ///< For `Variable` and `Assign`: its place among the variables.
  Span span{};                 ///< Without any `!`.
  WrittenName name{};
  /// As written, with any `!`, in its own line or a constant's. Or a text without its quotes.
  std::string_view text{};
  ExactNumber number{};  ///< A time is in seconds, or in frames if it has a `frameLength`.
  Duration frameLength = 0;
  std::vector<Expression> operands{};
};

struct WrittenTarget {
  WrittenName name;
  std::vector<Expression> weight;      ///< One or none, which is smaller than an optional.
  std::vector<Expression> mostInARow;  ///< The same.
  std::string_view odds;               ///< The weight and any `max`, as written.
};

struct WrittenRule {
  [[nodiscard]] bool IsChoice() const {
    return targets.size() > 1 || (targets.size() == 1 && !targets[0].odds.empty());
  }

  /// `after 2s` as the whole condition, which holds once in each visit.
  [[nodiscard]] bool IsLoneWait() const {
    return terms.size() == 1 && terms[0].kind == Expression::Kind::After && !terms[0].negated;
  }

  Span span;
  bool once = false;
  bool forces = false;
  bool resets = false;
  bool pushes = false;
  bool picksBest = false;
  bool hasPlainArrow = false;  ///< `>`, and not `->`.
  std::vector<Expression> terms;
  std::vector<WrittenTarget> targets;
  std::vector<Expression> actions;
  std::string_view condition;  ///< As written, with any `once`.
  std::string_view text;       ///< The whole line, without its comment.
};

/// `on enter Play("slam")`
struct WrittenStateAction {
  enum class Moment : std::uint8_t { Enter, Stay, Exit };

  Span span;
  Moment moment = Moment::Enter;
  bool once = false;
  std::vector<Expression> actions;
  std::string_view text;  ///< The whole line, without its comment.
};

/// An argument after `is`, or a template's parameter with any default.
struct WrittenArgument {
  WrittenName name;               ///< The parameter's. Empty for an argument that goes by position.
  std::vector<Expression> value;  ///< One or none.
  WrittenName written;            ///< The value's text.
};

/// `is Strike(4 frames, Then = Crouch)`
struct IsClause {
  WrittenName name;  ///< The template's.
  std::vector<WrittenArgument> arguments;
};

/// The words after a header, each where it stands.
struct HeaderWords {
  /// As a header would have them, without `replace`, `template` and `is`.
  [[nodiscard]] std::vector<std::string> Texts() const {
    std::vector<std::string> texts;
    if (final) texts.emplace_back("final");
    if (parallel) texts.emplace_back("parallel");
    if (history) texts.emplace_back("history");
    if (uninterruptible) texts.emplace_back("uninterruptible");
    if (instant) texts.emplace_back("instant");
    if (!cooldown.empty()) texts.emplace_back(cooldownText.text);
    return texts;
  }

  std::optional<Span> final, parallel, history, uninterruptible, instant, replace;
  std::vector<Expression> cooldown;  ///< One or none.
  WrittenName cooldownText;          ///< As written, with its word.
  std::optional<Span> isTemplate;
  std::shared_ptr<const IsClause> is;  ///< Null if there is none, and once the copy is made.
  std::uint32_t isWrittenIn = 0;  ///< The number of the copy whose template has that `is`, or 0.
};

/// Those that stand alone, as all but `cooldown` do.
inline constexpr std::pair<const char*, std::optional<Span> HeaderWords::*> kHeaderMarks[] = {
    {"final", &HeaderWords::final},     {"parallel", &HeaderWords::parallel},
    {"history", &HeaderWords::history}, {"uninterruptible", &HeaderWords::uninterruptible},
    {"instant", &HeaderWords::instant}, {"replace", &HeaderWords::replace}};

/// A line `...`, and how much of its section stands above it.
struct BaseLinesMark {
  Span span;
  std::size_t rulesAbove = 0;
  std::size_t stateActionsAbove = 0;
};

struct WrittenSection {
  [[nodiscard]] bool IsAnyState() const { return SameLetters(name.text, "AnyState"); }

  WrittenName name;  ///< Its text is empty if the header couldn't be read.
  HeaderWords words;
  std::vector<WrittenArgument> parameters;  ///< Of a template.
  std::vector<WrittenRule> rules;
  std::vector<WrittenStateAction> stateActions;
  std::optional<BaseLinesMark> baseLines;
  std::vector<WrittenName> headersInVariants;  ///< Others that were merged with it.
  /// It has `...` or `replace`, and no base or template has turned up for those.
  bool lacksBase = false;
  bool hasShortHeader = false;  ///< It was written as `[.Windup]`, which is an error.
  bool hasHeader = true;  ///< Else it is a parent, whose name stands in its first child's header.
};

/// A constant, or a variable with its first value.
struct WrittenConstant {
  WrittenName name;
  Expression value;
  bool isVariable = false;
  std::string_view text;              ///< The whole line, without its comment.
  std::vector<WrittenName> replaced;  ///< Where the bases define it.
};

/// One name of a line such as `event Coin, Esc`.
struct Declaration {
  enum class Kind : std::uint8_t { Event, StateEvent, Press, Value };

  /// The words that begin its line.
  [[nodiscard]] std::string Words() const {
    constexpr const char* kWords[] = {"event", "state event", "press", "value"};
    return kWords[static_cast<std::size_t>(kind)];
  }

  Kind kind = Kind::Event;
  WrittenName name;
  std::vector<Expression> first;  ///< One or none: the number at which the tools start a value.
};

/// What one file says, or that together with its bases and what they include.
struct Contents {
  std::vector<WrittenConstant> constants;
  std::vector<Declaration> declarations;
  std::optional<Expression> rate;
  std::optional<Expression> base;         ///< The path after `extends`.
  std::vector<Expression> includes;       ///< The paths after `include`.
  std::vector<WrittenSection> sections;   ///< In the order of the file.
  std::vector<WrittenSection> templates;  ///< With their children. The parser leaves them above.
};

/// One use of a template. Its number is 1 more than its place among them, and is its
/// `Span::origin`.
struct Copy {
  std::string_view section;  ///< The full name of the one that says `is`.
  std::shared_ptr<const IsClause> clause;
  std::uint32_t outer = 0;  ///< The number of the copy whose template has that `is`, or 0.
};

struct Document : Contents {
  /// For a message at `from`: "line 5", and which file if it is another.
  [[nodiscard]] std::string LineOf(Span span, Span from) const {
    return "line " + std::to_string(span.line) +
           (span.file != from.file ? " of " + Quoted(files[span.file].name) : "");
  }

  /// Whether it has no states, but something that another file could include.
  [[nodiscard]] bool IsOnlyToInclude() const {
    return sections.empty() &&
           !(templates.empty() && constants.empty() && declarations.empty() && includes.empty());
  }

  /// Null if there is none.
  [[nodiscard]] const Declaration* FindDeclaration(std::string_view name) const {
    const NameIndex::Match match = declaredNames.Find(name);
    return match.IsUnique() ? &declarations[match.value] : nullptr;
  }

  /// Whether that text is in an included file.
  [[nodiscard]] bool IsIncluded(Span span) const { return files[span.file].isIncluded; }

  /// The view lasts as long as this document or any copy of it.
  std::string_view Keep(std::string text) {
    return *texts.emplace_back(std::make_shared<const std::string>(std::move(text)));
  }

  std::vector<SourceFile>
      files;  ///< The one that was asked for, its bases in turn, and then those included.
  std::vector<std::shared_ptr<const std::string>> texts;  ///< What the tree points into.
  NameIndex declaredNames;                                ///< It is filled as the files are merged.
  std::vector<Copy> copies;                 ///< An outer one comes before those inside it.
  std::vector<WrittenConstant> passedOver;  ///< Included constants and variables that nothing uses.
  std::vector<Span> brokenLines;
  std::vector<WrittenName> constantUses;  ///< Variables too. Once filled in, the tree has none.
  DiagnosticList diagnostics;
  std::size_t ruleCount = 0;  ///< Of those read, in all the files.
  bool isPartial = false;     ///< Some of it wasn't read, so there is no point in looking names up.
};

/// Calls `visit` with each term that is no group, and whether an odd number of `!` turn it around.
template <class TVisit>
void ForEachTerm(std::span<const Expression> terms, const TVisit& visit, bool isInverted = false) {
  for (const Expression& term : terms) {
    term.IsGroup() ? ForEachTerm(term.operands, visit, isInverted != term.negated)
                   : static_cast<void>(visit(term, isInverted != term.negated));
  }
}

/// Whether `test` holds for any of those.
template <class TTest>
bool HasTerm(std::span<const Expression> terms, const TTest& test) {
  bool found = false;
  ForEachTerm(terms, [&](const Expression& term, bool isInverted) {
    found = found || test(term, isInverted);
  });
  return found;
}

/// Calls `visit` with each term, weight and action of a rule, in the order of the line. Operands
/// are left to it.
template <class TRule, class TVisit>
void ForEachExpression(TRule& rule, TVisit visit) {
  for (auto& term : rule.terms) visit(term);
  for (auto& target : rule.targets) {
    for (auto& weight : target.weight) visit(weight);
    for (auto& most : target.mostInARow) visit(most);
  }
  for (auto& action : rule.actions) visit(action);
}

/// The same for a whole section, with its cooldown and the actions of its `on` lines.
template <class TSection, class TVisit>
void ForEachExpressionIn(TSection& section, TVisit visit) {
  for (auto& cooldown : section.words.cooldown) visit(cooldown);
  for (auto& line : section.stateActions) {
    for (auto& action : line.actions) visit(action);
  }
  for (auto& rule : section.rules) ForEachExpression(rule, visit);
}

}  // namespace stance::detail
