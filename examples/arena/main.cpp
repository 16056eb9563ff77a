// A playable game: arena [ENEMY_FILE]. Its rules are in rules/, and its drawing in view/.
// On leaving, it prints the changes that the hero made, as a Mermaid diagram.

#include <cstdio>
#include <stance/inspect/diagrams.hpp>

#include "view/enemy_looks.hpp"
#include "view/panels.hpp"
#include "view/window.hpp"

using namespace arena;

int main(int argc, char** argv) {
  std::filesystem::path rules = std::filesystem::path{u8"" __FILE__}.replace_filename("enemy.fsm");
  if (argc > 1) rules = argv[1];
  if (rules == "--help") return std::puts("Usage: arena [ENEMY_FILE]") < 0;

  Window window{"Stance arena", static_cast<int>(kWidth + kPanelWidth), static_cast<int>(kHeight)};
  if (!window.IsOpen()) {
    std::fprintf(stderr, "arena: no window could be opened: %s\n", SDL_GetError());
    return 1;
  }
  std::printf("Edit and save %s, or boss.fsm beside it, while you play.\n",
              stance::FilePath{rules}.Name().c_str());
  Game game{rules, WithLooks(MakeEnemyBindings())};
  Panels panels{game};

  Input input;
  const auto onKey = [&](SDL_Scancode key) {
    input.jump |= key == SDL_SCANCODE_SPACE || key == SDL_SCANCODE_W || key == SDL_SCANCODE_UP;
    input.attack |= key == SDL_SCANCODE_J;
    input.dodge |= key == SDL_SCANCODE_K;
    game.hero.assists.coyoteTime ^= key == SDL_SCANCODE_C;
    game.hero.assists.inputBuffer ^= key == SDL_SCANCODE_B;
    if (key == SDL_SCANCODE_H) game.ToggleHorde();
    if (key == SDL_SCANCODE_G) panels.CallNextBoss();
    if (key == SDL_SCANCODE_T) panels.ToggleTrace();
  };

  // The game ticks 60 times a second, however fast it is drawn.
  auto last = std::chrono::steady_clock::now();
  float owed = 0;
  for (unsigned tick = 0; window.PollKeys(onKey); SDL_Delay(1)) {
    const auto now = std::chrono::steady_clock::now();
    owed = std::min(owed + std::chrono::duration<float>{now - std::exchange(last, now)}.count(),
                    0.25f);
    const bool rewinding = Window::IsHeld(SDL_SCANCODE_R);
    for (; owed >= kDt; owed -= kDt) {
      const bool left = Window::IsHeld(SDL_SCANCODE_A) || Window::IsHeld(SDL_SCANCODE_LEFT);
      const bool right = Window::IsHeld(SDL_SCANCODE_D) || Window::IsHeld(SDL_SCANCODE_RIGHT);
      input.steer = static_cast<float>(right - left);
      panels.AdvanceClocks();
      rewinding ? game.Rewind() : game.Tick(input);
      input = {};
      if (++tick % 12 == 0) game.PollRules();
    }
    window.DrawFrame([&] {
      Scene{game}.Draw(panels.Mark(), rewinding);
      panels.Draw();
    });
  }
  std::fputs(stance::ToMermaid(panels.heroLog).c_str(), stdout);
}
