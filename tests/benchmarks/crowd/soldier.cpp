// Soldiers with regions, a variable and an event with data. Each tick, 2% of them are hit.

#include <filesystem>
#include <stance/graph.hpp>
#include <utility>

#include "crowd/workload.hpp"

namespace {

struct Blow {
  int damage;
};

struct Body {
  /// While it is alive. The stick changes about once a second, and the trigger too.
  void Sense() {
    rng = rng * 1664525 + 1013904223;
    moving ^= static_cast<std::uint32_t>(rng >> 26 == 0);
    firing ^= static_cast<std::uint32_t>(rng >> 26 == 1);
  }
  [[nodiscard]] bool WantsReload() const { return rng >> 24 == 255; }
  void Note(std::uint32_t action) { hash = hash * 33 + action + rng; }
  void Flash() { --health, Note(1); }
  void Footstep() { Note(2); }
  void Bang() { Note(3); }
  void Vanish() { vanished = 1, Note(4); }

  std::int32_t health = 0;
  std::uint32_t rng = 0, moving = 0, firing = 0, vanished = 0, hash = 0;
  std::array<std::uint32_t, 2> unused{};
};

struct Stance {
  struct Agent : Body {
    stance::GraphInstance brain;
  };

  Stance() {
    stance::Bindings<Agent> bindings{&Agent::brain};
    bindings.AllowUnboundStates();
    bindings.AddState("Alive").OnStay([](Agent& agent) { agent.Sense(); });
    bindings.AddValue("Health", &Agent::health);
    bindings.AddTrigger("Moving", [](const Agent& agent) { return agent.moving != 0; });
    bindings.AddTrigger("Fire", [](const Agent& agent) { return agent.firing != 0; });
    bindings.AddTrigger("ReloadKey", [](const Agent& agent) { return agent.WantsReload(); });
    bindings.AddEvent<Blow>("Hit").Field("Damage", &Blow::damage);
    bindings.AddAction("Flash", [](Agent& agent) { agent.Flash(); });
    bindings.AddAction("Footstep", [](Agent& agent) { agent.Footstep(); });
    bindings.AddAction("Bang", [](Agent& agent) { agent.Bang(); });
    bindings.AddAction("Vanish", [](Agent& agent) { agent.Vanish(); });
    graph = *stance::LoadGraph(bindings, std::filesystem::path{__FILE__}.replace_extension("fsm"));
    hit = graph.FindEvent("Hit");
  }

  void Start(Agent& agent) const { graph.Start(agent); }
  void Hit(Agent& agent, Blow blow) const { graph.Send(agent, hit, blow); }
  void Tick(std::vector<Agent>& agents) const { graph.Update(agents, crowd::kDt); }

  stance::Graph<Agent> graph;
  stance::EventId hit;
};

struct Switch {
  enum class Life : std::uint8_t { Alive, Stagger, Dead };
  enum class Gun : std::uint8_t { Ready, Shoot, Reload };

  struct Brain {
    Life life = Life::Alive;
    Gun gun = Gun::Ready;
    bool runs = false;
    int ticks = 0, gunTicks = 0, untilStep = 0, ammo = 8, damage = 0;
  };

  struct Agent : Body, Brain {
    void TryGun(bool ran) {
      if (firing != 0 && ammo > 0 && !ran) {
        Bang();
        --ammo, gun = Gun::Shoot, gunTicks = 0;
      } else if (ammo == 0 || WantsReload()) {
        gun = Gun::Reload, gunTicks = 0;
      }
    }

    void TickRegions() {
      const bool ran = runs;
      if (runs && untilStep <= 0) Footstep(), untilStep += 18;
      if (runs != (moving != 0)) runs = !runs, untilStep = 18;
      if (gun == Gun::Ready) return TryGun(ran);
      if (gunTicks < (gun == Gun::Shoot ? 6 : 120)) return;
      if (gun == Gun::Reload) ammo = 8;
      gun = Gun::Ready;
      TryGun(runs);
    }

    void Tick() {
      const int blow = std::exchange(damage, 0);
      ++ticks;
      if (life == Life::Dead) return ticks == 180 ? Vanish() : void();
      if (life == Life::Alive) Sense(), ++gunTicks, --untilStep;
      if (health <= 0) return life = Life::Dead, void(ticks = 0);
      if (blow != 0) Flash();
      if (life == Life::Alive) {
        blow > 20 ? void((life = Life::Stagger, ticks = 0)) : TickRegions();
      } else if (ticks >= 30) {
        life = Life::Alive;
        if (gun == Gun::Ready) TryGun(runs);
        if (blow > 20) life = Life::Stagger, ticks = 0;  // The event gets another turn.
      }
    }

    std::array<char, sizeof(stance::GraphInstance) - sizeof(Brain)> room{};
  };
  static_assert(sizeof(Agent) == sizeof(Stance::Agent));

  static void Start(Agent& agent) {
    static_cast<Brain&>(agent) = {};
    agent.TryGun(false);
  }
  static void Hit(Agent& agent, Blow blow) { agent.damage = blow.damage; }
  static void Tick(std::vector<Agent>& agents) {
    for (Agent& agent : agents) agent.Tick();
  }
};

template <class TPlayer>
class Driver : public Run {
 public:
  Driver() : agents_(20'000) {
    for (auto& agent : agents_) Spawn(agent);
    for (int tick = 0; tick < 600; ++tick) Tick();
  }

  std::size_t Step() override { return Tick(), agents_.size(); }
  [[nodiscard]] std::uint64_t Checksum() const override { return ChecksumOf<Body>(agents_); }

 private:
  void Spawn(typename TPlayer::Agent& agent) {
    agent.rng = static_cast<std::uint32_t>(random_());
    agent.health = 1 + static_cast<std::int32_t>(random_() % 50);
    agent.vanished = 0;
    player_.Start(agent);
  }

  /// One of each 50 neighbours is hit, and a third of the hits stagger. One that has vanished comes
  /// back.
  void Tick() {
    for (std::size_t first = 0; first < agents_.size(); first += 50) {
      auto& agent = agents_[first + random_() % 50];
      if (agent.vanished != 0) Spawn(agent);
      player_.Hit(agent, {1 + static_cast<int>(random_() % 30)});
    }
    player_.Tick(agents_);
  }

  std::minstd_rand random_{1};
  TPlayer player_;
  std::vector<typename TPlayer::Agent> agents_;
};

const bool kRegistered =
    AddContender(
        {"soldier", "switch", [] { return std::make_unique<Driver<Switch>>(); }, "switch"}) &&
    AddContender(
        {"soldier", "Stance", [] { return std::make_unique<Driver<Stance>>(); }, "switch", 1.5});

}  // namespace
