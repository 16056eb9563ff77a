#pragma once

// Draws the game. It only reads it.

#include <imgui.h>

#include <cmath>

#include "../rules/game.hpp"

namespace arena {

inline constexpr float kHeight = 720;

class Scene {
 public:
  explicit Scene(const Game& game) : game_{game}, pen_{*ImGui::GetBackgroundDrawList()} {}

  /// `mark` is above whoever is being inspected.
  void Draw(ImVec2 mark, bool rewinding) {
    DrawLevel();
    if (game_.fight.isOn) DrawBoss(game_.fight.boss);
    for (const Enemy& enemy : game_.enemies) DrawEnemy(enemy);
    DrawHero();
    pen_.AddTriangleFilled({mark.x - 6, mark.y - 8}, {mark.x + 6, mark.y - 8}, mark, kWhite);
    if (rewinding) pen_.AddRectFilled({0, 0}, {kWidth, kHeight}, IM_COL32(90, 140, 255, 45));
  }

 private:
  static constexpr ImU32 kWhite = IM_COL32(245, 245, 250, 255);
  static constexpr ImU32 kInk = IM_COL32(24, 22, 40, 255);

  void DrawLevel() {
    const ImU32 night = IM_COL32(26, 28, 58, 255);
    const ImU32 dusk = IM_COL32(150, 84, 104, 255);
    pen_.AddRectFilledMultiColor({0, 0}, {kWidth, kFloor}, night, night, dusk, dusk);
    pen_.AddCircleFilled({690, 220}, 46, IM_COL32(255, 226, 180, 235), 48);
    for (int i = 0; i < 6; ++i) {
      const float x = 175.0f * static_cast<float>(i);
      const float top = 350 + 50 * std::sin(x);
      pen_.AddTriangleFilled({x - 190, kFloor}, {x, top}, {x + 190, kFloor},
                             i % 2 == 0 ? IM_COL32(62, 48, 86, 255) : IM_COL32(50, 41, 76, 255));
    }
    for (const Platform& platform : kPlatforms) {
      const bool floor = platform.y == kFloor;
      pen_.AddRectFilled({platform.left, platform.y},
                         {platform.right, floor ? kHeight : platform.y + 16}, kInk,
                         floor ? 0.0f : 6.0f);
      pen_.AddRectFilled({platform.left, platform.y}, {platform.right, platform.y + 4},
                         IM_COL32(96, 170, 140, 255), 2);
    }
  }

  void DrawFigure(float x, float y, float width, float height, float facing, ImU32 colour) {
    pen_.AddRectFilled({x - width / 2, y - height}, {x + width / 2, y}, colour, 9);
    for (const float offset : {1.0f, 8.0f})
      pen_.AddCircleFilled({x + facing * offset, y - height * 0.7f}, 2.4f, kInk);
  }

  /// A blade's arc, which fades as `age` goes from 0 to 1.
  void DrawSwing(float x, float y, float facing, float radius, float age) {
    if (age >= 1) return;
    const float middle = facing > 0 ? 0 : 3.1416f;
    pen_.PathArcTo({x, y - 22}, radius + 10 * age, middle - 0.9f, middle + 0.5f * facing + 0.4f,
                   20);
    const ImU32 colour = IM_COL32(255, 250, 220, static_cast<int>(255 * (1 - age)));
    const float thickness = 6 * (1 - age) + 1;
#if IMGUI_VERSION_NUM >= 19280  // 1.92.8 swapped the last two arguments.
    pen_.PathStroke(colour, thickness);
#else
    pen_.PathStroke(colour, 0, thickness);
#endif
  }

  void DrawEnemy(const Enemy& enemy) {
    const stance::Graph<Enemy>& graph = game_.file.Current();
    const std::string_view state = graph ? graph.CurrentName(enemy) : "";
    const bool dead = state == "Dead";
    const bool windup = state.ends_with("Windup");
    const ImU32 colour = dead                          ? IM_COL32(110, 105, 125, 255)
                         : state == "Stagger"          ? kWhite
                         : windup                      ? IM_COL32(255, 214, 90, 255)
                         : state.starts_with("Combat") ? IM_COL32(240, 96, 96, 255)
                                                       : IM_COL32(176, 132, 230, 255);
    const float y = enemy.home.y;
    if (enemy.inHorde) return pen_.AddRectFilled({enemy.x - 1, y - 2}, {enemy.x + 1, y}, colour);

    DrawFigure(enemy.x, y, dead || windup ? 38.0f : 30.0f,
               dead     ? 14.0f
               : windup ? 30.0f
                        : 36.0f,
               enemy.facing, colour);
    if (state.ends_with("Strike"))
      DrawSwing(enemy.x, y, enemy.facing, 36, graph.TimeInState(enemy) / 0.25f);
    const char* const label = state.data() + (state.rfind('.') + 1);
    const float lift = enemy.pace < 1 ? 78 : 66;  // Keeps two neighbours' labels apart.
    pen_.AddText({enemy.x - ImGui::CalcTextSize(label).x / 2, y - lift}, kWhite, label);
    if (!dead) DrawPips(enemy.x - 12, y - 47, 8, 2.5f, enemy.health, 4);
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
      pen_.AddTriangleFilled({boss.waveX - 16, kFloor}, {boss.waveX, kFloor - 28},
                             {boss.waveX + 16, kFloor}, IM_COL32(255, 170, 90, 255));
    }
    const stance::Graph<Boss>& graph = game_.fight.File().Current();
    const std::string label{!boss.speech.empty() || !graph ? boss.speech : graph.CurrentName(boss)};
    pen_.AddText({boss.x - ImGui::CalcTextSize(label.c_str()).x / 2, y - 110}, kWhite,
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

  void DrawPips(float x, float y, float gap, float radius, int full, int count) {
    for (int i = 0; i < count; ++i) {
      pen_.AddCircleFilled({x + gap * static_cast<float>(i), y}, radius,
                           i < full ? IM_COL32(255, 110, 120, 255) : IM_COL32(255, 255, 255, 50));
    }
  }

  const Game& game_;
  ImDrawList& pen_;
};

}  // namespace arena
