#pragma once

// Draws the game, and changes nothing in it. The enemies draw themselves, in enemy_looks.hpp.

#include <imgui.h>

#include <cmath>

#include "../rules/game.hpp"
#include "shapes.hpp"

namespace arena {

inline constexpr float kHeight = 720;

class Scene {
 public:
  explicit Scene(Game& game) : game_{game} {}

  /// `mark` is above whoever is being inspected.
  void Draw(ImVec2 mark, bool rewinding) {
    DrawLevel();
    if (game_.fight.isOn) DrawBoss(game_.fight.boss);
    if (game_.file) game_.file.Current().Run(game_.enemies, "Draw", ImGui::GetIO().DeltaTime);
    DrawHero();
    Pen().AddTriangleFilled({mark.x - 6, mark.y - 8}, {mark.x + 6, mark.y - 8}, mark, kWhite);
    if (rewinding) Pen().AddRectFilled({0, 0}, {kWidth, kHeight}, IM_COL32(90, 140, 255, 45));
  }

 private:
  void DrawLevel() {
    const ImU32 night = IM_COL32(26, 28, 58, 255);
    const ImU32 dusk = IM_COL32(150, 84, 104, 255);
    Pen().AddRectFilledMultiColor({0, 0}, {kWidth, kFloor}, night, night, dusk, dusk);
    Pen().AddCircleFilled({690, 220}, 46, IM_COL32(255, 226, 180, 235), 48);
    for (int i = 0; i < 6; ++i) {
      const float x = 175.0f * static_cast<float>(i);
      const float top = 350 + 50 * std::sin(x);
      Pen().AddTriangleFilled({x - 190, kFloor}, {x, top}, {x + 190, kFloor},
                              i % 2 == 0 ? IM_COL32(62, 48, 86, 255) : IM_COL32(50, 41, 76, 255));
    }
    for (const Platform& platform : kPlatforms) {
      const bool floor = platform.y == kFloor;
      Pen().AddRectFilled({platform.left, platform.y},
                          {platform.right, floor ? kHeight : platform.y + 16}, kInk,
                          floor ? 0.0f : 6.0f);
      Pen().AddRectFilled({platform.left, platform.y}, {platform.right, platform.y + 4},
                          IM_COL32(96, 170, 140, 255), 2);
    }
  }

  void DrawBoss(const Boss& boss) {
    const ImU32 colour = boss.glow == "yellow"  ? IM_COL32(255, 214, 90, 255)
                         : boss.glow == "red"   ? IM_COL32(240, 80, 80, 255)
                         : boss.glow == "blue"  ? IM_COL32(100, 150, 255, 255)
                         : boss.glow == "green" ? IM_COL32(110, 220, 130, 255)
                         : boss.glow == "white" ? kWhite
                                                : IM_COL32(200, 110, 190, 255);
    const float y = kFloor - boss.height;
    DrawFigure(boss.x, y, 62, boss.health > 0 ? 88.0f : 30.0f, boss.facing, colour);
    DrawSwing(boss.x, y - 16, boss.facing, boss.reach - 14,
              static_cast<float>(boss.sinceStrike) / 15);
    if (boss.waveSpeed != 0) {
      Pen().AddTriangleFilled({boss.waveX - 16, kFloor}, {boss.waveX, kFloor - 28},
                              {boss.waveX + 16, kFloor}, IM_COL32(255, 170, 90, 255));
    }
    const stance::Graph<Boss>& graph = game_.fight.File().Current();
    const std::string label{!boss.speech.empty() || !graph ? boss.speech : graph.CurrentName(boss)};
    Pen().AddText({boss.x - ImGui::CalcTextSize(label.c_str()).x / 2, y - 110}, kWhite,
                  label.c_str());
    DrawPips(kWidth / 2 - 161, kFloor + 60, 14, 5, boss.health, Boss::kFullHealth);
  }

  void DrawHero() {
    const Hero& hero = game_.hero;
    const HeroBody& body = hero.body;
    const float time = hero.machine.TimeInState();
    const bool low = hero.Is(Move::Dodge) || hero.Is(Move::Dead);
    const float stretch = hero.Is(Move::Jump)  ? 6
                          : hero.Is(Move::Run) ? 2 * std::sin(time * 22)
                                               : 0;
    if (hero.Is(Move::Dodge))
      DrawFigure(body.x - body.facing * 22, body.y, 34, 22, body.facing,
                 IM_COL32(100, 220, 235, 70));
    const bool hurt = hero.Is(Move::Flinch) || hero.Is(Move::Dead);
    DrawFigure(body.x, body.y, low ? 36 : 28 - stretch / 2, low ? 22 : 44 + stretch, body.facing,
               hurt ? kWhite : IM_COL32(100, 220, 235, 255));
    if (hero.Is(Move::Attack))
      DrawSwing(body.x, body.y, body.facing, 36 + 8 * static_cast<float>(body.combo), time / 0.3f);
    DrawPips(kWidth - 124, 28, 24, 8, body.health, 5);
  }

  Game& game_;
};

}  // namespace arena
