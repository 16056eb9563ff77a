// Hooks that touch other agents, or the graph itself.

#include <algorithm>
#include <functional>
#include <random>
#include <stance/graph.hpp>
#include <vector>

#include "support/test.hpp"

#ifdef __GLIBC__
#include <ucontext.h>
#endif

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
    CHECK(graph.CheckSetState(unit, "Idle") == stance::ChangeResult::Busy);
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

TEST_CASE_METHOD(Units, "Every agent of a short chain is busy, and a loop between two is cut") {
  bindings.AddState("Idle");
  int busy = 0;
  bindings.AddState("Boom").OnEnter([&](Unit& unit) {
    if (unit.other != nullptr) return static_cast<void>(graph.ForceSetState(*unit.other, "Boom"));
    for (Unit& each : units)
      busy += graph.CheckSetState(each, "Idle") == stance::ChangeResult::Busy;
  });
  Begin("[Idle]\nafter 1s > Boom\n[Boom]", 100);
  for (std::size_t i = 0; i < 3; ++i) units[i].other = &units[i + 1];
  graph.ForceSetState(units[0], "Boom");
  CHECK(busy == 4);

  Begin("[Idle]\nafter 1s > Boom\n[Boom]", 2);
  units[0].other = &units[1];
  units[1].other = units.data();
  Tick();
  CHECK(misuse.Said("in a loop"));
}

TEST_CASE_METHOD(Units, "A hook may assign the graph that is running it") {
  const char* text = "[A]\nafter 1s > B\n[B]";
  const auto reload = [&](Unit&) { graph = *stance::ParseGraph(bindings, text); };
  int stays = 0;
  bindings.AddState("A").OnStay([&](Unit& unit) {
    if (stays++ == 0) reload(unit);
  });
  bindings.AddState("B").OnExit(reload).CanExit([&](Unit& unit) { return reload(unit), true; });
  Begin(text, 300);
  Tick();
  CHECK(graph.IsIn(units.back(), "B"));
  CHECK(graph.TrySetState(units[0], "A"));
  CHECK(graph.Stop(units[1]));
  CHECK(graph.Start(units[2]));
  CHECK(stance::ParseGraph(bindings, "[A]")->Adopt(units[3], graph));
}

#if defined(__GLIBC__) && !defined(STANCE_TEST_SANITIZED)
namespace {

ucontext_t scheduler;
std::array<ucontext_t, 3> fibers;
std::function<void(int)> fiberJob;

}  // namespace

TEST_CASE_METHOD(Units, "Fibers of one thread may end their ticks in any order") {
  const auto yield = [&](Unit& unit) {
    swapcontext(&fibers.at(static_cast<std::size_t>(&unit - units.data())), &scheduler);
  };
  bindings.AddState("A").OnStay([&](Unit& unit, stance::HookContext& context) {
    yield(unit);
    context.ForceSetState("B");
  });
  bindings.AddState("B");
  Begin("[A]\n[B]", 3);
  int heard = 0;
  graph.SetObserver([&](Unit&, const stance::GraphChangeReport&) { ++heard; });
  fiberJob = [&](int index) {
    Unit& unit = units[static_cast<std::size_t>(index)];
    inCrowd ? graph.Update(std::span{&unit, 1}, 1) : graph.Update(unit, 1);
  };

  std::vector<std::vector<char>> stacks(3, std::vector<char>(1 << 18));
  for (std::size_t i = 0; i < 3; ++i) {
    getcontext(&fibers[i]);
    fibers[i].uc_stack = {stacks[i].data(), 0, stacks[i].size()};
    fibers[i].uc_link = &scheduler;
    void (*const job)(int) = [](int index) { fiberJob(index); };
    makecontext(&fibers[i], reinterpret_cast<void (*)()>(job), 1, static_cast<int>(i));
  }
  for (const std::size_t i : {0U, 1U, 2U, 1U, 0U, 2U}) swapcontext(&scheduler, &fibers[i]);
  CHECK(heard == 3);
  for (Unit& unit : units) CHECK(graph.TrySetState(unit, "A"));
}
#endif

TEST_CASE_METHOD(Units,
                 "In a crowd, a change from another agent's hook ends a tick that has begun") {
  std::string calls;
  bindings.AddState("Attack").OnStay(
      [&](Unit& unit) { CHECK(graph.TrySetState(*unit.other, "Dead")); });
  bindings.AddState("Walk").OnStay([&](Unit&) { calls += 'w'; });
  bindings.AddState("Dead");
  bindings.AddTrigger("Tired", [&](Unit&) { return calls += 't', false; });
  Begin("[Attack]\n[Walk]\nTired -> Attack\n[Dead]", 4);
  for (std::size_t i = 1; i < 4; ++i) graph.Start(units[i], "Walk");
  units[0].other = &units[2];
  Tick();
  CHECK(graph.IsIn(units[2], "Dead"));
  CHECK(calls == (inCrowd ? "wwtt" : "wtwt"));
}
