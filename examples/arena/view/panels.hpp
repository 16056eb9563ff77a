#pragma once

// The inspector, the help and the graph file's errors.

#include <cmath>
#include <stance/inspect/imgui.hpp>

#include "scene.hpp"

namespace arena {

inline constexpr float kPanelWidth = 400;

class Panels {
 public:
  explicit Panels(Game& game) : game_{game} { heroLog.Follow(hero_); }

  /// Null while the hero is selected.
  [[nodiscard]] const Enemy* Selected() const {
    return selected_ < game_.enemies.size() ? &game_.enemies[selected_] : nullptr;
  }

  void AdvanceClocks() {
    heroLog.Update(kDt);
    enemyLog_.Update(kDt);
  }

  void Draw() {
    if (ImGui::IsMouseClicked(0) && !ImGui::GetIO().WantCaptureMouse)
      SelectNear(ImGui::GetMousePos());
    DrawHelp();
    DrawErrors();

    Begin("Inspector", {kWidth, 0}, {kPanelWidth, kHeight}, 1);
    if (Selected() == nullptr) {
      ImGui::TextUnformatted("Hero: a keyed machine");
      ImGui::Separator();
      stance::DrawInspector(hero_, &heroLog);
    } else {
      ImGui::Text("Enemy %d: a graph file", static_cast<int>(selected_ + 1));
      ImGui::Separator();
      stance::DrawInspector(SelectedMachine(), &enemyLog_);
    }
    ImGui::End();
  }

  stance::ChangeLog heroLog;

 private:
  static constexpr std::size_t kHero = ~std::size_t{0};

  stance::AnyStateMachine SelectedMachine() {
    return {game_.file.Current(), game_.enemies[selected_]};
  }

  void SelectNear(ImVec2 point) {
    float nearest = std::hypot(game_.hero.body.x - point.x, game_.hero.body.y - 20 - point.y);
    selected_ = kHero;
    for (std::size_t i = 0; i < game_.enemies.size(); ++i) {
      const Enemy& enemy = game_.enemies[i];
      const float distance =
          std::hypot(enemy.x - point.x, enemy.home.y - (enemy.inHorde ? 1.0f : 18.0f) - point.y);
      if (distance >= nearest) continue;
      nearest = distance;
      selected_ = i;
    }
    enemyLog_.Clear();
    if (selected_ != kHero) enemyLog_.Follow(SelectedMachine());
  }

  static void Begin(const char* name, ImVec2 position, ImVec2 size, float opacity) {
    ImGui::SetNextWindowPos(position);
    ImGui::SetNextWindowSize(size);
    ImGui::SetNextWindowBgAlpha(opacity);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  }

  void DrawHelp() {
    Begin("Help", {12, 12}, {0, 0}, 0.45f);
    ImGui::TextUnformatted("A/D or arrows: run   Space: jump   J: attack   K: dodge");
    ImGui::TextUnformatted("Hold R: rewind   H: 10,000 enemies   Click: inspect");
    ImGui::Checkbox("Coyote time (C)", &game_.hero.assists.coyoteTime);
    ImGui::SameLine();
    ImGui::Checkbox("Input buffer (B)", &game_.hero.assists.inputBuffer);
    ImGui::Text("%d enemies tick in %.3f ms", static_cast<int>(game_.enemies.size()),
                game_.tickMicroseconds / 1000);
    ImGui::End();
  }

  void DrawErrors() {
    if (game_.file.Diagnostics().empty()) return;
    Begin("Errors", {12, 120}, {kWidth - 24, 0}, 0.9f);
    ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(255, 150, 130, 255));
    ImGui::TextWrapped("%s", game_.file.Report().c_str());
    ImGui::PopStyleColor();
    ImGui::TextDisabled(
        "Edit the file and save it. Until it loads, enemies keep any rules that they have.");
    ImGui::End();
  }

  Game& game_;
  stance::AnyStateMachine hero_{game_.hero.machine, game_.hero.presses,
                                stance::Named{"In the air", game_.hero.body.airTime}};
  stance::ChangeLog enemyLog_;
  std::size_t selected_ = kHero;
};

}  // namespace arena
