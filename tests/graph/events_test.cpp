// No event is lost: their order, their turns, buffers, and an instance that is full.

#include "support/boss.hpp"

using namespace test;

TEST_CASE_METHOD(Fight, "Two events in one rule hold on the turn of either, and are both used") {
  Begin(R"(
[Idle]
Open & Hit -> Special
Hit -> Punch
[Special]
Hit do Say("again")
[Punch]
)");
  const bool isHitFirst = GENERATE(false, true);
  graph.Send(boss, isHitFirst ? "Hit" : "Open");
  CHECK(After(isHitFirst ? "Open" : "Hit") == "Special");
  CHECK(boss.log.Take().empty());
}

TEST_CASE_METHOD(Fight, "Buffered events go by the order of the rules, and buffering renews one") {
  Begin("[Busy]\nafter 500ms -> Ready\n[Ready]\nOpen -> Special\nHit -> Punch\n[Special]\n[Punch]");
  graph.Buffer(boss, "Hit", 1);
  graph.Buffer(boss, "Open", 0.4f);
  Tick({}, 20);
  const bool renews = GENERATE(false, true);
  if (renews) graph.Buffer(boss, "Open", 0.4f);
  CHECK(Tick({}, 11) == (renews ? "Special" : "Punch"));
}

TEST_CASE_METHOD(Fight,
                 "A rule with no target acts once on a buffered event, which goes on waiting") {
  Begin("[Air]\nHit do Say(\"click\")\nHit & X -> Jump\n[Jump]");
  graph.Buffer(boss, "Hit", 1);
  Tick({}, 10);
  CHECK(Tick({"X"}) == "Jump");
  CHECK(boss.log.Take() == "click");
}

TEST_CASE_METHOD(Fight,
                 "A state event needs an active rule when it is sent, and ends with that state") {
  Begin(R"(
[Idle]
X -> Attack
[Attack]
Done -> Idle
[Attack.First]
Y -> Second
[Attack.Second]
)");
  graph.Send(boss, "Done");
  CHECK(Tick({"X"}) == "Attack.First");
  graph.Send(boss, "Done");
  graph.ForceSetState(boss, "Second");
  CHECK(Tick() == "Idle");
}

TEST_CASE_METHOD(
    Fight, "An instant state tries its rules as written, though one wins over an outer rule") {
  Begin(R"(
[AnyState]
Hit -> Decide
[Idle]
[Decide] instant
X -> Flee
Hit -> Cover
[Flee]
[Cover]
)");
  graph.Send(boss, "Hit");
  CHECK(Tick({"X"}) == "Flee");
}

TEST_CASE_METHOD(Fight, "A rule that keeps the character holds back one that is tried early") {
  Begin(R"(
[AnyState]
Hit -> Hurt
[Fight] uninterruptible
X -> Guard
Hit -> Flee
[Fight.Guard]
[Hurt]
[Flee]
)");
  graph.Send(boss, "Hit");
  CHECK(Tick({"X"}) == "Fight.Guard");
  CHECK(After("Hit") == "Flee");
}

namespace {

/// Its instance has room for two sent events.
struct Purse {
  stance::SizedGraphInstance<48> brain;
  std::string heard;
};

struct Purses {
  Purses() {
    stance::Bindings<Purse> bindings{&Purse::brain};
    bindings.AllowUnboundStates();
    for (const char* name : {"A", "B", "Unused"}) bindings.AddEvent(name);
    bindings.AddAction("Hear", [](Purse& own, std::string_view text) { own.heard += text; });
    bindings.AddAction("Stay", [this](Purse& own) { onStay(own); });
    bindings.AddAction("Echo", [this](Purse& own) { onEvent(own); });
    graph = *stance::ParseGraph(bindings,
                                "[Open]\non stay Stay\nA do Hear(\"A\"), Echo\nB do Hear(\"B\")");
    graph.Start(purse);
  }

  void SendAll(Purse& to) const {
    for (const char letter : events) graph.Send(to, std::string{letter}), graph.Send(to, "Unused");
  }

  const std::string events = "ABBABAAABBBBABABBA";
  Misuses misuse;
  std::function<void(Purse&)> onStay = [](Purse&) {};
  std::function<void(Purse&)> onEvent = [](Purse&) {};
  stance::Graph<Purse> graph;
  Purse purse;
};

}  // namespace

TEST_CASE_METHOD(Purses, "A full instance handles its oldest event, and loses none") {
  SECTION("sent by the game") { SendAll(purse); }
  SECTION("sent by its own hook") {
    onStay = [this](Purse& own) { SendAll(own); };
    GENERATE(false, true) ? graph.Update(std::span{&purse, 1}, 1) : graph.Update(purse, 1);
    onStay = [](Purse&) {};
  }
  CHECK(purse.heard.size() >= events.size() - 2);
  graph.Update(purse, 1);
  CHECK(purse.heard == events);
}

TEST_CASE_METHOD(Purses, "A rule that floods its own agent with events is cut, and reported") {
  onEvent = [this](Purse& own) { graph.Send(own, "A"), graph.Send(own, "A"); };
  graph.Send(purse, "A");
  graph.Update(purse, 1);
  graph.Update(purse, 1);
  CHECK(misuse.Said("faster than it can handle"));
}
