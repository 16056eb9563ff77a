#pragma once

// The whole game, with no window: the hero, the enemies, the boss, reloading and rewinding.

#include <chrono>
#include <deque>
#include <filesystem>
#include <random>
#include <vector>

#include "boss_fight.hpp"
#include "enemy.hpp"
#include "hero.hpp"

namespace arena {

class Game {
 public:
  static constexpr std::size_t kHordeSize = 10'000;
  static constexpr std::size_t kRegulars = 4;

  /// The boss's files are beside the enemies' `rules`. A view may add its hooks to the `bindings`.
  explicit Game(const std::filesystem::path& rules,
                stance::Bindings<Enemy> bindings = MakeEnemyBindings())
      : file{std::move(bindings), rules}, fight{rules.parent_path()} {
    Spawn(kPlatforms[0], 560);
    Spawn(kPlatforms[0], 780).pace = 0.8f;
    Spawn(kPlatforms[2], 450);
    Spawn(kPlatforms[3], 750).pace = 1.2f;
  }

  void Tick(const Input& input) {
    Remember();
    hero.Update(input);
    if (file) UpdateEnemies();
    fight.Tick(hero);
  }

  /// Goes back one tick, if there is one to go back to.
  void Rewind() {
    if (history_.empty()) return;
    hero.Restore(history_.back().hero);
    enemies.assign(history_.back().enemies.begin(), history_.back().enemies.end());
    fight.boss = history_.back().boss;
    history_.pop_back();
  }

  /// Call it a few times a second.
  stance::PollResult PollRules() {
    fight.PollRules();
    const bool hadFailed = !file;
    const stance::PollResult result = file.Poll();
    if (result == stance::PollResult::Reloaded && hadFailed) {
      for (Enemy& enemy : enemies) file.Current().Start(enemy);
      history_.clear();
    }
    return result;
  }

  void CallNextBoss() {
    fight.CallNext();
    history_.clear();
  }

  void ToggleHorde() {
    if (enemies.size() > kRegulars) return enemies.resize(kRegulars);
    std::mt19937 random{1};
    std::uniform_real_distribution<float> unit;
    while (enemies.size() < kRegulars + kHordeSize) {
      const Platform lane{0, kWidth, kFloor + 8 + 108 * unit(random)};
      Enemy& enemy = Spawn(lane, 16 + (kWidth - 32) * unit(random));
      enemy.inHorde = true;
      enemy.pace = 0.3f + unit(random);
      enemy.facing = unit(random) < 0.5f ? -1.0f : 1.0f;
    }
  }

  Hero hero;
  std::vector<Enemy> enemies;
  stance::GraphFile<Enemy> file;
  BossFight fight;
  double tickMicroseconds = 0;  ///< Of the graph's update alone, smoothed.

 private:
  struct Moment {
    Hero::Snapshot hero;
    std::vector<Enemy> enemies;
    Boss boss;
  };

  Enemy& Spawn(const Platform& home, float x) {
    Enemy& enemy = enemies.emplace_back();
    enemy.home = home;
    enemy.x = x;
    if (file) file.Current().Start(enemy);
    return enemy;
  }

  void UpdateEnemies() {
    const stance::Graph<Enemy>& graph = file.Current();
    for (Enemy& enemy : enemies) {
      enemy.toHero = hero.body.x - enemy.x;
      enemy.seesHero = !hero.Is(Move::Dead) && std::abs(hero.body.y - enemy.home.y) < 70;
      const float ahead = -enemy.toHero * hero.body.facing;
      if (hero.body.striking && enemy.seesHero && ahead > -10 && ahead < 72 &&
          !graph.IsIn(enemy, "Dead")) {
        enemy.health -= hero.body.combo == 3 ? 2 : 1;
        graph.Send(enemy, "Hit");
      }
    }

    const auto start = std::chrono::steady_clock::now();
    graph.Update(enemies, kDt);
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    tickMicroseconds += (took.count() - tickMicroseconds) / 10;

    for (Enemy& enemy : enemies) {
      const bool lands =
          std::exchange(enemy.striking, false) && enemy.seesHero && std::abs(enemy.toHero) < 60;
      if (lands && !enemy.inHorde && enemy.TowardHero() == enemy.facing) hero.TakeHit(enemy.facing);
    }
  }

  /// Ten seconds, or fewer if that would take more than about 130 MB.
  void Remember() {
    history_.push_back({hero.Save(), enemies, fight.boss});
    std::size_t remembered = 0;
    for (const Moment& moment : history_) remembered += moment.enemies.size();
    while (history_.size() > 600 || remembered > 1'800'000) {
      remembered -= history_.front().enemies.size();
      history_.pop_front();
    }
  }

  std::deque<Moment> history_;
};

}  // namespace arena
