#pragma once

// Each of an enemy's states draws it, in the phase "Draw".

#include "../rules/enemy.hpp"
#include "shapes.hpp"

namespace arena {

struct Look {
  const char* state;
  ImU32 colour;
  float width = 30, height = 36;
  bool showsHealth = true;
};

inline void DrawEnemy(const Enemy& enemy, const Look& look) {
  const float y = enemy.home.y;
  if (enemy.inHorde)
    return Pen().AddRectFilled({enemy.x - 1, y - 2}, {enemy.x + 1, y}, look.colour);
  DrawFigure(enemy.x, y, look.width, look.height, enemy.facing, look.colour);
  const float lift = enemy.pace < 1 ? 78 : 66;  // Keeps two neighbours' labels apart.
  Pen().AddText({enemy.x - ImGui::CalcTextSize(look.state).x / 2, y - lift}, kWhite, look.state);
  if (look.showsHealth) DrawPips(enemy.x - 12, y - 47, 8, 2.5f, enemy.health, 4);
}

inline stance::Bindings<Enemy> WithLooks(stance::Bindings<Enemy> bindings) {
  constexpr ImU32 kCalm = IM_COL32(176, 132, 230, 255);
  constexpr ImU32 kAngry = IM_COL32(240, 96, 96, 255);
  bindings.AddPhase("Draw");
  for (const Look& look :
       {Look{"Patrol", kCalm}, Look{"Flee", kCalm}, Look{"Chase", kAngry},
        Look{"Windup", IM_COL32(255, 214, 90, 255), 38, 30}, Look{"Stagger", kWhite},
        Look{"Dead", IM_COL32(110, 105, 125, 255), 38, 14, false}}) {
    bindings.AddState(look.state).On("Draw", [look](const Enemy& enemy) {
      DrawEnemy(enemy, look);
    });
  }
  bindings.AddState("Strike").On("Draw", [](const Enemy& enemy, stance::HookContext& context) {
    DrawEnemy(enemy, {"Strike", kAngry});
    if (!enemy.inHorde)
      DrawSwing(enemy.x, enemy.home.y, enemy.facing, 36, context.TimeInState() / 0.25f);
  });
  return bindings;
}

}  // namespace arena
