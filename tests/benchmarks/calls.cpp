// What a game asks of its agents between ticks, by id.

#include <stance/graph.hpp>

#include "contender.hpp"

namespace {

struct Agent {
  stance::GraphInstance brain;
};

class Calls : public Run {
 public:
  enum class Kind : std::uint8_t { IsIn, Send };

  explicit Calls(Kind kind) : kind_{kind} {
    stance::Bindings<Agent> bindings{&Agent::brain};
    bindings.AllowUnboundStates();
    bindings.AddEvent("Hit");
    graph_ = *stance::ParseGraph(bindings, R"(
[Alive]
[Alive.Calm]
Hit -> Angry
[Alive.Angry]
Hit -> Calm
)");
    angry_ = graph_.FindState("Angry");
    hit_ = graph_.FindEvent("Hit");
    for (Agent& agent : agents_) graph_.Start(agent);
  }

  void Prepare() override { graph_.Update(agents_, 0.1f); }

  std::size_t Step() override {
    std::uint64_t count = 0;
    if (kind_ == Kind::IsIn) {
      for (const Agent& agent : agents_) count += graph_.IsIn(agent, angry_) ? 1U : 0U;
    } else {
      for (Agent& agent : agents_) count += graph_.Send(agent, hit_) ? 1U : 0U;
    }
    checksum_ += count;
    return agents_.size();
  }

  [[nodiscard]] std::uint64_t Checksum() const override { return checksum_; }

 private:
  stance::Graph<Agent> graph_;
  std::vector<Agent> agents_{1000};
  stance::StateId angry_;
  stance::EventId hit_;
  std::uint64_t checksum_ = 0;
  Kind kind_;
};

const bool kRegistered =
    AddContender(
        {"IsIn", "Stance", [] { return std::make_unique<Calls>(Calls::Kind::IsIn); }, ""}) &&
    AddContender({"Send", "Stance", [] { return std::make_unique<Calls>(Calls::Kind::Send); }, ""});

}  // namespace
