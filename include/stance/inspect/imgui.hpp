#pragma once

// A live panel for Dear ImGui 1.86 or later. Put imgui.h on the include path.

#include <imgui.h>

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "stance/inspect/any_state_machine.hpp"
#include "stance/inspect/change_log.hpp"

namespace stance {

namespace detail {

// Names are never passed as a format or a label, so `%` and `##` in them stay text.

inline constexpr ImU32 kActiveColour = IM_COL32(120, 220, 150, 255);
inline constexpr ImU32 kRefusedColour = IM_COL32(245, 160, 120, 255);

inline void DrawWrapped(const std::string& text, bool refused) {
  ImGui::PushStyleColor(ImGuiCol_Text,
                        refused ? kRefusedColour : ImGui::GetColorU32(ImGuiCol_Text));
  ImGui::TextWrapped("%s", text.c_str());
  ImGui::PopStyleColor();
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
  ImGui::Text("Default   %s", NameOrNone(machine.DefaultName()).c_str());
  // One line however many there are, so that the buttons below don't move as presses come and go.
  std::string buffered;
  for (const NamedTime& press : machine.Presses()) {
    char left[48];
    std::snprintf(left, sizeof left, ", %.2f s left", static_cast<double>(press.seconds));
    buffered += (buffered.empty() ? "" : "; ") + press.name + left;
  }
  ImGui::Text("Buffered  %s", NameOrNone(buffered).c_str());
  DrawTimes("Timers", machine.Timers());
}

/// What the buttons asked for on this frame.
struct Clicks {
  std::string tried, forced;
};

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
    DrawWrapped(refused ? WhyNot(verdict.result, verdict.refusedBy) : "yes", refused);
    ImGui::TableNextColumn();
    if (ImGui::SmallButton("Try")) clicks.tried = name;
    ImGui::SameLine();
    if (ImGui::SmallButton("Force")) clicks.forced = name;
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
    DrawWrapped(ToString(log[i]), log[i].Result() != ChangeResult::Allowed);
  }
}

}  // namespace detail

/// Draws into the current window. It asks guards, but evaluates no trigger, and changes the machine
/// only when a button is pressed. For two in one window, wrap each in `ImGui::PushID`.
inline void DrawInspector(const AnyStateMachine& machine, const ChangeLog* log = nullptr) {
  detail::DrawOverview(machine);
  const detail::Clicks clicks = detail::DrawStates(machine);
  detail::DrawTimes("History", machine.History());
  // After all that reads the machine, because a hook may destroy it.
  if (!clicks.tried.empty()) machine.TryResetState(clicks.tried);
  if (!clicks.forced.empty()) machine.ForceSetState(clicks.forced);
  if (log != nullptr) detail::DrawLog(*log);
}

}  // namespace stance
