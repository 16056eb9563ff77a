#pragma once

#include "stance/graph/detail/terms/term_kind.hpp"

// `after 2s`, `after Windup` and `after 3s..7s`

namespace stance::detail {

class FixedWaitTerm final : public TermOf<FixedWaitTerm> {
 public:
  FixedWaitTerm(short_time::Duration wait, const InstanceLocator& locator) : wait_{wait} {
    if (!locator.IsMember()) return;
    const auto offset = static_cast<std::uint32_t>(locator.offset + offsetof(InstanceData, time));
    innermost_ = MakeWordTest({offset, WordType::Unsigned}, Relation::AtLeast, wait);
  }

  [[nodiscard]] bool Holds(const TermInput& input) const override {
    return input.TimeInState() >= wait_;
  }

  [[nodiscard]] TermFacts Facts() const override {
    return {.identity = IdentityOf("after", {wait_}), .readsClock = true, .fixedWait = wait_};
  }

  [[nodiscard]] const WordTest* WordTestOn(RuleClock clock) const override {
    return innermost_ && clock.IsInnermost() ? &*innermost_ : nullptr;
  }

 private:
  short_time::Duration wait_;
  std::optional<WordTest> innermost_;  ///< The same test, on the innermost state's clock.
};

class ValueWaitTerm final : public TermOf<ValueWaitTerm> {
 public:
  explicit ValueWaitTerm(const BoundNumber& value) : value_{value} {}

  /// A value that is not a time is misuse, and the wait is then not over.
  [[nodiscard]] bool Holds(const TermInput& input) const override {
    const auto seconds = static_cast<float>(value_(input.context));
    if (input.listener != nullptr && IsTime(seconds))
      input.NoteWait(input.TimeInState(), short_time::ToWait(seconds));
    return short_time::HasElapsed(input.TimeInState(), seconds);
  }

  [[nodiscard]] TermFacts Facts() const override {
    return {.identity = IdentityOf("after value", {AddressOf(&value_)}), .readsClock = true};
  }

 private:
  const BoundNumber& value_;
};

/// It draws its wait when it is first tried after its state was entered.
class RandomWaitTerm final : public TermOf<RandomWaitTerm> {
 public:
  /// The wait is `least` and a whole number of `step`s.
  RandomWaitTerm(TimeSource least, TimeSource most, short_time::Duration step,
                 const RandomStream& random, const MemorySlot& drawn)
      : least_{least}, most_{most}, step_{step}, random_{random}, drawn_{drawn} {}

  [[nodiscard]] STANCE_DETAIL_INLINE bool Holds(const TermInput& input) const override {
    MemoryWord* const words = MemoryOf(input.Instance());
    if (drawn_.Get(words) == 0)
      drawn_.Set(words, short_time::AddTime(Draw(input.context, words), 1));
    const short_time::Duration drawn = drawn_.Get(words);
    input.NoteWait(input.TimeInState(), drawn - 1);
    return drawn != TimeSource::kNever && input.TimeInState() >= drawn - 1;
  }

  [[nodiscard]] TermFacts Facts() const override {
    return {.identity = IdentityOf("after range", {AddressOf(&drawn_)}), .readsClock = true};
  }

 private:
  /// Values may come in either order.
  [[nodiscard]] STANCE_DETAIL_NOINLINE short_time::Duration Draw(HookContext& context,
                                                                 MemoryWord* words) const {
    const short_time::Duration first = least_.Read(context);
    const short_time::Duration second = most_.Read(context);
    const short_time::Duration least = (std::min)(first, second);
    const short_time::Duration most = (std::max)(first, second);
    if (most == TimeSource::kNever) return most;
    return least + step_ * static_cast<short_time::Duration>(
                               random_.UpTo(words, (most - least) / step_ + 1));
  }

  TimeSource least_, most_;
  short_time::Duration step_;
  const RandomStream& random_;
  const MemorySlot& drawn_;  ///< 1 more than the wait, or 0.
};

inline bool WaitStartsAt(LineReader ahead) { return ahead.TakeKeyword("after"); }

inline bool ReadWait(TokenParser& in, WrittenTerm& term) {
  in.TakeWord();
  if (!in.ReadTime(term.operands.emplace_back(),
                   "a time after 'after', such as 2s, 500ms or a value's name")) {
    return false;
  }
  if ((in.Peek() == '-' && !in.AtArrow()) || in.Peek() == '~') {
    return in.Fail(in.Here(), "a range takes two dots, as in 'after 3s..7s'");
  }
  if (!in.TakePair('.', '.')) return true;
  Operand& most = term.operands.emplace_back();
  most.endsRange = true;
  return in.ReadTime(most, "the longest time after '..'");
}

inline std::unique_ptr<Term> LinkRandomWait(const WrittenTerm& written, TermSite& site) {
  const Operand& least = written.operands[0];
  const Operand& most = written.operands[1];
  const TimeSource leastTime = site.names.Time(least);
  const TimeSource mostTime = site.names.Time(most);
  // In frames, each whole number is as likely as the next, the ends included.
  const short_time::Duration step =
      least.frameLength != 0 && most.frameLength != 0 ? least.frameLength : 1;
  const RandomStream& random = site.memory.Random(written.span);
  const MemorySlot* const drawn = site.AddTimer(written.span, "wait", SlotKind::Visit);
  if (drawn == nullptr) return nullptr;
  return MakeTerm<RandomWaitTerm>(leastTime, mostTime, step, random, *drawn);
}

inline std::unique_ptr<Term> LinkWait(const WrittenTerm& written, TermSite& site) {
  if (written.operands.size() == 2) return LinkRandomWait(written, site);
  const TimeSource time = site.names.Time(written.operands[0]);
  if (time.value != nullptr) return MakeTerm<ValueWaitTerm>(*time.value);
  return MakeTerm<FixedWaitTerm>(time.fixed, site.tables.bindings.locator);
}

inline constexpr TermKind kWaitKind{WaitStartsAt, ReadWait, LinkWait};

}  // namespace stance::detail
