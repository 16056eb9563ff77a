#pragma once

#include <cmath>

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
                    BatchIndex* passed) const override {
    return (batch.anyEvents & event_) != 0 ? TermOf::Split(batch, open, count, passed) : 0;
  }

 private:
  EventSet event_;
};

/// A trigger whose argument is the same for every agent, if it has one.
class TriggerTerm final : public Term {
 public:
  TriggerTerm(const BoundTrigger& trigger, Argument argument)
      : trigger_{trigger}, argument_{argument} {}

  [[nodiscard]] bool Holds(const TermInput& input) const override {
    return trigger_(input.Agent(), input.context, argument_);
  }

  [[nodiscard]] TermFacts Facts() const override {
    return {
        IdentityOf("trigger", {AddressOf(&trigger_), std::bit_cast<std::uint64_t>(argument_.real),
                               static_cast<std::uint64_t>(argument_.whole)})};
  }

  /// The loop that was compiled with the game's callable inlined.
  std::size_t Split(const BatchInput& batch, BatchIndex* open, std::size_t count,
                    BatchIndex* passed) const override {
    return trigger_.split(trigger_.callable.get(), batch, argument_, open, count, passed);
  }

  [[nodiscard]] std::optional<QuickTest> AsQuickTest() const override {
    return QuickTest{trigger_.call, trigger_.callable.get(), argument_};
  }

 private:
  const BoundTrigger& trigger_;
  Argument argument_;
};

/// A trigger whose argument is a value.
class ValueTriggerTerm final : public TermOf<ValueTriggerTerm> {
 public:
  ValueTriggerTerm(const BoundTrigger& trigger, const BoundNumber& value)
      : trigger_{trigger}, value_{value} {}

  [[nodiscard]] bool Holds(const TermInput& input) const override {
    return trigger_(input.Agent(), input.context,
                    trigger_.parameter.Convert(value_(input.context)));
  }

  [[nodiscard]] TermFacts Facts() const override {
    return {IdentityOf("trigger of value", {AddressOf(&trigger_), AddressOf(&value_)})};
  }

 private:
  const BoundTrigger& trigger_;
  const BoundNumber& value_;
};

inline bool ReadTriggerOrEvent(TokenParser& in, WrittenTerm& term) {
  if (!in.ReadName(term.name, "a trigger, an event or 'after'")) return false;
  if (!in.Take('(') || in.Take(')')) return true;
  Operand& argument = term.operands.emplace_back();
  if (!in.ReadNumber(argument, "a number or a value's name after '('")) return false;
  if (argument.name.empty() && in.AtName()) {
    return in.Expected("')', as an argument is a plain number with no unit");
  }
  if (in.Peek() == ',') {
    return in.Fail(
        in.Here(),
        "a trigger takes one argument, and a fraction takes a decimal point, not a comma");
  }
  return in.Take(')') || in.Expected("')' after the argument");
}

inline void CheckArgument(const WrittenTerm& written, const Parameter& parameter,
                          DiagnosticList& diagnostics) {
  const std::string name = Quoted(written.name.text);
  if (written.operands.empty()) {
    if (!parameter.exists) return;
    return diagnostics.Error(written.name.span, name + " needs an argument, as in " +
                                                    Quoted(written.name.text + "(10)"));
  }
  const Operand& argument = written.operands[0];
  const double number = argument.number;
  if (!parameter.exists) {
    diagnostics.Error(argument.span, name + " takes no argument");
  } else if (parameter.whole &&
             (std::floor(number) < number || number < parameter.least || number > parameter.most)) {
    diagnostics.Error(argument.span, name + " takes a whole number from " +
                                         std::to_string(std::llround(parameter.least)) + " to " +
                                         std::to_string(std::llround(parameter.most)));
  }
}

inline std::unique_ptr<Term> LinkTriggerOrEvent(const WrittenTerm& written, NameBinder& names) {
  const Operand argument = written.operands.empty() ? Operand{} : written.operands[0];
  const BoundNumber* const value = names.Value(argument);
  const BoundCondition* const bound = names.Condition(written.name);
  if (bound == nullptr) return nullptr;
  const BoundTrigger& trigger = bound->trigger;
  CheckArgument(written, trigger.parameter, names.diagnostics);
  if (!trigger) return std::make_unique<EventTerm>(names.Event(*bound, written.name.span));
  if (value != nullptr) return std::make_unique<ValueTriggerTerm>(trigger, *value);
  return std::make_unique<TriggerTerm>(trigger, trigger.parameter.Convert(argument.number));
}

/// It takes whatever no other kind does.
inline constexpr TermKind kTriggerOrEventKind{[](LineReader /*ahead*/) { return true; },
                                              ReadTriggerOrEvent, LinkTriggerOrEvent};

}  // namespace stance::detail
