#pragma once

// The inspector, the help and the graph file's errors.

#include <cmath>
#include <cstdio>
#include <fstream>
#include <stance/inspect/imgui.hpp>
#include <stance/inspect/trace.hpp>

#include "scene.hpp"

namespace arena {

inline constexpr float kPanelWidth = 400;

class Panels {
 public:
  explicit Panels(Game& game) : game_{game} { heroLog.Follow(hero_); }

  /// A point above whoever is being inspected.
  [[nodiscard]] ImVec2 Mark() const {
    if (IsBossSelected()) return {game_.fight.boss.x, kFloor - game_.fight.boss.height - 114};
    if (selected_ >= game_.enemies.size()) return {game_.hero.body.x, game_.hero.body.y - 62};
    const Enemy& enemy = game_.enemies[selected_];
    return {enemy.x, enemy.home.y - (enemy.inHorde ? 12.0f : 82.0f)};
  }

  void CallNextBoss() {
    game_.CallNextBoss();
    Select(game_.fight.isOn ? kBoss : kHero);
  }

  /// Begins or ends writing what the inspected character does, for VS Code to follow.
  void ToggleTrace() {
    isTracing_ = !isTracing_;
    traceNews_ = kTraceOffer;
    if (!isTracing_) return;
    std::error_code ignored;
    const stance::FilePath path{std::filesystem::absolute("arena.trace", ignored)};
    std::printf("Writing %s twice a second\n", path.Name().c_str());
    WriteTrace();
  }

  /// Before each tick, so that what it logs has the time of its end.
  void AdvanceClocks() {
    if (isTracing_ && ++ticksSinceTrace_ == kTicksPerTrace) WriteTrace();
    heroLog.Update(kDt);
    enemyLog_.Update(kDt);
  }

  void Draw() {
    if (ImGui::IsMouseClicked(0) && !ImGui::GetIO().WantCaptureMouse)
      SelectNear(ImGui::GetMousePos());
    if (!IsBossSelected() && selected_ != kHero && selected_ >= game_.enemies.size()) Select(kHero);
    DrawHelp();
    DrawErrors();

    Begin("Inspector", {kWidth, 0}, {kPanelWidth, kHeight}, 1);
    const bool isGraph = selected_ != kHero;
    ImGui::TextUnformatted(IsBossSelected() ? "The boss: a graph file"
                           : isGraph        ? "An enemy: a graph file"
                                            : "Hero: a keyed machine");
    ImGui::Separator();
    stance::DrawInspector(isGraph ? *selectedMachine_ : hero_, isGraph ? &enemyLog_ : &heroLog,
                          recorder_);
    ImGui::End();
  }

  stance::ChangeLog heroLog{1000};

 private:
  static constexpr std::size_t kHero = ~std::size_t{0};
  static constexpr std::size_t kBoss = kHero - 1;

  static constexpr int kTicksPerTrace = 30;
  static constexpr const char* kTraceOffer = "T: write a trace of whoever is inspected";

  [[nodiscard]] bool IsBossSelected() const { return selected_ == kBoss; }

  void WriteTrace() {
    ticksSinceTrace_ = 0;
    std::ofstream file{"arena.trace"};
    file << (selected_ == kHero ? stance::ToTrace(heroLog)
             : IsBossSelected() ? stance::ToTrace(enemyLog_, game_.fight.File().Current())
                                : stance::ToTrace(enemyLog_, game_.file.Current()));
    file.close();
    traceNews_ = file ? "T: stop writing arena.trace" : "T: arena.trace can't be written";
  }

  /// `which` is the hero, the boss or an enemy's index.
  void Select(std::size_t which) {
    selected_ = which;
    enemyLog_.Clear();
    recorder_.Stop();
    selectedMachine_.reset();
    if (which == kHero) return;
    if (which == kBoss) {
      selectedMachine_.emplace(game_.fight.File().Current(), game_.fight.boss);
    } else {
      selectedMachine_.emplace(game_.file.Current(), game_.enemies, which);
    }
    enemyLog_.Follow(*selectedMachine_);
    recorder_.Follow(*selectedMachine_);
  }

  void SelectNear(ImVec2 point) {
    std::size_t nearest = kHero;
    float least = std::hypot(game_.hero.body.x - point.x, game_.hero.body.y - 20 - point.y);
    const auto offer = [&](std::size_t which, float x, float y) {
      const float distance = std::hypot(x - point.x, y - point.y);
      if (distance >= least) return;
      least = distance;
      nearest = which;
    };
    if (game_.fight.isOn) offer(kBoss, game_.fight.boss.x, kFloor - 50);
    for (std::size_t i = 0; i < game_.enemies.size(); ++i) {
      const Enemy& enemy = game_.enemies[i];
      offer(i, enemy.x, enemy.home.y - (enemy.inHorde ? 1.0f : 18.0f));
    }
    Select(nearest);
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
    ImGui::TextUnformatted("Hold R: rewind   G: boss   H: 10,000 enemies   Click: inspect");
    ImGui::TextUnformatted(traceNews_);
    ImGui::Checkbox("Coyote time (C)", &game_.hero.assists.coyoteTime);
    ImGui::SameLine();
    ImGui::Checkbox("Input buffer (B)", &game_.hero.assists.inputBuffer);
    ImGui::Text("%d enemies tick in %.3f ms", static_cast<int>(game_.enemies.size()),
                game_.tickMicroseconds / 1000);
    ImGui::End();
  }

  void DrawErrors() {
    const std::string report =
        game_.file.Report() + (game_.fight.isOn ? game_.fight.File().Report() : "");
    if (report.empty()) return;
    Begin("Errors", {12, 120}, {kWidth - 24, 0}, 0.9f);
    ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(255, 150, 130, 255));
    ImGui::TextWrapped("%s", report.c_str());
    ImGui::PopStyleColor();
    ImGui::TextDisabled(
        "Edit the file and save it. Until it loads, enemies keep any rules that they have.");
    ImGui::End();
  }

  Game& game_;
  stance::AnyStateMachine hero_{game_.hero.machine, game_.hero.presses,
                                stance::Named{"In the air", game_.hero.body.airTime}};
  std::optional<stance::AnyStateMachine> selectedMachine_;  ///< Unless it is the hero.
  stance::ChangeLog enemyLog_{1000};
  bool isTracing_ = false;
  int ticksSinceTrace_ = 0;
  const char* traceNews_ = kTraceOffer;
  stance::TickRecorder recorder_;
  std::size_t selected_ = kHero;
};

}  // namespace arena
