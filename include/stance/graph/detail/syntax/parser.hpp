#pragma once

// From lines of text to a document. A line has at most one error, and the next line starts afresh.
//
//   file    = {setting} {header {rule | ['once'] 'on' moment actions | '...'}}
//   setting = ['var'] name '=' condition | 'rate' number | 'extends' text
//   header  = '[' path ']' {mark | 'cooldown' sum}

#include <optional>
#include <string>
#include <utility>

#include "stance/graph/detail/syntax/rule_parser.hpp"

namespace stance::detail {

/// Adds one line to a document.
class LineParser : public RuleParser {
 public:
  using RuleParser::RuleParser;

  /// With a `section`, the line belongs to that one.
  void ReadLine(WrittenSection* section) {
    if (AtEnd()) return;
    if (CommentHas("nowarn")) document.diagnostics.Silence(Here());
    if (section != nullptr) return ReadLineOfSection(*section);
    if (AtHeader()) return document.sections.push_back(ReadHeader());
    if (AtSetting()) return ReadSetting();
    if (!document.sections.empty()) return ReadLineOfSection(document.sections.back());

    const std::size_t errors = document.diagnostics.ErrorCount();
    WrittenSection none;
    ReadLineOfSection(none);
    if (document.diagnostics.ErrorCount() != errors) return;
    Fail(SpanSince(0), "this rule is in no section; put a header such as [Idle] above it");
    document.brokenLines.push_back(SpanSince(0));
  }

  /// A header that lacks its `[` counts too, so that its rules and targets raise no more errors.
  [[nodiscard]] bool AtHeader() const { return At("[") || (AtName() && At("]", SkipPath())); }

  /// `...`, or the one character that an editor may have made of it.
  [[nodiscard]] bool AtEllipsis() const {
    std::size_t dots = 0;
    std::size_t ahead = 0;
    for (; At(".", ahead) || At("..", ahead) || At("...", ahead); ++ahead) {
      dots += Peek(ahead).meaning.size();
    }
    return dots == 3 && AtEnd(ahead);
  }

 private:
  // ---- Above the first section

  [[nodiscard]] bool AtVariable() const { return AtKeyword("var"); }

  /// `Health = 5 -> Flee` is not one, but a comparison with a mistake.
  [[nodiscard]] bool AtConstant() const {
    if (AtVariable()) return true;
    if (SkipName() == 0 || !At("=", SkipName())) return false;
    const bool mayBeRule = !document.sections.empty();
    for (std::size_t ahead = 0; !AtEnd(ahead); ++ahead) {
      if (At("->", ahead) || AtActions(ahead) || (mayBeRule && At(">", ahead))) return false;
    }
    return true;
  }

  [[nodiscard]] bool AtSetting() const {
    const bool atPath = Peek(1).kind == Token::Kind::Text || At("\"", 1) || At("'", 1);
    return AtConstant() || (AtWord("rate") && SkipNumber(1) > 1) || AtKeyword("extends") ||
           (AtWord("extends") && atPath);
  }

  bool ReadEnd() { return AtEnd() || Expected("the end of the line"); }

  void ReadSetting() {
    const Span span = Here();
    if (!document.sections.empty()) {
      Fail(span,
           std::string{AtVariable() ? "variables" : "constants, 'rate' and 'extends'"} +
               " go above the first section" +
               (AtConstant() && !AtVariable() ? "; to set a variable here, begin with 'on enter'"
                                              : ""));
      if (!AtConstant()) return;
    }
    Expression operand;
    if (AtConstant()) {
      WrittenConstant& constant = document.constants.emplace_back();
      if (!ReadConstant(constant)) constant.value = {.kind = Kind::Broken};
    } else if (TakeWord("rate")) {
      if (document.rate) {
        Fail(span, "the rate is set already, on " + document.LineOf(document.rate->span, span));
        return;
      }
      if (!ReadRate(operand)) operand.kind = Kind::Broken;
      document.rate = operand;
    } else if (document.base) {
      Fail(span, "a file extends only one other, though that one may extend another");
    } else if (TakeWord("extends") &&
               ReadText(operand, "a path in double quotes, as in extends \"boss.fsm\"") &&
               ReadEnd()) {
      document.base = operand;
    } else {
      document.isPartial = true;
    }
  }

  bool ReadConstant(WrittenConstant& constant) {
    constant.isVariable = AtVariable() && TakeWord("var");
    if (!ReadName(constant.name, "a name") || !document.sections.empty()) return false;
    if (!Take("="))
      return Expected("'=' and a first value, as in " + Quoted(std::string{Since(0)} + " = 0"));
    if (!ReadCondition(constant.value, "a number, a time, a text or a condition after '='"))
      return false;
    constant.text = Since(0);
    // A number that a word follows was most likely meant for a time.
    if (constant.value.kind == Kind::Number && AtName()) return RefuseUnit();
    return RefuseDecimalComma() && ReadEnd();
  }

  bool ReadRate(Expression& rate) {
    if (!ReadNumber(rate) || !RefuseDecimalComma()) return false;
    if (rate.kind == Kind::Number && !rate.countsFrames && rate.number.nearest >= 1 &&
        rate.number.nearest <= 1000)
      return ReadEnd();
    return Fail(rate.span, "the rate is frames a second, from 1 to 1000");
  }

  // ---- Headers

  WrittenSection ReadHeader() {
    WrittenSection section;
    HeaderWords& words = section.words;
    section.name.span = Here();
    const bool opened = Take("[") || Expected("'[' before the section's name");
    if (!ReadPath(section.name, "a section's name after '['")) {
      section.name.text = {};
    } else if (opened && !Take("]")) {
      Expected("']' after the section's name");
    } else if (opened) {
      while (!AtEnd() && ReadHeaderWord(words)) Take(",");
    }
    if (section.IsAnyState() && !words.Texts().empty()) {
      Fail(section.name.span,
           "[AnyState] is never entered, so its header can't have " + Quoted(words.Texts()[0]));
      words.replace = std::exchange(words, {}).replace;
    }
    return section;
  }

  bool ReadHeaderWord(HeaderWords& words) {
    std::optional<Span>* mark = nullptr;
    for (const auto& [word, member] : kHeaderMarks) mark = AtWord(word) ? &(words.*member) : mark;
    if ((mark != nullptr && *mark) || (AtWord("cooldown") && !words.cooldown.empty())) {
      return Fail(Here(), Describe() + " is here twice");
    }
    if (mark != nullptr) return *mark = Here(), Skip(), true;
    if (const std::size_t start = Position(); TakeWord("cooldown")) {
      Expression time;
      if (!ReadTime(time, "a time after 'cooldown', such as 6s")) return false;
      words.cooldown = {time};
      words.cooldownText = Since(start);
      return true;
    }
    NearestName nearest{Peek().written};
    for (const auto& known : kHeaderMarks) nearest.Offer(known.first);
    nearest.Offer("cooldown");
    if (nearest.Name().empty()) return Expected("the end of the line after ']'");
    return Fail(Here(), Describe() + " can't follow a header", nearest.Name());
  }

  // ---- Inside a section

  void ReadLineOfSection(WrittenSection& section) {
    const Span start = Here();
    if (AtKeyword("on") || (AtWord("once") && AtKeyword("on", 1))) return ReadStateAction(section);
    if (AtEllipsis()) {
      if (section.baseLines) Fail(start, "a section has room for the base's lines only once");
      section.baseLines = {start, section.rules.size(), section.stateActions.size()};
    } else if (++document.ruleCount > kMaxRules) {
      Fail(start, "there are more rules than the limit of " + std::to_string(kMaxRules));
      document.isPartial = true;
    } else if (WrittenRule rule; ReadRule(rule)) {
      section.rules.push_back(std::move(rule));
    } else {
      document.brokenLines.push_back(start);
    }
  }

  void ReadStateAction(WrittenSection& section) {
    using Moment = WrittenStateAction::Moment;
    WrittenStateAction line;
    line.once = TakeWord("once");
    Skip();
    if (line.once && AtWord("stay")) {
      Fail(Here(), "'once' goes with 'on enter' or 'on exit'; to act once, write 'on enter'");
      return;
    }
    if (TakeWord("stay")) {
      line.moment = Moment::Stay;
    } else if (TakeWord("exit")) {
      line.moment = Moment::Exit;
    } else if (!TakeWord("enter")) {
      Fail(Here(), "expected 'enter', 'stay' or 'exit' after 'on', but found " + Describe() +
                       "; a rule needs no 'on', as in 'Hit do Flash'");
      return;
    }
    if (AtActions()) Skip();
    if (!ReadActions(line.actions)) return;
    line.span = SpanSince(0);
    line.text = Since(0);
    if (section.IsAnyState()) {
      Fail(line.span, "[AnyState] is never entered or left, so put this in a state's section");
    } else {
      section.stateActions.push_back(std::move(line));
    }
  }
};

/// The document must keep the line's text. With a `section`, the line belongs to that one.
inline void ParseLine(Document& document, std::string_view line, Span start,
                      WrittenSection* section = nullptr) {
  if (line.size() <= kMaxLineBytes)
    return LineParser{LineReader{line, start}, document}.ReadLine(section);
  document.diagnostics.Error(
      start, "the line is longer than the limit of " + std::to_string(kMaxLineBytes) + " bytes");
}

/// Parses the last of the document's files.
inline void ParseLines(Document& document) {
  // One section more than the limit is [AnyState], and the next is enough to report the limit.
  constexpr std::size_t kEnoughSections = kMaxStates + 2;
  const DiagnosticList before = document.diagnostics;
  const auto file = static_cast<std::uint32_t>(document.files.size() - 1);
  std::string_view rest = document.Keep(document.files.back().text);
  for (Span start{.file = file}; !rest.empty(); ++start.line) {
    if (document.diagnostics.IsFull() || document.ruleCount > kMaxRules) break;
    if (document.sections.size() >= kEnoughSections) break;
    ParseLine(document, TakeLine(rest), start);
  }

  // Several faults and no named section are a file of another kind, whose lines nobody will mend.
  const auto isNamed = [](const WrittenSection& section) { return !section.name.text.empty(); };
  if (document.diagnostics.ErrorCount() > before.ErrorCount() + 1 && !document.base &&
      std::ranges::none_of(document.sections, isNamed)) {
    (document.diagnostics = before)
        .FileError(
            "this isn't a graph file, as it has no section; a graph file has headers such "
            "as [Idle], each with rules such as 'SeesHero -> Chase' below it",
            file);
    document.isPartial = true;
  }
}

}  // namespace stance::detail
