#pragma once

// The player's character, on a keyed machine. Everything that changes is in `HeroBody` or in a
// snapshot, so that time can be rewound.

#include <algorithm>
#include <stance/fsm.hpp>

#include "level.hpp"

namespace arena {

enum class Move { Idle, Run, Jump, Fall, Attack, Dodge, Flinch, Dead };

struct Input {
  float steer = 0;                                   ///< -1, 0 or 1.
  bool jump = false, attack = false, dodge = false;  ///< Pressed since the last tick.
};

struct HeroBody {
  float x = 110, y = kPlatforms[1].y;
  float vx = 0, vy = 0;
  float facing = 1;
  float steer = 0;
  bool onGround = true;
  stance::StateTimer airTime;  ///< Since the feet left the ground.
  bool jumped = false;         ///< It left by jumping, and not over an edge.
  int health = 5;
  int combo = 0;
  bool striking = false;  ///< For the one tick on which a swing lands.
};

/// What makes the controls forgiving. Switch them off to feel the difference.
struct Assists {
  bool coyoteTime = true;   ///< A jump still works just after running off an edge.
  bool inputBuffer = true;  ///< A press that comes a little early is kept.
};

class Hero {
 public:
  /// A state with a `length` is an action. It can be cancelled from `cancelFrom` seconds on.
  struct State : stance::State {
    explicit State(Hero& owner, float seconds = 0, float cancelTime = 0)
        : hero{owner}, body{owner.body}, length{seconds}, cancelFrom{cancelTime} {}

    bool CanExitState() override { return hero.machine.HasElapsed(cancelFrom); }
    void OnStayState(float /*dt*/) override {
      if (length == 0) {
        hero.Steer();
      } else if (hero.machine.HasElapsed(length)) {
        hero.presses.TryEnterStateOrForceDefault();
      }
    }

    Hero& hero;
    HeroBody& body;
    float length;
    float cancelFrom;
  };
  using Machine = stance::WithDefault<stance::KeyedStateMachine<Move, State>>;

  struct Snapshot {
    HeroBody body;
    Machine::Snapshot machine;
    stance::PriorityInputBuffer<Machine>::Snapshot presses;
  };

  Hero() {
    machine.SetDefaultState(Move::Idle, idle_);
    machine.Add(Move::Run, run_);
    machine.Add(Move::Jump, jump_);
    machine.Add(Move::Fall, fall_);
    machine.Add(Move::Attack, attack_);
    machine.Add(Move::Dodge, dodge_);
    machine.Add(Move::Flinch, flinch_);
    machine.Add(Move::Dead, dead_);
  }

  void Update(const Input& input) {
    body.steer = input.steer;
    body.striking = false;
    // With no time-out, a press gets just this tick's attempt.
    const float timeOut = assists.inputBuffer ? 0.18f : 0;
    if (input.jump) presses.Buffer(Move::Jump, timeOut);
    if (input.attack) presses.Buffer(Move::Attack, timeOut);
    if (input.dodge) presses.Buffer(Move::Dodge, timeOut, 1);  // It goes first.
    machine.Update(kDt);
    presses.Update(kDt);
    Fly();
  }

  void TakeHit(float direction) {
    if (Is(Move::Dodge) || Is(Move::Flinch) || Is(Move::Dead)) return;
    machine.ForceSetState(--body.health > 0 ? Move::Flinch : Move::Dead);
    body.vx = direction * 160;
  }

  [[nodiscard]] bool Is(Move move) const { return machine.CurrentKey() == move; }
  [[nodiscard]] Snapshot Save() const { return {body, machine.Save(), presses.Save()}; }
  void Restore(const Snapshot& snapshot) {
    body = snapshot.body;
    machine.Restore(snapshot.machine);
    presses.Restore(snapshot.presses);
  }

  HeroBody body;
  Assists assists;
  Machine machine;
  stance::PriorityInputBuffer<Machine> presses{machine};

 private:
  struct Jump : State {
    using State::State;
    bool CanEnterState() override {
      const bool justLeft = hero.assists.coyoteTime && !body.airTime.HasElapsed(0.12f);
      return !body.jumped && (body.onGround || justLeft);
    }
    void OnEnterState() override {
      body.vy = -640;
      body.jumped = true;
    }
  };

  /// A combo is this state entered again, up to three times.
  struct Attack : State {
    explicit Attack(Hero& owner) : State{owner, 0.4f, 0.22f} {}
    bool CanEnterState() override { return !hero.Is(Move::Attack) || body.combo < 3; }
    bool CanExitState() override {
      return stance::KeyChange<Move>::NextKey() == Move::Dodge || State::CanExitState();
    }
    void OnEnterState() override {
      body.combo = stance::KeyChange<Move>::PreviousKey() == Move::Attack ? body.combo + 1 : 1;
      if (body.steer != 0) body.facing = body.steer;
      body.vx = body.facing * 50;
      body.striking = true;
    }
  };

  struct Dodge : State {
    explicit Dodge(Hero& owner) : State{owner, 0.3f, 0.25f} {}
    bool CanEnterState() override { return body.onGround; }
    void OnEnterState() override { body.vx = body.facing * 480; }
  };

  struct Dead : State {
    explicit Dead(Hero& owner) : State{owner, 2} {}
    bool CanExitState() override { return false; }
    void OnStayState(float dt) override {
      body.vx *= 0.9f;
      State::OnStayState(dt);
    }
    void OnExitState() override { body = {}; }
  };

  /// The stay of every state that is not an action.
  void Steer() {
    body.vx = body.steer * 240;
    if (body.steer != 0) body.facing = body.steer;
    if (Is(Move::Jump) && body.vy < 0) return;
    machine.TrySetState(!body.onGround ? Move::Fall : body.steer != 0 ? Move::Run : Move::Idle);
  }

  void Fly() {
    const float before = body.y;
    body.vy += 1700 * kDt;
    body.x = std::clamp(body.x + body.vx * kDt, 14.0f, kWidth - 14);
    body.y += body.vy * kDt;
    body.onGround = false;
    body.airTime.Update(kDt);
    for (const Platform& platform : kPlatforms) {
      if (before > platform.y || body.y < platform.y || body.x < platform.left ||
          body.x > platform.right)
        continue;
      body.y = platform.y;
      body.vy = 0;
      body.onGround = true;
      body.airTime.Reset();
      body.jumped = false;
    }
  }

  State idle_{*this}, run_{*this}, fall_{*this};
  State flinch_{*this, 0.35f, 0.35f};
  Jump jump_{*this};
  Attack attack_{*this};
  Dodge dodge_{*this};
  Dead dead_{*this};
};

}  // namespace arena
