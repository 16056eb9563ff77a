// Built with -DMISTAKES, each of these gets one error, which holds the words in its comment.
// Each has types of its own, as a compiler reports a template's fault only once.

#include <stance/fsm.hpp>
#include <stance/graph/bindings.hpp>
#include <stance/graph/graph_instance.hpp>

#ifdef MISTAKES

// error: Not a state: derive it from stance::State
struct NoExit {
  bool CanEnterState() { return true; }
  bool CanExitState() { return true; }
  void OnEnterState() {}
};
void Use(stance::StateMachine<NoExit>& machine, NoExit& state) {
  machine.TrySetState(state);
  machine.ForceSetState(state);
  machine.Update(1);
}

// error: An event's data is kept in the instance
struct Speaker {
  stance::GraphInstance brain;
};
void Use(stance::Bindings<Speaker>& bindings) { bindings.AddEvent<std::string>("Say"); }

// error: OnStayState would never be called
struct NoDt : NoExit {
  void OnExitState() {}
  void OnStayState() {}
};
void Use(stance::StateMachine<NoDt>& machine) { machine.Update(1); }

// error: OnStayState would never be called
class PrivateStay : public NoExit {
  void OnStayState(float /*dt*/) {}

 public:
  void OnExitState() {}
};
void Use(stance::StateMachine<PrivateStay>& machine) { machine.Update(1); }

// error: OnStayState would never be called
class SealedPrivateStay final : public stance::SealedState<SealedPrivateStay> {
  void OnStayState(float /*dt*/) {}
};
void Use(stance::StateMachine<stance::SealedState<SealedPrivateStay>>& machine) {
  machine.Update(1);
}

// error: Give the state a float Priority
void Use(stance::StateSelector<stance::State>& selector, stance::State& state) {
  selector.Add(state);
}

// error: TryEnterStateOrForceDefault needs a default
void Use(stance::InputBuffer<stance::StateMachine<stance::State>>& buffer) {
  buffer.TryEnterStateOrForceDefault();
}

enum class Move { Idle };
enum class Weapon { Sword };
struct HeroState : stance::State {};
using Body = stance::StateMachine<HeroState>;
using KeyedBody = stance::KeyedStateMachine<Move, HeroState>;

void Use(Body& body, KeyedBody& keyed, HeroState& jump, stance::State& other) {
  // error: takes a key, and not the state
  keyed.TrySetState(jump);
  // error: Pass a key of the type
  keyed.ForceSetState(Weapon::Sword);
  // error: keep this one in a variable
  body.TrySetState(HeroState{});
  // error: state type of the machine, and is not const
  body.ForceSetState(other);
  // error: A braced list takes pointers
  body.TrySetState({jump, jump});
  // error: not a temporary or a const one
  const stance::WithDefault<Body> started{HeroState{}};
  // error: Buffer takes what TrySetState does
  stance::InputBuffer{keyed}.Buffer(jump, 1);
  // error: An observer takes one argument
  body.SetObserver([](HeroState* /*previous*/, HeroState* /*next*/) {});
  // error: condition takes one too
  stance::InputBuffer{body}.SetCondition([] { return true; });
}

// error: from a state that is listed, once
struct Listed;
struct Unlisted : stance::SealedState<Listed> {
  Unlisted() : SealedState{this} {}
};

struct Flee {
  void OnEnterState(const char* /*reason*/) {}
};
class Sneak {
  void OnExitState() {}
};
struct Guard {
  stance::GraphInstance brain;
  int health;
  Flee flee;
  Sneak sneak;
};

void Use() {
  // error: takes a pointer to the agent's stance::GraphInstance member
  stance::Bindings<Guard> bindings{&Guard::health};
  // error: A hook, a guard or a value takes
  bindings.AddState("Idle").OnEnter([] {});
  // error: OnStay takes
  bindings.AddState("Idle").OnStay([](float /*dt*/) {});
  // error: A trigger takes
  bindings.AddTrigger("Near", [](Guard& /*guard*/, const float* /*point*/) { return true; });
  // error: A hook of this state class would never be called
  bindings.AddState("Flee", &Guard::flee);
  // error: A hook of this state class would never be called
  bindings.AddState("Sneak", &Guard::sneak);
  // error: must give a reference to the agent's state object
  bindings.AddState("Hide", [](Guard& /*guard*/) { return stance::State{}; });
  // error: It returns bool
  bindings.AddTrigger("Hurt", [](const Guard& /*guard*/) {});
  // error: A guard returns bool
  bindings.AddState("Idle").CanExit([](const Guard& /*guard*/) {});
  // error: a value returns a number
  bindings.AddValue("Name", [](const Guard& /*guard*/) { return "guard"; });
}

struct Misspelt {
  // error: has OnEnter, which would never be called. Rename it to OnEnterState
  void OnEnter() {}
  // error: Rename it to CanExitState
  static bool CanExit() { return true; }
  // error: Rename it to OnStayState
  void OnStay(float /*dt*/) {}
  void OnStay(Guard& /*guard*/, float /*dt*/) {}
};
struct MisspeltOverride : stance::State {
  // error: Rename it to CanEnterState
  [[nodiscard]] bool CanEnter() const { return true; }
  // error: Rename it to OnExitState
  void OnExit(Guard& /*guard*/) {}
};
class WellSpelt {
  void OnExit() {}

 public:
  void OnEnterState() { OnEnter(); }
  void OnEnter() {}
  bool CanExit = true;
  std::function<void()> OnStay;
};

template <class T>
void UseClass(stance::Bindings<Guard>& bindings, T& object) {
  bindings.AddState("Idle", [&object](Guard& /*guard*/) -> T& { return object; });
}
void UseClasses(stance::Bindings<Guard>& bindings, Misspelt& a, MisspeltOverride& b, WellSpelt& c) {
  UseClass(bindings, a);
  UseClass(bindings, b);
  UseClass(bindings, c);
}

struct Copying {
  void OnExitState(Guard /*guard*/) {}
};
void Heal(Guard /*guard*/, int /*health*/) {}

void UseCopies(stance::Bindings<Guard>& bindings, Copying& copying) {
  // error: takes its agent by value
  bindings.AddAction("Kill", [](Guard guard) { guard.health = 0; });
  // error: takes its agent by value
  bindings.AddAction("Heal", Heal);
  // error: takes its agent by value
  bindings.AddState("Idle").OnEnter([](auto guard, stance::HookContext&) { guard.health = 0; });
  // error: takes its agent by value
  bindings.AddState("Idle").OnStay(
      [](Guard guard, float /*dt*/) mutable noexcept { guard.health = 0; });
  // error: takes its agent by value
  UseClass(bindings, copying);
}

#endif
