// Choices, `push` and `Resume`, header words, actions and `Dispatch`.

#include <cmath>

#include "support/boss.hpp"

using namespace test;
using stance::DispatchResult;

TEST_CASE_METHOD(Fight,
                 "A choice follows its weights, even on the first draw of neighbouring seeds") {
  Begin("[Pick] instant\n> A: 30 | B: 50 | C: Health | D: 0 | E: -1\n[A]\n[B]\n[C]\n[D]\n[E]");
  boss.health = 20;
  std::map<std::string, int> counts;
  for (boss.seed = 0; boss.seed < 3000; ++boss.seed) graph.Start(boss), ++counts[Name()];
  REQUIRE(counts.size() == 3);
  const auto misfit = [](int count, double due) { return std::pow(count - due, 2) / due; };
  // Chance passes that once in a thousand.
  CHECK(misfit(counts["A"], 900) + misfit(counts["B"], 1500) + misfit(counts["C"], 600) < 13.8);
}

TEST_CASE_METHOD(Fight, "'max' limits a streak, unless nothing else may be entered") {
  Begin(R"(
[Pick] instant
> A: 1000000 max 2 | B: Ammo
[A]
> Pick do Say("a")
[B]
> Pick do Say("b")
)");
  Tick({}, 5);
  CHECK(boss.log.Take() == "a a b a a");
  boss.ammo = 0;
  Tick({}, 5);
  CHECK(boss.log.Take() == "b a a a a");
}

TEST_CASE_METHOD(Fight, "A cooldown of N ticks allows entry N ticks after the state was left") {
  Begin(R"(
[Idle]
> Slam
[Slam] cooldown 500ms
> Idle
)");
  Tick({}, 2);
  CHECK(graph.CooldownLeft(boss, "Slam") == 0.5f);
  CHECK(graph.CheckSetState(boss, "Slam") == stance::ChangeResult::EnterRefused);
  CHECK(TicksUntil("Slam") == 30);
}

TEST_CASE_METHOD(Fight, "Resume pauses a state: its time and its marks are as they were") {
  boss.onRun = [this](stance::HookContext& context) {
    boss.log.Add(context.IsResuming() ? "resumed" : "entered");
  };
  Begin(R"(
[Slam] cooldown 9s
on enter Run
once after 100ms do Say("hit")
Hit > push Stagger
after 1s > Idle
[Stagger]
after 1s > Resume
[Idle]
)");
  Tick({}, 19);
  CHECK(After("Hit") == "Stagger");
  CHECK(TicksUntil("Slam") == 60);
  CHECK(TicksUntil("Idle") == 40);
  CHECK(boss.log.Take() == "entered hit resumed");
}

TEST_CASE_METHOD(Fight, "Only force interrupts an uninterruptible state") {
  Begin(R"(
[AnyState]
Killed > force Dead
Hit do Say("ouch")
X > Stagger
[Roar] uninterruptible
[Stagger]
[Dead]
)");
  graph.Send(boss, "Hit");
  CHECK(Tick({"X"}) == "Roar");
  CHECK(boss.log.Take() == "ouch");
  CHECK(After("Killed") == "Dead");
}

TEST_CASE_METHOD(Fight, "Actions run inside the hooks, and a rule's between the exits and enters") {
  const auto say = [](const char* text) { return [text](Boss& own) { own.log.Add(text); }; };
  bindings.AddState("A").OnEnter(say("+A")).OnStay(say("~A")).OnExit(say("-A"));
  Begin(R"(
[A]
on exit Say("exit")
on stay Say("stay")
on enter Say("enter"), Say("again")
> B do Say("rule")
[B]
on enter Say("b")
)");
  Tick();
  CHECK(boss.log.Take() == "+A enter again ~A stay exit -A rule b");
}

TEST_CASE_METHOD(Fight, "A loop of instant states is cut, and reported") {
  Begin("[A] instant\nX > B\n[B] instant\nX > A");
  Tick({"X"});
  CHECK(misuse.Said("Instant states led to each other"));
}

TEST_CASE_METHOD(Fight, "Dispatch says what came of the event, and carries its payload") {
  boss.onRun = [this](stance::HookContext& context) {
    const Blow* const blow = context.Payload<Blow>();
    boss.log.Add(blow != nullptr ? std::to_string(blow->damage) : "none");
    CHECK(context.Payload<int>() == nullptr);
  };
  Begin(R"(
[AnyState]
Health <= 0 -> Dead
Hit do Run
Killed -> Idle
[Idle]
Open & X > Idle
[Dead]
)");
  CHECK(graph.Dispatch(boss, "Hit", Blow{12}) == DispatchResult::Fired);
  CHECK(graph.Dispatch(boss, "Hit") == DispatchResult::Fired);
  CHECK(boss.log.Take() == "12 none");
  CHECK(graph.Dispatch(boss, "Open") == DispatchResult::ConditionFalse);
  CHECK(graph.Dispatch(boss, "Close") == DispatchResult::NoRule);
  boss.health = 0;
  Tick();
  CHECK(graph.Dispatch(boss, "Killed") == DispatchResult::Refused);
  graph.Stop(boss);
  CHECK(graph.Dispatch(boss, "Hit") == DispatchResult::Invalid);
}

TEST_CASE_METHOD(Fight, "An unbound state's id survives a reload that adds a state") {
  Begin("[A]\nX > B\n[B]");
  const stance::StateId b = graph.FindState("B");
  Reload("[New]\n[A]\nX > B\n[B]");
  Tick({"X"});
  CHECK(graph.IsIn(boss, b));
}

TEST_CASE_METHOD(Fight, "A force from a hook ends the tick, and the events keep for the next") {
  boss.onRun = [](stance::HookContext& context) { context.ForceSetState("Horse"); };
  Begin(R"(
[Foot]
on stay Run, Say("later action")
[Foot.Walk]
on stay Say("child")
-> Horse do Say("rule")
[Horse]
Hit do Say("hit")
)");
  const bool hasEvent = GENERATE(false, true);
  if (hasEvent) graph.Send(boss, "Hit");
  GENERATE(false, true) ? graph.Update(std::span{&boss, 1}, 1) : graph.Update(boss, 1);
  CHECK(Name() == "Horse");
  CHECK(boss.log.Take().empty());
  Tick();
  CHECK(boss.log.Take() == (hasEvent ? "hit" : ""));
}

TEST_CASE_METHOD(Fight, "Dispatch is a Send on a busy agent, and works on any other") {
  Begin("[A]\non stay Run\nHit -> B\n[B]");
  Boss other = boss;
  DispatchResult result{};
  boss.onRun = [&](stance::HookContext&) { result = graph.Dispatch(other, "Hit"); };
  graph.Update(std::span{&boss, 1}, 0);
  CHECK(result == DispatchResult::Fired);
  boss.onRun = [&](stance::HookContext&) { result = graph.Dispatch(boss, "Hit"); };
  CHECK(Tick() == "A");
  CHECK(result == DispatchResult::Queued);
  CHECK(Tick() == "B");
}

TEST_CASE_METHOD(Fight, "'max' counts the picks of all the choices in a section") {
  Begin(R"(
[Pick] instant
X -> A: 1000000 max 2 | B: 1
-> A: 1000000 max 2 | B: 1
[A]
-> Pick do Say("a")
[B]
-> Pick do Say("b")
)");
  Tick({"X"});
  Tick({}, 2);
  CHECK(boss.log.Take() == "a a b");
}

TEST_CASE_METHOD(Fight, "'Stay' in a choice gives a chance, and a section of that name wins") {
  Begin("[Idle]\nHit -> Pain: 2 | Stay: 1 do Count(1)\nHit do Say(\"unused\")\n[Pain]\n-> Idle");
  int pains = 0;
  for (int hit = 0; hit < 300; ++hit) {
    pains += After("Hit") == "Pain";
    REQUIRE(boss.log.Take() == "1");
    Tick();
  }
  CHECK((pains > 170 && pains < 230));
  Begin("[Idle]\nHit -> Stay\n[Stay]");
  CHECK(After("Hit") == "Stay");
}

TEST_CASE_METHOD(Fight, "Resume restores beats and counts") {
  Begin(R"(
[Defuse]
Hit -> push Paused
every 1s do Say("beep")
X for 2s -> Won
[Paused]
Hit -> Resume
[Won]
)");
  Tick({"X"}, 89);
  graph.Send(boss, "Hit");
  Tick({"X"}, 300);
  After("Hit");
  CHECK(boss.log.Take() == "beep");
  CHECK(TicksUntil("Won", {"X"}) == 31);
  CHECK(boss.log.Take() == "beep");
}

TEST_CASE_METHOD(Fight, "In a final state the game's Try is refused, and a force works") {
  Begin("[AnyState]\nKilled -> Dead\nX -> Idle\n[Idle]\n[Dead] final");
  After("Killed");
  CHECK(Tick({"X"}) == "Dead");
  CHECK(graph.CheckSetState(boss, "Idle") == stance::ChangeResult::ExitRefused);
  CHECK_FALSE(graph.TryResetState(boss, "Dead"));
  CHECK(graph.ForceSetState(boss, "Idle"));
  CHECK(Name() == "Idle");
}

TEST_CASE_METHOD(Fight, "A forced rule hides no action of a state inside it") {
  const std::string fatal = GENERATE("Dead\n[Dead] final\n", "force Dead\n[Dead]\n");
  const std::string condition = GENERATE("Killed", "X");
  Begin("[Carrying]\n" + condition + " do Say(\"drops\")\n[AnyState]\n" + condition + " -> " +
        fatal);
  SECTION("with [AnyState] below it") {}
  SECTION("with [AnyState] above it") {
    Begin("[AnyState]\n" + condition + " -> " + fatal + "[Carrying]\n" + condition +
          " do Say(\"drops\")");
  }
  graph.Start(boss, "Carrying");
  graph.Send(boss, "Killed");
  CHECK(Tick({"X"}) == "Dead");
  CHECK(boss.log.Take() == "drops");
}

TEST_CASE_METHOD(Fight, "An action before a final rule is reached whenever that rule is") {
  Begin(R"(
var Life = 10
[AnyState]
X -> Carrying.Run
Killed -> Dead
Life <= 0 -> Dead
[Carrying]
Killed do Say("killed")
Hit do Life -= 10
Life <= 0 do Say("bled")
[Carrying.Walk]
[Carrying.Run]
[Dead] final
)");
  SECTION("after a change has ended the pass") {
    graph.Send(boss, "Killed");
    CHECK(Tick({"X"}) == "Dead");
    CHECK(boss.log.Take() == "killed");
  }
  SECTION("after a rule below has changed its variable") {
    CHECK(After("Hit") == "Dead");
    CHECK(boss.log.Take() == "bled");
  }
}
