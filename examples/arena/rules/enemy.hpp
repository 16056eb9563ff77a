#pragma once

// What enemy.fsm can ask of an enemy. An enemy holds no pointer, so a copy of it is a snapshot.

#include <algorithm>
#include <cmath>
#include <stance/graph.hpp>

#include "level.hpp"

namespace arena {

struct Enemy {
  [[nodiscard]] float TowardHero() const { return toHero < 0 ? -1.0f : 1.0f; }
  [[nodiscard]] bool AtEdge(float direction) const {
    return direction < 0 ? x <= home.left + 16 : x >= home.right - 16;
  }
  void Walk(float direction, float speed) {
    facing = direction;
    if (!AtEdge(direction)) x += direction * speed * pace * kDt;
  }

  stance::GraphInstance brain;
  Platform home{};
  float x = 0;
  float facing = -1;
  float pace = 1;
  int health = 4;
  bool inHorde = false;   ///< The horde is harmless.
  bool striking = false;  ///< For the one tick on which a blow lands.
  // What it senses. The game sets these before each tick, so hooks touch only their own agent.
  float toHero = 0;
  bool seesHero = false;
};

inline stance::Bindings<Enemy> MakeEnemyBindings() {
  stance::Bindings<Enemy> bindings{&Enemy::brain};
  bindings.AddState("Patrol").OnStay(
      [](Enemy& e) { e.Walk(e.AtEdge(e.facing) ? -e.facing : e.facing, 45); });
  bindings.AddState("Combat");
  bindings.AddState("Chase").OnStay([](Enemy& e) { e.Walk(e.TowardHero(), 105); });
  bindings.AddState("Windup");
  bindings.AddState("Strike").OnEnter([](Enemy& e) { e.striking = true; });
  bindings.AddState("Stagger").OnStay([](Enemy& e) { e.Walk(-e.TowardHero(), 40); });
  bindings.AddState("Flee").OnStay([](Enemy& e) { e.Walk(-e.TowardHero(), 130); });
  bindings.AddState("Dead")
      .OnStay([](Enemy& e) { e.health = 4; })  // So that it may rise when the file says.
      .CanExit([](const Enemy&, stance::HookContext& context) { return context.HasElapsed(1); });

  bindings.AddTrigger("HealthBelow", [](const Enemy& e, int limit) { return e.health < limit; });
  bindings.AddTrigger("HeroWithin", [](const Enemy& e, float range) {
    return e.seesHero && std::abs(e.toHero) < range;
  });
  bindings.AddTrigger("Cornered", [](const Enemy& e) { return e.AtEdge(-e.TowardHero()); });
  bindings.AddValue("Reaction", [](const Enemy& e) { return 0.5f / e.pace; });
  bindings.AddEvent("Hit");
  return bindings;
}

}  // namespace arena
