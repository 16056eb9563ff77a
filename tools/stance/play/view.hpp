#pragma once

// What the play pane shows of one moment. tools/playground/src/pane/protocol.ts has the types.

#include "player.hpp"
#include "trace.hpp"

namespace tool::play {

/// The part of the timeline that the pane shows, in seconds.
struct Window {
  double from = 0;
  double span = 10;
};

inline Json CommonView(const Chart& chart, const Timeline& timeline, Moment now, Moment end,
                       const std::vector<std::string>& innermost, Window window) {
  // It scrolls just enough to keep the moment in sight.
  const double from = std::max(
      0.0, std::clamp(window.from, now.time - 0.95 * window.span, now.time - 0.02 * window.span));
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

inline Json ViewOf(const Trace& trace, std::size_t cursor, Window window) {
  constexpr std::size_t kEntriesAround = 8;
  const Trace::Entry& now = trace.entries[cursor];
  Json view =
      CommonView(*trace.chart, trace.timeline, now.at, trace.entries.back().at, now.active, window);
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

/// Why each rule did or didn't fire, and how far each wait and cooldown has got.
inline void AddLastTick(Json& live, const stance::TickRecorder& recorder, const Chart& chart) {
  const auto addTimer = [&](const std::string& name, float elapsed, float length) {
    live["timers"].push_back(
        {{"name", name}, {"elapsed", std::min(elapsed, length)}, {"length", length}});
  };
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
    for (const stance::TermRecord& term : rule.terms) {
      if (term.wait)
        addTimer(std::string{ShortName(rule.section)} + ": " + term.text, term.wait->elapsed,
                 term.wait->length);
    }
  }
  if (leftOut != 0) live["notes"].push_back(std::to_string(leftOut) + " more rules are not listed");
  for (const stance::CooldownRecord& cooldown : recorder.LastTick().cooldowns)
    addTimer(std::string{ShortName(cooldown.state)} + ": cooldown", cooldown.length - cooldown.left,
             cooldown.length);
  for (const stance::DroppedEvent& event : recorder.DroppedEvents()) {
    if (event.ticksAgo == 0) live["notes"].push_back(ToString(event));
  }
}

inline Json ViewOf(Player& player, Window window) {
  Stepper& agent = player.Agent();
  Puppet& puppet = agent.Now().puppet;
  const Chart& chart = player.Latest()->chart;
  const AgentSummary summary = SummaryOf(agent.Now().graph, puppet);
  Json live{{"rate", agent.Rate()}, {"switches", player.SwitchesOn()}};
  for (const char* const list : {"values", "variables", "timers", "rules", "notes"})
    live[list] = Json::array();
  for (const Word& value : player.Latest()->values)
    live["values"].push_back({{"name", value.name}, {"value", puppet.ValueOf(value)}});
  for (const auto& [name, value] : summary.variables)
    live["variables"].push_back({{"name", name}, {"value", value}});
  for (const std::string& action : player.Past().MarksOf(player.LastTickStep()))
    live["notes"].push_back("Did " + action);
  AddLastTick(live, agent.Recorder(), chart);
  for (const std::string& event : summary.events)
    live["notes"].push_back(event + " is sent, and waits for the next tick");
  for (const auto& press : summary.presses) live["notes"].push_back(press.name + " is buffered");
  for (const auto& place : summary.places) live["notes"].push_back("Resume leads to " + place.name);

  Json view =
      CommonView(chart, player.Past(), player.Now(), player.End(), agent.ActiveNames(), window);
  view["live"] = std::move(live);
  return view;
}

}  // namespace tool::play
