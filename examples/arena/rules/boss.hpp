#pragma once

// What boss.fsm can ask of the boss. No state is bound, and nothing here knows of any attack.

#include <algorithm>
#include <cmath>
#include <stance/graph.hpp>

#include "level.hpp"

namespace arena {

struct BossBody {
  static constexpr int kFullHealth = 24;

  void Face() { facing = toHero < 0 ? -1.0f : 1.0f; }
  void Dash(float speed) { x = std::clamp(x + facing * speed * kDt, 30.0f, kWidth - 30); }
  void Walk(float speed) {
    Face();
    if (distance > 40 || speed < 0) Dash(speed);
  }
  void Strike(float length) {
    reach = length;
    sinceStrike = 0;
  }
  void Shockwave(float speed) {
    waveX = x;
    waveSpeed = facing * speed;
  }

  std::uint32_t seed = 0;
  int health = kFullHealth;
  float x = 700, facing = -1;
  float height = 0, rise = 0;  ///< Above the floor, and its speed.
  float reach = 0;             ///< Of the last strike,
  int sinceStrike = 1000;      ///< so many ticks ago.
  float waveX = 0, waveSpeed = 0;
  // Texts of the file, which live as long as its `GraphFile`.
  std::string_view glow, speech;
  // What it senses. The game sets these before each tick.
  float toHero = 0, distance = 0;
};

struct Boss : BossBody {
  stance::GraphInstance brain;
};

inline stance::Bindings<Boss> MakeBossBindings() {
  stance::Bindings<Boss> bindings{&Boss::brain};
  bindings.AllowUnboundStates();
  bindings.SetSeed(&Boss::seed);
  bindings.AddValue("Health", &Boss::health);
  bindings.AddValue("Distance", &Boss::distance);
  bindings.AddEvent("Hit");

  bindings.AddAction("Face", [](Boss& boss) { boss.Face(); });
  bindings.AddAction("Walk", [](Boss& boss, float speed) { boss.Walk(speed); });
  bindings.AddAction("Dash", [](Boss& boss, float speed) { boss.Dash(speed); });
  bindings.AddAction("Jump", [](Boss& boss, float speed) { boss.rise = speed; });
  bindings.AddAction("Strike", [](Boss& boss, float reach) { boss.Strike(reach); });
  bindings.AddAction("Shockwave", [](Boss& boss, float speed) { boss.Shockwave(speed); });
  bindings.AddEffect("Glow", [](Boss& boss, std::string_view colour) { boss.glow = colour; });
  bindings.AddEffect("Say", [](Boss& boss, std::string_view text) { boss.speech = text; });
  return bindings;
}

}  // namespace arena
