#include <stance/fsm.hpp>
#include <stance/inspect/change_log.hpp>
#include <string>

void Pause() {}

struct HeroState : stance::State {
  explicit HeroState(const char* label) : name{label} {}
  const char* name;
};
struct Unnamed : HeroState {
  Unnamed() : HeroState{nullptr} {}
};
struct Flinch : HeroState {
  Flinch() : HeroState{"Flinch"} {}
  bool CanExitState() override {
    Pause();
    return true;
  }
};
struct NamedByString : stance::State {
  std::string name = "Told";
};

struct Closed;
struct Open;
using Door = stance::SealedState<Closed, Open>;
struct Closed : Door {
  Closed() : Door{this} {}
};
struct Open : Door {
  Open() : Door{this} {}
};

int main() {
  Open open;
  const stance::StateMachine<Door> door{open};
  Unnamed unnamed;
  const stance::StateMachine<HeroState> nullName{unnamed};
  NamedByString told;
  const stance::StateMachine<stance::State> stringName{told};

  HeroState idle{"Idle"};
  HeroState run{"Run"};
  Flinch flinch;
  stance::WithDefault<stance::WithHistory<stance::StateMachine<HeroState>>> hero{idle};
  stance::PriorityInputBuffer presses{hero};
  stance::StateTimer timer;
  stance::ChangeLog log;
  log.Follow(stance::AnyStateMachine{hero});
  presses.Buffer(run, 0.5f, 1);
  presses.Buffer(idle, 0.25f);
  timer.Update(0.125f);
  hero.Update(2);
  hero.TrySetState(run);
  hero.TrySetState(flinch);
  return hero.CanSetState(idle) ? 0 : 1;
}
