#include "support/boss.hpp"

namespace test {

stance::Bindings<Boss> MakeBossBindings() {
  stance::Bindings<Boss> bindings{&Boss::brain};
  bindings.AllowUnboundStates();
  bindings.SetSeed(&Boss::seed);
  for (const char* name : {"X", "Y", "Sees"}) {
    bindings.AddTrigger(name, [name](const Boss& boss) { return boss.facts.contains(name); });
  }
  bindings.AddTrigger("Between", [](const Boss& boss, float least, float most) {
    return least <= boss.health && boss.health <= most;
  });
  bindings.AddTrigger("Is", [](const Boss& boss, std::string_view fact) {
    return boss.facts.contains(std::string{fact});
  });
  bindings.AddEvent<Blow>("Hit").Field("Damage", &Blow::damage);
  for (const char* name : {"Killed", "Open", "Close"}) bindings.AddEvent(name);
  bindings.AddStateEvent("Done");
  bindings.AddValue("Health", &Boss::health);
  bindings.AddValue("Windup", &Boss::windup);
  bindings.AddValue("Ammo", &Boss::ammo);
  bindings.AddValue("Depth", &Boss::depth);
  bindings.AddAction("Say", [](Boss& boss, std::string_view text) { boss.log.Add(text); });
  bindings.AddAction("Count", [](Boss& boss, int number) { boss.log.Add(std::to_string(number)); });
  bindings.AddAction("Run", [](Boss& boss, stance::HookContext& context) { boss.onRun(context); });
  return bindings;
}

stance::LoadResult<stance::Graph<Boss>> Fight::Load(std::string_view text) const {
  stance::Bindings<Boss> reading = bindings;
  reading.SetFileReader([this](const std::string& path) {
    return files.contains(path) ? std::optional{files.at(path)} : std::nullopt;
  });
  return stance::ParseGraph(reading, text, "ai/boss.fsm");
}

void Fight::Begin(std::string_view text) {
  boss.brain = {};
  graph = {};
  Reload(text);
  graph.Start(boss);
}

void Fight::Reload(std::string_view text) {
  const auto loaded = Load(text);
  INFO(loaded.Report());
  REQUIRE(loaded.Diagnostics().empty());
  const stance::Graph<Boss> old = std::exchange(graph, *loaded);
  if (old) graph.Adopt(boss, old);
}

void Fight::CheckFaults(std::initializer_list<std::pair<std::string, std::string>> cases) const {
  for (const auto& [text, expected] : cases) {
    const auto loaded = Load(text);
    CAPTURE(text.substr(0, 200), loaded.Report(), expected);
    CHECK(loaded.Diagnostics().size() == 1);
    CHECK(Has(loaded.Report(), expected));
  }
}

std::string Fight::Tick(std::set<std::string> facts, int ticks) {
  boss.facts = std::move(facts);
  for (int i = 0; i < ticks; ++i) graph.Update(boss, 1.0f / 60);
  return Name();
}

int Fight::TicksUntil(std::string_view state, const std::set<std::string>& facts) {
  for (int ticks = 1; ticks <= 3600; ++ticks) {
    if (Tick(facts) == state) return ticks;
  }
  return -1;
}

std::string Fight::After(const char* event) {
  graph.Send(boss, event);
  return Tick();
}

}  // namespace test
