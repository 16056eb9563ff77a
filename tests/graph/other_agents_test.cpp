// Hooks that touch other agents, or the graph itself.

#include <algorithm>
#include <random>
#include <stance/graph.hpp>
#include <vector>

#include "support/test.hpp"

namespace {

struct Unit {
  stance::GraphInstance brain;
  Unit* other = nullptr;
};

struct Units {
  void Tick() {
    if (inCrowd) return graph.Update(std::span{units}, 1);
    for (Unit& unit : units) graph.Update(unit, 1);
  }

  void Begin(const char* text, std::size_t count) {
    graph = *stance::ParseGraph(bindings, text);
    units.assign(count, {});
    for (Unit& unit : units) graph.Start(unit);
  }

  test::Misuses misuse;
  bool inCrowd = GENERATE(false, true);
  stance::Bindings<Unit> bindings{&Unit::brain};
  stance::Graph<Unit> graph;
  std::vector<Unit> units;
};

}  // namespace

TEST_CASE_METHOD(Units, "Another agent's force or stop wins over the victim's own request") {
  const bool stop = GENERATE(false, true);
  const bool victimUsesContext = GENERATE(false, true);
  const auto attack = [&](Unit& unit) {
    return stop ? graph.Stop(*unit.other) : graph.ForceSetState(*unit.other, "Dead");
  };
  bindings.AddState("Idle");
  bindings.AddState("Dead");
  bindings.AddState("Attack").OnStay(attack);
  bindings.AddState("Aim");
  bindings.AddTrigger("Shoots", [&](Unit& unit) { return !attack(unit); });
  bindings.AddState("Reload").OnStay([&](Unit& unit, stance::HookContext& context) {
    victimUsesContext ? context.ForceSetState("Idle") : graph.ForceSetState(unit, "Idle");
  });

  using Places = std::pair<std::size_t, std::size_t>;
  for (const char* text : {"[Idle]\n[Attack]\n[Aim]\nShoots > Idle\n[Reload]\n[Dead]",
                           "[Idle]\n[Reload]\n[Attack]\n[Aim]\nShoots > Idle\n[Dead]"}) {
    for (const auto& [attacker, victim] : {Places{0, 1}, {1, 0}, {255, 256}, {256, 255}}) {
      for (const char* how : {"Attack", "Aim"}) {
        Begin(text, 258);
        graph.Start(units[attacker], how);
        graph.Start(units[victim], "Reload");
        units[attacker].other = &units[victim];
        Tick();
        CHECK(graph.CurrentName(units[victim]) == (stop ? "" : "Dead"));
      }
    }
  }
}

TEST_CASE_METHOD(Units, "A chain through many agents is no loop") {
  bindings.AddState("Idle");
  Unit* first = nullptr;
  bindings.AddTrigger("First", [&](Unit& unit) { return &unit == first; });
  bindings.AddState("Boom").OnEnter([&](Unit& unit) {
    if (unit.other != nullptr) graph.ForceSetState(*unit.other, "Boom");
    CHECK(graph.CheckSetState(*first, "Idle") == stance::ChangeResult::Busy);
  });
  Begin("[Idle]\nFirst > Boom\n[Boom]", 300);

  std::vector<Unit*> order;
  order.reserve(units.size());
  for (Unit& unit : units) order.push_back(&unit);
  SECTION("backwards") { std::ranges::reverse(order); }
  SECTION("in any order") { std::ranges::shuffle(order, std::mt19937{1}); }
  first = order[0];
  for (std::size_t i = 1; i < order.size(); ++i) order[i - 1]->other = order[i];
  Tick();
  CHECK(std::ranges::all_of(units, [&](const Unit& unit) { return graph.IsIn(unit, "Boom"); }));
}

TEST_CASE_METHOD(Units, "Every agent of a long chain is busy, and a loop between two is cut") {
  bindings.AddState("Idle");
  int busy = 0;
  bindings.AddState("Boom").OnEnter([&](Unit& unit) {
    if (unit.other != nullptr) return static_cast<void>(graph.ForceSetState(*unit.other, "Boom"));
    for (Unit& each : units)
      busy += graph.CheckSetState(each, "Idle") == stance::ChangeResult::Busy;
  });
  Begin("[Idle]\nafter 1s > Boom\n[Boom]", 100);
  for (std::size_t i = 0; i < 59; ++i) units[i].other = &units[i + 1];
  graph.ForceSetState(units[0], "Boom");
  CHECK(busy == 60);

  Begin("[Idle]\nafter 1s > Boom\n[Boom]", 2);
  units[0].other = &units[1];
  units[1].other = units.data();
  Tick();
  CHECK(misuse.Said("in a loop"));
}
