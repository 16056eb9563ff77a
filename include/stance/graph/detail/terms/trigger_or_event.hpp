#pragma once

#include <span>
#include <utility>

#include "stance/graph/detail/terms/link_arguments.hpp"
#include "stance/graph/detail/terms/term_kind.hpp"

// `SawTarget`, `HealthBelow(25)` and `Hit`. Only the bindings tell a trigger from an event.

namespace stance::detail {

class EventTerm final : public TermOf<EventTerm> {
 public:
  explicit EventTerm(EventSet event) : event_{event} {}

  [[nodiscard]] bool Holds(const TermInput& input) const override {
    return (input.events & event_) != 0;
  }

  [[nodiscard]] TermFacts Facts() const override {
    return {.identity = IdentityOf("event", {event_}), .event = event_};
  }

  /// In most batches, nobody has the event.
  std::size_t Split(const BatchInput& batch, BatchIndex* open, std::size_t count,
                    BatchIndex* passed) const {
    if ((batch.anyEvents & event_) == 0) return 0;
    const auto holds = [events = batch.events, event = event_](BatchIndex member) {
      return (events[static_cast<std::size_t>(member)].held & event) != 0;
    };
    return SplitBy(holds, open, count, passed);
  }

  /// A quick tick has no events, so it never holds there.
  [[nodiscard]] QuickTest AsQuickTest() const override {
    return QuickTest{.call = [](const QuickTest&, void*, const GraphCall&) { return false; },
                     .word = WordTest{}};
  }

 private:
  EventSet event_;
};

inline std::uint64_t IdentityOf(const BoundTrigger& trigger, const CallArguments& arguments) {
  std::uint64_t identity = IdentityOf("trigger", {AddressOf(&trigger)});
  for (const Argument& argument : std::span{arguments.fixed}.first(trigger.parameters.size())) {
    // A long text goes by its address, as reading a constant's at each use would be slow.
    const std::uint64_t text = argument.text.size() > kMaxNameBytes
                                   ? AddressOf(argument.text.data())
                                   : IdentityOf(argument.text, {});
    identity = IdentityOf("", {identity, std::bit_cast<std::uint64_t>(argument.real),
                               static_cast<std::uint64_t>(argument.whole), text});
  }
  for (const CallArguments::FromValue& from : arguments.values) {
    identity = IdentityOf("", {identity, from.index, AddressOf(from.value)});
  }
  return identity;
}

/// A trigger whose arguments are the same for every agent, if it has any.
class TriggerTerm final : public Term {
 public:
  TriggerTerm(const BoundTrigger& trigger, const CallArguments& arguments)
      : trigger_{trigger}, identity_{IdentityOf(trigger, arguments)}, arguments_{arguments.fixed} {
    // The loop that was compiled with the game's callable inlined.
    splitter = {trigger.split, trigger.callable.get(), arguments_.data()};
  }

  [[nodiscard]] bool Holds(const TermInput& input) const override {
    return trigger_(input.Agent(), input.context, arguments_.data());
  }

  [[nodiscard]] TermFacts Facts() const override { return {identity_}; }

  [[nodiscard]] QuickTest AsQuickTest() const override {
    return QuickTest{trigger_.quickCall, trigger_.callable.get(), arguments_.data()};
  }

 private:
  const BoundTrigger& trigger_;
  std::uint64_t identity_;
  ArgumentArray arguments_;
};

/// A trigger with a value among its arguments.
class ValueTriggerTerm final : public TermOf<ValueTriggerTerm> {
 public:
  ValueTriggerTerm(const BoundTrigger& trigger, CallArguments arguments)
      : trigger_{trigger}, arguments_{std::move(arguments)} {}

  [[nodiscard]] bool Holds(const TermInput& input) const override {
    return trigger_(input.Agent(), input.context, arguments_.Read(input.context).data());
  }

  [[nodiscard]] TermFacts Facts() const override { return {IdentityOf(trigger_, arguments_)}; }

 private:
  const BoundTrigger& trigger_;
  CallArguments arguments_;
};

inline bool ReadTriggerOrEvent(TokenParser& in, WrittenTerm& term) {
  return in.ReadCall(term, "a trigger, an event or 'after'");
}

inline std::unique_ptr<Term> LinkTriggerOrEvent(const WrittenTerm& written, TermSite& site) {
  const BoundCondition* const bound = site.names.Condition(written.name);
  CallArguments arguments =
      LinkArguments(written, bound != nullptr ? &bound->trigger.parameters : nullptr, site.names);
  if (bound == nullptr) return nullptr;
  if (!bound->trigger) return MakeTerm<EventTerm>(site.names.Event(*bound, written.name.span));
  if (arguments.values.empty()) return MakeTerm<TriggerTerm>(bound->trigger, arguments);
  return MakeTerm<ValueTriggerTerm>(bound->trigger, std::move(arguments));
}

/// It takes whatever no other kind does.
inline constexpr TermKind kTriggerOrEventKind{[](LineReader /*ahead*/) { return true; },
                                              ReadTriggerOrEvent, LinkTriggerOrEvent};

}  // namespace stance::detail
