// A crowd of the arena's boss, and a switch that does all that boss.fsm does.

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

  static stance::Graph<Agent> Load() {
    stance::Bindings<Agent> bindings = arena::MakeBossBindings();
    bindings.AddEvent("PoiseBroken");
    return *stance::LoadGraph(bindings, std::filesystem::path{__FILE__}.replace_extension("fsm"));
  }

  stance::Graph<Agent> graph = Load();
  stance::EventId poiseBroken = graph.FindEvent("PoiseBroken");
};

enum State : std::uint8_t { Stalk, Swipe, Slam, Charge, Leap, Roar, Stagger, Dead };

constexpr int kFrame = 2400;  ///< Times are in 1/144000 s.

/// What a stagger pauses.
struct Visit {
  State state = Stalk;
  int time = 0;  ///< At the end of the tick.
  bool struck = false;
  int rest = 0;  ///< 0 until it is drawn.
};

struct Streak {
  State last = Stalk;
  int count = 0;
};

/// As in a graph, a wait ends inside a tick, and no time is lost: `late` is how long before the
/// tick's end. Its random numbers are Stance's, so that the checksums can agree.
struct Switch {
  struct Memory {
    Visit now, paused;
    std::uint64_t random = 0;
    int slamLeft = 0, chargeLeft = 0, leapLeft = 0;
    Streak streak;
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
    if (visit.state == Stalk && visit.rest == 0)
      visit.rest = static_cast<int>(100'800 + Draw(boss) % 72'001);
    boss.now = visit;
    boss.glow = kGlows[visit.state];
    if (visit.state == Swipe || visit.state == Slam || visit.state == Charge) boss.Face();
    if (visit.state == Roar) boss.speech = "ENOUGH!";
    if (visit.state == Dead) boss.speech = "...";
  }

  static bool Go(Agent& boss, Visit visit, int late = 0) {
    if (boss.now.state == Slam) boss.slamLeft = 240 * kFrame - late;
    if (boss.now.state == Charge) boss.chargeLeft = 180 * kFrame - late;
    if (boss.now.state == Leap) boss.leapLeft = 300 * kFrame - late;
    if (boss.now.state == Roar) boss.speech = "";
    visit.time += late;
    Enter(boss, visit);
    return true;
  }

  static State Choose(Agent& boss, int late) {
    if (boss.distance > 260 && boss.chargeLeft + late <= 0) return Charge;
    const bool isHurt = boss.health <= 12;
    Streak& streak = boss.streak;
    const std::uint64_t slam = boss.slamLeft + late > 0 ? 0 : isHurt ? 30 : 40;
    const std::uint64_t leap = isHurt && boss.leapLeft + late <= 0 ? 40 : 0;
    const bool capped = streak.last == Swipe && streak.count >= 2 && slam + leap != 0;
    const std::uint64_t swipe = capped ? 0 : isHurt ? 30 : 60;
    const std::uint64_t point = (Draw(boss) & 0xFFFFFFFF) * (swipe + slam + leap) >> 32;
    const State picked = point < swipe ? Swipe : point < swipe + slam ? Slam : Leap;
    streak = {picked, picked == streak.last ? streak.count + 1 : 1};
    return picked;
  }

  static bool Flinch(Agent& boss) {
    if (!boss.poiseBroken || boss.now.state >= Roar) return false;
    boss.paused = boss.now;
    return Go(boss, {Stagger});
  }

  /// In frames, by state: when it strikes, and when it ends.
  static constexpr int kStrikes[] = {0, 24, 40, 30, 20, 0, 0},
                       kEnds[] = {0, 45, 70, 65, 62, 60, 50};

  static int Length(const Visit& visit) {
    return visit.state == Stalk ? visit.rest : kEnds[visit.state] * kFrame;
  }

  /// How late the next wait ends, if that is less than `done`. Else -1.
  static int NextWait(const Visit& now, int done) {
    for (const int length : {kStrikes[now.state] * kFrame, Length(now)}) {
      if (length != 0 && now.time >= length && now.time - length < done) return now.time - length;
    }
    return -1;
  }

  /// True if it changed the state.
  static bool Pass(Agent& boss, int late, bool isFirst) {
    Visit& now = boss.now;
    if (boss.health <= 0) return Go(boss, {Dead});
    if (Flinch(boss)) return true;
    if (!boss.roared && boss.health <= 12 && now.state < Roar)
      return boss.roared = Go(boss, {Roar});

    const int time = now.time - std::max(late, 0);
    const int strike = kStrikes[now.state] * kFrame;
    if (strike != 0 && (isFirst ? time >= strike : time == strike)) {
      const bool isNew = !std::exchange(now.struck, true);
      if (now.state == Swipe && isNew) boss.Strike(95);
      if (now.state == Slam && isNew) boss.Shockwave(320);
      if (now.state == Charge) boss.Dash(430), boss.Strike(45);
      if (now.state == Leap && isNew) boss.rise = 620;
      if (now.state == Leap) boss.Walk(240);
    }
    if (time < Length(now)) return false;
    const int carried = time == Length(now) ? std::max(late, 0) : 0;
    if (now.state == Leap) boss.Strike(95), boss.Shockwave(240);
    return Go(boss,
              now.state == Stalk     ? Visit{Choose(boss, carried)}
              : now.state == Stagger ? boss.paused
                                     : Visit{Stalk},
              carried);
  }

  static void Tick(Agent& boss) {
    if (boss.now.state == Dead) return;
    boss.now.time += kFrame;
    for (int* left : {&boss.slamLeft, &boss.chargeLeft, &boss.leapLeft})
      *left = std::max(*left - kFrame, -kFrame);
    if (boss.now.state == Stalk) boss.Walk(70);
    int late = NextWait(boss.now, kFrame);
    bool changed = Pass(boss, late, true);
    if (changed) Flinch(boss);
    boss.poiseBroken = false;
    while (late > 0 && boss.now.state != Dead && (late = NextWait(boss.now, late)) >= 0) {
      if (changed && boss.now.state == Stalk) boss.Walk(70);
      changed = Pass(boss, late, false);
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
