#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "stance/graph/detail/terms/name_binder.hpp"

// Fits the arguments that a line gives to the parameters of a trigger or an action.

namespace stance::detail {

/// Such as `Play("text", 10)`.
inline std::string ExampleCall(const std::string& name, const std::vector<Parameter>& parameters) {
  std::string text = name;
  for (const Parameter& parameter : parameters) {
    text += &parameter == parameters.data() ? "(" : ", ";
    text += parameter.kind == Parameter::Kind::Text ? "\"text\"" : "10";
  }
  return Quoted(text + ')');
}

inline bool CheckArgumentCount(const WrittenCall& call, const std::vector<Parameter>& parameters,
                               DiagnosticList& diagnostics) {
  const std::size_t count = parameters.size();
  if (call.operands.size() == count) return true;
  const std::string name = Quoted(call.name.text);
  const std::string example = ", as in " + ExampleCall(call.name.text, parameters);
  const std::string several = std::to_string(count) + " arguments";
  if (call.operands.size() < count) {
    diagnostics.Error(call.name.span,
                      name + " needs " + (count == 1 ? "an argument" : several) + example);
  } else if (count == 0) {
    diagnostics.Error(call.operands[0].span, name + " takes no argument");
  } else {
    diagnostics.Error(call.commas[count - 1],
                      name + " takes " + (count == 1 ? "one argument" : several) +
                          ", and a fraction takes a decimal point, not a comma");
  }
  return false;
}

/// Why the argument doesn't fit, or nothing.
inline std::string Misfit(const Operand& argument, const Parameter& parameter) {
  if (argument.kind == Operand::Kind::Broken) return "";
  const bool isText = argument.kind == Operand::Kind::Text;
  if (parameter.kind == Parameter::Kind::Text) {
    return isText ? "" : " takes a text here, in double quotes";
  }
  if (isText) return " takes a number here, and no text";
  const double number = argument.number;
  if (parameter.kind == Parameter::Kind::Whole && argument.kind == Operand::Kind::Number &&
      (std::floor(number) < number || number < parameter.least || number > parameter.most)) {
    return " takes a whole number from " + std::to_string(std::llround(parameter.least)) + " to " +
           std::to_string(std::llround(parameter.most));
  }
  return "";
}

/// `parameters` is null if the name is unknown. The values are then still looked up.
inline CallArguments LinkArguments(const WrittenCall& call,
                                   const std::vector<Parameter>* parameters, NameBinder& names) {
  CallArguments arguments;
  const bool counted =
      parameters != nullptr && CheckArgumentCount(call, *parameters, names.diagnostics);
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    const Operand& operand = call.operands[i];
    if (!counted) {
      names.Value(operand);
    } else if (const std::string misfit = Misfit(operand, (*parameters)[i]); !misfit.empty()) {
      names.diagnostics.Error(operand.span, Quoted(call.name.text) + misfit);
    } else if (operand.kind == Operand::Kind::Text) {
      arguments.fixed[i].text = *operand.text;
    } else if (const BoundValue* const value = names.Value(operand)) {
      arguments.values.push_back({i, &value->read, (*parameters)[i]});
    } else {
      arguments.fixed[i] = (*parameters)[i].Convert(operand.number);
    }
  }
  return arguments;
}

}  // namespace stance::detail
