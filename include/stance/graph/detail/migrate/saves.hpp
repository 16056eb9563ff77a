#pragma once

#include <algorithm>
#include <bit>
#include <string>

#include "stance/graph/detail/migrate/save_text.hpp"
#include "stance/graph/detail/run/agent_in_graph.hpp"
#include "stance/graph/saved_agent.hpp"

namespace stance::detail {

/// Where an agent is, without its memory.
inline SavedAgent SaveStates(const Tables& tables, const InstanceData& instance) {
  SavedAgent saved;
  if (!tables.Runs(instance)) return saved;
  const StateRow& current = tables.states[instance.state];
  saved.state = current.name;
  for (std::size_t level = 0; level < current.depth; ++level) {
    saved.times.push_back(instance.TimeAt(level, current.depth) / short_time::kUnitsPerSecond);
  }
  saved.defaultState = tables.Resolve({Target::Kind::Default}, instance).name;
  if (const StateRow* back = tables.At(instance.backState)) saved.backState = back->name;
  for (std::size_t event = 1; event <= tables.events.size(); ++event) {
    if ((instance.events & EventBit(event)) != 0)
      saved.events.emplace_back(tables.NameOfEvent(event));
  }
  saved.bufferedEvent = tables.NameOfEvent(instance.buffered);
  if (!saved.bufferedEvent.empty())
    saved.bufferedTimeOut = instance.timeOut / short_time::kUnitsPerSecond;
  return saved;
}

/// Builds an instance from a save, or finds the first thing wrong with it.
class Importer {
 public:
  Importer(const Tables& tables, const SavedAgent& saved) : tables_{tables}, saved_{saved} {
    if (saved.version != 1) {
      Fail("is of version " + std::to_string(saved.version) + ", and this release reads version 1");
    } else if (saved.state.empty()) {
      if (saved != SavedAgent{}) Fail("has no state, yet has other values");
    } else {
      instance.tag = tables.tag;
      ReadState();
      ReadTargets();
      ReadEvents();
    }
  }

  InstanceData instance;
  std::string fault;

 private:
  void ReadState() {
    const StateRow* state = Require(saved_.state, "state");
    if (state == nullptr) return;
    const std::size_t levels = CountParts(saved_.state);
    if (saved_.times.size() != levels) {
      return Fail("has " + std::to_string(saved_.times.size()) + " times for the " +
                  std::to_string(levels) + " levels of " + Quoted(saved_.state));
    }
    std::vector<short_time::Duration> savedTimes;
    for (const double seconds : saved_.times) {
      const short_time::Duration time = ReadTime(seconds);
      if (!savedTimes.empty() && time > savedTimes.back())
        return Fail("has a child that is older than its parent");
      savedTimes.push_back(time);
    }
    const auto times = TimesForSuccessor(*state, saved_.state, savedTimes);
    const StateRow& leaf = *state->leaf;
    instance.state = leaf.Index();
    instance.time = times[leaf.depth - 1U];
    for (std::size_t level = 0; level + 1 < leaf.depth; ++level)
      instance.headStarts[level] = times[level] - times[level + 1];
  }

  void ReadTargets() {
    if (const StateRow* state = Require(saved_.defaultState, "default state"))
      instance.defaultState = state->Index();
    if (saved_.backState.empty()) return;
    // With no `Back` rule, a state that the agent merely came from doesn't have to exist.
    const StateRow* back = tables_.hasBackRule ? Require(saved_.backState, "'Back' state")
                                               : FindSuccessor(tables_, saved_.backState);
    if (back != nullptr && !back->leaf->isPassedOverByBack)
      instance.backState = back->leaf->Index();
  }

  void ReadEvents() {
    for (const std::string& name : saved_.events) instance.events |= EventBit(ReadEvent(name));
    const short_time::Duration timeOut = ReadTime(saved_.bufferedTimeOut);
    if (!saved_.bufferedEvent.empty()) {
      instance.buffered = ReadEvent(saved_.bufferedEvent);
      if (instance.buffered != 0) instance.timeOut = timeOut;
    } else if (timeOut != 0) {
      Fail("has a time-out, but no buffered event");
    }
  }

  const StateRow* Require(const std::string& name, const std::string& role) {
    const StateRow* state = FindSuccessor(tables_, name);
    if (state == nullptr) Fail("has the " + role + ' ' + Quoted(name) + ", which this graph lacks");
    return state;
  }

  std::uint8_t ReadEvent(const std::string& name) {
    const std::size_t index = MatchEvent(tables_, name);
    if (index != NameIndex::kNone) return tables_.eventNumbers[index];
    Fail("has the event " + Quoted(name) + ", which these bindings lack");
    return 0;
  }

  short_time::Duration ReadTime(double seconds) {
    // As bits, negative numbers and NaN are above the longest time too, even under -ffast-math.
    const auto bits = std::bit_cast<std::uint64_t>(seconds);
    constexpr double kLongest = short_time::kLongestDuration / short_time::kUnitsPerSecond + 0.5;
    if (bits <= std::bit_cast<std::uint64_t>(kLongest) || bits == 1ULL << 63)
      return short_time::ToDuration(seconds);
    Fail("has a time that is negative, NaN or over 8 hours 17 minutes");
    return 0;
  }

  void Fail(const std::string& what) {
    if (fault.empty()) fault = "The save " + what + '.';
  }

  const Tables& tables_;
  const SavedAgent& saved_;
};

STANCE_DETAIL_API AgentSummary Summarise(const UntypedGraph& graph, void* object) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  const Tables* const tables = agent.OwnTables();
  if (tables == nullptr) return {};
  AgentSummary summary{SaveStates(*tables, *agent.instance), {}, {}};
  for (const NamedPlace& place : ReadMemory(*tables, *agent.instance).places) {
    summary.places.push_back({place.state, short_time::ToSeconds(place.times.back())});
  }
  for (const StateRow& state : tables->states) {
    const MemorySlot* const left = state.CooldownLeft();
    if (left != nullptr)
      summary.cooldowns.push_back(
          {state.ownName, short_time::ToSeconds(left->Get(agent.Memory()))});
  }
  return summary;
}

STANCE_DETAIL_API SavedAgent Export(const UntypedGraph& graph, void* object) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  if (agent && agent.graph->bindings.locator.isSized) {
    Misuse(
        "Export was called on a SizedGraphInstance, whose memory a SavedAgent can't hold. Use "
        "ExportText.");
    return {};
  }
  const Tables* const tables = agent.OwnTables();
  return tables != nullptr ? SaveStates(*tables, *agent.instance) : SavedAgent{};
}

STANCE_DETAIL_API std::string ExportText(const UntypedGraph& graph, void* object) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  const Tables* const tables = agent.OwnTables();
  if (tables == nullptr) return {};
  return WriteSaveText(
      {SaveStates(*tables, *agent.instance), ReadMemory(*tables, *agent.instance)});
}

/// `memory` is null if the save has none.
inline ImportResult ImportWith(const AgentInGraph& agent, const SavedAgent& saved,
                               const NamedMemory* memory) {
  if (!agent) return ImportResult{"The graph is empty."};
  if (agent.FindScope() != nullptr) {
    AlreadyBusy();
    return ImportResult{"The agent is being ticked or changed."};
  }
  const Importer importer{*agent.graph, saved};
  if (!importer.fault.empty()) return ImportResult{importer.fault};
  *agent.instance = importer.instance;
  agent.ClearMemory();
  if (memory != nullptr) MemoryWriter{*agent.graph, nullptr}.Write(*memory, *agent.instance);
  if (!saved.state.empty()) agent.SeedIfNew();
  return ImportResult{""};
}

STANCE_DETAIL_API ImportResult Import(const UntypedGraph& graph, void* object,
                                      const SavedAgent& saved) {
  return ImportWith(AgentInGraph::Of(graph, object), saved, nullptr);
}

STANCE_DETAIL_API ImportResult ImportText(const UntypedGraph& graph, void* object,
                                          std::string_view text) {
  const SaveTextReader reader{text};
  if (!reader.error.empty()) return ImportResult{reader.error};
  return ImportWith(AgentInGraph::Of(graph, object), reader.save.agent, &reader.save.memory);
}

}  // namespace stance::detail
