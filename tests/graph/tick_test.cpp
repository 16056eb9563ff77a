// Rules, nesting, time and events.

#include <cstring>
#include <limits>

#include "support/agent.hpp"

using namespace test;

TEST_CASE_METHOD(Scene, "A tick runs the stays, then the rules in file order, until one fires") {
  Begin("[A.B]\nX > C\n[AnyState]\nY > D\n[A]\nZ > D\nX > D\n[C]\n[D]");
  agent.verbose = true;
  Tick();
  CHECK(agent.log.Take() == "~A ~B X Y Z X");
  Tick({"X", "Y", "Z", "?+C"});
  CHECK(agent.log.Take() == "~A ~B X ?-B ?-A ?+C Y ?-B ?-A ?+D -B -A +D");
}

TEST_CASE_METHOD(Scene, "Conditions run left to right, with numbers and values") {
  Begin("[A]\nX & !Y & Below(2.5e1) > B\nBelow(Windup) > C\n[B]\n[C]");
  agent.verbose = true;
  agent.health = 25;
  Tick();
  CHECK(agent.log.Take() == "~A X");
  CHECK(Tick({"X"}) == "A");
  agent.health = 24;
  CHECK(Tick({"X", "Y"}) == "A");
  SECTION("number") { CHECK(Tick({"X"}) == "B"); }
  SECTION("value") {
    agent.windup = 30;
    CHECK(Tick() == "C");
  }
}

TEST_CASE_METHOD(Scene, "The dead stay dead, but a rule naming its own section re-enters") {
  Begin("[AnyState]\nX > Dead\nY > A\n[A]\n[Dead]\nZ > Dead");
  CHECK(Tick({"X", "Y"}, 3) == "Dead");
  CHECK(agent.log.Take() == "-A +Dead");
  Tick({"X", "Z"});
  CHECK(agent.log.Take() == "-Dead +Dead");
  CHECK(Tick({"Y"}) == "A");
}

TEST_CASE_METHOD(Scene, "A change touches only the states below the common ancestor") {
  Begin("[A]\nZ > A\nY > C\n[A.B]\nX > C\n[A.C]\n[A.C.D]\n[A.C.E]\n[C]");
  CHECK(Name() == "A.B");
  CHECK(Tick({"X"}) == "A.C.D");  // A sibling, before the top-level state of that name.
  CHECK(Tick({"Z"}) == "A.B");
  CHECK(agent.log.Take() == "-B +C +D -D -C -A +A +B");
  CHECK(Tick({"Y", "?-B"}) == "A.B");  // A child holds back its parent's exit.
  CHECK(Tick({"Y"}) == "C");
}

TEST_CASE_METHOD(Scene, "A parent's rule to an active descendant skips the rest of its section") {
  Begin("[A]\nX > B\nY > D\n[A.B]\nZ > C\n[A.C]\n[D]");
  CHECK(Tick({"X", "Y"}) == "A.B");
  CHECK(Tick({"X", "Y", "Z"}) == "A.C");
  CHECK(agent.log.Take() == "-B +C");
}

TEST_CASE_METHOD(Scene, "Default is each agent's own, and Back skips states that go back") {
  Begin(
      "[AnyState]\nX > D\nY > E\n[A]\nZ > Default\n[A.B]\nHit > C\n[A.C]\n[D]\nZ > Back\n[E]\nZ > "
      "Back\n[E.F]",
      "A");
  graph.Send(agent, "Hit");
  CHECK(Tick() == "A.C");
  CHECK(Tick({"X"}) == "D");
  CHECK(Tick({"Y"}) == "E.F");
  CHECK(Tick({"X"}) == "D");
  CHECK(Tick({"Z"}) == "A.C");
  CHECK(Tick({"Z"}) == "A.B");
  graph.Start(agent, "D");
  Tick({"Y"});
  CHECK(Tick({"Z"}) == "D");
}

TEST_CASE_METHOD(Scene, "A wait ends on the exact tick at every listed rate") {
  for (const int rate : kTickRates) {
    const float dt = 1.0f / static_cast<float>(rate);
    const std::pair<const char*, int> waits[] = {
        {"500ms", rate / 2}, {"2 s", 2 * rate}, {".5S", rate / 2}, {"Windup", 37}, {"0s", 1}};
    for (const auto& [wait, ticks] : waits) {
      Begin(std::string{"[A]\nAfter "} + wait + " > B\n[B]");
      agent.windup = 37 * dt;
      int count = 0;
      for (; Name() == "A" && count < 1000; ++count) graph.Update(agent, dt);
      CAPTURE(rate, wait);
      CHECK(count == ticks);
    }
  }
}

TEST_CASE_METHOD(Scene, "A parent's timer runs on while its children change") {
  Begin(
      "[AnyState]\nafter 500ms > E\n[A]\nafter 1s > D\n[A.B]\nafter 100ms > C\n[A.C]\nafter 200ms "
      "> B\n[D]\n[E]");
  CHECK(Tick({}, 57) == "A.B");
  CHECK(graph.TimeInState(agent) == 0.05f);
  CHECK(graph.TimeInState(agent, "A") == 0.95f);
  CHECK(graph.TimeInState(agent, "C") == 0);
  CHECK(Tick({}, 3) == "D");
  CHECK(Tick({}, 30) == "E");
}

TEST_CASE_METHOD(Scene, "Timers stop rather than wrap, and bad times are misuse") {
  Begin("[A]\n[A.B]\nX > C\n[A.C]\nafter Windup > B");
  for (int i = 0; i < 3; ++i) graph.Update(agent, 20000);
  Tick({"X"}, 2);
  CHECK(graph.TimeInState(agent, "A") > 8 * 3600);
  const stance::GraphInstance before = agent.brain;
  graph.Update(agent, -1);
  graph.Update(std::span{&agent, 1}, std::numeric_limits<float>::quiet_NaN());
  graph.Buffer(agent, "Hit", -1);
  CHECK(misuse.TakeAll().size() == 3);
  CHECK(agent.brain == before);
  agent.windup = -1;
  CHECK(Tick() == "A.C");
  CHECK(misuse.Said("negative"));
}

TEST_CASE_METHOD(Scene, "A hit and a death sent together both arrive") {
  Begin("[AnyState]\nHit > B\nDie > Dead\n[A]\n[B]\n[Dead]", GENERATE("A", "B"));
  graph.Send(agent, graph.FindEvent("Hit"));
  graph.Send(agent, "Die");
  CHECK(Tick() == "Dead");
}

TEST_CASE_METHOD(Scene, "An event holds from the next tick, and an idle tick drops it") {
  Begin("[A]\nHit > B\nX > C\n[B]\n[C]\nDie > B");
  SECTION("sent from a hook") {
    agent.hooks["~A"] = [](Context& context) { context.Send("Hit"); };
    CHECK(Tick() == "A");
    CHECK(Tick() == "B");
  }
  SECTION("dropped") {
    graph.Send(agent, "Die");
    Tick();
    CHECK(Tick({"X"}, 2) == "C");
  }
}

TEST_CASE_METHOD(Scene, "A buffered press is used once, or expires after N + 1 ticks") {
  const int late = GENERATE(6, 7);
  Begin("[A]\nPress & X > A");
  graph.Buffer(agent, "Press", 6 * kDt);
  Tick({}, late);
  Tick({"X"}, 3);
  CHECK(agent.log.Take() == (late == 6 ? "-A +A" : ""));
}

TEST_CASE_METHOD(Scene, "Copying the agent is a snapshot") {
  Begin("[A]\nafter 200ms > C\n[A.B]\nPress & X > D\n[A.D]\n[C]\nHit > Back");
  graph.Buffer(agent, "Press", 1);
  Tick({}, 10);
  const Agent saved = agent;
  const auto play = [&] {
    Tick({"X"}, 4);
    graph.Send(agent, "Hit");
    CHECK(Tick() == "A.D");
    return agent.brain;
  };
  const stance::GraphInstance first = play();
  agent = saved;
  const stance::GraphInstance second = play();
  CHECK(std::memcmp(&first, &second, sizeof first) == 0);
}
