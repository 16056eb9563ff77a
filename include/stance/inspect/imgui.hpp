#pragma once

// A live panel for Dear ImGui 1.86 or later. Put imgui.h on the include path.

#include <imgui.h>

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "stance/core/detail/short_number.hpp"
#include "stance/inspect/any_state_machine.hpp"
#include "stance/inspect/change_log.hpp"
#include "stance/inspect/detail/imgui_rules.hpp"
#include "stance/inspect/tick_recorder.hpp"

namespace stance {

namespace detail {

inline ImU32 ColourOf(bool refused) {
  return refused ? kRefusedColour : ImGui::GetColorU32(ImGuiCol_Text);
}

/// A line for each, with the label on the first.
inline void DrawTimes(const char* label, const std::vector<NamedTime>& times) {
  for (const NamedTime& time : times) {
    ImGui::Text("%-10s%s, %.2f s", std::exchange(label, ""), time.name.c_str(),
                static_cast<double>(time.seconds));
  }
}

inline void DrawOverview(const AnyStateMachine& machine) {
  ImGui::Text("Current   %s, for %.2f s", NameOrNone(machine.CurrentName()).c_str(),
              static_cast<double>(machine.TimeInState()));
  const std::vector<std::string> active = machine.ActiveNames();
  for (std::size_t i = 1; i < active.size(); ++i) ImGui::Text("          %s", active[i].c_str());
  ImGui::Text("Default   %s", NameOrNone(machine.DefaultName()).c_str());
  // One line however many there are, so that the buttons below don't move as presses come and go.
  std::string buffered;
  for (const NamedTime& press : machine.Presses()) {
    char left[48];
    std::snprintf(left, sizeof left, ", %.2f s left", static_cast<double>(press.seconds));
    buffered += (buffered.empty() ? "" : "; ") + press.name + left;
  }
  ImGui::Text("Buffered  %s", NameOrNone(buffered).c_str());
  const char* label = "Variables";
  for (const auto& [name, value] : machine.Variables())
    ImGui::Text("%-10s%s = %s", std::exchange(label, ""), name.c_str(), ShortNumber{value}.Text());
}

/// What the buttons asked for on this frame.
struct Clicks {
  std::string tried, forced;
};

inline void DrawButtons(const std::string& state, Clicks& clicks) {
  if (ImGui::SmallButton("Try")) clicks.tried = state;
  ImGui::SameLine();
  if (ImGui::SmallButton("Force")) clicks.forced = state;
}

/// A graph's states, each with the rules that the last tick had in it.
inline Clicks DrawTree(const AnyStateMachine& machine, const TickRecord& record) {
  Clicks clicks;
  ImGui::Separator();
  ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(kActiveColour), "AnyState");
  DrawRulesOf("AnyState", record);
  int row = 0;
  for (const std::string& name : InTreeOrder(machine.StateNames())) {
    const float indent = 12 * static_cast<float>(std::ranges::count(name, '.'));
    ImGui::PushID(row++);
    if (indent > 0) ImGui::Indent(indent);
    const ImU32 colour = machine.IsIn(name) ? kActiveColour : ImGui::GetColorU32(ImGuiCol_Text);
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(colour), "%s",
                       name.c_str() + (name.rfind('.') + 1));
    ImGui::SameLine(ImGui::GetWindowWidth() - ImGui::CalcTextSize("Try  Force").x - 40);
    DrawButtons(name, clicks);
    DrawRulesOf(name, record);
    if (indent > 0) ImGui::Unindent(indent);
    ImGui::PopID();
  }
  ImGui::Separator();
  return clicks;
}

/// For after all that reads the machine, because a hook may destroy it.
inline void Obey(const Clicks& clicks, const AnyStateMachine& machine) {
  if (!clicks.tried.empty()) machine.TryResetState(clicks.tried);
  if (!clicks.forced.empty()) machine.ForceSetState(clicks.forced);
}

inline Clicks DrawStates(const AnyStateMachine& machine) {
  Clicks clicks;
  if (!ImGui::BeginTable("states", 3, ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit))
    return clicks;
  ImGui::TableSetupColumn("State");
  ImGui::TableSetupColumn("Can enter?", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("");
  ImGui::TableHeadersRow();
  int row = 0;
  for (const std::string& name : machine.StateNames()) {
    ImGui::PushID(row++);
    ImGui::TableNextColumn();
    ImGui::PushStyleColor(ImGuiCol_Text,
                          machine.IsIn(name) ? kActiveColour : ImGui::GetColorU32(ImGuiCol_Text));
    ImGui::TextUnformatted(name.c_str());
    ImGui::PopStyleColor();
    ImGui::TableNextColumn();
    const Verdict verdict = machine.Explain(name);
    const bool refused = verdict.result != ChangeResult::Allowed;
    DrawWrapped(refused ? WhyNot(verdict.result, verdict.refusedBy) : "yes", ColourOf(refused));
    ImGui::TableNextColumn();
    DrawButtons(name, clicks);
    ImGui::PopID();
  }
  ImGui::EndTable();
  return clicks;
}

inline void DrawLog(const ChangeLog& log) {
  if (!ImGui::CollapsingHeader("Log, newest first", ImGuiTreeNodeFlags_DefaultOpen)) return;
  for (std::size_t i = log.size(); i-- > 0;) {
    ImGui::TextDisabled("%6.2f", log[i].Time());
    ImGui::SameLine();
    DrawWrapped(ToString(log[i]), ColourOf(log[i].Result() != ChangeResult::Allowed));
  }
}

}  // namespace detail

/// Draws into the current window. It asks guards, but evaluates no trigger, and changes the machine
/// only when a button is pressed. For two in one window, wrap each in `ImGui::PushID`.
inline void DrawInspector(const AnyStateMachine& machine, const ChangeLog* log = nullptr) {
  detail::DrawOverview(machine);
  detail::DrawTimes("Timers", machine.Timers());
  const detail::Clicks clicks = detail::DrawStates(machine);
  detail::DrawTimes("History", machine.History());
  detail::Obey(clicks, machine);
  if (log != nullptr) detail::DrawLog(*log);
}

/// The same for an agent that the recorder follows. The states are a tree, and under each active
/// one are its rules, with what the last tick did with them. It asks no guard.
inline void DrawInspector(const AnyStateMachine& machine, const ChangeLog* log,
                          const TickRecorder& recorder) {
  if (!recorder.Warning().empty())
    detail::DrawWrapped(std::string{recorder.Warning()}, detail::kRefusedColour);
  if (recorder.LastTick().state.empty()) return DrawInspector(machine, log);
  detail::DrawOverview(machine);
  const detail::Clicks clicks = detail::DrawTree(machine, recorder.LastTick());
  detail::DrawTimes("Remembers", machine.History());
  detail::Obey(clicks, machine);
  detail::DrawDroppedEvents(recorder);
  if (log != nullptr) detail::DrawLog(*log);
}

}  // namespace stance
