#include <bit>
#include <cmath>
#include <stance/inspect.hpp>

#include "support/boss.hpp"

using namespace test;

namespace {

/// `Show("text")` is an effect, which also logs the frames in its state. `Do` is one that calls
/// the boss's `onRun`.
struct Corrected : Fight {
  Corrected() {
    bindings.AddEffect(
        "Show", [](Boss& agent, std::string_view text, stance::HookContext& context) {
          const long frames = std::lround(context.TimeInState() * 60);
          agent.log.Add(std::string{text} + (frames != 0 ? '@' + std::to_string(frames) : ""));
        });
    bindings.AddEffect("Do", [](Boss& agent, stance::HookContext& context) {
      if (agent.onRun) agent.onRun(context);
    });
    bindings.AddEffect("Pick", [](Boss& agent, int) { agent.log.Add("picked"); });
    bindings.AddState("Slam").OnEnter([](Boss& agent) { agent.log.Add("hook"); });
  }

  /// The agent's instance as it is now, with the log emptied.
  auto Snapshot() {
    boss.log.Take();
    return boss.brain;
  }

  template <class... T>
  std::string Restored(const T&... to) {
    boss.log.Take();
    CHECK(graph.Restore(boss, to...));
    return boss.log.Take();
  }

  [[nodiscard]] long Frames(const char* state) const {
    return std::lround(graph.TimeInState(boss, state) * 60);
  }
};

constexpr const char* kSlammer = R"(rate 60
var Slams = 0
[Fight]
on enter Show("+fight")
on exit Show("-fight")
Killed -> Dead
[Fight.Idle]
on enter Show("+idle")
on exit Show("-idle"), Say("action")
X -> Slam
[Fight.Slam]
on enter Show("+slam"), Say("action"), Slams += 1
on exit Show("-slam")
after 12 frames do Say("blow")
after 30 frames -> Idle
[Dead]
on enter Show("+dead"), Do
on exit Show("-dead")
)";

constexpr const char* kCaster = R"(
[Cast]
once on enter Show("+glow")
on enter Show("+cast")
on exit Show("-cast")
once on exit Show("-glow")
Hit -> push Stagger
X -> Idle
[Stagger]
on enter Show("+reel")
on exit Show("-reel")
Y -> Resume
[Idle]
)";

}  // namespace

TEST_CASE_METHOD(Corrected, "Restore runs the effects of what changes, and nothing else") {
  Begin(kSlammer);
  CHECK(boss.log.Take() == "+fight +idle");
  Tick({}, 3);
  const auto idle = Snapshot();
  Tick({"X"});
  Tick({}, 5);
  const auto slam = Snapshot();

  CHECK(Restored(idle) == "-slam@5 +idle@3");
  CHECK(boss.brain == idle);
  CHECK(Restored(slam) == "-idle@3 +slam@5");
  CHECK(boss.brain == slam);
  Tick({}, 2);
  CHECK(Restored(slam).empty());
  CHECK(Restored(boss.brain).empty());
  CHECK(Restored(decltype(slam){}) == "-slam@5 -fight@9");
  CHECK(Restored(slam) == "+fight@9 +slam@5");
}

TEST_CASE_METHOD(Corrected, "The list of names marks an effect") {
  CHECK(Has(bindings.ListNames(), "\naction Run\neffect Show(text)\neffect Do\n"));
}

TEST_CASE_METHOD(Corrected, "A state that was entered at another time is left and entered") {
  Begin(kSlammer);
  const auto start = Snapshot();
  Tick({"X"});
  Tick({}, 3);
  const auto early = Snapshot();
  boss.brain = start;
  Tick({}, 3);
  Tick({"X"});
  CHECK(Restored(early) == "-slam +slam@3");
}

TEST_CASE_METHOD(Corrected, "Restore keeps 'once' effects in pairs across a pause") {
  Begin(kCaster);
  const auto casting = Snapshot();
  After("Hit");
  const auto paused = Snapshot();
  boss.brain = casting;
  Tick({"X"});
  const auto idle = Snapshot();

  CHECK(Restored(paused) == "+glow +reel");
  CHECK(Restored(casting) == "-reel +cast");
  CHECK(Restored(paused) == "-cast +reel");
  CHECK(Restored(idle) == "-reel -glow");
  Restored(paused);
  CHECK(Restored("Cast") == "-reel -glow +glow +cast");
  Restored(paused);
  CHECK(Restored("Resume") == "-reel +cast");
}

TEST_CASE_METHOD(Corrected, "An effect that draws leaves the restored instance as it was given") {
  Begin("[A]\nX -> B\n[B]\non enter Pick(random(1, 3))");
  const auto first = Snapshot();
  Tick({"X"});
  const auto second = Snapshot();
  Restored(first);
  CHECK(Restored(second) == "picked");
  CHECK(boss.brain == second);
}

TEST_CASE_METHOD(Corrected, "Restore refuses what no graph of this file could have made") {
  Begin("[Other]");
  const auto other = Snapshot();
  const auto otherGraph = graph;
  Begin(kSlammer);
  graph.Send(boss, "Killed");
  const auto sound = Snapshot();
  CHECK(!graph.Restore(boss, other));
  CHECK(misuse.Said("was given an instance of another graph, from"));
  CHECK(!graph.Restore(boss, stance::GraphInstance{}));
  CHECK(misuse.Said("of 256 bytes, where its agents have 512"));

  // The mark, the state, the default, both counts of events, Back, the heading, the clock, both
  // entries, the variable and the unused end.
  for (const std::size_t at : {0U, 4U, 6U, 8U, 10U, 12U, 14U, 23U, 24U, 39U, 48U, 511U}) {
    CAPTURE(at);
    auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof sound>>(sound);
    bytes[at] = at == 0 ? ~bytes[at] & 0xFF : 0x7F;
    if (at == 48) bytes[47] = 0xF8;
    CHECK(!graph.Restore(boss, std::bit_cast<decltype(boss.brain)>(bytes)));
    CHECK(misuse.Said("that is corrupt"));
  }
  CHECK(boss.brain == sound);
  CHECK(boss.log.Take().empty());
}

TEST_CASE_METHOD(Corrected, "Restore takes over an instance of an earlier version") {
  std::string text = kSlammer;
  bindings.SetFileReader([&text](const std::string&) { return std::optional{text}; });
  stance::GraphFile file{bindings, "a.fsm"};
  graph = file.Current();
  graph.Start(boss);
  const auto idle = Snapshot();
  Tick({"X"}, 4);
  const auto slam = Snapshot();
  text += "[Added]";
  file.Poll();
  REQUIRE(file.Poll() == stance::PollResult::Reloaded);
  graph = file.Current();

  CHECK(Restored(idle) == "-slam@3 -fight@4 +fight +idle");  // The agent was of that version too.
  CHECK(Restored(slam) == "-idle +slam@3");
  CHECK(Restored(slam).empty());
  CHECK(graph.Variable(boss, "Slams") == 1);
  CHECK(TicksUntil("Fight.Idle") == 27);
}

TEST_CASE_METHOD(Corrected, "Restore to a state and its time") {
  Begin(kSlammer);
  graph.SetVariable(boss, "Slams", 7);
  Tick({}, 20);
  CHECK(Restored("Slam", 0.15f) == "-idle@20 +slam@9");
  CHECK(Frames("Fight") == 20);
  CHECK(graph.Variable(boss, "Slams") == 7);
  Tick({}, 3);
  CHECK(boss.log.Take() == "blow");

  SECTION("An earlier time doesn't deal the blow again") {
    CHECK(Restored("Slam", 0.1f).empty());
    CHECK(TicksUntil("Fight.Idle") == 24);
    CHECK(!Has(boss.log.Take(), "blow"));
  }
  SECTION("A blow that is over by then counts as dealt") {
    Restored("Idle");
    CHECK(Restored("Slam", 0.2f) == "-idle +slam@12");
    CHECK(TicksUntil("Fight.Idle") == 18);
    CHECK(!Has(boss.log.Take(), "blow"));
  }
  SECTION("A wait with a target still fires") {
    Restored("Slam", 5.0f);
    CHECK(Frames("Slam") == 300);
    CHECK(Frames("Fight") == 300);
    CHECK(Tick() == "Fight.Idle");
  }
  SECTION("A child is no older than its parent") {
    CHECK(Restored("Fight", 0.05f).empty());
    CHECK(Frames("Slam") == 3);
  }
  SECTION("Misuse changes nothing") {
    const auto before = Snapshot();
    CHECK(!graph.Restore(boss, "Fight.Slma"));
    CHECK(misuse.Said("Did you mean 'Fight.Slam'?"));
    CHECK(!graph.Restore(boss, "Idle", -1));
    CHECK(misuse.Said("negative"));
    CHECK(boss.brain == before);
  }
}

TEST_CASE_METHOD(Corrected,
                 "Restore to a state starts a stopped agent, whose default is the first") {
  Begin(kSlammer);
  boss.brain = {};
  CHECK(Restored("Dead", 1.0f) == "+dead@60");
  graph.ForceSetState(boss, "Default");
  CHECK(Name() == "Fight.Idle");
  CHECK(Restored("Dead") == "-idle -fight +dead");
  CHECK(Restored("Slam", 0.1f) == "-dead +fight@6 +slam@6");
}

TEST_CASE_METHOD(Corrected, "Restore to a state keeps the pace of all else") {
  Begin(R"(rate 60
[AnyState]
every 40 frames do Say("any")
[Body] parallel
[Body.Legs.Stand] cooldown 50 frames
Open -> Run
[Body.Legs.Run]
after 45 frames do Say("ran")
Close -> Stand
[Body.Gun.Ready]
[Body.Gun.Fire]
every 25 frames do Say("shot")
Y for 10 frames do Say("held")
)");
  After("Open");
  graph.Buffer(boss, "Close", 0.5f);
  Restored("Fire", 1.0f);
  CHECK(graph.ActiveNames(boss) == std::vector<std::string_view>{"Body.Legs.Run", "Body.Gun.Fire"});
  CHECK(std::lround(graph.CooldownLeft(boss, "Stand") * 60) == 50);
  CHECK(Has(graph.ExportText(boss), "Close 0.5"));
  const auto ticksUntilSaid = [this](const std::set<std::string>& facts = {}) {
    std::string said;
    int ticks = 0;
    for (; said.empty() && ticks < 100; ++ticks) Tick(facts), said = boss.log.Take();
    return said + ' ' + std::to_string(ticks);
  };
  CHECK(ticksUntilSaid() == "shot 15");
  CHECK(ticksUntilSaid() == "any 24");
  CHECK(ticksUntilSaid() == "shot 1");
  CHECK(ticksUntilSaid() == "ran 5");
  Tick({"Y"}, 5);
  Restored("Fire", 0.5f);
  CHECK(ticksUntilSaid({"Y"}) == "held 6");
}

TEST_CASE_METHOD(Corrected, "An import runs effects as Restore does") {
  Begin(kSlammer);
  Tick({"X"}, 3);
  const std::string save = graph.ExportText(boss);
  Tick();
  boss.log.Take();
  CHECK(graph.ImportText(boss, save));
  CHECK(boss.log.Take().empty());
  After("Killed");
  boss.log.Take();
  CHECK(graph.ImportText(boss, save));
  CHECK(boss.log.Take() == "-dead +fight@3 +slam@2");
}

TEST_CASE_METHOD(Corrected, "A log notes each restore that changes the state") {
  Begin(kSlammer);
  const auto idle = Snapshot();
  const std::string save = graph.ExportText(boss);
  graph.SetObserver(
      [](Boss&, const stance::GraphChangeReport&) { FAIL("The observer heard it."); });
  stance::ChangeLog log;
  log.Follow({graph, boss});
  Restored("Slam");
  Restored("Slam", 0.1f);
  Restored(idle);
  Restored(idle);
  Restored("Dead");
  CHECK(graph.ImportText(boss, save));
  REQUIRE(log.size() == 4);
  CHECK(ToString(log[0]) == "Fight.Idle -> Fight.Slam (restored)");
  CHECK(ToString(log[1]) == "Fight.Slam -> Fight.Idle (restored)");
  CHECK(log[3].IsRestore());
  CHECK(log.Transitions().empty());
}

TEST_CASE_METHOD(Corrected, "In a restore, an effect may change no agent") {
  Begin(kSlammer);
  Boss other;
  graph.Start(other);
  const auto alive = Snapshot();
  After("Killed");
  const auto dead = Snapshot();
  const std::string save = graph.ExportText(boss);
  const std::function<bool(stance::HookContext&)> attempts[] = {
      [](auto& context) { return context.Send("Hit"); },
      [](auto& context) { return context.ForceSetState("Idle"); },
      [&](auto&) { return graph.Buffer(boss, "Hit", 1); },
      [&](auto&) { return graph.SetVariable(boss, "Slams", 3); },
      [&](auto&) { return graph.Stop(boss); },
      [&](auto&) { return graph.Send(other, "Hit"); },
      [&](auto&) { return graph.ForceSetState(other, "Dead"); },
  };
  for (const auto& attempt : attempts) {
    boss.onRun = [&](stance::HookContext& context) { CHECK(!attempt(context)); };
    for (int way = 0; way < 3; ++way) {
      boss.brain = alive;
      if (way == 0) Restored(dead);
      if (way == 1) CHECK(graph.ImportText(boss, save));
      if (way == 2) Restored("Dead");
      CHECK(misuse.Said("An effect only shows something"));
      CHECK((way == 2 ? Name() == "Dead" : boss.brain == dead));
    }
  }
  CHECK(other.brain == alive);
}

TEST_CASE_METHOD(Corrected, "Restore of a busy agent is misuse, and may be deferred") {
  Begin(kSlammer);
  const auto alive = Snapshot();
  boss.onRun = [&](stance::HookContext& context) {
    CHECK(!graph.Restore(boss, alive));
    CHECK(misuse.Said("is being ticked or changed"));
    CHECK(!graph.Restore(boss, "Idle"));
    CHECK(misuse.Said("is being ticked or changed"));
    context.Defer([&] { graph.Restore(boss, alive); });
  };
  After("Killed");
  CHECK(boss.brain == alive);
  Restored("Dead");
  CHECK(boss.brain == alive);
}

TEST_CASE("An effect may destroy the agent that is being restored") {
  const Misuses misuse;
  std::unique_ptr<stance::GraphInstance> brain;
  stance::Bindings<int> bindings{[&brain](int) { return brain.get(); }};
  bindings.AllowUnboundStates();
  int count = 0;
  bindings.AddEffect("Destroy", [&](int) { brain = nullptr, ++count; });
  const auto graph = *stance::ParseGraph(bindings, "[A]\non exit Destroy\n[B]\non enter Destroy");
  for (const bool byName : {false, true}) {
    brain = std::make_unique<stance::GraphInstance>();
    graph.Start(0);
    byName ? graph.Restore(0, "B", 1) : graph.Restore(0, stance::GraphInstance{});
  }
  CHECK(count == 2);
}
