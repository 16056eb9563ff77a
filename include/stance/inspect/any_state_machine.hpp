#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stance/fsm/concepts.hpp"
#include "stance/inspect/detail/inspected_agent.hpp"
#include "stance/inspect/detail/inspected_machine.hpp"

namespace stance {

/// One handle for any machine, with states by name, for tools. What it is made from must outlive
/// its use. Copies refer to the same machine.
class AnyStateMachine {
  using Verb = detail::GraphVerb;

 public:
  /// A plain or a keyed machine. `parts` are its input buffer and, as a plain machine has no list
  /// of them, its states: singly, as ranges, or `Named`.
  template <IStateMachine TMachine, class... TParts>
  explicit AnyStateMachine(TMachine& machine, TParts&&... parts) {
    auto inspected = std::make_shared<detail::InspectedMachine<TMachine>>(machine);
    (inspected->Add(std::forward<TParts>(parts)), ...);
    inspected_ = std::move(inspected);
  }

  /// An agent of a graph. It follows that variable, so it survives a reload. A handle is copied.
  template <class TAgent>
  AnyStateMachine(Graph<TAgent>& graph, std::type_identity_t<detail::AgentRef<TAgent>> agent)
      : inspected_{Inspect(graph, agent.agent)} {}
  template <class TAgent>
  AnyStateMachine(const Graph<TAgent>& graph, std::type_identity_t<detail::AgentRef<TAgent>> agent)
      : inspected_{Inspect(graph, agent.agent)} {}
  template <class TAgent, class T>
  AnyStateMachine(Graph<TAgent>&& graph, T&& agent) = delete;

  [[nodiscard]] std::vector<std::string> StateNames() const {
    std::vector<std::string> names(inspected_->Count());
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = inspected_->NameAt(i);
    return names;
  }

  // Each is empty, or 0, where the machine has none.
  [[nodiscard]] std::string CurrentName() const { return inspected_->Look().current; }
  [[nodiscard]] std::string DefaultName() const { return inspected_->Look().defaultState; }
  [[nodiscard]] std::string BufferedName() const { return inspected_->Look().buffered; }
  [[nodiscard]] float BufferedTimeOut() const { return inspected_->Look().timeOut; }
  [[nodiscard]] float TimeInState() const { return inspected_->Look().time; }
  [[nodiscard]] bool IsIn(std::string_view state) const { return inspected_->IsIn(state); }

  /// Asks the guards, and evaluates no trigger. An unknown name is `Invalid`.
  [[nodiscard]] Verdict Explain(std::string_view state) const {
    return inspected_->Ask(Verb::Can, state);
  }
  [[nodiscard]] ChangeResult CheckSetState(std::string_view state) const {
    return Explain(state).result;
  }
  [[nodiscard]] bool CanSetState(std::string_view state) const {
    return CheckSetState(state) == ChangeResult::Allowed;
  }
  bool TrySetState(std::string_view state) const { return Allows(Verb::Try, state); }
  bool TryResetState(std::string_view state) const { return Allows(Verb::Reset, state); }
  bool ForceSetState(std::string_view state) const {
    return Allows(Verb::Force, state) ||
           detail::Misuse(
               (detail::Quoted(state) + " could not be forced. Pass one of StateNames().").c_str());
  }

 private:
  friend ChangeLog;

  template <class TGraph, class TAgent>
  static std::shared_ptr<detail::Inspected> Inspect(TGraph& graph, TAgent& agent) {
    using Held = std::conditional_t<detail::AgentRef<TAgent>::kIsHandle, TAgent, TAgent&>;
    return std::make_shared<detail::InspectedAgent<TGraph, Held>>(graph, agent);
  }

  [[nodiscard]] bool Allows(Verb verb, std::string_view state) const {
    return inspected_->Ask(verb, state).result == ChangeResult::Allowed;
  }

  std::shared_ptr<detail::Inspected> inspected_;
};

}  // namespace stance
