#include <stance/graph.hpp>
#include <vector>

#include "support/boss.hpp"

using namespace test;

namespace {

/// Each boss defers a spawn when it is hit for the first time.
struct Shotgun : Fight {
  Shotgun() {
    Begin(kText);
    boss.onRun = [this](stance::HookContext& context) {
      context.Defer([this, number = ++deferred] { spawned.push_back(number); });
    };
    crowd.assign(3, boss);
  }

  /// More pellets than an instance has room for.
  void Fire(const stance::Graph<Boss>& at) {
    for (Boss& target : crowd) {
      for (int pellet = 0; pellet < 100; ++pellet) at.Send(target, "Hit", Blow{1});
    }
    REQUIRE(deferred == 3);
    REQUIRE(spawned.empty());
  }

  static constexpr const char* kText = "[Alive]\nHit -> Dead do Run\n[Dead] final\n";
  std::vector<Boss> crowd;
  int deferred = 0;
  std::vector<int> spawned;
};

}  // namespace

TEST_CASE_METHOD(Shotgun, "What a full instance's Send defers waits for an update") {
  Fire(graph);
  SECTION("of a crowd") { graph.Update(crowd, 0.1f); }
  SECTION("of any one agent, on any copy of the graph") {
    stance::Graph<Boss>{graph}.Update(boss, 0.1f);
  }
  SECTION("or for a dispatch") { graph.Dispatch(boss, "Open"); }
  SECTION("or goes into a job's Deferred") {
    stance::Deferred later;
    graph.Update(crowd, 0.1f, later);
    CHECK(spawned.empty());
    later.Run();
  }
  SECTION("of the graph that has adopted its agents") {
    Reload(std::string{kText} + "[New]");
    CHECK(spawned.empty());
    Tick();
  }
  CHECK(spawned == std::vector{1, 2, 3});
  Tick();
  CHECK(spawned.size() == 3);
}

TEST_CASE_METHOD(Shotgun, "What a Send has deferred follows a GraphFile's reload") {
  std::string text = kText;
  bindings.SetFileReader([&text](const std::string&) { return std::optional{text}; });
  stance::GraphFile<Boss> file{bindings, "boss.fsm"};
  Fire(file.Current());
  text += "[New]";
  file.Poll();
  REQUIRE(file.Poll() == stance::PollResult::Reloaded);
  file.Current().Update(crowd, 0.1f);
  CHECK(spawned == std::vector{1, 2, 3});
}

TEST_CASE_METHOD(Shotgun, "A call that only leaves something defers a takeover's callables too") {
  std::string text = kText;
  bindings.SetFileReader([&text](const std::string&) { return std::optional{text}; });
  stance::GraphFile<Boss> file{bindings, "boss.fsm"};
  text = "var Gold = 0\n[Reborn]\non enter Run\nOpen -> Reborn";
  file.Poll();
  REQUIRE(file.Poll() == stance::PollResult::Reloaded);
  const stance::Graph<Boss>& latest = file.Current();
  SECTION("Send") { latest.Send(boss, "Close"); }
  SECTION("Buffer") { latest.Buffer(boss, "Close", 1); }
  SECTION("ClearBuffered") { latest.ClearBuffered(boss); }
  SECTION("SetVariable") { latest.SetVariable(boss, "Gold", 1); }
  CHECK(deferred == 1);
  CHECK(spawned.empty());
  latest.Update(boss, 0.1f);
  CHECK(spawned.size() == 1);
}
