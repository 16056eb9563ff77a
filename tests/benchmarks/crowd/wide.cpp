// A crowd that is spread over dozens of states, each with hooks of its own.

#include <stance/graph.hpp>
#include <string>
#include <utility>

#include "crowd/workload.hpp"

namespace {

using crowd::kDt;

constexpr std::size_t kAgents = 20'000;
constexpr int OddsOf(int state) { return 2 + state % 3; }
constexpr int TicksOf(int state) { return 20 + 7 * state % 50; }

struct Body {
  template <int kState>
  void Stay() {
    rng = rng * 1664525 + 1013904223;
    position += kState + 1;
    energy ^= rng >> (kState % 13 + 3);
  }
  template <int kState>
  void Enter() {
    ++enters;
    hash = hash * 33 + kState;
  }
  [[nodiscard]] bool Roll(int odds) const { return static_cast<int>(rng >> 24) < odds; }

  std::uint32_t rng = 0, position = 0, energy = 0, enters = 0, hash = 0;
  std::int32_t health = 100, stun = 0, unused = 0;
};

template <int kCount>
struct Switch {
  struct Agent : Body {
    int state = 0, ticks = 0;
    std::array<char, 24> room{};
  };

  template <int kState>
  [[gnu::always_inline]] static void Go(Agent& agent) {
    agent.state = kState;
    agent.ticks = 0;
    agent.template Enter<kState>();
  }

  template <int kState>
  [[gnu::always_inline]] static void TickIn(Agent& agent) {
    if constexpr (kState < kCount) {
      agent.template Stay<kState>();
      if (agent.health <= 0) return Go<0>(agent);
      if (agent.stun > 0) return Go<1>(agent);
      if (agent.Roll(OddsOf(kState))) return Go<(5 * kState + 3) % kCount>(agent);
      if (agent.ticks >= TicksOf(kState)) return Go<(kState + 1) % kCount>(agent);
    }
  }

  void Start(Agent& agent, int state) {
    agent.state = state;
    ++agent.enters;
    agent.hash = static_cast<std::uint32_t>(state);
  }

  void Tick(std::vector<Agent>& agents) {
    for (Agent& agent : agents) {
      ++agent.ticks;
      // clang-format off
#define CASE(n) case (n): TickIn<(n)>(agent); break;
#define EIGHT(n) CASE(n) CASE((n) + 1) CASE((n) + 2) CASE((n) + 3) CASE((n) + 4) CASE((n) + 5) CASE((n) + 6) CASE((n) + 7)
      switch (agent.state) {
        EIGHT(0) EIGHT(8) EIGHT(16) EIGHT(24) EIGHT(32) EIGHT(40) EIGHT(48) EIGHT(56)
        default: break;
      }
      // clang-format on
    }
  }
};

struct Brained : Body {
  stance::SizedGraphInstance<32> brain;
};

template <int kCount>
struct Batched {
  using Agent = Brained;

  static std::string Name(int state) { return 'S' + std::to_string(state % kCount); }

  Batched() {
    stance::Bindings<Agent> bindings{&Agent::brain};
    [&]<int... kStates>(std::integer_sequence<int, kStates...>) {
      (bindings.AddState(Name(kStates))
           .OnStay([](Agent& agent) { agent.Stay<kStates>(); })
           .OnEnter([](Agent& agent) { agent.Enter<kStates>(); }),
       ...);
    }(std::make_integer_sequence<int, kCount>{});
    bindings.AddTrigger("NoHealth", [](const Agent& agent) { return agent.health <= 0; });
    bindings.AddTrigger("Stunned", [](const Agent& agent) { return agent.stun > 0; });
    bindings.AddTrigger("Roll", [](const Agent& agent, int odds) { return agent.Roll(odds); });
    std::string text = "[AnyState]\nNoHealth > S0\nStunned > S1\n";
    for (int state = 0; state < kCount; ++state) {
      text += '[' + Name(state) + "]\nRoll(" + std::to_string(OddsOf(state)) + ") > " +
              Name(5 * state + 3);
      text += "\nafter " + std::to_string(TicksOf(state) * 1000.0 / 60) + "ms > " +
              Name(state + 1) + '\n';
    }
    graph = *stance::ParseGraph(bindings, text);
  }

  void Start(Agent& agent, int state) { graph.Start(agent, Name(state)); }
  void Tick(std::span<Agent> agents) { graph.Update(agents, kDt); }

  stance::Graph<Agent> graph;
};

template <class TPlayer>
class Driver : public Run {
 public:
  explicit Driver(unsigned states) : agents_(kAgents) {
    static_assert(sizeof(typename TPlayer::Agent) == 64);
    std::mt19937 random{1};
    for (auto& agent : agents_) {
      agent.rng = static_cast<std::uint32_t>(random());
      player_.Start(agent, static_cast<int>(random() % states));
    }
    for (int tick = 0; tick < 200; ++tick) player_.Tick(agents_);
  }

  std::size_t Step() override {
    player_.Tick(agents_);
    return agents_.size();
  }

  [[nodiscard]] std::uint64_t Checksum() const override { return ChecksumOf<Body>(agents_); }

 private:
  TPlayer player_;
  std::vector<typename TPlayer::Agent> agents_;
};

template <int kCount>
bool Register(double goal) {
  const std::string workload = "wide, " + std::to_string(kCount) + " states";
  return AddContender({workload, "switch",
                       [] { return std::make_unique<Driver<Switch<kCount>>>(kCount); },
                       "switch"}) &&
         AddContender({workload, "Stance",
                       [] { return std::make_unique<Driver<Batched<kCount>>>(kCount); }, "switch",
                       goal});
}

const bool kRegistered = Register<8>(0) && Register<24>(0.90) && Register<64>(1.10);

}  // namespace
