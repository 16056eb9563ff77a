#include <stance/inspect/tick_recorder.hpp>

#include "support/boss.hpp"

using namespace test;

namespace {

struct Recorded : Fight {
  Recorded() { recorder.Follow({graph, boss}); }
  stance::TickRecorder recorder;
};

}  // namespace

TEST_CASE_METHOD(Recorded, "A record says what the tick did with each active rule") {
  bindings.AddState("Flee").CanEnter([](Boss&) { return false; });
  Begin(R"([AnyState]
in Fight > Fight
Sees > force Flee
[Fight]
once !X do Say("hello")
Y > Flee
[Fight.Roar] uninterruptible
Ammo > 1 & Health < 25 & X -> Flee
!X for 2s > Flee
after Windup > Flee
Ammo > 0 -> Flee
Y & after 2s > Flee
after 500ms > Choose
Sees > Flee
[Choose] instant
> Flee: 0
[Flee]
)");
  Tick({}, 30);
  CHECK(ToString(recorder) == R"([AnyState]
  line 2: in Fight > Fight
    held back: its target is active
  line 3: Sees > force Flee
    skipped: line 2 keeps the character in Fight
[Fight]
  line 5: once !X do Say("hello")
    has fired once already
  line 6: Y > Flee
    shielded: Fight.Roar is uninterruptible
[Fight.Roar]
  line 8: Ammo > 1 & Health < 25 & X -> Flee
    Health < 25 is false (100 against 25)
  line 9: !X for 2s > Flee
    for 2s is false (0.4833s of 2s)
  line 10: after Windup > Flee
    after Windup is false (0.5s of 1s)
  line 11: Ammo > 0 -> Flee
    refused: Flee can't enter
  line 12: Y & after 2s > Flee
    Y is false
  line 13: after 500ms > Choose
    fired
  line 14: Sees > Flee
    not reached
[Choose]
  line 16: > Flee: 0
    refused: no target has a weight above zero
)");
  CHECK(recorder.LastTick().state == "Fight.Roar");
  CHECK(ToString(recorder.LastTick().rules[8].terms[1]) == "after 2s was not tried (0.5s of 2s)");
}

TEST_CASE_METHOD(Recorded, "A record says why each event was dropped, and survives a reload") {
  Begin("[A]");
  Reload("[A]\nHit & X > B\nY > B\n[B]");
  graph.Send(boss, "Open");
  graph.Buffer(boss, "Killed", 1);
  graph.Buffer(boss, "Close", 0);
  After("Hit");
  graph.Send(boss, "Done");
  Tick({"Y"});
  graph.Dispatch(boss, "Hit");
  std::string text;
  for (const stance::DroppedEvent& event : recorder.DroppedEvents()) {
    text += std::to_string(event.ticksAgo) + ": " + ToString(event) + '\n';
  }
  CHECK(text == R"(2: Open was dropped: no active rule names it
2: Hit was dropped: no rule that names it fired
2: Close was dropped: its time in the buffer ran out
2: Done was dropped: it is a state event, and no active rule names it
0: Hit was dropped: no active rule names it
)");
  CHECK(recorder.LastTick().dispatched == "Hit");
  recorder.Stop();
  Tick();
  CHECK(recorder.LastTick().state.empty());
}

TEST_CASE_METHOD(Recorded, "With several files, a record names each rule's") {
  files["ai/base.fsm"] = "[AnyState]\nin Swim -> Swim\n[Swim]\n[Rest]";
  Begin("extends \"base.fsm\"\n[AnyState]\n...\nX -> Rest");
  Tick();
  CHECK(ToString(recorder) == R"([AnyState]
  line 2 of ai/base.fsm: in Swim -> Swim
    held back: its target is active
  line 4 of ai/boss.fsm: X -> Rest
    skipped: line 2 of ai/base.fsm keeps the character in Swim
)");
}

TEST_CASE_METHOD(Recorded, "A record says that the agent is not started") {
  graph = *Load("[Idle]\nX -> Idle");
  SECTION("after an update") { Tick(); }
  SECTION("after a crowd's") { graph.Update(std::span{&boss, 1}, 1); }
  SECTION("after an event") { graph.Dispatch(boss, "Hit"); }
  CHECK(ToString(recorder) ==
        "The agent is not started, so no rule was tried. Call Start first.\n");

  graph.Start(boss);
  Tick();
  CHECK(recorder.Warning().empty());
  graph.Stop(boss);
  Tick();
  CHECK(Has(ToString(recorder), "stopped after this tick"));
  CHECK(Has(ToString(recorder), "X is false"));
}

TEST_CASE("A recorder follows its agent through an erase, or says that it may not have") {
  struct Grunt {
    stance::GraphInstance brain;
    int health;
  };
  stance::Bindings<Grunt> bindings{&Grunt::brain};
  bindings.AllowUnboundStates();
  bindings.AddValue("Health", &Grunt::health);
  const auto graph = *stance::ParseGraph(bindings, "[A]\nHealth < 1 -> A");
  std::vector<Grunt> grunts{{{}, 100}, {{}, 101}, {{}, 102}};
  const bool inCrowd = GENERATE(false, true);
  const auto tick = [&] {
    if (inCrowd) return graph.Update(grunts, 1);
    for (Grunt& grunt : grunts) graph.Update(grunt, 1);
  };
  for (Grunt& grunt : grunts) graph.Start(grunt);
  stance::TickRecorder recorder;
  recorder.Follow({graph, grunts, 1});
  tick();

  const int erased = GENERATE(0, 1, 2);
  grunts.erase(grunts.begin() + erased);
  tick();
  CHECK(Has(ToString(recorder), erased == 1 ? "may be another agent" : "101 against 1"));
  CHECK(recorder.Warning().empty() == (erased != 1));
}

namespace {

struct RecordedScene : Scene {
  /// What the record says of a tick with those events.
  std::string Why(std::string_view text, std::initializer_list<const char*> events) {
    Begin(text);
    recorder.Follow({graph, agent});
    for (const char* const event : events) graph.Send(agent, event);
    Tick();
    return ToString(recorder);
  }

  stance::TickRecorder recorder;
};

}  // namespace

TEST_CASE_METHOD(RecordedScene, "A record has every rule that fired, in whichever pass") {
  CHECK_THAT(Why("[A]\nHit -> B\n[B]\nDie -> Dead\n[Dead]", {"Hit", "Die"}),
             Catch::Contains("[B]\n  line 4: Die -> Dead\n    fired"));

  Why("var Hp = 1\n[A]\nHit do Hp -= 1\nX -> B\nHp <= 0 -> B\n[B]", {});
  graph.Dispatch(agent, "Hit");
  CHECK(ToString(recorder) ==
        "[A]\n  line 3: Hit do Hp -= 1\n    fired\n  line 5: Hp <= 0 -> B\n    fired\n");
  CHECK(ToString(recorder.LastTick().rules.at(1).terms.at(0)) == "Hp <= 0 is true (0 against 0)");
}

TEST_CASE_METHOD(RecordedScene, "A record doesn't call an event false that came in the tick") {
  CHECK_THAT(Why("[A]\nHit -> Stay\nHit or X -> B\n[B]", {"Hit"}),
             Catch::Contains("Hit or X -> B\n    skipped: line 2 has used Hit"));
  CHECK_THAT(Why("[A]\nHit -> B\nHit & X -> A\n[B]", {"Press", "Hit"}),
             !Catch::Contains("Hit is false"));
  CHECK_THAT(Why("[A]\nHit -> Stay\nX & Hit -> B\n[B]", {"Hit"}), Catch::Contains("X is false"));
  // The second wait has a pass of its own, after the event has gone.
  CHECK_THAT(Why("[A]\nHit & X -> B\nafter 1ms -> Stay\nafter 2ms -> Stay\n[B]", {"Hit"}),
             Catch::Contains("Hit & X -> B\n    X is false"));
}

TEST_CASE_METHOD(RecordedScene, "A record rounds no number out of recognition") {
  CHECK_THAT(Why("var N = 1234567.5\n[A]\nN < 3 -> B\n[B]", {}),
             Catch::Contains("(1234567.5 against 3)"));
  CHECK_THAT(Why("var N = 1.00000001\n[A]\nN <= 1 -> B\n[B]", {}),
             Catch::Contains("(1.00000001 against 1)"));
}
