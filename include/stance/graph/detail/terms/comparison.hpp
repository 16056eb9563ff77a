#pragma once

#include <cstdint>

#include "stance/graph/detail/bind/relation.hpp"
#include "stance/graph/detail/terms/term_kind.hpp"

// `Health < 25`

namespace stance::detail {

class ComparisonTerm final : public TermOf<ComparisonTerm> {
 public:
  /// A value, or if that is null, a number.
  struct Side {
    [[nodiscard]] ExactNumber Read(HookContext& context) const {
      if (value == nullptr) return number;
      if (value->readExactly == nullptr) return {value->read(context)};
      return value->readExactly(value->read.callable.get(), context);
    }
    [[nodiscard]] std::uint64_t Key() const {
      if (value != nullptr) return AddressOf(value);
      return IdentityOf("", {std::bit_cast<std::uint64_t>(number.nearest),
                             std::bit_cast<std::uint64_t>(number.rest)});
    }

    const BoundValue* value;
    ExactNumber number;
  };

  ComparisonTerm(Side left, Relation relation, Side right)
      : left_{left}, right_{right}, relation_{relation} {
    if (right.value == nullptr && left.value != nullptr && left.value->word) {
      word_ = MakeWordTest(*left.value->word, relation, right.number.nearest);
    } else if (left.value == nullptr && right.value != nullptr && right.value->word) {
      word_ = MakeWordTest(*right.value->word, Mirrored(relation), left.number.nearest);
    }
  }

  [[nodiscard]] bool Holds(const TermInput& input) const override {
    const ExactNumber left = left_.Read(input.context);
    const ExactNumber right = right_.Read(input.context);
    if (input.listener != nullptr) input.listener->OnCompared(left.nearest, right.nearest);
    return Compare(left, relation_, right);
  }

  [[nodiscard]] TermFacts Facts() const override {
    return {
        IdentityOf("compare", {left_.Key(), static_cast<std::uint64_t>(relation_), right_.Key()})};
  }

  [[nodiscard]] const WordTest* WordTestOn(RuleClock /*clock*/) const override {
    return word_ ? &*word_ : nullptr;
  }

 private:
  Side left_, right_;
  Relation relation_;
  std::optional<WordTest> word_;  ///< The same test, if it is of a member and a number.
};

/// What follows the left side, unless that is a plain `>`.
inline std::optional<Relation> TakeRelation(LineReader& in) {
  if (in.TakePair('<', '=') || in.Take(U'\u2264')) return Relation::AtMost;
  if (in.TakePair('>', '=') || in.Take(U'\u2265')) return Relation::AtLeast;
  if (in.TakePair('!', '=') || in.Take(U'\u2260')) return Relation::Unequal;
  if (in.TakePair('=', '=')) return Relation::Equal;
  if (in.Take('<')) return Relation::Less;
  return std::nullopt;
}

/// Takes a number, unless it only starts a name such as `2Hands`.
inline bool TakePlainNumber(LineReader& in) {
  LineReader afterWord = in;
  LineReader afterNumber = in;
  afterWord.TakeWord();
  if (!afterNumber.TakeNumber() || afterWord.Here().column > afterNumber.Here().column)
    return false;
  in = afterNumber;
  return true;
}

/// For after a `>`: whether the rest of the line shows that it was no arrow.
inline bool RightSideStartsAt(LineReader ahead) {
  LineReader path = ahead;
  while (!path.TakeWord().empty() && path.Take('.')) continue;
  if (path.AtEnd()) return false;  // A state may be named 5, or 5.Idle.
  const bool couldBeState = ahead.AtName();
  if (TakePlainNumber(ahead)) {
    if (!couldBeState || ahead.Peek() == ',') return true;
    if (ahead.AtName()) return !ahead.TakeKeyword("max");
  } else if (ahead.TakeWord().empty()) {
    return false;
  }
  return ahead.AtArrow() || ahead.Peek() == '&' || (ahead.TakeKeyword("for") && !ahead.AtEnd());
}

inline bool ComparisonStartsAt(LineReader ahead) {
  if (!TakePlainNumber(ahead) && ahead.TakeWord().empty()) return false;
  if (TakeRelation(ahead) || ahead.Peek() == '=') return true;
  return ahead.Take('>') && RightSideStartsAt(ahead);
}

inline bool ReadComparison(TokenParser& in, WrittenTerm& term) {
  constexpr const char* kWhat = "a number, a constant or a value to compare with";
  if (!in.ReadNumber(term.operands.emplace_back(), kWhat)) return false;
  const Span sign = in.Here();
  if (in.TakePair('=', '>')) return in.Fail(sign, "write '>=' to compare, or '->' as the arrow");
  if (in.TakePair('=', '<')) return in.Fail(sign, "write '<=' to compare");
  std::optional<Relation> relation = TakeRelation(in);
  if (!relation && in.Take('>')) relation = Relation::Greater;
  if (!relation && in.Peek() == '=') return in.Fail(sign, "write '==' to compare");
  if (!relation) return in.Expected("'<', '<=', '>', '>=', '==' or '!='");
  term.option = static_cast<std::uint8_t>(*relation);
  if (!in.ReadNumber(term.operands.emplace_back(), kWhat)) return false;
  if (in.Peek() == '%') return in.Fail(in.Here(), "a number takes no '%'; write 25 or 0.25");
  if (LineReader ahead = in; TakeRelation(ahead)) {
    return in.Fail(in.Here(), "compare two things at a time, as in '2 < X & X < 5'");
  }
  return in.RefuseDecimalComma();
}

inline std::unique_ptr<Term> LinkComparison(const WrittenTerm& written, TermSite& site) {
  ComparisonTerm::Side left{site.names.Value(written.operands[0]), written.operands[0].exact};
  ComparisonTerm::Side right{site.names.Value(written.operands[1]), written.operands[1].exact};
  // Beside a float, 0.1 means the float that the game would write as 0.1f.
  const auto round = [](ExactNumber& number) {
    number = {static_cast<double>(static_cast<float>(number.nearest))};
  };
  if (left.value != nullptr && left.value->isFloat) round(right.number);
  if (right.value != nullptr && right.value->isFloat) round(left.number);
  return MakeTerm<ComparisonTerm>(left, static_cast<Relation>(written.option), right);
}

inline constexpr TermKind kComparisonKind{ComparisonStartsAt, ReadComparison, LinkComparison};

}  // namespace stance::detail
