#include <array>
#include <functional>
#include <stance/graph.hpp>

#include "support/test.hpp"

using namespace test;

// tests/packaging/mistakes.cpp has the agents that are too large to compile so.

namespace {

struct Gnat {
  stance::SizedGraphInstance<64> brain;
  int health = 10;
};

/// Larger than the instance that it leads to.
struct GnatHandle {
  Gnat* gnat;
  std::array<void*, 12> components{};
};

}  // namespace

TEST_CASE("A small agent that a hook or an action takes by value is refused at the load") {
  stance::Bindings<Gnat> bindings{&Gnat::brain};
  const auto idle = bindings.AddState("Idle");
  std::string name = "a hook of 'Idle'";
  SECTION("An action") {
    bindings.AddAction("Kill", [](Gnat /*gnat*/, int /*damage*/) {});
    name = "the action 'Kill'";
  }
  SECTION("A guard") {
    idle.CanExit([](Gnat gnat) { return gnat.health > 0; });
  }
  SECTION("A std::function") {
    idle.OnExit(std::function<void(Gnat)>{[](const Gnat&) {}});
  }
  SECTION("A generic lambda") {
    idle.OnStay([](auto /*gnat*/, float /*dt*/) {});
  }
  const auto loaded = stance::ParseGraph(bindings, "[Idle]");
  CHECK_FALSE(loaded);
  CHECK(Has(loaded.Report(), name + " takes its agent by value"));
}

TEST_CASE("If a callable locates that agent's instance, it is refused at the start") {
  Misuses misuse;
  stance::Bindings<Gnat> bindings{[](Gnat& gnat) -> auto& { return gnat.brain; }};
  bindings.AddState("Idle").OnEnter([](Gnat /*gnat*/) {});
  Gnat gnat;
  CHECK_FALSE(stance::ParseGraph(bindings, "[Idle]")->Start(gnat));
  CHECK(misuse.Said("takes its agent by value"));
}

TEST_CASE("A handle may be taken by value, and an agent by any reference") {
  const Misuses misuse;
  Gnat gnat;
  stance::Bindings<GnatHandle> handles{[](GnatHandle& handle) { return &handle.gnat->brain; }};
  handles.AddState("Idle").OnEnter([](GnatHandle handle) { ++handle.gnat->health; });
  stance::ParseGraph(handles, "[Idle]")->Start(GnatHandle{&gnat});
  CHECK(gnat.health == 11);

  gnat = {};
  stance::Bindings<Gnat> bindings{&Gnat::brain};
  const auto idle = bindings.AddState("Idle");
  idle.OnEnter([](Gnat /*replaced*/) {}).OnEnter([](auto& own) { ++own.health; });
  idle.OnStay([](auto&& own) { ++own.health; });
  bindings.AddAction("Heal", [](std::reference_wrapper<Gnat> own) { ++own.get().health; });
  bindings.AddTrigger("Alive", [](Gnat own) { return own.health > 0; });
  const auto graph = *stance::ParseGraph(bindings, "[Idle]\nAlive do Heal");
  graph.Start(gnat);
  graph.Update(gnat, 1);
  CHECK(gnat.health == 13);
}
