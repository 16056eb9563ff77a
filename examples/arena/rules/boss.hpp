#pragma once

// What boss.fsm can ask of the boss. No state is bound, and nothing here knows of any attack.

#include <algorithm>
#include <cmath>
#include <stance/graph.hpp>

#include "level.hpp"

namespace arena {

struct Boss {
  static constexpr int kFullHealth = 24;

  void Move(float speed) { x = std::clamp(x + speed * kDt, 30.0f, kWidth - 30); }
  void Face() { facing = toHero < 0 ? -1.0f : 1.0f; }

  stance::SizedGraphInstance<192> brain;
  std::uint32_t seed = 0;
  int health = kFullHealth;
  int poise = 0;  ///< Hits taken since the last stagger.
  float x = 700, facing = -1;
  float height = 0, rise = 0;  ///< Above the floor, and its speed.
  float reach = 0;             ///< Of the last strike,
  int sinceStrike = 1000;      ///< so many ticks ago.
  float waveX = 0, waveSpeed = 0;
  // Texts of the graph, which are replaced when the graph is.
  std::string_view glow, speech;
  // What it senses. The game sets these before each tick.
  float toHero = 0, distance = 0;
};

inline stance::Bindings<Boss> MakeBossBindings() {
  stance::Bindings<Boss> bindings{&Boss::brain};
  bindings.AllowUnboundStates();
  bindings.SetSeed(&Boss::seed);
  bindings.AddValue("Health", &Boss::health);
  bindings.AddValue("Distance", &Boss::distance);
  bindings.AddEvent("PoiseBroken");

  bindings.AddAction("Face", &Boss::Face);
  bindings.AddAction("Walk", [](Boss& boss, float speed) {
    boss.Face();
    if (boss.distance > 40 || speed < 0) boss.Move(boss.facing * speed);
  });
  bindings.AddAction("Dash", [](Boss& boss, float speed) { boss.Move(boss.facing * speed); });
  bindings.AddAction("Jump", [](Boss& boss, float speed) { boss.rise = speed; });
  bindings.AddAction("Strike", [](Boss& boss, float reach) {
    boss.reach = reach;
    boss.sinceStrike = 0;
  });
  bindings.AddAction("Shockwave", [](Boss& boss, float speed) {
    boss.waveX = boss.x;
    boss.waveSpeed = boss.facing * speed;
  });
  bindings.AddAction("Glow", [](Boss& boss, std::string_view colour) { boss.glow = colour; });
  bindings.AddAction("Say", [](Boss& boss, std::string_view text) { boss.speech = text; });
  return bindings;
}

}  // namespace arena
