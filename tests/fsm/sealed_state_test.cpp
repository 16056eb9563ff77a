#include <tuple>

#include "support/probe.hpp"

namespace {

struct Idle;
struct Walk;
struct Stun;

struct HeroState : stance::SealedState<Idle, Walk, Stun> {
  template <class T>
  HeroState(T* self, test::Recorder& recorder) : SealedState{self}, log{recorder} {}
  void OnExitState() { log.Add("-shared"); }
  test::Recorder& log;
};
struct Idle : HeroState {
  explicit Idle(test::Recorder& recorder) : HeroState{this, recorder} {}
};
struct Walk : HeroState {
  explicit Walk(test::Recorder& recorder) : HeroState{this, recorder} {}
  void OnEnterState() { log.Add("+walk"); }
  void OnStayState(float dt) { walked += dt; }
  void OnExitState() { log.Add("-walk"); }
  float walked = 0;
};
struct Stun : HeroState {
  explicit Stun(test::Recorder& recorder) : HeroState{this, recorder} {}
  bool CanEnterState() const { return stance::StateChange<HeroState>::PreviousState() != this; }
  bool CanExitState() const { return over; }
  bool over = false;
};

static_assert(!std::is_polymorphic_v<Walk> && stance::IState<HeroState>);

template <int kIndex>
struct Many;
template <int... kIndices>
auto ManyBase(std::integer_sequence<int, kIndices...>) -> stance::SealedState<Many<kIndices>...>;
using Twenty = decltype(ManyBase(std::make_integer_sequence<int, 20>{}));
template <int kIndex>
struct Many : Twenty {
  explicit Many(int& last) : Twenty{this}, entered{last} {}
  void OnEnterState() { entered = kIndex; }
  int& entered;
};

}  // namespace

TEST_CASE("Sealed states run their own hooks, else the shared ones, else the defaults") {
  test::Recorder log;
  Idle idle{log};
  Walk walk{log};
  Stun stun{log};
  using Sealed = stance::WithDefault<stance::StateMachine<HeroState>>;
  Sealed machine{idle};
  if (GENERATE(false, true)) machine.SetObserver([](const auto&) {});  // The other code path.
  stance::InputBuffer<Sealed> buffer{machine};
  machine.Update(1);
  buffer.Buffer(walk, 0);
  CHECK(buffer.Update(0));
  machine.Update(2);
  CHECK(walk.walked == 2);
  CHECK(machine.TrySetState(stun));
  CHECK(machine.CheckSetState(idle) == stance::ChangeResult::ExitRefused);
  CHECK_FALSE(machine.CurrentState()->CanExitState());
  stun.over = true;
  CHECK(machine.CheckSetState(stun) == stance::ChangeResult::EnterRefused);
  CHECK(machine.TrySetDefaultState());
  CHECK(log.Take() == "-shared +walk -walk -shared");

  const HeroState& base = walk;
  CHECK(base.Visit([](auto& state) { return std::is_same_v<decltype(state), const Walk&>; }));
}

TEST_CASE("Every state of a large sealed set is reached") {
  [&]<int... kIndices>(std::integer_sequence<int, kIndices...>) {
    int entered = -1;
    std::tuple states{Many<kIndices>{entered}...};
    stance::KeyedStateMachine<int, Twenty> machine;
    (machine.Add(kIndices, std::get<kIndices>(states)), ...);
    for (int key = 0; key < 20; ++key) {
      machine.TrySetState(key);
      CHECK(entered == key);
    }
  }(std::make_integer_sequence<int, 20>{});
}

namespace {

struct Ajar;
using DoorState = stance::SealedState<Ajar>;
struct Ajar : DoorState {
  Ajar() : DoorState{this} {}
  bool CanEnterState() { return ++calls, DoorState::CanEnterState(); }
  bool CanExitState() { return ++calls, DoorState::CanExitState(); }
  void OnEnterState() { ++calls, DoorState::OnEnterState(); }
  void OnExitState() { ++calls, DoorState::OnExitState(); }
  void OnStayState(float dt) { ++calls, DoorState::OnStayState(dt); }
  int calls = 0;
};

}  // namespace

TEST_CASE("A sealed state that calls its base's hook gets the default") {
  Ajar ajar;
  stance::StateMachine<DoorState> door{ajar};
  CHECK(door.TryResetState(ajar));
  door.Update(1);
  door.CurrentState()->OnStayState(1);
  CHECK(ajar.calls == 7);
}
