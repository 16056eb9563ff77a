#pragma once

// Tells a log of its agent's actions, events and variables. None of this allocates. Call it only if
// the graph has followers.

#include <array>
#include <string_view>

#include "stance/core/detail/short_number.hpp"
#include "stance/graph/detail/tick/memory.hpp"

namespace stance::detail {

template <class TTell>
void TellListeners(const UntypedGraph& holder, void* agent, TTell tell) {
  holder.followers.ForEach([&](AgentObserver& follower) {
    if (ActivityListener* const listener = follower.ListenerOf(agent)) tell(*listener);
  });
}

/// Such as `Play("slam", 2)`. It is cut short past what a log keeps.
class ActionText {
 public:
  ActionText(std::string_view name, const Hook& hook, const Argument* arguments) {
    Add(name);
    for (std::size_t i = 0; i < hook.parameters.size(); ++i) {
      Add(i == 0 ? "(" : ", ");
      AddArgument(hook.parameters[i].kind, arguments[i]);
    }
    if (!hook.parameters.empty()) Add(")");
  }

  [[nodiscard]] std::string_view View() const { return {bytes_.data(), size_}; }

 private:
  void AddArgument(Parameter::Kind kind, const Argument& argument) {
    if (kind == Parameter::Kind::Text) {
      Add("\"");
      Add(argument.text);
      Add("\"");
    } else {
      const bool isWhole = kind == Parameter::Kind::Whole;
      Add(ShortNumber{isWhole ? static_cast<double>(argument.whole) : argument.real}.Text());
    }
  }

  void Add(std::string_view text) {
    size_ += text.copy(bytes_.data() + size_, bytes_.size() - size_);
  }

  std::array<char, 128> bytes_{};
  std::size_t size_ = 0;
};

/// For just before a hook runs, with its context set. One that is no action is passed over.
STANCE_DETAIL_COLD inline void ReportAction(Call& call, const Hook& hook,
                                            const Argument* arguments) {
  if (call.IsLost()) return;
  TellListeners(*call.holder, call.Frame().agent, [&](ActivityListener& listener) {
    for (const BoundAction& action : call.graph->bindings.actions.items) {
      if (&action.run != &hook) continue;
      listener.OnAction(ActionText{action.name, hook, arguments}.View(), call.Frame().state->name);
    }
  });
}

STANCE_DETAIL_COLD inline void ReportEvent(const UntypedGraph& holder, void* agent,
                                           std::string_view name, const char* how) {
  TellListeners(holder, agent, [&](ActivityListener& listener) { listener.OnEvent(name, how); });
}

/// It tells of them all, so a log also learns of what a plain copy or a reload has changed.
STANCE_DETAIL_COLD inline void ReportVariables(const UntypedGraph& holder, const Program& program,
                                               void* agent, const Instance& instance) {
  if (instance.mark != program.mark) return;
  TellListeners(holder, agent, [&](ActivityListener& listener) {
    for (std::size_t i = 0; i < program.variables.size(); ++i)
      listener.OnVariable(i, program.variables[i].name, GetVariable(program, instance, i));
  });
}

inline void ReportVariables(Call& call) {
  if (call.IsLost()) return;
  ReportVariables(*call.holder, *call.graph, call.Frame().agent, *call.instance);
}

}  // namespace stance::detail
