#pragma once

// What the play pane shows of one moment. tools/playground/src/pane/protocol.ts has the types.

#include "player.hpp"
#include "trace_reader.hpp"

namespace tool::play {

/// The part of the timeline that the pane shows, in seconds.
struct Window {
  double from = 0;
  double span = 10;
};

/// `start` is the time at which the run begins.
inline Json CommonView(const Chart& chart, const Timeline& timeline, double start, Moment now,
                       Moment end, const std::vector<std::string>& innermost, Window window) {
  // It scrolls just enough to keep the moment in sight.
  const double from = std::max(
      start, std::clamp(window.from, now.time - 0.95 * window.span, now.time - 0.02 * window.span));
  Json active = Json::array();
  for (const std::string& name : innermost) active.push_back(chart.FindState(name));
  return {{"tick", now.tick},
          {"time", now.time},
          {"lastTick", end.tick},
          {"lastTime", end.time},
          {"from", from},
          {"active", active},
          {"change", timeline.LastChange(now.step, chart)},
          {"rows", timeline.Rows(from, from + window.span, now.step)}};
}

inline Json ViewOf(const TraceReader& reader, Window window) {
  constexpr std::size_t kEntriesAround = 8;
  const Trace& trace = *reader.Shown();
  const std::size_t cursor = reader.Now().step;
  Json view = CommonView(*trace.chart, trace.timeline, trace.entries[0].at.time, reader.Now(),
                         trace.entries.back().at, trace.entries[cursor].active, window);
  view["variables"] = trace.VariablesAt(reader.Now().time);
  for (std::size_t i = cursor - std::min(cursor, kEntriesAround / 2);
       i < std::min(cursor + kEntriesAround, trace.entries.size()); ++i)
    view["entries"].push_back(
        {{"tick", i}, {"time", trace.entries[i].at.time}, {"text", trace.entries[i].text}});
  return view;
}

inline const char* Outcome(stance::RuleStatus status) {
  using Status = stance::RuleStatus;
  if (status == Status::Fired) return "fired";
  return status == Status::ConditionFalse || status == Status::NotReached ||
                 status == Status::FiredBefore
             ? "idle"
             : "blocked";
}

/// How far each wait of the active states has got, and each cooldown.
inline Json Timers(Stepper& agent) {
  Json timers = Json::array();
  const auto add = [&](std::string_view state, const std::string& text, float elapsed,
                       Json length) {
    timers.push_back({{"name", std::string{ShortName(state)} + ": " + text},
                      {"elapsed", elapsed},
                      {"length", std::move(length)}});
  };
  constexpr std::size_t kMostListed = 200;
  const auto copy = std::make_unique<Puppet>(agent.Now().puppet);
  for (const ActiveWait& wait : ActiveWaits(agent.Now().graph, *copy)) {
    if (timers.size() == kMostListed) break;
    add(wait.section, wait.text, wait.elapsed, wait.length ? Json(*wait.length) : Json{});
  }
  for (const stance::CooldownRecord& cooldown : agent.Recorder().LastTick().cooldowns)
    add(cooldown.state, "cooldown", cooldown.length - cooldown.left, cooldown.length);
  return timers;
}

/// Why each rule did or didn't fire.
inline void AddLastTick(Json& live, const stance::TickRecorder& recorder, const Chart& chart) {
  constexpr std::size_t kMostListed = 200;
  std::size_t leftOut = 0;
  for (const stance::RuleRecord& rule : recorder.LastTick().rules) {
    if (live["rules"].size() >= kMostListed &&
        (rule.status != stance::RuleStatus::Fired || live["rules"].size() >= 2 * kMostListed)) {
      ++leftOut;
      continue;
    }
    live["rules"].push_back({{"section", rule.section},
                             {"text", rule.text},
                             {"rule", chart.FindRule(rule.text, rule.line, rule.section)},
                             {"outcome", Outcome(rule.status)},
                             {"why", ToString(rule)}});
  }
  if (leftOut != 0) live["notes"].push_back(std::to_string(leftOut) + " more rules are not listed");
  for (const stance::DroppedEvent& event : recorder.DroppedEvents()) {
    if (event.ticksAgo == 0) live["notes"].push_back(ToString(event));
  }
}

inline Json ViewOf(Player& player, Window window) {
  Stepper& agent = player.Agent();
  Puppet& puppet = agent.Now().puppet;
  const Chart& chart = player.Latest()->chart;
  const AgentSummary summary = SummaryOf(agent.Now().graph, puppet);
  Json live{{"rate", agent.Rate()}, {"switches", player.SwitchesOn()}, {"timers", Timers(agent)}};
  for (const char* const list : {"values", "rules", "notes"}) live[list] = Json::array();
  for (const Word& value : player.Latest()->values)
    live["values"].push_back({{"name", value.name}, {"value", puppet.ValueOf(value)}});
  for (const auto& [action, count] : player.Past().MarksOf(player.LastTickStep()))
    live["notes"].push_back("Did " + action +
                            (count > 1 ? ", " + std::to_string(count) + " times" : ""));
  AddLastTick(live, agent.Recorder(), chart);
  for (const std::string& event : summary.events)
    live["notes"].push_back(event + " is sent, and waits for the next tick");
  for (const auto& press : summary.presses) live["notes"].push_back(press.name + " is buffered");
  for (const auto& place : summary.places) live["notes"].push_back("Resume leads to " + place.name);

  Json view =
      CommonView(chart, player.Past(), 0, player.Now(), player.End(), agent.ActiveNames(), window);
  view["variables"] = Json::array();
  for (const auto& [name, value] : summary.variables)
    view["variables"].push_back({{"name", name}, {"value", value}});
  view["live"] = std::move(live);
  return view;
}

}  // namespace tool::play
