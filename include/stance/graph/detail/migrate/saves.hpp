#pragma once

#include <algorithm>
#include <bit>
#include <string>

#include "stance/graph/detail/run/agent_in_graph.hpp"
#include "stance/graph/saved_agent.hpp"

namespace stance::detail {

STANCE_DETAIL_API SavedAgent Export(const UntypedGraph& graph, void* object) {
  SavedAgent saved;
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  const Tables* const own = agent.OwnTables();
  if (own == nullptr || !own->Runs(*agent.instance)) return saved;
  const Tables& tables = *own;
  const InstanceData& instance = *agent.instance;
  const StateRow& current = tables.states[instance.state];
  saved.state = current.name;
  for (std::size_t level = 0; level < current.depth; ++level) {
    saved.times.push_back(instance.TimeAt(level, current.depth) / kUnitsPerSecond);
  }
  saved.defaultState = tables.Resolve({Target::Kind::Default}, instance).name;
  if (const StateRow* back = tables.At(instance.backState)) saved.backState = back->name;
  for (std::size_t event = 1; event <= tables.events.size(); ++event) {
    if ((instance.events & EventBit(event)) != 0)
      saved.events.emplace_back(tables.NameOfEvent(event));
  }
  saved.bufferedEvent = tables.NameOfEvent(instance.buffered);
  if (!saved.bufferedEvent.empty()) saved.bufferedTimeOut = instance.timeOut / kUnitsPerSecond;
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
    // A parent that was added since takes its child's time. A child that was added starts at 0.
    std::array<Duration, kMaxDepth> times{};
    std::string_view rest = saved_.state;
    for (std::size_t level = 0, savedLevel = 0; level < state->depth && savedLevel < levels;
         ++level) {
      times[level] = ReadTime(saved_.times[savedLevel]);
      if (level > 0 && times[level] > times[level - 1])
        return Fail("has a child that is older than its parent");
      std::string_view after = rest;
      const bool isLast = savedLevel + 1 == levels;
      if (!isLast && NamesMatch(TakePart(after), ShortName(state->path[level]->name))) {
        rest = after;
        ++savedLevel;
      }
    }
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
    if (back != nullptr && !back->leaf->hasBackRule) instance.backState = back->leaf->Index();
  }

  void ReadEvents() {
    for (const std::string& name : saved_.events) instance.events |= EventBit(ReadEvent(name));
    const Duration timeOut = ReadTime(saved_.bufferedTimeOut);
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

  Duration ReadTime(double seconds) {
    // As bits, negative numbers and NaN are above the longest time too, even under -ffast-math.
    const auto bits = std::bit_cast<std::uint64_t>(seconds);
    constexpr double kLongest = kLongestDuration / kUnitsPerSecond + 0.5;
    if (bits <= std::bit_cast<std::uint64_t>(kLongest) || bits == 1ULL << 63)
      return ToDuration(seconds);
    Fail("has a time that is negative, NaN or over 8 hours 17 minutes");
    return 0;
  }

  void Fail(const std::string& what) {
    if (fault.empty()) fault = "The save " + what + '.';
  }

  const Tables& tables_;
  const SavedAgent& saved_;
};

STANCE_DETAIL_API ImportResult Import(const UntypedGraph& graph, void* object,
                                      const SavedAgent& saved) {
  const AgentInGraph agent = AgentInGraph::Of(graph, object);
  if (!agent) return ImportResult{"The graph is empty."};
  if (agent.Scope() != nullptr) {
    AlreadyBusy();
    return ImportResult{"The agent is being ticked or changed."};
  }
  const Importer importer{*agent.graph, saved};
  if (importer.fault.empty()) *agent.instance = importer.instance;
  return ImportResult{importer.fault};
}

}  // namespace stance::detail
