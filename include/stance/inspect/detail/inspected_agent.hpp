#pragma once

#include <memory>
#include <string>

#include "stance/graph/load_graph.hpp"
#include "stance/inspect/detail/inspected.hpp"

namespace stance::detail {

/// One agent of a graph. `THeld` is a reference to the agent, or a copy of a handle.
template <class TGraph, class THeld>
class InspectedAgent final : public Inspected {
 public:
  InspectedAgent(TGraph& graph, THeld agent) : graph_{graph}, agent_{agent} {}

  [[nodiscard]] std::size_t Count() const override { return graph_ ? Graph().stateCount : 0; }
  [[nodiscard]] std::string NameAt(std::size_t index) const override {
    return Graph().states[index + 1].name;
  }

  [[nodiscard]] Overview Look() const override {
    if (!graph_) return {};
    const SavedAgent saved = graph_.Export(agent_);
    return {saved.state, saved.defaultState, saved.bufferedEvent,
            static_cast<float>(saved.times.empty() ? 0 : saved.times.back()),
            static_cast<float>(saved.bufferedTimeOut)};
  }

  [[nodiscard]] bool IsIn(std::string_view state) const override {
    const StateId id = Find(state);
    return id && graph_.IsIn(agent_, id);
  }

  Verdict Ask(GraphVerb verb, std::string_view state) override {
    const StateId id = Find(state);
    if (!id) return {};
    const Subject subject = GraphAccess::SubjectOf(graph_, agent_);
    if (verb != GraphVerb::Can) return {Request(subject, verb, id).result, {}};

    // Looking changes nothing, so whatever a guard sends or forces is undone.
    InstanceData& instance = *subject.instance;
    if (BusyScope::Of(Graph(), instance) != nullptr) return {ChangeResult::Busy, {}};
    if (TablesFor(Graph(), instance) == nullptr) return {};
    const InstanceData before = instance;
    const BusyScope scope{Graph(), instance};
    const Answer answer = Change{subject, Graph().states[IdAccess::Index(id)]}.Ask(true);
    instance = before;
    return {answer.result, answer.refusedBy != nullptr ? answer.refusedBy->name : ""};
  }

  void Observe(std::shared_ptr<Inspected> /*self*/,
               [[maybe_unused]] NamedObserver observer) override {
    if constexpr (std::is_const_v<TGraph>) {
      Misuse(
          "A ChangeLog can't watch a const Graph, as it must become its observer. Make the "
          "AnyStateMachine from a copy that the game updates.");
    } else if constexpr (std::is_reference_v<THeld>) {
      // By address alone, so that the agent may be gone while the graph runs others.
      graph_.SetObserver(
          [own = std::addressof(agent_), observer](auto& agent, const GraphChangeReport& report) {
            if (std::addressof(agent) == own) observer(report);
          });
    } else {
      graph_.SetObserver([own = agent_, observer](auto& agent, const GraphChangeReport& report) {
        if (IsSameHandle(agent, own)) observer(report);
      });
    }
  }

 private:
  template <class T>
  static bool IsSameHandle(const T& a, const T& b) {
    if constexpr (std::equality_comparable<T>) {
      return a == b;
    } else {
      return Misuse("To be watched by a ChangeLog, an agent that is a handle needs an operator==.");
    }
  }

  [[nodiscard]] StateId Find(std::string_view state) const {
    return graph_ ? graph_.FindState(state) : StateId{};
  }

  [[nodiscard]] const Tables& Graph() const { return *GraphAccess::RunnerOf(graph_).tables; }

  TGraph& graph_;
  THeld agent_;
};

}  // namespace stance::detail
