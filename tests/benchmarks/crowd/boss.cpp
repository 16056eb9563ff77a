// A crowd of the arena's boss, and a switch that does all that examples/arena/boss.fsm does.

#include "../../../examples/arena/rules/boss.hpp"

#include <filesystem>
#include <random>

#include "contender.hpp"

namespace {

using arena::BossBody;

struct FromFile {
  using Agent = arena::Boss;
  void Start(Agent& boss) { graph.Start(boss); }
  void BreakPoise(Agent& boss) { graph.Send(boss, poiseBroken); }
  void Tick(std::span<Agent> bosses) { graph.Update(bosses, arena::kDt); }

  stance::Graph<Agent> graph = *stance::LoadGraph(
      arena::MakeBossBindings(),
      std::filesystem::path{__FILE__}.replace_filename("../../../examples/arena/boss.fsm"));
  stance::EventId poiseBroken = graph.FindEvent("PoiseBroken");
};

enum State : std::uint8_t { Stalk, Swipe, Slam, Charge, Leap, Roar, Stagger, Dead };

/// What a stagger pauses.
struct Visit {
  State state = Stalk;
  bool struck = false;
  int ticks = 0;
  int rest = 0;  ///< Ticks, or 0 until it is drawn.
};

struct Streak {
  State last = Stalk;
  int count = 0;
};

/// Times are in ticks. Its random numbers are Stance's, so that the checksums can agree.
struct Switch {
  struct Memory {
    Visit now, paused;
    std::uint64_t random = 0;
    int slamLeft = 0, chargeLeft = 0, leapLeft = 0;
    Streak early, late;
    bool roared = false, poiseBroken = false;
  };
  struct Agent : BossBody, Memory {
    std::array<char, sizeof(arena::Boss) - sizeof(BossBody) - sizeof(Memory)> room{};
  };

  void Start(Agent& boss) {
    static_cast<Memory&>(boss) = {};
    boss.random = stance::detail::Scramble(boss.seed, 0);
    Enter(boss, {Stalk});
  }
  void BreakPoise(Agent& boss) { boss.poiseBroken = true; }
  void Tick(std::span<Agent> bosses) {
    for (Agent& boss : bosses) Tick(boss);
  }

  static std::uint64_t Draw(Agent& boss) {
    return stance::detail::Avalanche(boss.random += 0x9E3779B97F4A7C15);
  }

  static void Enter(Agent& boss, Visit visit) {
    constexpr std::string_view kGlows[] = {"none",  "yellow", "red",   "blue",
                                           "green", "red",    "white", "none"};
    boss.now = visit;
    boss.glow = kGlows[visit.state];
    if (visit.state == Swipe || visit.state == Slam || visit.state == Charge) boss.Face();
    if (visit.state == Roar) boss.speech = "ENOUGH!";
    if (visit.state == Dead) boss.speech = "...";
  }

  static void Go(Agent& boss, Visit visit) {
    if (boss.now.state == Slam) boss.slamLeft = 240;
    if (boss.now.state == Charge) boss.chargeLeft = 180;
    if (boss.now.state == Leap) boss.leapLeft = 300;
    if (boss.now.state == Roar) boss.speech = "";
    Enter(boss, visit);
  }

  static State Choose(Agent& boss) {
    if (boss.distance > 260 && boss.chargeLeft == 0) return Charge;
    const bool late = boss.health <= 12;
    Streak& streak = late ? boss.late : boss.early;
    const std::uint64_t slam = boss.slamLeft != 0 ? 0 : late ? 30 : 40;
    const std::uint64_t leap = late && boss.leapLeft == 0 ? 40 : 0;
    const bool capped = streak.last == Swipe && streak.count >= 2 && slam + leap != 0;
    const std::uint64_t swipe = capped ? 0 : late ? 30 : 60;
    const std::uint64_t point = (Draw(boss) & 0xFFFFFFFF) * (swipe + slam + leap) >> 32;
    const State picked = point < swipe ? Swipe : point < swipe + slam ? Slam : Leap;
    streak = {picked, picked == streak.last ? streak.count + 1 : 1};
    return picked;
  }

  /// The rules of [AnyState] and [Fight]. True if one fired.
  static bool Interrupt(Agent& boss) {
    const State state = boss.now.state;
    if (boss.health <= 0) {
      boss.poiseBroken = false;
      if (state != Dead) Go(boss, {Dead});
      return true;
    }
    const bool roarEnds = state == Roar && boss.now.ticks >= 60;  // The event then waits a tick.
    if (!roarEnds && std::exchange(boss.poiseBroken, false) && state < Roar) {
      boss.paused = boss.now;
      Go(boss, {Stagger});
      return true;
    }
    if (boss.roared || boss.health > 12 || state >= Roar) return false;
    boss.roared = true;
    Go(boss, {Roar});
    return true;
  }

  static void Tick(Agent& boss) {
    Visit& now = boss.now;
    ++now.ticks;
    for (int* left : {&boss.slamLeft, &boss.chargeLeft, &boss.leapLeft}) *left -= *left > 0 ? 1 : 0;
    if (now.state == Stalk) boss.Walk(70);
    if (Interrupt(boss)) return;
    const auto once = [&now](int ticks) {
      return now.ticks >= ticks && !std::exchange(now.struck, true);
    };
    switch (now.state) {
      case Stalk:
        if (now.rest == 0)
          now.rest = static_cast<int>((100'800 + Draw(boss) % 72'001 + 2399) / 2400);
        if (now.ticks >= now.rest) Go(boss, {Choose(boss)});
        break;
      case Swipe:
        if (once(24)) boss.Strike(95);
        if (now.ticks >= 45) Go(boss, {Stalk});
        break;
      case Slam:
        if (once(40)) boss.Shockwave(320);
        if (now.ticks >= 70) Go(boss, {Stalk});
        break;
      case Charge:
        if (now.ticks >= 30) boss.Dash(430), boss.Strike(45);
        if (now.ticks >= 65) Go(boss, {Stalk});
        break;
      case Leap:
        if (once(20)) boss.rise = 620;
        if (now.ticks >= 20) boss.Walk(240);
        if (now.ticks >= 62) boss.Strike(95), boss.Shockwave(240), Go(boss, {Stalk});
        break;
      case Roar:
        if (now.ticks >= 60) Go(boss, {Stalk});
        break;
      case Stagger:
        if (now.ticks >= 50) Go(boss, boss.paused);
        break;
      case Dead:
        break;
    }
  }
};

/// On each tick, a hero hits one boss in 64 and moves. The dead are replaced.
template <class TPlayer>
class Driver : public Run {
 public:
  Driver() : bosses_(20'000) {
    for (auto& boss : bosses_) {
      Spawn(boss);
      boss.health -= static_cast<int>(random_() % 24);
    }
    for (int tick = 0; tick < 400; ++tick) Play();
  }

  std::size_t Step() override {
    Play();
    return bosses_.size();
  }

  [[nodiscard]] std::uint64_t Checksum() const override {
    std::uint64_t checksum = 0;
    for (const BossBody& boss : bosses_) {
      for (const float number :
           {boss.x, boss.facing, boss.rise, boss.reach, boss.waveX, boss.waveSpeed}) {
        checksum = Mix(checksum, std::bit_cast<std::uint32_t>(number));
      }
      checksum =
          Mix(checksum, static_cast<std::uint32_t>(boss.glow.size() * 16 + boss.speech.size()));
    }
    return checksum;
  }

 private:
  void Spawn(typename TPlayer::Agent& boss) {
    static_cast<BossBody&>(boss) = {};
    boss.seed = static_cast<std::uint32_t>(random_());
    player_.Start(boss);
  }

  void Play() {
    for (std::size_t i = 0; i < bosses_.size() / 64; ++i) {
      auto& boss = bosses_[random_() % bosses_.size()];
      if (boss.speech == "...") Spawn(boss);
      boss.toHero = static_cast<float>(random_() % 800) - 400;
      boss.distance = std::abs(boss.toHero);
      if (--boss.health % 4 == 0) player_.BreakPoise(boss);
    }
    player_.Tick(bosses_);
  }

  TPlayer player_;
  std::vector<typename TPlayer::Agent> bosses_;
  std::mt19937 random_{1};
};

const bool kRegistered =
    AddContender({"the arena's boss", "switch", [] { return std::make_unique<Driver<Switch>>(); },
                  "switch"}) &&
    AddContender({"the arena's boss", "Stance", [] { return std::make_unique<Driver<FromFile>>(); },
                  "switch", 1.5});

}  // namespace
