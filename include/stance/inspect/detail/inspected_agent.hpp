#pragma once

#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "stance/core/detail/agent_observer.hpp"
#include "stance/inspect/detail/held_agent.hpp"
#include "stance/inspect/detail/inspected.hpp"

// This includes no graph header. Whoever has a `Graph` to inspect has included them.

namespace stance::detail {

/// Writes one agent's reports to a log.
template <class THeld>
class AgentLogger final : public AgentObserver, public ActivityListener {
 public:
  AgentLogger(THeld agent, LogWriter log) : agent_{agent}, log_{std::move(log)} {}

  void OnReport(void* agent, const GraphChangeReport& report) override {
    if (agent_.Is(agent)) log_.Add(report);
  }
  void OnRestored(void* agent, const GraphChangeReport& report) override {
    if (agent_.Is(agent)) log_.Add(report, {.restored = true});
  }
  void OnActive(void* agent, std::string_view state) override {
    if (agent_.Is(agent)) log_.store->AddActive(state);
  }

  /// A log of several machines makes no trace.
  ActivityListener* ListenerOf(void* agent) override {
    return !log_.machine && agent_.Is(agent) ? this : nullptr;
  }
  void OnAction(std::string_view text, std::string_view state) override {
    log_.store->activity.Add(text, nullptr, LogStore::HashOf(state), log_.store->Moment());
  }
  void OnEvent(std::string_view name, const char* how) override {
    log_.store->activity.Add(name, how, 0, log_.store->Moment());
  }
  void OnVariable(std::size_t index, std::string_view name, double value) override {
    log_.store->activity.SetVariable(index, name, value, log_.store->Now());
  }

 private:
  THeld agent_;
  LogWriter log_;
};

/// Keeps the record of one agent's last tick.
template <class THeld>
class AgentRecorder final : public AgentObserver {
 public:
  AgentRecorder(THeld agent, std::shared_ptr<RecordStore> store)
      : agent_{agent}, store_{std::move(store)} {
    tracker_.Remember(agent_);
  }

  void OnReport(void* /*agent*/, const GraphChangeReport& /*report*/) override {}

  void OnTicksAhead() override {
    tracker_.FindAgain(agent_, [this] { store_->mayBeAnother = true; });
  }

  void OnNotStarted(void* agent) override {
    if (agent_.Is(agent)) store_->isNotStarted = true;
  }

  bool OnTickBegun(void* agent) override {
    const bool isOwn = agent_.Is(agent);
    if (isOwn) store_->BeginTick();
    return isOwn;
  }
  void OnTickEnded(void* agent, const TickRecord& record) override {
    if (!agent_.Is(agent)) return;
    store_->last = record;
    tracker_.Remember(agent_);
  }
  void OnEventDropped(void* agent, std::string_view event, const char* reason) override {
    if (agent_.Is(agent)) store_->AddDropped(event, reason);
  }

 private:
  THeld agent_;
  AgentTracker<THeld> tracker_;
  std::shared_ptr<RecordStore> store_;
};

/// One agent of a graph. `TGraph` may be const.
template <class TGraph, class THeld>
class InspectedAgent final : public Inspected {
 public:
  InspectedAgent(TGraph& graph, THeld agent) : graph_{graph}, agent_{agent} {}

  [[nodiscard]] std::vector<std::string> StateNames() const override { return graph_.StateNames(); }

  [[nodiscard]] NamedTime Current() const override {
    const auto current = Summary().current;
    return {current.name, current.seconds};
  }

  [[nodiscard]] std::vector<std::string> ActiveNames() const override {
    if (!graph_ || agent_.Get() == nullptr) return {};
    const auto names = graph_.ActiveNames(*agent_.Get());
    return {names.begin(), names.end()};
  }

  [[nodiscard]] std::string DefaultName() const override { return Summary().defaultState; }

  [[nodiscard]] std::vector<NamedTime> Presses() const override {
    std::vector<NamedTime> presses;
    for (const auto& press : Summary().presses) presses.push_back({press.name, press.seconds});
    return presses;
  }

  [[nodiscard]] std::vector<NamedTime> History() const override {
    std::vector<NamedTime> places;
    for (const auto& place : Summary().places) places.push_back({place.name, place.seconds});
    return places;
  }

  [[nodiscard]] std::vector<NamedTime> Timers() const override {
    std::vector<NamedTime> cooldowns;
    for (const auto& left : Summary().cooldowns)
      cooldowns.push_back({left.name + " cooldown", left.seconds});
    return cooldowns;
  }

  [[nodiscard]] std::vector<std::pair<std::string, double>> Variables() const override {
    return Summary().variables;
  }

  [[nodiscard]] bool IsIn(std::string_view state) const override {
    const StateId id = Find(state);
    return id && graph_.IsIn(*agent_.Get(), id);
  }

  Verdict Explain(std::string_view state) override {
    const StateId id = Find(state);
    if (!id) return {};
    const auto answer = graph_.Explain(*agent_.Get(), id);
    return {answer.result, answer.refusedBy};
  }

  bool Request(Verb verb, std::string_view state) override {
    const StateId id = Find(state);
    if (!id) return false;
    if (verb == Verb::Try) return graph_.TrySetState(*agent_.Get(), id);
    if (verb == Verb::Reset) return graph_.TryResetState(*agent_.Get(), id);
    return graph_.ForceSetState(*agent_.Get(), id);
  }

  std::shared_ptr<void> Follow(LogWriter log) override {
    auto logger = std::make_shared<AgentLogger<THeld>>(agent_, log);
    if (!log.machine) {
      log.store->activity.Begin(log.store->Capacity());
      std::size_t index = 0;
      if (!ActiveNames().empty()) {
        for (const auto& [name, value] : Variables()) logger->OnVariable(index++, name, value);
      }
    }
    graph_.untyped_.followers.Add(logger);
    return logger;
  }

  std::shared_ptr<void> Record(const std::shared_ptr<RecordStore>& store) override {
    auto recorder = std::make_shared<AgentRecorder<THeld>>(agent_, store);
    graph_.AddRecorder(recorder);
    return recorder;
  }

 private:
  [[nodiscard]] auto Summary() const { return graph_.Summarise(agent_.Get()); }

  [[nodiscard]] StateId Find(std::string_view state) const {
    return graph_ && agent_.Get() != nullptr ? graph_.FindState(state) : StateId{};
  }

  TGraph& graph_;
  THeld agent_;
};

}  // namespace stance::detail
