#pragma once

// The names in a graph file that the game would have to bind.

#include <algorithm>
#include <set>
#include <stance/graph.hpp>
#include <stance/inspect/detail/tool_interface.hpp>
#include <string>
#include <vector>

namespace tool {

using namespace stance::detail::tool_interface;

inline std::string Lowered(std::string_view name) {
  std::string text;
  for (const char letter : name) text += Lower(letter);
  return text;
}

inline bool HasAnyOf(std::string_view name, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(parts, [text = Lowered(name)](const char* part) {
    return text.find(part) != std::string::npos;
  });
}

struct UsedName {
  enum class Role : std::uint8_t { State, Condition, Value, Action, Field, SentEvent };

  Role role;
  std::string name;
  std::vector<Parameter> parameters;
};

/// Collects each name once, as it is first used.
class UsedNames {
 public:
  explicit UsedNames(const Document& document) {
    for (const WrittenSection& section : document.sections) {
      if (!section.IsAnyState()) Add({Role::State, std::string{ShortName(section.name.text)}, {}});
      for (const Expression& cooldown : section.words.cooldown) AddOperands(cooldown);
      for (const WrittenStateAction& line : section.stateActions) {
        for (const Expression& action : line.actions) AddCall(Role::Action, action);
      }
      for (const WrittenRule& rule : section.rules) AddRule(rule);
    }
  }

  std::vector<UsedName> names;

 private:
  using Role = UsedName::Role;

  void AddRule(const WrittenRule& rule) {
    ForEachTerm(rule.terms, [this](const Expression& term, bool /*isInverted*/) {
      AddCall(Role::Condition, term);
    });
    for (const WrittenTarget& target : rule.targets) {
      for (const Expression& weight : target.weight) AddOperands(weight);
    }
    for (const Expression& action : rule.actions) AddCall(Role::Action, action);
  }

  void AddCall(Role role, const Expression& call) {
    UsedName used{role, std::string{call.name.text}, {}};
    for (const Expression& operand : call.operands) {
      const bool isText = operand.kind == Expression::Kind::Text;
      used.parameters.push_back({isText ? Parameter::Kind::Text : Parameter::Kind::Number});
    }
    if (call.kind == Expression::Kind::Send) used.role = Role::SentEvent;
    if (call.kind == Expression::Kind::Call || call.kind == Expression::Kind::Send)
      Add(std::move(used));
    if (call.kind != Expression::Kind::EveryTick) AddOperands(call);
  }

  void AddOperands(const Expression& expression) {
    if (expression.kind == Expression::Kind::Name && CaseKey(expression.name.text) != CaseKey("dt"))
      Add({Role::Value, std::string{expression.name.text}, {}});
    if (expression.kind == Expression::Kind::Field)
      Add({Role::Field, std::string{expression.name.text}, {}});
    for (const Expression& operand : expression.operands) AddOperands(operand);
  }

  void Add(UsedName used) {
    // A game may well bind both Attack and AttackState, but hardly both Idle and idle.
    const std::uint64_t key = used.role == Role::State ? CaseKey(used.name) : MatchKey(used.name);
    if (!used.name.empty() && seen_.emplace(used.role, key).second)
      names.push_back(std::move(used));
  }

  std::set<std::pair<Role, std::uint64_t>> seen_;
};

}  // namespace tool
