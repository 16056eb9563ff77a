// Plays an input script against the hero, and prints what its machines did: hero [SCRIPT]

#include <cstdio>
#include <filesystem>
#include <set>
#include <stance/inspect/change_log.hpp>
#include <string>

#include "hero.hpp"
#include "script.hpp"

namespace {

constexpr int kFramesPerSecond = 60;

struct Timeline {
  void Print(const std::string& text) const {
    std::printf("%4d %5.2fs %s\n", frame, frame / double{kFramesPerSecond}, text.c_str());
  }

  template <class TState>
  void Hear(const stance::ChangeReport<TState>& report) {
    const std::string change = std::string{report.previous->name} + " -> " + report.next->name;
    if (report.result == stance::ChangeResult::Allowed) return Print(" " + change);

    const bool onExit = report.result == stance::ChangeResult::ExitRefused;
    const HeroState& refuser = onExit ? *report.previous : *report.next;
    const std::string text = " " + change + " refused by " + refuser.name + ": " + refuser.refusal;
    if (refusals.insert(text).second) Print(text);  // A buffered press is refused once a frame.
  }

  /// An observer doesn't hear of a press that waits its turn or expires, but a log does.
  void PrintNewsOfPresses(stance::ChangeLog& log) const {
    for (std::size_t i = 0; i < log.size(); ++i) {
      if (log[i].IsAboutPress()) Print(' ' + ToString(log[i]));
    }
    log.Clear();
  }

  int frame = 0;
  std::set<std::string> refusals;  ///< Those printed since the last input.
};

void Apply(const Input& input, Hero& hero, Timeline& timeline) {
  const std::string& command = input.command;
  timeline.Print("[" + command + (input.argument.empty() ? "" : " ") + input.argument + "]");
  timeline.refusals.clear();
  if (command == "run" || command == "stop") hero.wantsToRun = command == "run";
  if (command == "jump") hero.Press(hero.jump);
  if (command == "attack") hero.Press(hero.attack);
  if (command == "dodge") hero.Press(hero.dodge);
  if (command == "equip") {
    hero.weapons.TrySetState(input.argument == "sword" ? WeaponKey::Sword : WeaponKey::Hammer);
  }
  if (command == "hit") {
    const bool hurt = hero.TakeHit(input.damage);
    timeline.Print(hurt ? " health is " + std::to_string(hero.health) : " the hit has no effect");
  }
}

}  // namespace

int main(int argc, char** argv) {
  const auto demo = std::filesystem::path{u8"" __FILE__}.replace_filename("demo.txt");
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    std::printf("Usage: hero [SCRIPT]\nFor the format, see the default script: %s\n",
                ToText(demo).c_str());
    return argc == 2 && std::string{argv[1]} == "--help" ? 0 : 2;
  }
  const auto inputs = ReadScript(argc == 2 ? argv[1] : demo);
  if (!inputs) return 1;

  Timeline timeline;
  Hero hero;
  hero.body.SetObserver([&](const auto& report) { timeline.Hear(report); });
  hero.weapons.SetObserver([&](const auto& report) { timeline.Hear(report); });
  stance::ChangeLog log;
  log.Follow(stance::AnyStateMachine{hero.body, hero.presses});

  std::puts("frame  time [input] and what came of it");
  auto next = inputs->begin();
  for (; timeline.frame <= inputs->back().frame + kFramesPerSecond; ++timeline.frame) {
    for (; next != inputs->end() && next->frame == timeline.frame; ++next) {
      Apply(*next, hero, timeline);
    }
    hero.Update(1.0f / kFramesPerSecond);
    timeline.PrintNewsOfPresses(log);
  }
}
