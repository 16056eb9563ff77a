#pragma once

// Agents with six states, of which about 4% change in a tick.

#include <array>
#include <bit>
#include <cstdint>
#include <random>
#include <vector>

#include "contender.hpp"

namespace crowd {

enum State : std::uint32_t { Idle, Patrol, Pursue, Attack, Flee, Dead };

inline constexpr float kDt = 1.0f / 60;

/// The data and the hooks that every contender shares.
struct Body {
  template <State kState>
  void Stay() {
    rng = rng * 1664525 + 1013904223;
    const auto r = static_cast<std::int32_t>(rng >> 16);
    ++timer;
    if constexpr (kState == Idle) dist -= r & 7;
    if constexpr (kState == Patrol) pos += 2, dist -= r & 15;
    if constexpr (kState == Pursue) pos += 3, dist -= (r & 7) + 3;
    if constexpr (kState == Attack) hp -= r & 7;
    if constexpr (kState == Flee) pos -= 4, dist += (r & 15) + 4, hp -= r & 1;
  }
  void Enter(State state) {
    timer = 0;
    ++enters;
    hash = hash * 33 + state;
  }
  void Exit(State state) {
    ++exits;
    if (state == Dead) hp = 100, dist = 500;
    if (state == Flee) hp += 40;
  }
  [[nodiscard]] bool Chance(int p) const { return static_cast<int>(rng >> 24) < p; }

  /// The rules, for contenders that have them in code. `go<State>()` changes state.
  template <State kState, class TGo, class TElse>
  [[gnu::always_inline]] auto Decide(TGo go, TElse otherwise) {
    if constexpr (kState == Idle) {
      if (dist < 200) return go.template operator()<Pursue>();
      if (timer > 30) return go.template operator()<Patrol>();
    } else if constexpr (kState == Patrol) {
      if (hp < 25) return go.template operator()<Flee>();
      if (dist < 200) return go.template operator()<Pursue>();
      if (Chance(3)) return go.template operator()<Idle>();
    } else if constexpr (kState == Pursue) {
      if (hp < 25) return go.template operator()<Flee>();
      if (dist < 20) return go.template operator()<Attack>();
      if (Chance(2)) return go.template operator()<Patrol>();
    } else if constexpr (kState == Attack) {
      if (hp < 1) return go.template operator()<Dead>();
      if (hp < 25) return go.template operator()<Flee>();
      if (Chance(4)) return go.template operator()<Dead>();
    } else if constexpr (kState == Flee) {
      if (hp < 10) return go.template operator()<Dead>();
      if (dist > 400) return go.template operator()<Idle>();
    } else {
      if (timer > 40 || Chance(2)) return go.template operator()<Idle>();
    }
    return otherwise();
  }

  std::int32_t hp, dist, timer, pos;
  std::uint32_t enters, exits, hash, rng;
};

/// An agent of that size. The rest is the game's other data.
template <class TAgent, std::size_t kBytes = 256>
struct Large : TAgent {
  std::array<char, kBytes - sizeof(TAgent)> rest{};
};

struct Shape {
  const char* name;
  std::size_t count;
  std::size_t squad = 1;  ///< Neighbours that are identical.
};
inline constexpr Shape kSmall{"crowd of 1,000", 1000};
inline constexpr Shape kCrowd{"crowd of 100,000", 100'000};
inline constexpr Shape kHuge{"crowd of 1,000,000", 1'000'000};
inline constexpr Shape kSquads{"crowd of 100,000 in squads", 100'000, 256};
inline constexpr Shape kLarge{"crowd of 100,000, 256-byte agents", 100'000};
inline constexpr Shape kDefault{"crowd of 100,000, default instances", 100'000};
inline constexpr Shape kNested{"crowd of 100,000, nested, timers and events", 100'000};

/// `TPlayer` has `Agent`, which is a `Body`; `Start(agent)`; and `Tick(agents)`.
template <class TPlayer>
class Driver : public Run {
 public:
  explicit Driver(const Shape& shape) : agents_(shape.count) {
    std::mt19937 random{1};
    const auto below = [&random](unsigned limit) {
      return static_cast<std::int32_t>(random() % limit);
    };
    Body body{};
    for (std::size_t i = 0; i < shape.count; ++i) {
      if (i % shape.squad == 0)
        body = {30 + below(71),
                below(700),
                below(31),
                0,
                0,
                0,
                0,
                static_cast<std::uint32_t>(random())};
      player_.Start(agents_[i]);
      static_cast<Body&>(agents_[i]) = body;
    }
    for (int tick = 0; tick < 100; ++tick) player_.Tick(agents_);
  }

  std::size_t Step() override {
    player_.Tick(agents_);
    return agents_.size();
  }

  [[nodiscard]] std::uint64_t Checksum() const override { return ChecksumOf<Body>(agents_); }

 private:
  TPlayer player_;
  std::vector<typename TPlayer::Agent> agents_;
};

template <class TPlayer>
bool Register(const Shape& shape, const std::string& name, double goal = 0) {
  AddContender({shape.name, name, [shape] { return std::make_unique<Driver<TPlayer>>(shape); },
                "switch", goal});
  return true;
}

}  // namespace crowd
