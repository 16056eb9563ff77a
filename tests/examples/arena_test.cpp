// Plays the arena's rules by script, with no window.

#include <fstream>
#include <set>
#include <stance/inspect.hpp>

#include "arena/rules/game.hpp"
#include "support/test.hpp"

using namespace arena;

namespace {

struct Match {
  void Play(int ticks, Input input = {}) {
    for (int i = 0; i < ticks; ++i, input = {input.steer}) {
      game.Tick(input);
      reached.insert(hero.CurrentName());
      reached.insert("enemy " + std::string{game.file.Current().CurrentName(game.enemies[0])});
    }
  }
  template <class TDone>
  void PlayUntil(TDone done, Input input = {}) {
    for (int i = 0; i < 1200 && !done(); ++i) Play(1, input);
    REQUIRE(done());
  }

  test::Misuses misuse;
  Game game{STANCE_TEST_DATA "../../examples/arena/enemy.fsm"};
  stance::AnyStateMachine hero{game.hero.machine};
  std::set<std::string> reached;
};

}  // namespace

TEST_CASE_METHOD(Match, "A scripted fight reaches the states of both sides") {
  REQUIRE(game.file.Report().empty());
  PlayUntil([&] { return game.enemies[0].toHero > -60 && game.enemies[0].seesHero; }, {.steer = 1});
  PlayUntil([&] { return game.hero.Is(Move::Flinch); });
  PlayUntil([&] { return game.enemies[0].toHero > -50 && game.hero.Is(Move::Idle); });
  for (int hit = 1; hit <= 3; ++hit) Play(10, {.attack = true});
  Play(5);
  CHECK(game.hero.body.combo == 3);
  Play(30, {.dodge = true});
  Play(60, {.jump = true});
  PlayUntil([&] { return game.hero.Is(Move::Dead); }, {});
  PlayUntil([&] { return game.hero.body.health == 5; });
  for (const char* state : {"Idle", "Run", "Jump", "Fall", "Attack", "Dodge", "Flinch", "Dead",
                            "enemy Patrol", "enemy Combat.Chase", "enemy Combat.Windup",
                            "enemy Combat.Strike", "enemy Stagger", "enemy Dead"}) {
    CAPTURE(state);
    CHECK(reached.contains(state));
  }
}

TEST_CASE_METHOD(Match, "A late jump needs coyote time, and an early one the buffer") {
  const bool on = GENERATE(true, false);
  game.hero.assists = {on, on};
  PlayUntil([&] { return game.hero.Is(Move::Fall); }, {.steer = 1});
  SECTION("late") { Play(3); }
  SECTION("early") {
    PlayUntil([&] { return game.hero.body.y > kFloor - 30; });
  }
  Play(8, {.jump = true});
  CHECK(reached.contains("Jump") == on);
}

TEST_CASE_METHOD(Match, "Rewinding undoes a fight and a horde") {
  Play(100, {.steer = 1});
  const Hero::Snapshot before = game.hero.Save();
  const stance::GraphInstance brain = game.enemies[0].brain;
  Play(20, {.attack = true});
  game.ToggleHorde();
  Play(3);
  CHECK(game.enemies.size() == 10'004);
  for (int i = 0; i < 23; ++i) game.Rewind();
  CHECK(game.enemies.size() == 4);
  CHECK(game.hero.body.x == before.body.x);
  CHECK(game.hero.machine.Save() == before.machine);
  CHECK(game.enemies[0].brain == brain);
}

TEST_CASE("The game waits for a broken enemy file, and follows its edits") {
  const test::Misuses misuse;
  std::ofstream{"arena.fsm"} << "[Patorl]";
  Game game{"arena.fsm"};
  game.Tick({});
  for (const char* state : {"Flee", "Patrol"}) {
    std::ofstream{"arena.fsm"} << '[' << state << ']';
    game.PollRules();
    CHECK(game.PollRules() == stance::PollResult::Reloaded);
    game.Rewind();
    CHECK(game.file.Current().IsIn(game.enemies[0], state));
    game.Tick({});
  }
}
