// A thief fights along a corridor, past guards that a text file drives: guards [FILE | --names]

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <stance/graph.hpp>
#include <vector>

struct Thief {
  float x = 0;
  float health = 100;
};

struct Guard {
  [[nodiscard]] float Distance() const { return std::abs(thief->x - x); }
  void WalkTo(float goal, float step) { x += std::clamp(goal - x, -step, step); }

  const char* name;
  const char* duty;  ///< The state that it starts in.
  float post;
  float health;
  Thief* thief;
  float x = post;
  stance::GraphInstance brain{};
};

stance::Bindings<Guard> MakeBindings() {
  stance::Bindings<Guard> bindings{&Guard::brain};
  bindings.AddState("Idle").OnStay([](Guard& g, float dt) { g.WalkTo(g.post, dt); });
  bindings.AddState("Patrolling").OnStay([](Guard& g, float dt, stance::HookContext& context) {
    const bool outward = static_cast<int>(context.TimeInState() / 3) % 2 == 0;
    g.WalkTo(g.post + (outward ? 3.0f : -3.0f), dt);
  });
  bindings.AddState("Pursuit").OnStay([](Guard& g, float dt) { g.WalkTo(g.thief->x, 3 * dt); });
  bindings.AddState("Attacking").OnStay([](Guard& g, float dt) {
    g.thief->health -= 40 * dt;
    g.health -= 50 * dt;  // The thief hits back.
  });
  bindings.AddState("Fleeing").OnStay([](Guard& g, float dt) { g.WalkTo(-100, 4 * dt); });
  bindings.AddState("Dead").CanExit([](const Guard&) { return false; });

  bindings.AddTrigger("NoHealth", [](const Guard& g) { return g.health <= 0; });
  bindings.AddTrigger("HealthBelow", [](const Guard& g, float limit) { return g.health < limit; });
  bindings.AddTrigger("SawTarget",
                      [](const Guard& g) { return g.thief->health > 0 && g.Distance() < 5; });
  bindings.AddTrigger("LoseTarget",
                      [](const Guard& g) { return g.thief->health <= 0 || g.Distance() > 8; });
  bindings.AddTrigger("ReachTarget", [](const Guard& g) { return g.Distance() < 1; });
  bindings.AddTrigger("WithoutAttackRange", [](const Guard& g) { return g.Distance() > 1.5f; });
  bindings.AddTrigger("KilledTarget", [](const Guard& g) { return g.thief->health <= 0; });
  bindings.AddTrigger("CompletePatrol", [](const Guard&, stance::HookContext& context) {
    return context.HasElapsed(12);
  });
  return bindings;
}

int main(int argc, char** argv) {
  std::filesystem::path file = std::filesystem::path{u8"" __FILE__}.replace_filename("guard.fsm");
  if (argc > 1) file = argv[1];
  if (file == "--names") return std::fputs(MakeBindings().ListNames().c_str(), stdout) < 0;
  if (file == "--help") return std::puts("Usage: guards [FILE | --names]") < 0;

  const auto loaded = stance::LoadGraph(MakeBindings(), file);
  std::fputs(loaded.Report().c_str(), stdout);  // It may hold warnings even when it loads.
  if (!loaded) return 1;

  constexpr float kDt = 1.0f / 60;
  int tick = 0;
  stance::Graph<Guard> graph = *loaded;
  graph.SetObserver([&tick](const Guard& guard, const stance::GraphChangeReport& report) {
    if (report.result != stance::ChangeResult::Allowed) return;
    const std::string why = report.rule.empty() ? "at the start" : "by " + std::string{report.rule};
    std::printf("%5.2fs  %-6s  %-10s  %s\n", tick / 60.0, guard.name, report.nextName.data(),
                why.c_str());
  });

  Thief thief;
  std::vector<Guard> guards{{"scout", "Patrolling", 10, 60, &thief},
                            {"sentry", "Idle", 24, 150, &thief},
                            {"ranger", "Patrolling", 26, 150, &thief}};
  for (Guard& guard : guards) {
    if (graph.FindState(guard.duty)) {
      graph.Start(guard, guard.duty);
    } else {
      graph.Start(guard);  // The file lacks that state, so take its first.
    }
  }
  for (tick = 1; tick <= 20 * 60; ++tick) {
    if (thief.health > 0) thief.x += 2 * kDt;
    graph.Update(guards, kDt);
  }
  std::puts(thief.health > 0 ? "The thief got away." : "The thief fell.");
}
