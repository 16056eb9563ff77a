#include <stance/graph.hpp>
#include <stdexcept>

#include "support/boss.hpp"

using namespace test;

namespace {

struct ThrowingFight : Fight {
  /// Earns gold in `Idle`, and then throws on the way to `Walk`.
  void Interrupt(const std::string& rule, bool observerThrows = false) {
    Begin("var Gold = 0\n[Idle]\n" + rule +
          "\n[Walk]\non enter Say(\"walks\")\nClose -> Rest\n[Rest]");
    graph.SetVariable(boss, "Gold", 500);
    boss.onRun = [](stance::HookContext&) { throw std::runtime_error{"action"}; };
    graph.SetObserver([observerThrows](Boss&, const stance::GraphChangeReport& report) {
      if (observerThrows && report.previousName == "Idle") throw std::runtime_error{"observer"};
    });
    CHECK_THROWS(After("Open"));
  }
};

}  // namespace

TEST_CASE_METHOD(ThrowingFight, "A throw between top-level states loses nothing") {
  const bool observerThrows = GENERATE(false, true);
  Interrupt(observerThrows ? "Open -> Walk" : "Open -> Walk do Run", observerThrows);
  CHECK(graph.Variable(boss, "Gold") == 500);

  SECTION("The next tick enters the target") {
    CHECK(Tick() == "Walk");
    CHECK(boss.log.Take() == "walks");
  }
  SECTION("So does a crowd's") {
    graph.Update(std::span{&boss, 1}, 0.1f);
    CHECK(Name() == "Walk");
  }
  SECTION("An event finds it there") {
    CHECK(graph.Dispatch(boss, "Close") == stance::DispatchResult::Fired);
    CHECK(Name() == "Rest");
  }
  SECTION("A force is no new start") {
    graph.ForceSetState(boss, "Rest");
    graph.ForceSetState(boss, "Default");
    CHECK(Name() == "Idle");
  }
  SECTION("A save has it in the target") {
    const std::string save = graph.ExportText(boss);
    boss.brain = {};
    CHECK(static_cast<bool>(graph.ImportText(boss, save)));
    CHECK(Name() == "Walk");
  }
  SECTION("So has a reload") {
    Reload("var Gold = 0\n[Idle]\n[Walk]");
    CHECK(Name() == "Walk");
  }
  CHECK(graph.Variable(boss, "Gold") == 500);
}

TEST_CASE_METHOD(ThrowingFight, "An agent that a throw left in no state can be stopped") {
  Interrupt("Open -> Walk do Run");
  graph.Stop(boss);
  CHECK(boss.brain == decltype(boss.brain){});
}
