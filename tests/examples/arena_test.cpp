// Plays the arena's rules by script, with no window.

#include <fstream>
#include <set>
#include <sstream>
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
    game.Tick({});
    CHECK(game.file.Current().IsIn(game.enemies[0], state));
  }
}

TEST_CASE_METHOD(Match, "The boss and its variant reach every attack, and a stagger resumes") {
  game.enemies.resize(1);
  game.enemies[0].inHorde = true;
  game.hero.body.y = kFloor;
  for (const std::size_t count : {8U, 9U}) {
    game.CallNextBoss();
    REQUIRE(game.fight.File().Report().empty());
    std::set<std::string> states;
    std::string interrupted;
    for (int tick = 0; tick < 12'000; ++tick) {
      const std::string before{game.fight.File().Current().CurrentName(game.fight.boss)};
      game.hero.body.health = 5;
      const bool fights = tick > 4000 && (game.fight.boss.health > 12 || tick > 8000);
      const float toBoss = game.fight.boss.toHero < 0 ? 1.0f : -1.0f;
      Play(1, {.steer = tick < 100 ? 0 : toBoss, .attack = fights && tick % 20 == 0});
      const std::string after{game.fight.File().Current().CurrentName(game.fight.boss)};
      if (after == "Stagger" && before != after) interrupted = before;
      if (before == "Stagger" && after.starts_with("Fight")) CHECK(after == interrupted);
      states.insert(after);
    }
    CHECK(states.size() == count);  // All but Choose, in which no tick ends.
    CHECK(states.contains("Dead"));
    game.hero.body.x = 110;
  }
}

TEST_CASE("An attack that is added to the boss's file alone lands in the running game") {
  const test::Misuses misuse;
  std::filesystem::create_directories("live_boss");
  std::filesystem::copy_file(STANCE_TEST_DATA "../../examples/arena/boss.fsm", "live_boss/boss.fsm",
                             std::filesystem::copy_options::overwrite_existing);
  Game game{"live_boss/enemy.fsm"};
  game.CallNextBoss();
  game.hero.body.y = kFloor;
  for (int tick = 0; tick < 20; ++tick) game.Tick({});
  std::ostringstream text;
  text << std::ifstream{"live_boss/boss.fsm"}.rdbuf();
  std::string edited = text.str() + "[Fight.Beam]\non enter Strike(2000)\nafter 5 frames > Stalk\n";
  std::ofstream{"live_boss/boss.fsm"}
      << edited.insert(edited.find("Distance > 260"), "Distance > 300 -> Beam\n");
  game.PollRules();
  game.PollRules();
  for (int tick = 0; tick < 60 && game.hero.body.health == 5; ++tick) game.Tick({});
  CHECK(game.hero.body.health == 4);
  CHECK(game.fight.File().Current().IsIn(game.fight.boss, "Beam"));
}
