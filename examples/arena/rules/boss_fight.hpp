#pragma once

// The boss's files, its physics, and the blows between it and the hero.

#include <array>
#include <filesystem>
#include <optional>

#include "boss.hpp"
#include "hero.hpp"

namespace arena {

class BossFight {
 public:
  explicit BossFight(const std::filesystem::path& folder)
      : files_{{{MakeBossBindings(), folder / "boss.fsm"},
                {MakeBossBindings(), folder / "boss_duelist.fsm"}}} {}

  /// Calls the boss, then its variant in its place, and then neither.
  void CallNext() {
    kind_ = isOn ? kind_ + 1 : 0;
    isOn = kind_ < files_.size();
    if (!isOn) kind_ = 0;
    boss = {};
    boss.seed = ++fights_;
    if (isOn && File()) File().Current().Start(boss);
  }

  void Tick(Hero& hero) {
    if (!isOn || !File()) return;
    const HeroBody& body = hero.body;
    boss.toHero = body.x - boss.x;
    boss.distance = std::abs(boss.toHero);
    const bool isLevel = std::abs(kFloor - boss.height - body.y) < 70;
    const float ahead = -boss.toHero * body.facing;
    if (body.striking && isLevel && ahead > -20 && ahead < 90) TakeHit();

    ++boss.sinceStrike;
    File().Current().Update(boss, kDt);
    boss.height = std::max(0.0f, boss.height + boss.rise * kDt);
    boss.rise = boss.height > 0 ? boss.rise - 1800 * kDt : 0;
    boss.waveX += boss.waveSpeed * kDt;
    if (boss.waveX < 0 || boss.waveX > kWidth) boss.waveSpeed = 0;

    const bool inReach = boss.distance < boss.reach && boss.toHero * boss.facing > -20;
    if (boss.sinceStrike == 0 && isLevel && inReach) hero.TakeHit(boss.facing);
    if (boss.waveSpeed != 0 && body.y > kFloor - 20 && std::abs(body.x - boss.waveX) < 14) {
      hero.TakeHit(std::exchange(boss.waveSpeed, 0) < 0 ? -1.0f : 1.0f);
    }
  }

  void PollRules() {
    for (stance::GraphFile<Boss>& file : files_) {
      if (file.Poll() != stance::PollResult::Reloaded || !isOn || &file != &File()) continue;
      if (!file.Current().CurrentState(boss)) file.Current().Start(boss);
    }
  }

  [[nodiscard]] stance::GraphFile<Boss>& File() { return files_[kind_]; }
  [[nodiscard]] const stance::GraphFile<Boss>& File() const { return files_[kind_]; }

  Boss boss;
  bool isOn = false;

 private:
  void TakeHit() {
    boss.health = std::max(0, boss.health - 1);
    File().Current().Send(boss, "Hit");
  }

  std::array<stance::GraphFile<Boss>, 2> files_;
  std::size_t kind_ = 0;
  std::uint32_t fights_ = 0;
};

}  // namespace arena
