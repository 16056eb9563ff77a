#pragma once

// Writes one line of a template as it stands in one copy. The text is what a person would have
// written there, so it can be shown, saved and read again. Each token keeps its real place.

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stance/graph/detail/syntax/copy_scopes.hpp"
#include "stance/graph/detail/syntax/line_reader.hpp"
#include "stance/graph/detail/syntax/pattern.hpp"

namespace stance::detail {

class LineWriter {
 public:
  LineWriter(Document& document, const CopyScopes& scopes, const StateTree& tree,
             const Patterns& patterns)
      : document_{document}, scopes_{scopes}, tree_{tree}, patterns_{patterns} {}

  /// How many bytes the line would have. It keeps nothing, reports nothing, and gives up early on
  /// one that is too long.
  std::size_t Measure(const Pattern& line, ReadingPlace at) {
    WriteLine(line, at, true);
    return text_.size();
  }

  /// Empty after an error.
  std::optional<LineReader> Write(const Pattern& line, ReadingPlace at) {
    WriteLine(line, at, false);
    if (text_.size() > kMaxLineBytes) {
      Fail(start_, "with its arguments, the line is longer than the limit of " +
                       std::to_string(kMaxLineBytes) + " bytes; make a long one a constant");
    }
    if (isBroken_) return std::nullopt;
    const std::string_view kept = document_.Keep(text_);
    for (std::size_t i = 0; i < tokens_.size(); ++i)
      tokens_[i].written = kept.substr(offsets_[i], tokens_[i].written.size());
    tokens_.push_back(line.tokens.back());
    return LineReader{std::exchange(tokens_, {}), std::exchange(places_, {}), start_};
  }

 private:
  using Role = Pattern::Role;
  using Kind = Expression::Kind;

  /// Of parameters that are passed on, or that are each other's defaults.
  static constexpr std::size_t kMostSteps = 4 * kMaxTemplateDepth;

  void WriteLine(const Pattern& line, ReadingPlace at, bool onlyMeasures) {
    text_.clear();
    tokens_.clear();
    places_.clear();
    offsets_.clear();
    isBroken_ = false;
    onlyMeasures_ = onlyMeasures;
    start_ = line.span;
    start_.origin = origin_ = at.copy;
    state_ = at.state;
    WritePattern(line, at, 0);
  }

  /// `steps` is 0 for the line itself.
  void WritePattern(const Pattern& pattern, ReadingPlace at, std::size_t steps) {
    auto name = pattern.names.begin();
    for (const Token* token = pattern.tokens.data(); token->kind != Token::Kind::End;) {
      if (isBroken_ || text_.size() > kMaxLineBytes) return;
      if (token != pattern.tokens.data())
        text_.append(token[-1].written.data() + token[-1].written.size(), token->written.data());
      const bool isName = name != pattern.names.end() && name->written.span.column == token->column;
      const Token* end = token + 1;
      while (isName && end->column < name->written.span.endColumn) ++end;
      if (steps == 0) {
        use_ = {start_.file, start_.line, token->column, end[-1].endColumn};
        origin_ = start_.origin;
      }
      if (isName && WriteName(*name++, *end, at, steps)) {
        token = end;
      } else {
        Append(*token, {pattern.span.file, pattern.span.line, token->column, token->endColumn});
        ++token;
      }
    }
  }

  /// False if the name stays as it is. `next` is the token after it.
  bool WriteName(const Pattern::Name& name, const Token& next, ReadingPlace at, std::size_t steps) {
    if (name.role >= Role::State && WriteState(name, at, steps)) return true;
    std::string_view field = name.written.text;
    const std::string_view first = TakePart(field);
    std::optional<ReadingPlace> argument = scopes_.FindArgument(first, at);
    if (!argument || (name.role == Role::Called && IsFunctionsName(first))) return false;
    // A parameter that is only passed on stands for its own argument.
    for (std::optional<ReadingPlace> passed = argument; passed;) {
      argument = passed;
      if (!CountStep(steps, *argument)) return true;
      passed = IsPath(*argument->within)
                   ? scopes_.FindArgument(argument->within->written.text, *argument)
                   : std::nullopt;
    }
    const WrittenArgument& given = *argument->within;
    const Expression& value = given.value[0];
    // In `Damage(Damage)`, only the second can be the number.
    if (name.role == Role::Called && !IsPath(given) && value.kind != Kind::Call) return false;
    BeginArgument(first);
    if (!CheckFit(given, name.role, next)) return true;

    const bool hasParentheses = NeedsParentheses(value, next);
    if (hasParentheses) AppendText("(", given.written.span);
    WritePattern(patterns_.Of(given.written.text), *argument, steps);
    if (hasParentheses) AppendText(")", given.written.span);
    if (!field.empty()) AppendText(name.written.text.substr(first.size()), name.written.span);
    return true;
  }

  /// False if it may be a number after all.
  bool WriteState(const Pattern::Name& name, ReadingPlace at, std::size_t steps) {
    std::string path{name.written.text};
    Span place = name.written.span;
    NameIndex::Match match = scopes_.FindOwnState(path, at);
    for (;; match = scopes_.FindOwnState(path, at)) {
      const std::string_view first = FirstParts(path, 1);
      const std::optional<ReadingPlace> argument = scopes_.FindArgument(first, at);
      // A parameter `IdleState` is a closer match than a state `Idle`.
      if (!argument ||
          (match.Exists() && (first != path || SameLetters(ShortName(NameOf(match)), path))))
        break;
      const WrittenArgument& given = *argument->within;
      if (!CountStep(steps, *argument)) return true;
      if (name.role == Role::StateOrNumber && !IsPath(given)) return false;
      if (first == path) {
        BeginArgument(name.written.text);
        place = given.written.span;
      }
      if (!IsPath(given)) {
        RefuseArgument(given, "a state's name");
        return true;
      }
      path = std::string{given.written.text} + path.substr(first.size());
      at = *argument;
    }
    if (match.Exists() && !match.IsUnique())
      Fail(Placed(place), tree_.AmbiguityMessage(path, match));
    if (!match.Exists()) match = scopes_.FindOuterState(path, at);
    if (match.IsUnique() && !Means(path, match)) {
      path = NameOf(match);
      if (!Means(path, match)) path.insert(0, "AnyState.");
    }
    AppendText(path, place);
    return true;
  }

  [[nodiscard]] std::string_view NameOf(NameIndex::Match state) const {
    return tree_.Nodes()[state.value].section->name.text;
  }

  /// Whether that name, in the line as it is written out, would mean the state.
  [[nodiscard]] bool Means(std::string_view name, NameIndex::Match state) const {
    const NameIndex::Match match = tree_.Find(name, state_);
    return match.IsUnique() && match.value == state.value;
  }

  // ---- Arguments

  static bool IsPath(const WrittenArgument& argument) {
    return !argument.value[0].IsFixed() && IsName(argument.written.text, true);
  }

  /// So `min(Ammo, Max)` still works beside a parameter `Min`.
  static bool IsFunctionsName(std::string_view name) {
    return std::ranges::count(kFunctions, name, &Function::name) != 0;
  }

  /// False after an error.
  bool CountStep(std::size_t& steps, ReadingPlace argument) {
    if (++steps <= kMostSteps) return true;
    Fail(Placed(argument.within->written.span),
         "this default leads back to itself, or through more than " + std::to_string(kMostSteps) +
             " others");
    return false;
  }

  /// The tokens that follow are that parameter's argument.
  void BeginArgument(std::string_view parameter) {
    if (onlyMeasures_ || origin_ != start_.origin) return;
    origin_ = document_.diagnostics.AddOrigin(
        {document_.copies[start_.origin - 1].section, parameter, use_});
  }

  /// False after an error.
  bool CheckFit(const WrittenArgument& given, Role role, const Token& next) {
    const Expression& value = given.value[0];
    const bool isName = IsPath(given) && CountParts(given.written.text) == 1;
    const bool isAction = !value.negated && (value.kind == Kind::Call || value.kind == Kind::Send);
    if ((role == Role::Called || role == Role::Name) && !isName) {
      RefuseArgument(given, "only a name");
    } else if (role == Role::Action && !isName && !isAction) {
      RefuseArgument(given, "an action");
    } else if (IsFrames(next) && (value.kind == Kind::Time || value.countsFrames)) {
      RefuseArgument(given, "a number with no unit, as 'frames' follows it");
    }
    return !isBroken_;
  }

  void RefuseArgument(const WrittenArgument& given, const std::string& wanted) {
    Fail(Placed(given.written.span),
         "that place takes " + wanted + ", and not " + Quoted(given.written.text));
  }

  static bool IsFrames(const Token& token) {
    return token.kind == Token::Kind::Word &&
           (SameLetters(token.written, "frames") || SameLetters(token.written, "frame"));
  }

  /// An argument counts as if it were in parentheses. They are left out where they change nothing.
  [[nodiscard]] bool NeedsParentheses(const Expression& value, const Token& next) const {
    const bool isOnePiece = value.kind <= Kind::Name || value.kind == Kind::Field ||
                            value.kind == Kind::Call || value.kind == Kind::Send;
    if (isOnePiece && !value.negated && !(value.IsFixed() && value.number.nearest < 0))
      return false;
    const auto isAmong = [](const Token& token, std::string_view signs) {
      return token.kind == Token::Kind::Sign && token.meaning.size() == 1 &&
             signs.find(token.meaning) != std::string_view::npos;
    };
    if (tokens_.empty()) return true;
    if (isAmong(tokens_.back(), "(,") && isAmong(next, "),")) return false;
    // With parentheses alone after it, `before` would be a trigger.
    const std::string_view last =
        std::string_view{text_}.substr(offsets_.back(), tokens_.back().written.size());
    return !SameLetters(last, "before") || value.IsCondition() || isAmong(next, "+-*/") ||
           IsFrames(next);
  }

  // ---- The line

  [[nodiscard]] Span Placed(Span span) const {
    span.origin = origin_;
    return span;
  }

  void Append(Token token, Span place) {
    token.isJoined =
        !tokens_.empty() && offsets_.back() + tokens_.back().written.size() == text_.size();
    token.column = use_.column;
    token.endColumn = use_.endColumn;
    offsets_.push_back(text_.size());
    text_ += token.written;
    tokens_.push_back(token);
    places_.push_back(Placed(place));
  }

  /// Names and signs, which all have that one place.
  void AppendText(std::string_view text, Span place) {
    for (const Token& token : Lexer::Split(text)) {
      if (token.kind != Token::Kind::End) Append(token, place);
    }
  }

  void Fail(Span span, const std::string& message) {
    if (!isBroken_ && !onlyMeasures_) document_.diagnostics.Error(span, message);
    isBroken_ = true;
  }

  Document& document_;
  const CopyScopes& scopes_;
  const StateTree& tree_;
  const Patterns& patterns_;

  // For the line.
  Span start_;
  std::size_t state_ = 0;  ///< Whose section it is in.
  bool onlyMeasures_ = false;
  bool isBroken_ = false;
  std::string text_;
  std::vector<Token> tokens_;  ///< Only the size of their `written` counts, until the text is kept.
  std::vector<Span> places_;
  std::vector<std::size_t> offsets_;

  // For the token.
  Span use_;  ///< What it replaces in the template's line.
  std::uint32_t origin_ = 0;
};

}  // namespace stance::detail
