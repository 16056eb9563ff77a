// The smaller words of a file, and that each is still free as a name.

#include "support/boss.hpp"

using namespace test;

TEST_CASE_METHOD(Fight, "A time may be in minutes") {
  const std::string time =
      GENERATE("1min", "1 min", "0.5min * 2", "Round", "Again", "(1min)", "Sum");
  CAPTURE(time);
  Begin("Round = 1min\nAgain = Round\nSum = 2min - 60s\n[A]\nafter " + time + " -> B\n[B]");
  CHECK(TicksUntil("B") == 3600);
}

TEST_CASE_METHOD(Fight, "Where a condition stands, '10min' is a trigger") {
  bindings.AddTrigger("10min", [](const Boss& own) { return own.facts.contains("Late"); });
  const std::string condition = GENERATE("10min", "!(!10min)", "Late", "Later");
  CAPTURE(condition);
  Begin("Late = 10min\nLater = Late\n[A]\n" + condition + " -> B\n[B]");
  CHECK(Tick() == "A");
  CHECK(Tick({"Late"}) == "B");
}

TEST_CASE_METHOD(Fight, "'before' holds until its time") {
  const std::string window = GENERATE("before 6 frames", "before Six", "before (2 + 4) frames",
                                      "before (25ms + 25ms) * 2", "!(!before 100ms)");
  CAPTURE(window);
  Begin("rate 60\nSix = 6 frames\n[A]\n" + window + " do Count(1)");
  Tick({}, 20);
  CHECK(boss.log.Take() == "1 1 1 1 1");
}

TEST_CASE_METHOD(Fight, "'before' with no time is a trigger") {
  bindings.AddTrigger("before", [](const Boss& own, int ammo) { return own.ammo == ammo; });
  Begin("[A]\nbefore (2) -> B\nbefore(3) -> C\n[B]\n[C]");
  CHECK(Tick() == "C");
}

TEST_CASE_METHOD(Fight, "'floor' and 'mod' give the same at load as in a tick") {
  struct Sum {
    const char *a, *b;
    double floored, rest;
  };
  for (const auto [a, b, floored, rest] :
       {Sum{"7.5", "2", 7, 1.5}, Sum{"-1", "4", -1, 3}, Sum{"1", "-4", 1, -3},
        Sum{"-7.5", "-2", -8, -1.5}, Sum{"-8", "4", -8, 0}, Sum{"5", "0", 5, 0},
        Sum{"-1e-20", "1", -1, 0}}) {
    const std::string numbers = std::string{"A = "} + a + "\nB = " + b + '\n';
    CAPTURE(numbers);
    Begin(numbers + R"(Rest = mod(A, B)
var Early = floor(A)
var EarlyRest = Rest
var Late = A
var LateRest = 0
[S]
on enter LateRest = mod(Late, B), Late = floor(Late)
)");
    CHECK(graph.Variable(boss, "Early") == floored);
    CHECK(graph.Variable(boss, "Late") == floored);
    CHECK(graph.Variable(boss, "EarlyRest") == rest);
    CHECK(graph.Variable(boss, "LateRest") == rest);
  }
}

TEST_CASE_METHOD(Fight, "Where a condition stands, a function's name is a trigger's") {
  bindings.AddTrigger("Floor", [](const Boss& own, int ammo) { return own.ammo == ammo; });
  bindings.AddTrigger("Mod", [](const Boss&, std::string_view name) { return name == "hard"; });
  Begin(R"(Third = Floor(3)
IsHard = Mod("hard")
[A]
Floor(2) -> A
Third & IsHard & floor(Health / 30) == 3 -> B
[B]
)");
  CHECK(Tick() == "B");
}

TEST_CASE_METHOD(Fight, "A mistake with a function says what to write") {
  CheckFaults({
      {"[A]\nAmmo % 2 == 0 -> A", "2:6: error: '%' is no operator; for a remainder, write 'mod("},
      {"[A]\nX do Count(7 % Ammo)", "2:14: error: '%' is no operator"},
      {"[A]\nX do Count(mod(7))", "2:12: error: 'mod' takes two numbers, as in"},
      {"[A]\nX do Count(floor(1, 2))", "2:12: error: 'floor' takes one number"},
  });
}

TEST_CASE_METHOD(Fight, "'send' gives the character an event in the next tick, with no binding") {
  Begin(R"([P] parallel
[P.Arms.Rest]
X -> Parry do send Opening, send Open
[P.Arms.Parry]
[P.Mind.Calm]
Opening do Say("own")
Open do Say("bound")
)");
  Tick({"X"});
  CHECK(boss.log.Take().empty());
  const std::string saved = graph.ExportText(boss);
  Tick({}, 3);
  CHECK(boss.log.Take() == "own bound");
  CHECK(graph.ImportText(boss, saved).Report().empty());
  Tick();
  CHECK(boss.log.Take() == "own bound");
}

TEST_CASE_METHOD(Fight, "Each agent of a crowd hears only what it has sent") {
  Begin("[A]\non stay send Beat\nBeat & Ammo > 0 do Count(Ammo)");
  std::vector<Boss> crowd(40, boss);
  crowd[7].ammo = 0;
  for (int tick = 0; tick < 3; ++tick) graph.Update(crowd, 0.1f);
  CHECK(crowd[6].log.Take() == "3 3");
  CHECK(crowd[7].log.Take().empty());
}

TEST_CASE_METHOD(Fight, "With no event after it, 'send' is one of the game's actions") {
  bindings.AddAction("Send", [](Boss& own) { own.log.Add("sent"); });
  Begin("[A]\non enter send, Send()");
  CHECK(boss.log.Take() == "sent sent");
}

TEST_CASE_METHOD(Fight, "A mistake with 'send' says what to write") {
  CheckFaults({
      {"[A]\nX do raise Perfect",
       "2:6: error: 'raise' is no action; to give this character an event, write 'send Perfect'"},
      {"[A]\nraise Perfect",
       "2:1: error: an event is sent by an action, as in 'on enter send Perfect'"},
      {"[A]\nX do send Hit(5)", "2:14: error: an event that the file sends has no data"},
      {"[A]\nX do send Y", "2:11: error: the game binds 'Y' as a trigger"},
      {"var N = 0\n[A]\nX do send N", "3:6: error: 'N' is a variable, and 'send' takes an event"},
      {"[A]\nX do send Opne\nOpen -> A",
       "2:11: warning: no rule names the event 'Opne', though one names 'Open'"},
  });
}

TEST_CASE("Each word that is new in 2.1 is still a name, in every place") {
  const std::string word = GENERATE("template", "is", "include", "event", "state", "press", "value",
                                    "before", "min", "chance", "random", "floor", "mod", "best",
                                    "send", "raise", "during", "use", "trigger");
  CAPTURE(word);
  const auto withWord = [&word](std::string text) {
    for (std::size_t at = 0; (at = text.find('W')) != std::string::npos;) text.replace(at, 1, word);
    return text;
  };
  stance::Bindings<Boss> bindings{&Boss::brain};
  bindings.AllowUnboundStates();
  bindings.SetSeed(&Boss::seed);
  bindings.AddAction(word, [](Boss& boss) { boss.log.Add("acts"); });
  const auto play = [&](stance::Bindings<Boss>& own, const std::string& text) {
    const auto loaded = stance::ParseGraph(own, withWord(text));
    CAPTURE(withWord(text), loaded.Report());
    REQUIRE(static_cast<bool>(loaded));
    Boss boss;
    loaded->Start(boss);
    for (int tick = 0; tick < 3; ++tick) loaded->Update(boss, 1);
    return std::string{loaded->CurrentName(boss)};
  };
  stance::Bindings<Boss> asTrigger = bindings, withArgument = bindings, asValue = bindings;
  asTrigger.AddTrigger(word, [](const Boss&) { return true; });
  withArgument.AddTrigger(word, [](const Boss&, int number) { return number == 2; });
  asValue.AddValue(word, &Boss::ammo);
  for (const char* const rule :
       {"W -> W", "W > W", "W > W do W", "W & W -> force W do W, W", "once W -> W max 2",
        "W or W -> W: 1 | W: 2", "W or !W -> W", "W or (W) -> W", "W for 1s -> W",
        "W do W\n!in W -> push W", "on enter W\n-> W", "Same -> W"})
    CHECK(play(asTrigger, "Same = W\n[A]\n" + std::string{rule} + "\n[W]") == word);
  for (const char* const rule :
       {"W(2) -> W", "W (2) -> W", "W(2) > W", "W (1 + 1) > W do W", "Two -> W"})
    CHECK(play(withArgument, "Two = W(2)\n[A]\n" + std::string{rule} + "\n[W]") == word);
  for (const char* const rule :
       {"W > 2 -> W", "W -1 == 2 -> W", "W frames > 0 -> W", "after W -> W", "-> W: W | A: 0"})
    CHECK(play(asValue, "rate 60\n[A]\n" + std::string{rule} + "\n[W]") == word);
  CHECK(play(bindings, "W = 1s\n[A] cooldown W\nafter W -> W.W\n[W]\n[W.W]") == word + '.' + word);
  CHECK(play(bindings, "var W = 0\n[A]\non stay W += 1\nW -> W\n[W]") == word);
}
