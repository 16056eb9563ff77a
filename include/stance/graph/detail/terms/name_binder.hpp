#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include "stance/graph/detail/model/tables.hpp"
#include "stance/graph/detail/names/nearest_name.hpp"
#include "stance/graph/detail/syntax/document.hpp"

namespace stance::detail {

/// Finds what the game has bound to a name in the file. Each call gives null after an error.
class NameBinder {
 public:
  NameBinder(Tables& tables, DiagnosticList& list) : diagnostics{list}, tables_{tables} {
    NumberEventsInOrder();
  }

  const BoundState* State(std::string_view name, Span span) {
    const BoundList<BoundState>& states = tables_.bindings.states;
    if (tables_.bindings.allowsUnboundStates && !states.index.Find(name).Exists()) return nullptr;
    return Find(states, name, span, "state");
  }

  const BoundCondition* Condition(const Token& name) {
    return Find(tables_.bindings.conditions, name.text, name.span, "trigger or event");
  }

  const BoundAction* Action(const Token& name) {
    return Find(tables_.bindings.actions, name.text, name.span, "action");
  }

  /// Also null, with no error, if the operand is not a name.
  const BoundValue* Value(const Operand& operand) {
    if (operand.kind != Operand::Kind::Name) return nullptr;
    return Find(tables_.bindings.values, operand.name, operand.span, "value");
  }

  TimeSource Time(const Operand& time) {
    const BoundValue* const value = Value(time);
    return {time.kind == Operand::Kind::Time ? short_time::ToDuration(time.number) : 0,
            value != nullptr ? &value->read : nullptr};
  }

  /// The event's bit, which it gets now if it has none.
  EventSet Event(const BoundCondition& event, Span span) {
    const auto index = static_cast<std::size_t>(&event - tables_.bindings.conditions.items.data());
    std::uint8_t& number = tables_.eventNumbers[index];
    if (number == 0 && tables_.events.size() == kMaxEvents) {
      diagnostics.Error(
          span, "the rules use more events than the limit of " + std::to_string(kMaxEvents));
    } else if (number == 0) {
      tables_.events.push_back(index);
      number = static_cast<std::uint8_t>(tables_.events.size());
    }
    if (event.isStateEvent) tables_.stateEvents |= EventBit(number);
    return EventBit(number);
  }

  /// Names that a misspelt value may have meant, besides those that the game binds.
  void SuggestAlso(const List<WrittenConstant>& constants) { constants_ = &constants; }

  DiagnosticList& diagnostics;

 private:
  /// If the bindings have more events than fit, only those that rules name get a number.
  void NumberEventsInOrder() {
    const List<BoundCondition>& conditions = tables_.bindings.conditions.items;
    tables_.eventNumbers.resize(conditions.size());
    std::size_t eventCount = 0;
    for (const BoundCondition& condition : conditions) {
      tables_.conditionKeys.push_back(HashName(condition.name));
      if (!condition.trigger) ++eventCount;
    }
    if (eventCount > kMaxEvents) return;
    for (const BoundCondition& condition : conditions) {
      if (!condition.trigger) Event(condition, {});
    }
  }

  template <class TBound>
  const TBound* Find(const BoundList<TBound>& list, std::string_view name, Span span,
                     const char* kind) {
    const NameIndex::Match match = list.index.Find(name);
    if (match.IsUnique()) return &list.items[match.value];
    List<std::string_view> known;
    for (std::size_t i = 0; !diagnostics.IsFull() && i < list.items.size(); ++i)
      known.push_back(list.items[i].name);
    ReportUnknown(known, match, name, span, kind);
    return nullptr;
  }

  STANCE_DETAIL_COLD void ReportUnknown(const List<std::string_view>& known, NameIndex::Match match,
                                        std::string_view name, Span span, const std::string& kind) {
    if (diagnostics.IsFull()) return;
    if (match.Exists()) {
      diagnostics.Error(span, Quoted(name) + " is ambiguous: the game binds both " +
                                  Quoted(known[match.value]) + " and " +
                                  Quoted(known[match.rival]) + "; spell one exactly");
      return;
    }
    const std::string suggestion = diagnostics.Suggest(name, [&](NearestName& nearest) {
      for (const std::string_view other : known) nearest.Offer(other);
      if (kind != "value" || constants_ == nullptr) return;
      for (const WrittenConstant& constant : *constants_) nearest.Offer(constant.name.text);
    });
    const bool meansAny = kind == "state" && NamesMatch(name, "AnyState");
    diagnostics.Error(span,
                      "the game binds no " + kind + " named " + Quoted(name) + Hint(name, kind),
                      meansAny ? "AnyState" : suggestion);
  }

  /// For a name that the game binds as something else, or that is a word of the format.
  [[nodiscard]] std::string Hint(std::string_view name, const std::string& kind) const {
    if (kind != "trigger or event") return "";
    if (SameLetters(name, "once")) return "; 'once' needs a condition, as in 'once after 0s'";
    if (tables_.bindings.values.index.Find(name).Exists()) {
      return "; it is a value, so compare it, as in '" + std::string{name} + " > 5 -> Target'";
    }
    return tables_.bindings.actions.index.Find(name).Exists() ? "; it is an action, for after 'do'"
                                                              : "";
  }

  Tables& tables_;
  const List<WrittenConstant>* constants_ = nullptr;
};

}  // namespace stance::detail
