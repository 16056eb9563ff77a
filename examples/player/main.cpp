// A player whose rules are all in player.fsm. This file binds only its input and its actions.

#include <cstdio>
#include <filesystem>
#include <map>
#include <stance/graph.hpp>
#include <string>

struct Player {
  stance::GraphInstance brain;
  bool stick = false;
  float x = 0;
};

struct Blow {
  int damage;
};

stance::Bindings<Player> MakeBindings() {
  stance::Bindings<Player> bindings{&Player::brain};
  bindings.AllowUnboundStates();
  bindings.AddTrigger("Stick", [](const Player& player) { return player.stick; });
  for (const char* const button : {"Shoot", "Slash", "Roll"}) bindings.AddEvent(button);
  bindings.AddEvent<Blow>("Hit").Field("Damage", &Blow::damage);

  bindings.AddAction("Move", [](Player& player, float distance) { player.x += distance; });
  bindings.AddEffect("Play", [](Player&, std::string_view clip) {
    std::printf("      plays %s\n", std::string{clip}.c_str());
  });
  bindings.AddAction("Bullet", [](Player&) { std::puts("      fires a bullet"); });
  bindings.AddAction("Blade",
                     [](Player&, int damage) { std::printf("      cuts for %d\n", damage); });
  return bindings;
}

int main() {
  const auto loaded = stance::LoadGraph(
      MakeBindings(), std::filesystem::path{u8"" __FILE__}.replace_filename("player.fsm"));
  std::fputs(loaded.Report().c_str(), stdout);
  if (!loaded) return 1;
  const stance::Graph<Player>& graph = *loaded;

  // By frame. Several presses come too early, and wait in the buffer.
  const std::map<int, const char*> presses{{10, "Shoot"},  {14, "Shoot"},  {26, "Shoot"},
                                           {150, "Slash"}, {159, "Slash"}, {176, "Roll"}};
  const std::map<int, int> blows{{60, 40}, {180, 90}, {220, 70}};

  Player player;
  graph.Start(player);
  std::vector<std::string_view> shown;
  for (int frame = 1; frame <= 230; ++frame) {
    player.stick = frame >= 5 && frame < 140;
    if (presses.contains(frame)) graph.Buffer(player, presses.at(frame), 0.15f);
    if (blows.contains(frame)) graph.Send(player, "Hit", Blow{blows.at(frame)});
    graph.Update(player, 1.0f / 60);

    if (shown == graph.ActiveNames(player)) continue;
    shown = graph.ActiveNames(player);
    std::printf("%4d  health %3g, ammo %g, in", frame, graph.Variable(player, "Health"),
                graph.Variable(player, "Ammo"));
    for (const std::string_view state : shown) std::printf(" %s", std::string{state}.c_str());
    std::puts("");
  }
}
