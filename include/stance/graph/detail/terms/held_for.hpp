#pragma once

#include <algorithm>
#include <utility>

#include "stance/graph/detail/terms/term_kind.hpp"

// `!SeesHero & Calm for 5s`. It takes all the terms before it as its own.

namespace stance::detail {

class HeldForTerm final : public TermOf<HeldForTerm> {
 public:
  HeldForTerm(List<std::unique_ptr<Term>> parts, TimeSource wait, const MemorySlot& stopwatch)
      : parts_{std::move(parts)}, wait_{wait}, stopwatch_{stopwatch} {}

  [[nodiscard]] bool Holds(const TermInput& input) const override {
    MemoryWord* const words = MemoryOf(input.Instance());
    for (const auto& part : parts_) {
      if (input.Ask(*part) != part->negated) continue;
      stopwatch_.Set(words, 0);
      return false;
    }
    if (stopwatch_.Get(words) == 0) stopwatch_.Set(words, 1);
    const short_time::Duration length = wait_.Read(input.context);
    input.NoteWait(stopwatch_.Get(words) - 1, length);
    return stopwatch_.Get(words) > length;
  }

  [[nodiscard]] TermFacts Facts() const override {
    return {IdentityOf("for", {AddressOf(&stopwatch_)})};
  }

 private:
  List<std::unique_ptr<Term>> parts_;
  TimeSource wait_;
  const MemorySlot& stopwatch_;  ///< 1 more than the time for which they have held, or 0.
};

inline bool HeldForStartsAt(LineReader ahead) { return ahead.TakeKeyword("for"); }

inline bool ReadHeldFor(TokenParser& in, WrittenTerm& term) {
  in.TakeWord();
  if (!in.ReadTime(term.operands.emplace_back(), "a time after 'for', such as 5s")) return false;
  return in.Peek() != '.' || in.Fail(in.Here(), "'for' takes one time; only 'after' takes a range");
}

inline std::unique_ptr<Term> LinkHeldFor(const WrittenTerm& written, TermSite& site) {
  const TimeSource wait = site.names.Time(written.operands[0]);
  if (std::ranges::any_of(site.rule.terms, [](auto& term) { return term->Facts().event != 0; })) {
    site.names.diagnostics.Error(written.span,
                                 "an event lasts a moment, so it can't stand before 'for'; put it "
                                 "after, as in 'Calm for 2s & Hit'");
  }
  const MemorySlot* const stopwatch = site.AddTimer(written.span, "count", SlotKind::Stopwatch);
  if (stopwatch == nullptr) return nullptr;
  site.rule.clearedOnFiring.push_back(stopwatch);
  return MakeTerm<HeldForTerm>(std::exchange(site.rule.terms, {}), wait, *stopwatch);
}

inline constexpr TermKind kHeldForKind{HeldForStartsAt, ReadHeldFor, LinkHeldFor,
                                       TermKind::Position::AfterOthers};

}  // namespace stance::detail
