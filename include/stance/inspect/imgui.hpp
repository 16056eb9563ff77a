#pragma once

// A live panel for Dear ImGui 1.86 or later. Put imgui.h on the include path.

#include <imgui.h>

#include <string>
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

inline void DrawOverview(const AnyStateMachine& machine) {
  ImGui::Text("Current   %s, for %.2f s", NameOrNone(machine.CurrentName()).c_str(),
              static_cast<double>(machine.TimeInState()));
  ImGui::Text("Default   %s", NameOrNone(machine.DefaultName()).c_str());
  if (const std::string buffered = machine.BufferedName(); buffered.empty()) {
    ImGui::TextUnformatted("Buffered  (none)");
  } else {
    ImGui::Text("Buffered  %s, %.2f s left", buffered.c_str(),
                static_cast<double>(machine.BufferedTimeOut()));
  }
}

inline void DrawStates(const AnyStateMachine& machine) {
  if (!ImGui::BeginTable("states", 3, ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit))
    return;
  ImGui::TableSetupColumn("State");
  ImGui::TableSetupColumn("Can enter?", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("");
  ImGui::TableHeadersRow();
  std::string tried;
  std::string forced;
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
    if (ImGui::SmallButton("Try")) tried = name;
    ImGui::SameLine();
    if (ImGui::SmallButton("Force")) forced = name;
    ImGui::PopID();
  }
  ImGui::EndTable();
  // Last, because a hook may destroy the machine.
  if (!tried.empty()) machine.TryResetState(tried);
  if (!forced.empty()) machine.ForceSetState(forced);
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
  detail::DrawStates(machine);
  if (log != nullptr) detail::DrawLog(*log);
}

}  // namespace stance
