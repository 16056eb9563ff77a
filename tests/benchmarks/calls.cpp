// What a game asks of its agents between ticks, by id.

#include <random>
#include <stance/graph.hpp>

#include "contender.hpp"

namespace {

struct Agent {
  stance::GraphInstance brain;
  float lean = 0;
};

class Calls : public Run {
 public:
  enum class Kind : std::uint8_t { IsIn, Send, Phase, PhaseOfEach, Restore };

  explicit Calls(Kind kind) : kind_{kind} {
    stance::Bindings<Agent> bindings{&Agent::brain};
    bindings.AllowUnboundStates();
    bindings.AddEvent("Hit");
    bindings.AddPhase("Draw");
    bindings.AddState("Calm").On("Draw", [](Agent& agent, float dt) { agent.lean += dt; });
    bindings.AddState("Angry").On("Draw", [](Agent& agent, float dt) { agent.lean -= dt; });
    graph_ = *stance::ParseGraph(bindings, R"(
[Alive]
[Alive.Calm]
Hit -> Angry
[Alive.Angry]
Hit -> Calm
)");
    angry_ = graph_.FindState("Angry");
    hit_ = graph_.FindEvent("Hit");
    draw_ = graph_.FindPhase("Draw");
    for (Agent& agent : agents_) graph_.Start(agent);
    if (kind_ < Kind::Phase) return;
    std::mt19937 random{1};
    for (Agent& agent : agents_) graph_.Start(agent, random() % 2 == 0 ? "Calm" : "Angry");
  }

  void Prepare() override { graph_.Update(agents_, 0.1f); }

  std::size_t Step() override {
    std::uint64_t count = 0;
    if (kind_ == Kind::IsIn) {
      for (const Agent& agent : agents_) count += graph_.IsIn(agent, angry_) ? 1U : 0U;
    } else if (kind_ == Kind::Send) {
      for (Agent& agent : agents_) count += graph_.Send(agent, hit_) ? 1U : 0U;
    } else if (kind_ == Kind::Phase) {
      graph_.Run(agents_, draw_, 0.01f);
    } else if (kind_ == Kind::PhaseOfEach) {
      for (Agent& agent : agents_) graph_.Run(agent, draw_, 0.01f);
    } else {
      for (const Agent& agent : agents_) count += graph_.Restore(restored_, agent.brain) ? 1U : 0U;
    }
    checksum_ += count;
    return agents_.size();
  }

  [[nodiscard]] std::uint64_t Checksum() const override { return checksum_; }

 private:
  stance::Graph<Agent> graph_;
  std::vector<Agent> agents_{1000};
  Agent restored_;
  stance::PhaseId draw_;
  stance::StateId angry_;
  stance::EventId hit_;
  std::uint64_t checksum_ = 0;
  Kind kind_;
};

bool AddCalls(const char* name, Calls::Kind kind) {
  return AddContender({name, "Stance", [kind] { return std::make_unique<Calls>(kind); }, ""});
}

const bool kRegistered =
    AddCalls("IsIn", Calls::Kind::IsIn) && AddCalls("Send", Calls::Kind::Send) &&
    AddCalls("Run for a crowd", Calls::Kind::Phase) &&
    AddCalls("Run for each", Calls::Kind::PhaseOfEach) && AddCalls("Restore", Calls::Kind::Restore);

}  // namespace
