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

TEST_CASE_METHOD(Fight, "ForceSetStateNow ends the tick, where ForceSetState lets a rule fire") {
  const bool now = GENERATE(true, false);
  boss.onRun = [now](stance::HookContext& context) {
    now ? context.ForceSetStateNow("Dead") : context.ForceSetState("Dead");
  };
  Begin("[A]\non stay Run\n> B do Say(\"rule\")\n[B]\n[Dead]");
  CHECK(Tick() == "Dead");
  CHECK(boss.log.Take() == (now ? "" : "rule"));
}

TEST_CASE_METHOD(Fight, "Dispatch says what came of the event, and carries its payload") {
  struct Blow {
    int damage;
  };
  boss.onRun = [this](stance::HookContext& context) {
    const Blow* const blow = context.Payload<Blow>();
    boss.log.Add(blow != nullptr ? std::to_string(blow->damage) : "none");
    CHECK(context.Payload<int>() == nullptr);
  };
  Begin(R"(
[AnyState]
Health <= 0 -> Dead
Hit do Run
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
  CHECK(graph.Dispatch(boss, "Hit") == DispatchResult::Refused);
  graph.Stop(boss);
  CHECK(graph.Dispatch(boss, "Hit") == DispatchResult::Invalid);
}

TEST_CASE_METHOD(Fight, "Dispatch is misuse on a busy agent, and on any during a crowd's update") {
  Begin("[A]\non stay Run\nHit > B\n[B]");
  Boss other = boss;
  DispatchResult result{};
  boss.onRun = [&](stance::HookContext&) { result = graph.Dispatch(other, "Hit"); };
  graph.Update(std::span{&boss, 1}, 0);
  CHECK(result == DispatchResult::Invalid);
  CHECK(misuse.Said("use Send"));
  Tick();
  CHECK(result == DispatchResult::Fired);
  boss.onRun = [&](stance::HookContext&) { result = graph.Dispatch(boss, "Hit"); };
  CHECK(Tick() == "A");
  CHECK(misuse.Said("use Send"));
}

TEST_CASE_METHOD(Fight, "An unbound state's id survives a reload that adds a state") {
  Begin("[A]\nX > B\n[B]");
  const stance::StateId b = graph.FindState("B");
  Reload("[New]\n[A]\nX > B\n[B]");
  Tick({"X"});
  CHECK(graph.IsIn(boss, b));
}
