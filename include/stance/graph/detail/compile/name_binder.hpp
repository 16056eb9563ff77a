#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "stance/graph/detail/compile/outline.hpp"
#include "stance/graph/detail/compile/own_events.hpp"
#include "stance/graph/detail/program.hpp"

namespace stance::detail {

/// Finds what the game has bound to a name in the file. Each call gives an index into the bindings,
/// or `kNone` after an error.
class NameBinder {
 public:
  NameBinder(const BindingTable& bindings, const Document& document, DiagnosticList& diagnostics)
      : bindings_{bindings}, document_{document}, diagnostics_{diagnostics} {}

  /// Also `kNone`, with no error, for a state that may be unbound.
  std::uint32_t State(std::string_view name, Span span, bool mayBeUnbound) {
    if (mayBeUnbound && !bindings_.states.index.Find(name).Exists()) return kNone;
    return Find(bindings_.states, {name, span}, "state");
  }

  std::uint32_t Condition(const WrittenName& name) {
    const std::uint32_t bound = Find(bindings_.conditions, name, "trigger or event");
    const Declaration* const declared = document_.FindDeclaration(name.text);
    if (bound == kNone || declared == nullptr) return bound;
    using Declared = Declaration::Kind;
    const BoundCondition& condition = bindings_.conditions.items[bound];
    const bool agrees = declared->kind == Declared::Value
                            ? bindings_.values.index.Find(name.text).Exists()
                            : !condition.trigger && condition.isStateEvent ==
                                                        (declared->kind == Declared::StateEvent);
    if (!agrees) {
      ReportDeclaration(*declared, condition.trigger ? "a trigger, which needs no declaration"
                                   : condition.isStateEvent ? "a state event"
                                                            : "an event");
    }
    return bound;
  }

  std::uint32_t Action(const WrittenName& name) { return Find(bindings_.actions, name, "action"); }

  /// The action that sends that event.
  std::uint32_t Send(const WrittenName& name) {
    const std::uint32_t bound = Condition(name);
    if (bound == kNone) return kNone;
    const BoundCondition& event = bindings_.conditions.items[bound];
    if (!event.trigger) return Action({SendActionName(event), name.span});
    diagnostics_.Error(name.span,
                       "the game binds " + Quoted(name.text) +
                           " as a trigger, and 'send' takes an event; give that another name");
    return kNone;
  }

  std::uint32_t Value(const WrittenName& name) {
    const std::uint32_t bound = Find(bindings_.values, name, "value");
    const Declaration* const declared = document_.FindDeclaration(name.text);
    if (bound != kNone && declared != nullptr && declared->kind != Declaration::Kind::Value &&
        !bindings_.conditions.index.Find(name.text).Exists())
      ReportDeclaration(*declared, "a value");
    return bound;
  }

  /// `Hit.Damage`, as the event and its field.
  std::pair<std::uint32_t, std::uint32_t> Field(const WrittenName& name) {
    std::string_view field = name.text;
    const std::string_view event = TakePart(field);
    const std::uint32_t bound = Find(bindings_.conditions, {event, name.span}, "event");
    if (bound == kNone) return {kNone, kNone};
    const BoundCondition& condition = bindings_.conditions.items[bound];
    if (condition.dataType.size != 0)
      return {bound,
              Find(condition.fields, {field, name.span}, ("field of " + Quoted(event)).c_str())};
    diagnostics_.Error(name.span, Quoted(event) +
                                      " has no data; the game must declare it with AddEvent<T>, "
                                      "and name its numbers with Field");
    return {kNone, kNone};
  }

  /// For an assignment to a name that is none of the file's.
  STANCE_DETAIL_COLD void ReportNoVariable(const WrittenName& name) {
    if (diagnostics_.WouldDrop(Severity::Error, name.span)) return;
    if (!bindings_.isGuessed && bindings_.values.index.Find(name.text).Exists()) {
      return diagnostics_.Error(
          name.span, Quoted(name.text) +
                         " is the game's value, which a file only reads; change it with an action");
    }
    NearestName nearest{name.text};
    for (const WrittenConstant& constant : document_.constants) {
      if (constant.isVariable) nearest.Offer(constant.name.text);
    }
    diagnostics_.Error(name.span,
                       "no variable is named " + Quoted(name.text) + "; write " +
                           Quoted("var " + std::string{name.text} + " = 0") +
                           " above the first section",
                       nearest.Name());
  }

  /// False, after an error, unless the call has one argument for each parameter.
  bool CheckCount(const Expression& call, const std::vector<Parameter>& parameters) {
    const std::size_t count = parameters.size();
    if (call.operands.size() == count) return true;
    const std::string name = Quoted(call.name.text);
    const std::string several = std::to_string(count) + " arguments";
    if (call.operands.size() < count) {
      std::string example{call.name.text};
      for (const Parameter& parameter : parameters) {
        example += &parameter == parameters.data() ? "(" : ", ";
        example += parameter.kind == Parameter::Kind::Text ? "\"text\"" : "10";
      }
      diagnostics_.Error(call.name.span, name + " needs " + (count == 1 ? "an argument" : several) +
                                             ", as in " + Quoted(example + ')'));
    } else if (count == 0) {
      diagnostics_.Error(call.operands[0].span, name + " takes no argument");
    } else {
      Span comma = call.operands[count - 1].span;
      comma.column = comma.endColumn++;
      diagnostics_.Error(comma, name + " takes " + (count == 1 ? "one argument" : several) +
                                    ", and a fraction takes a decimal point, not a comma");
    }
    return false;
  }

  /// False, after an error, unless the argument fits its parameter.
  bool CheckArgument(const Expression& call, const Expression& argument,
                     const Parameter& parameter) {
    const bool isText = argument.kind == Expression::Kind::Text;
    const double number = argument.number.nearest;
    std::string fault;
    if (argument.kind == Expression::Kind::Broken) return false;
    if (isText != (parameter.kind == Parameter::Kind::Text)) {
      fault = isText ? " takes a number here, and no text" : " takes a text here, in double quotes";
    } else if (parameter.kind == Parameter::Kind::Whole &&
               argument.kind == Expression::Kind::Number &&
               (std::floor(number) < number || number < parameter.least ||
                number > parameter.most)) {
      fault = " takes a whole number from " + std::to_string(std::llround(parameter.least)) +
              " to " + std::to_string(std::llround(parameter.most));
    }
    if (!fault.empty()) diagnostics_.Error(argument.span, Quoted(call.name.text) + fault);
    return fault.empty();
  }

 private:
  template <class TBound>
  std::uint32_t Find(const BoundList<TBound>& list, const WrittenName& name, const char* kind) {
    const NameIndex::Match match = list.index.Find(name.text);
    if (match.IsUnique()) return static_cast<std::uint32_t>(match.value);
    if (diagnostics_.WouldDrop(Severity::Error, name.span)) return kNone;
    std::vector<std::string_view> known;
    known.reserve(list.items.size());
    for (const TBound& bound : list.items) known.emplace_back(bound.name);
    ReportUnknown(known, match, name, kind);
    return kNone;
  }

  STANCE_DETAIL_COLD void ReportDeclaration(const Declaration& declared, const char* boundAs) {
    diagnostics_.Error(declared.name.span,
                       "this says " +
                           Quoted(declared.Words() + ' ' + std::string{declared.name.text}) +
                           ", but the game binds it as " + boundAs);
  }

  STANCE_DETAIL_COLD void ReportUnknown(const std::vector<std::string_view>& known,
                                        NameIndex::Match match, const WrittenName& name,
                                        const std::string& kind) {
    if (match.Exists()) {
      diagnostics_.Error(name.span, Quoted(name.text) + " is ambiguous: the game binds both " +
                                        Quoted(known[match.value]) + " and " +
                                        Quoted(known[match.rival]) + "; spell one exactly");
      return;
    }
    NearestName nearest{name.text};
    for (const std::string_view other : known) {
      if (IsName(other, true)) nearest.Offer(other);  // Those of `send` are none.
    }
    for (const WrittenConstant& constant : document_.constants) {
      const bool isCondition = constant.value.IsCondition();
      if (kind == "value" ? !isCondition
                          : kind == "trigger or event" && (isCondition || constant.isVariable))
        nearest.Offer(constant.name.text);
    }
    const bool meansAny = kind == "state" && NamesMatch(name.text, "AnyState");
    diagnostics_.Error(
        name.span,
        "the game binds no " + kind + " named " + Quoted(name.text) + Hint(name.text, kind),
        meansAny ? "AnyState" : nearest.Name());
  }

  /// For a name that the game binds as something else, or that is a word of the format.
  [[nodiscard]] std::string Hint(std::string_view name, const std::string& kind) const {
    if (kind == "value" && SameLetters(name, "frame"))
      return "; for each frame, write 'every tick'";
    if (kind == "value" && bindings_.conditions.index.Find(name).Exists())
      return "; it is a condition, and no number";
    if (kind != "trigger or event") return "";
    if (SameLetters(name, "once"))
      return "; 'once' needs a condition; to act once, write 'on enter'";
    if (SameLetters(name, "every")) return "; 'every' needs a time, as in 'every 500ms'";
    if (SameLetters(name, "before"))
      return "; 'before' takes a time with no parentheses around it, as in 'before 1s'";
    const auto isIt = [name](const WrittenConstant& constant) {
      return NamesMatch(constant.name.text, name);
    };
    const bool isValue = bindings_.values.index.Find(name).Exists();
    if (isValue || std::ranges::any_of(document_.constants, isIt)) {
      return std::string{"; it is a "} + (isValue ? "value" : "constant") +
             ", so compare it, as in '" + std::string{name} + " > 5 -> Target'";
    }
    return bindings_.actions.index.Find(name).Exists() ? "; it is an action, for after 'do'" : "";
  }

  const BindingTable& bindings_;
  const Document& document_;
  DiagnosticList& diagnostics_;
};

}  // namespace stance::detail
