#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "stance/core/detail/handle.hpp"
#include "stance/fsm/concepts.hpp"
#include "stance/inspect/detail/inspected_agent.hpp"
#include "stance/inspect/detail/inspected_machine.hpp"
#include "stance/inspect/named.hpp"
#include "stance/inspect/verdict.hpp"

namespace stance {

/// One handle for any machine, with states by name, for tools. What it is made from must outlive
/// its use. Copies refer to the same machine.
class AnyStateMachine {
 public:
  /// For a plain or a keyed machine. `parts` are its input buffers, any `StateTimer`s to show and,
  /// as a plain machine has no list of them, its states. Pass them singly or as ranges. A state or
  /// a timer may be `Named`.
  template <IStateMachine TMachine, class... TParts>
  explicit AnyStateMachine(TMachine& machine, TParts&&... parts) {
    auto inspected = std::make_shared<detail::InspectedMachine<TMachine>>(machine);
    (inspected->Add(std::forward<TParts>(parts)), ...);
    inspected_ = std::move(inspected);
  }

  /// For an agent of a graph. It refers to that `Graph` variable, so it survives a reload. An agent
  /// that is a handle is copied.
  template <class TAgent>
  AnyStateMachine(Graph<TAgent>& graph, std::type_identity_t<AgentRef<TAgent>> agent)
      : inspected_{Inspect(graph, Hold(agent.Get()))} {}
  /// The same for a const graph.
  template <class TAgent>
  AnyStateMachine(const Graph<TAgent>& graph, std::type_identity_t<AgentRef<TAgent>> agent)
      : inspected_{Inspect(graph, Hold(agent.Get()))} {}
  /// For an agent of a class that derives from the graph's. It is never taken for a handle.
  template <class TAgent, std::derived_from<TAgent> TDerived>
    requires(sizeof(TDerived) > sizeof(TAgent) && !std::is_const_v<TDerived>)
  AnyStateMachine(Graph<TAgent>& graph, TDerived& agent)
      : inspected_{Inspect(graph, detail::HeldInPlace<TAgent>{std::addressof(agent)})} {}
  /// The same for a const graph.
  template <class TAgent, std::derived_from<TAgent> TDerived>
    requires(sizeof(TDerived) > sizeof(TAgent) && !std::is_const_v<TDerived>)
  AnyStateMachine(const Graph<TAgent>& graph, TDerived& agent)
      : inspected_{Inspect(graph, detail::HeldInPlace<TAgent>{std::addressof(agent)})} {}
  /// For the agent at that index, wherever the vector moves its storage. While the vector is too
  /// short, the machine is empty.
  template <class TGraph, class TAgent, class TAllocator>
    requires std::same_as<std::remove_const_t<TGraph>, Graph<TAgent>>
  AnyStateMachine(TGraph& graph, std::vector<TAgent, TAllocator>& agents, std::size_t index)
      : inspected_{Inspect(
            graph, detail::HeldInVector<std::vector<TAgent, TAllocator>>{&agents, index})} {}
  /// A temporary graph would be gone before the handle was used.
  template <class TAgent, class T>
  AnyStateMachine(Graph<TAgent>&& graph, T&& agent) = delete;

  // ---- Where it is

  /// The names that the other calls take.
  [[nodiscard]] std::vector<std::string> StateNames() const { return inspected_->StateNames(); }

  /// Empty while the machine is.
  [[nodiscard]] std::string CurrentName() const { return inspected_->Current().name; }

  /// The current state, and then that of each further region of a graph.
  [[nodiscard]] std::vector<std::string> ActiveNames() const { return inspected_->ActiveNames(); }

  /// Seconds in the current state.
  [[nodiscard]] float TimeInState() const { return inspected_->Current().seconds; }

  /// True of the current state and, in a graph, of its parents.
  [[nodiscard]] bool IsIn(std::string_view state) const { return inspected_->IsIn(state); }

  /// Empty if the machine has no default.
  [[nodiscard]] std::string DefaultName() const { return inspected_->DefaultName(); }

  /// The waiting presses, each with its seconds left. They are in the order of the buffers, and
  /// then in the order that they would be tried. An agent's buffered event counts as one.
  [[nodiscard]] std::vector<NamedTime> Presses() const { return inspected_->Presses(); }

  /// What a `WithHistory` or an agent's `push` remembers, newest first, each with the seconds that
  /// were spent in it.
  [[nodiscard]] std::vector<NamedTime> History() const { return inspected_->History(); }

  /// The timers that the constructor was given, each with the seconds that it shows. For an agent,
  /// its cooldowns, each with the seconds left.
  [[nodiscard]] std::vector<NamedTime> Timers() const { return inspected_->Timers(); }

  /// An agent's variables, each with its name, in the order of the file.
  [[nodiscard]] std::vector<std::pair<std::string, double>> Variables() const {
    return inspected_->Variables();
  }

  // ---- The verbs

  /// Asks the guards, and tells which said no. It evaluates no trigger. An unknown name is
  /// `Invalid`.
  [[nodiscard]] Verdict Explain(std::string_view state) const { return inspected_->Explain(state); }

  /// The result of `Explain`.
  [[nodiscard]] ChangeResult CheckSetState(std::string_view state) const {
    return Explain(state).result;
  }

  /// Whether `Explain` allows it.
  [[nodiscard]] bool CanSetState(std::string_view state) const {
    return CheckSetState(state) == ChangeResult::Allowed;
  }

  /// The machine's `TrySetState`. False for an unknown name.
  bool TrySetState(std::string_view state) const {
    return inspected_->Request(detail::Verb::Try, state);
  }

  /// The machine's `TryResetState`. False for an unknown name.
  bool TryResetState(std::string_view state) const {
    return inspected_->Request(detail::Verb::Reset, state);
  }

  /// The machine's `ForceSetState`. An unknown name is misuse.
  bool ForceSetState(std::string_view state) const {
    if (inspected_->Request(detail::Verb::Force, state)) return true;
    const std::string name{state};
    return detail::Misuse(
        ("'" + name + "' could not be forced. Pass one of StateNames().").c_str());
  }

 private:
  friend ChangeLog;
  friend TickRecorder;

  template <class TAgent>
  static auto Hold(TAgent& agent) {
    if constexpr (detail::Handle<TAgent>) {
      return detail::HeldHandle<TAgent>{agent};
    } else {
      return detail::HeldInPlace<TAgent>{std::addressof(agent)};
    }
  }

  template <class TGraph, class THeld>
  static std::shared_ptr<detail::Inspected> Inspect(TGraph& graph, THeld agent) {
    return std::make_shared<detail::InspectedAgent<TGraph, THeld>>(graph, std::move(agent));
  }

  std::shared_ptr<detail::Inspected> inspected_;
};

}  // namespace stance
