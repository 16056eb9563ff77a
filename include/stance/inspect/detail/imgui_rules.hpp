#pragma once

#include <imgui.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "stance/inspect/tick_recorder.hpp"

// The parts of the panel that show a `TickRecorder`. Names are never passed as a format or a label,
// so `%` and `##` in them stay text.

namespace stance::detail {

inline constexpr ImU32 kActiveColour = IM_COL32(120, 220, 150, 255);
inline constexpr ImU32 kRefusedColour = IM_COL32(245, 160, 120, 255);

inline void DrawWrapped(const std::string& text, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextWrapped("%s", text.c_str());
  ImGui::PopStyleColor();
}

inline void DrawBar(const char* prefix, float seconds, float length) {
  char label[64];
  std::snprintf(label, sizeof label, "%s%.2f of %.2f s", prefix, static_cast<double>(seconds),
                static_cast<double>(length));
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, IM_COL32(70, 120, 190, 255));
  ImGui::ProgressBar(length > 0 ? (std::min)(seconds / length, 1.0f) : 1,
                     {-1, ImGui::GetTextLineHeight()}, label);
  ImGui::PopStyleColor();
}

inline void DrawRule(const RuleRecord& rule) {
  const bool isObstructed =
      rule.status == RuleStatus::Refused || rule.status == RuleStatus::Skipped ||
      rule.status == RuleStatus::Shielded || rule.status == RuleStatus::HeldBack;
  DrawWrapped(rule.text,
              rule.status == RuleStatus::Fired ? kActiveColour : ImGui::GetColorU32(ImGuiCol_Text));
  ImGui::Indent(12);
  const auto isFalse = [](const TermRecord& term) { return term.holds && !*term.holds; };
  const auto firstFalse = std::ranges::find_if(rule.terms, isFalse);
  // A bar says it all for a wait that isn't over.
  if (rule.status != RuleStatus::ConditionFalse || firstFalse == rule.terms.end() ||
      !firstFalse->wait) {
    DrawWrapped(ToString(rule),
                isObstructed ? kRefusedColour : ImGui::GetColorU32(ImGuiCol_TextDisabled));
  }
  for (const TermRecord& term : rule.terms) {
    if (term.wait && rule.status != RuleStatus::FiredBefore)
      DrawBar("", term.wait->elapsed, term.wait->length);
  }
  ImGui::Unindent(12);
}

inline void DrawRulesOf(const std::string& section, const TickRecord& record) {
  ImGui::Indent(12);
  for (const RuleRecord& rule : record.rules) {
    if (rule.section == section) DrawRule(rule);
  }
  for (const CooldownRecord& cooldown : record.cooldowns) {
    if (cooldown.state == section) DrawBar("cooldown ", cooldown.left, cooldown.length);
  }
  ImGui::Unindent(12);
}

/// Each parent, and then its children. Siblings keep their order.
inline std::vector<std::string> InTreeOrder(const std::vector<std::string>& names) {
  std::unordered_map<std::string, std::vector<const std::string*>> children;
  for (const std::string& name : names) {
    const std::size_t dot = name.rfind('.');
    children[dot != std::string::npos ? name.substr(0, dot) : ""].push_back(&name);
  }
  std::vector<std::string> ordered;
  const auto add = [&](const auto& self, const std::string& parent) -> void {
    for (const std::string* const child : std::exchange(children[parent], {})) {
      ordered.push_back(*child);
      self(self, *child);
    }
  };
  add(add, "");
  return ordered;
}

inline void DrawDroppedEvents(const TickRecorder& recorder) {
  const std::vector<DroppedEvent>& dropped = recorder.DroppedEvents();
  if (dropped.empty() ||
      !ImGui::CollapsingHeader("Dropped events, newest first", ImGuiTreeNodeFlags_DefaultOpen))
    return;
  for (std::size_t i = dropped.size(); i-- > 0;) {
    DrawWrapped(ToString(dropped[i]) + ", " + std::to_string(dropped[i].ticksAgo) + " ticks ago",
                kRefusedColour);
  }
}

}  // namespace stance::detail
