// A state that holds a machine of its own: a bow that is drawn, held and released.

#include <cstdio>
#include <stance/fsm.hpp>

struct Step : stance::State {
  explicit Step(const char* label) : name{label} {}
  void OnEnterState() override { std::printf("enter %s\n", name); }
  void OnExitState() override { std::printf("exit  %s\n", name); }
  const char* name;
};

class Archery : public Step {
 public:
  Archery() : Step{"Archery"} {}

  // The outer state starts and stops the inner machine, so enters and exits nest.
  void OnEnterState() override {
    Step::OnEnterState();
    steps_.ForceSetState(draw_);
  }
  void OnExitState() override {
    steps_.Stop();
    Step::OnExitState();
  }

  void OnStayState(float dt) override {
    steps_.Update(dt);
    if (steps_.CurrentState() == &draw_ && steps_.HasElapsed(0.5f)) steps_.TrySetState(hold_);
  }

  // The inner machine can hold back the outer one: a shot must play out.
  bool CanExitState() override {
    return steps_.CurrentState() != &release_ || steps_.HasElapsed(0.25f);
  }

  bool Release() { return steps_.CurrentState() == &hold_ && steps_.TrySetState(release_); }

 private:
  Step draw_{"  Draw"};
  Step hold_{"  Hold"};
  Step release_{"  Release"};
  stance::StateMachine<Step> steps_;
};

int main() {
  Step idle{"Idle"};
  Archery archery;
  stance::StateMachine<Step> machine{idle};

  machine.TrySetState(archery);
  if (!archery.Release()) std::puts("(too early to release)");
  machine.Update(0.5f);
  archery.Release();
  if (!machine.TrySetState(idle)) std::puts("(the shot holds back the exit)");
  machine.Update(0.25f);
  machine.TrySetState(idle);
}
