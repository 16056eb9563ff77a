#pragma once

// From written numbers, times, calls and assignments to those of a program.

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "stance/graph/detail/compile/name_binder.hpp"

namespace stance::detail {

template <class TArray>
std::uint32_t SizeOf(const TArray& array) {
  return static_cast<std::uint32_t>(array.size());
}

/// What it makes is fit to run only if there was no error.
class OperandCompiler {
 public:
  OperandCompiler(const BindingTable& bindings, const Document& document, Program& program,
                  DiagnosticList& diagnostics)
      : names{bindings, document, diagnostics},
        bindings_{bindings},
        program_{program},
        diagnostics_{diagnostics},
        document_{document} {}

  /// Adds them next to each other, and returns where the first is.
  std::uint32_t AddNumbers(std::span<const Expression> written) {
    const std::uint32_t first = SizeOf(program_.numbers);
    program_.numbers.resize(first + written.size());
    for (std::size_t i = 0; i < written.size(); ++i) SetNumber(written[i], first + i);
    return first;
  }

  Length MakeLength(const Expression& time) {
    return time.kind == Kind::Time ? Length{time.Length()} : Length{0, AddNumbers({&time, 1})};
  }

  Range AddActions(const std::vector<Expression>& actions) {
    const Range range{SizeOf(program_.invocations), SizeOf(actions)};
    for (const Expression& action : actions) {
      if (action.kind == Kind::Call || action.kind == Kind::Send) {
        const bool sends = action.kind == Kind::Send;
        const std::uint32_t bound = sends ? names.Send(action.name) : names.Action(action.name);
        AddCall(action, bound != kNone ? &bindings_.actions.items[bound].run : nullptr);
        // It has no `loop`, and a crowd calls for each agent by itself what reads numbers.
        if (sends) program_.invocations.back().readsNumbers = true;
        continue;
      }
      if (action.kind == Kind::Assign && action.variable == kMaxVariables)
        names.ReportNoVariable(action.name);
      program_.invocations.push_back({nullptr, AddNumbers(action.operands), action.variable, true});
    }
    return range;
  }

  /// `hook` is null if the name is unknown. The values are then still looked up.
  void AddCall(const Expression& written, const Hook* hook) {
    Invocation call{hook, SizeOf(program_.arguments)};
    const bool counted = hook != nullptr && names.CheckCount(written, hook->parameters);
    for (std::size_t i = 0; i < written.operands.size(); ++i) {
      const Expression& operand = written.operands[i];
      if (counted && !names.CheckArgument(written, operand, hook->parameters[i])) continue;
      const bool isFixed = operand.IsFixed() || operand.kind == Kind::Text;
      const std::uint32_t number = isFixed ? kNone : AddNumbers({&operand, 1});
      if (!counted) continue;
      call.readsNumbers = call.readsNumbers || !isFixed;
      program_.argumentNumbers.push_back(number);
      program_.arguments.push_back(operand.kind == Kind::Text
                                       ? Argument{.text = KeepText(operand.text)}
                                       : hook->parameters[i].Convert(operand.number.nearest));
    }
    program_.invocations.push_back(call);
  }

  /// Notes a line that makes the instance larger.
  void NeedRoom(Span span) {
    if (!firstNeed || span.Start() < firstNeed->Start()) firstNeed = span;
  }

  std::optional<Span> firstNeed;
  bool draws = false;
  NameBinder names;

 protected:
  void NeedSeed(Span span) {
    NeedRoom(span);
    if (std::exchange(draws, true) || bindings_.seed) return;
    diagnostics_.Error(span,
                       "this draws at random, so the game must give each agent a seed, with "
                       "bindings.SetSeed");
  }

  /// Fields are then checked against that rule. Null is for what stands outside any.
  void BeginRule(const WrittenRule* rule) {
    written_ = rule;
    wanted_.reset();
  }

  const BindingTable& bindings_;
  Program& program_;
  DiagnosticList& diagnostics_;
  const WrittenRule* written_ = nullptr;

 private:
  using Kind = Expression::Kind;

  Number MakeNumber(const Expression& written) {
    switch (written.kind) {
      case Kind::Variable:
        return {.kind = Number::Kind::Variable, .index = written.variable};
      case Kind::Field:
        return MakeField(written);
      case Kind::Formula:
        return MakeFormula(written);
      case Kind::Random:
        NeedSeed(written.span);
        return {.kind = Number::Kind::Random, .index = AddNumbers(written.operands)};
      case Kind::Name:
        // The game's own name wins.
        if (SameLetters(written.name.text, "dt") && !bindings_.values.index.Find("dt").Exists())
          return {.kind = Number::Kind::DeltaTime};
        return {.kind = Number::Kind::Value, .index = names.Value(written.name)};
      default:
        return {.fixed = written.number};
    }
  }

  /// A formula is worked out from the left, so one that is the first operand of another joins it.
  Number MakeFormula(const Expression& written) {
    std::size_t count = 1;
    const Expression* leftmost = &written;
    for (; leftmost->kind == Kind::Formula; leftmost = leftmost->operands.data())
      count += leftmost->operands.size() - 1;
    const std::uint32_t first = SizeOf(program_.numbers);
    program_.numbers.resize(first + count);
    SetOperands(written, first);
    return {
        .kind = Number::Kind::Formula, .count = static_cast<std::uint32_t>(count), .index = first};
  }

  /// From that place in `numbers` on. Returns the place after them.
  std::uint32_t SetOperands(const Expression& formula, std::uint32_t place) {
    for (const Expression& operand : formula.operands) {
      if (&operand == formula.operands.data() && operand.kind == Kind::Formula) {
        place = SetOperands(operand, place);
      } else {
        SetNumber(operand, place++);
      }
    }
    return place;
  }

  void SetNumber(const Expression& written, std::size_t place) {
    Number number = MakeNumber(written);
    number.operation = written.operation.value_or(Operation::Add);
    program_.numbers[place] = number;
  }

  Number MakeField(const Expression& written) {
    const auto [event, field] = names.Field(written.name);
    if (field == kNone) return {};
    if (!wanted_ && (wanted_.emplace(), written_ != nullptr)) {
      ForEachTerm(written_->terms, [this](const Expression& term, bool isInverted) {
        if (term.kind == Kind::Call && !isInverted)
          wanted_->Add(bindings_.conditions.index.Find(term.name.text).value);
      });
    }
    if (!wanted_->Has(event)) {
      const std::string& name = bindings_.conditions.items[event].name;
      const bool isInConstant = written_ != nullptr && written_->span.line != written.span.line;
      diagnostics_.Error(
          written.span,
          Quoted(written.name.text) + " is known only in a rule that names " + Quoted(name) +
              (isInConstant ? ", which that on " + document_.LineOf(written_->span, written.span) +
                                  " doesn't"
                            : "") +
              "; add " + Quoted(name + " &") + ", or keep it in a variable, as in " +
              Quoted(name + " do Last = " + std::string{written.name.text}));
    }
    return {.kind = Number::Kind::Field, .count = field, .index = event};
  }

  /// Every use of a constant shares one copy.
  std::string_view KeepText(std::string_view text) {
    std::uint64_t& copy = keptTexts_.Add(KeyMap::WordOf(text.data()));
    if (copy == 0) {
      copies_.emplace_back(program_.texts.emplace_front(text));
      copy = copies_.size();
    }
    return copies_[static_cast<std::size_t>(copy - 1)];
  }

  const Document& document_;
  std::optional<KeyMap> wanted_;  ///< The rule's bound conditions, once a field has asked.
  KeyMap keptTexts_;              ///< From where a text is written to 1 more than its copy's index.
  std::vector<std::string_view> copies_;
};

}  // namespace stance::detail
