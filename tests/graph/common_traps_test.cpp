// Files that are easy to get wrong, each written the way that does what was meant.

#include "support/boss.hpp"

using namespace test;

TEST_CASE_METHOD(Fight, "A blow that hits and kills leaves the dead dead") {
  Begin(R"(
[AnyState]
Killed > force Dead
Hit > Hurt
[Idle]
[Hurt]
after 300ms > Idle
[Dead] uninterruptible
)");
  graph.Send(boss, "Hit");
  After("Killed");
  CHECK(Tick({}, 60) == "Dead");
}

TEST_CASE_METHOD(Fight, "An attack's Done doesn't end the stagger that interrupted it") {
  Begin(R"(
[Attack]
Hit > Stagger
Done > Idle
[Stagger]
Done > Idle
[Idle]
)");
  graph.Send(boss, "Hit");
  After("Done");
  CHECK(Tick({}, 5) == "Stagger");
}

TEST_CASE_METHOD(Fight, "Dispatched events keep their order") {
  Begin(R"(
[Idle]
[Opened]
[Closed]
[AnyState]
Open > Opened
Close > Closed
)");
  graph.Dispatch(boss, "Close");
  graph.Dispatch(boss, "Open");
  CHECK(Tick({}, 3) == "Opened");
}

TEST_CASE_METHOD(Fight, "A second hit restarts the stun") {
  Begin(R"(
[AnyState]
Hit > reset Hurt
[Idle]
[Hurt]
after 500ms > Idle
)");
  After("Hit");
  Tick({}, 20);
  After("Hit");
  CHECK(TicksUntil("Idle") == 30);
}

TEST_CASE_METHOD(Fight, "A guard relaxes two seconds after losing sight") {
  Begin(R"(
[Alert]
!Sees for 2s > Relaxed
[Relaxed]
)");
  Tick({"Sees"}, 300);
  CHECK(TicksUntil("Relaxed") == 121);
}

TEST_CASE_METHOD(Fight, "A knocked-down fighter gets up, and fights on") {
  Begin(R"(
[Fight]
Hit > push Down
[Down]
[Down.Fall]
after 1s > GetUp
[Down.GetUp]
after 1s > Resume
)");
  After("Hit");
  CHECK(TicksUntil("Fight") == 120);
}

TEST_CASE_METHOD(Fight, "A stagger returns to a state that itself goes Back") {
  Begin(R"(
[Patrol]
Sees > Combat
[Combat]
X > Back
Hit > push Stagger
[Stagger]
after 400ms > Resume
)");
  Tick({"Sees"});
  After("Hit");
  CHECK(TicksUntil("Combat") == 24);
  CHECK(Tick({"X"}) == "Patrol");
}

TEST_CASE_METHOD(Fight, "A stagger doesn't restart the time to enrage") {
  Begin(R"(
[Phase3]
after 20s > Enrage
Hit > push Stagger
[Stagger]
after 1s > Resume
[Enrage]
)");
  Tick({}, 599);
  After("Hit");
  CHECK(TicksUntil("Enrage") == 60 + 600);
}

TEST_CASE_METHOD(Fight, "Hits still stagger in a later phase") {
  Begin(R"(
[AnyState]
once Health < 30 -> Phase3
once Health < 60 & !in Phase3 -> Phase2
Hit > push Stagger
[Phase1]
[Phase2]
[Phase3]
[Stagger]
after 400ms > Resume
)");
  boss.health = 50;
  Tick();
  CHECK(After("Hit") == "Stagger");
  CHECK(TicksUntil("Phase2") == 24);
}

TEST_CASE_METHOD(Fight, "A boss slams every two seconds") {
  Begin(R"(
[Phase]
in Idle for 2s > Slam
[Phase.Idle]
[Phase.Slam]
after 500ms > Idle
)");
  for (int slam = 0; slam < 2; ++slam) {
    CHECK(TicksUntil("Phase.Slam") == 121);
    CHECK(TicksUntil("Phase.Idle") == 30);
  }
}

TEST_CASE_METHOD(Fight, "An attack is active on frame 4") {
  Begin("rate 60\n[Startup]\nafter 4 frames > Active\n[Active]");
  CHECK(TicksUntil("Active") == 4);
}

TEST_CASE_METHOD(Fight, "A loop with no condition is refused") {
  CHECK(Has(Load("[A] instant\n> B\n[B] instant\n> A").Report(),
            "2:1: error: this starts an endless loop"));
}

TEST_CASE_METHOD(Fight, "One file takes in another") {
  files["ai/base.fsm"] = "[Idle]";
  Begin("extends \"base.fsm\"\n[A]");
  CHECK(Name() == "Idle");
}

TEST_CASE_METHOD(Fight, "Two rolls of a die are one choice") {
  Begin("[Choose] instant\n> A: 50 | B: 25 | C: 25\n[A]\n[B]\n[C]");
  std::set<std::string> reached;
  for (boss.seed = 0; boss.seed < 30; ++boss.seed) graph.Start(boss), reached.insert(Name());
  CHECK(reached == std::set<std::string>{"A", "B", "C"});
}

TEST_CASE_METHOD(Fight,
                 "A boss of three phases needs no C++ for its weights, cooldowns and waits") {
  Begin(R"(
[AnyState]
Health <= 0 -> force Dead
Hit > push Stagger

[Fight]
once Health < 66 -> Roar
once Health < 33 -> Roar
Health < 33 for 20s > Enrage
[Fight.Idle]
after 300ms..600ms > Choose
[Fight.Choose] instant
Health < 66 & Ammo > 0 > Summon
> Slam: 30 | Swipe: 50 max 2 | Charge: 20
[Fight.Swipe]
after 800ms > Idle
[Fight.Slam] cooldown 6s
after 1500ms > Idle
[Fight.Charge]
after 1200ms > Idle
[Fight.Summon] cooldown 12s
after 2s > Idle
[Fight.Roar] uninterruptible
on enter Say("roar")
after 2s > Idle

[Stagger]
after 1s > Resume
[Enrage]
[Dead] uninterruptible
)");
  for (const char* attack : {"Fight.Slam", "Fight.Swipe", "Fight.Charge"})
    CHECK(TicksUntil(attack) > 0);
  CHECK(TicksUntil("Fight.Summon") == -1);
  boss.health = 50;
  CHECK(TicksUntil("Fight.Summon") > 0);
  CHECK(After("Hit") == "Stagger");
  CHECK(TicksUntil("Fight.Summon") == 60);
  boss.health = 20;
  CHECK(TicksUntil("Enrage") == 1201);  // The count runs on through the roar.
  CHECK(boss.log.Take() == "roar roar");
}
