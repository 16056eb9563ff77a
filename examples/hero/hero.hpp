#pragma once

// An action-game hero. One machine runs the body, and a keyed one holds the weapon.

#include <cstdio>
#include <stance/fsm.hpp>

struct Hero;

/// An action gives way to a higher priority, or to another action once its cancel window opens.
enum class Priority { Moving, Action, Evading, Hurt, Dead };

struct HeroState : stance::State {
  HeroState(Hero& owner, const char* label, Priority rank)
      : hero{owner}, name{label}, priority{rank} {}

  /// A refusal leaves its reason for the timeline.
  bool Require(bool condition, const char* otherwise) {
    refusal = otherwise;
    return condition;
  }

  Hero& hero;
  const char* name;
  Priority priority;
  const char* refusal = "";
};

/// Idle, Run and Fall. A selector picks the first that can be entered.
struct Idle : HeroState {
  explicit Idle(Hero& owner) : HeroState{owner, "Idle", Priority::Moving} {}
};
struct Run : HeroState {
  explicit Run(Hero& owner) : HeroState{owner, "Run", Priority::Moving} {}
  bool CanEnterState() override;
};
struct Fall : HeroState {
  explicit Fall(Hero& owner) : HeroState{owner, "Fall", Priority::Moving} {}
  bool CanEnterState() override;
};

/// Lasts `length` seconds, and then makes way for a buffered press or the default state.
struct Action : HeroState {
  Action(Hero& owner, const char* label, Priority rank, float cancelTime, float seconds)
      : HeroState{owner, label, rank}, cancelFrom{cancelTime}, length{seconds} {}
  bool CanExitState() override;
  void OnStayState(float dt) override;
  float cancelFrom;
  float length;
};

struct Jump : Action {
  explicit Jump(Hero& owner) : Action{owner, "Jump", Priority::Action, 0.1f, 0.3f} {}
  bool CanEnterState() override;
  void OnEnterState() override;
  void OnStayState(float dt) override;
};
struct Dodge : Action {
  explicit Dodge(Hero& owner) : Action{owner, "Dodge", Priority::Evading, 0.3f, 0.4f} {}
  bool CanEnterState() override;
};

/// A three-hit combo is one state that re-enters itself.
struct Attack : Action {
  explicit Attack(Hero& owner) : Action{owner, "Attack", Priority::Action, 0.25f, 0.5f} {}
  bool CanEnterState() override;
  void OnEnterState() override;
  int hit = 0;
};

struct Dead : HeroState {
  explicit Dead(Hero& owner) : HeroState{owner, "Dead", Priority::Dead} {}
  bool CanExitState() override { return Require(false, "the hero is dead"); }
};

enum class WeaponKey { Sword, Hammer };

struct Weapon : HeroState {
  Weapon(Hero& owner, const char* label, int points)
      : HeroState{owner, label, Priority::Moving}, damage{points} {}
  bool CanExitState() override;
  int damage;
};

struct Hero {
  using Body = stance::WithDefault<stance::StateMachine<HeroState>>;
  static constexpr float kBufferTime = 0.2f;

  Hero() {
    movement.Add(2, fall);
    movement.Add(1, run);
    movement.Add(0, idle);
    weapons.Add(WeaponKey::Hammer, hammer);
    // Machines start here, when everything that their hooks touch has been constructed.
    weapons.ForceSetState(WeaponKey::Sword, sword);
    body.SetDefaultState(idle);
  }

  /// Of the presses that are waiting, the most important action is tried first.
  void Press(HeroState& action) {
    presses.Buffer(action, kBufferTime, static_cast<float>(action.priority));
  }

  /// False if the hero dodged it, or is dead already.
  bool TakeHit(int damage) {
    if (body.CurrentState() == &dodge || health <= 0) return false;
    health = damage < health ? health - damage : 0;
    return body.ForceSetState(health > 0 ? static_cast<HeroState&>(flinch) : dead);
  }

  void Update(float dt) {
    rise -= 36 * dt;
    height += rise * dt;
    // A jump ends at exactly zero, where rounding would decide the tick. So a millimetre counts
    // too.
    if (height <= 0.001f) height = rise = 0;

    body.Update(dt);
    presses.Update(dt);  // Second, so that a move has the same frames however it was entered.
    if (body.CurrentState()->priority == Priority::Moving) Move();
  }

  /// `TrySetState(movement)` would keep the current state without asking if it still applies.
  void Move() {
    if (HeroState* next = body.CanSetState(movement)) body.TrySetState(next);
  }

  [[nodiscard]] bool IsOnGround() const { return height <= 0 && rise <= 0; }

  int health = 100;
  bool wantsToRun = false;
  float height = 0;  // metres
  float rise = 0;    // metres a second

  Idle idle{*this};
  Run run{*this};
  Fall fall{*this};
  Jump jump{*this};
  Attack attack{*this};
  Dodge dodge{*this};
  Action flinch{*this, "Flinch", Priority::Hurt, 0.3f, 0.3f};
  Dead dead{*this};
  Weapon sword{*this, "Sword", 10};
  Weapon hammer{*this, "Hammer", 25};

  Body body;
  stance::PriorityInputBuffer<Body> presses{body};
  stance::StateSelector<HeroState> movement;
  stance::KeyedStateMachine<WeaponKey, Weapon> weapons;
};

inline bool Run::CanEnterState() { return hero.wantsToRun; }
inline bool Fall::CanEnterState() { return !hero.IsOnGround(); }

inline bool Action::CanExitState() {
  const HeroState* next = stance::StateChange<HeroState>::NextState();
  return Require(next->priority > priority || hero.body.HasElapsed(cancelFrom),
                 "its cancel window is not open yet");
}
inline void Action::OnStayState(float /*dt*/) {
  if (hero.body.HasElapsed(length)) hero.presses.TryEnterStateOrForceDefault();
}

inline bool Jump::CanEnterState() { return Require(hero.IsOnGround(), "the hero is in the air"); }
inline void Jump::OnEnterState() { hero.rise = 9; }
inline void Jump::OnStayState(float /*dt*/) {
  if (hero.rise <= 0) hero.Move();
}
inline bool Dodge::CanEnterState() { return Require(hero.IsOnGround(), "the hero is in the air"); }

inline bool Attack::CanEnterState() {
  return Require(hero.body.CurrentState() != this || hit < 3, "the combo has had its three hits");
}
inline void Attack::OnEnterState() {
  hit = stance::StateChange<HeroState>::PreviousState() == this ? hit + 1 : 1;
  const Weapon& weapon = *hero.weapons.CurrentState();
  std::printf("%13s hit %d of 3: %d damage with the %s\n", "", hit, hit * weapon.damage,
              weapon.name);
}

inline bool Weapon::CanExitState() {
  return Require(hero.body.CurrentState()->priority == Priority::Moving, "the hands are not free");
}
