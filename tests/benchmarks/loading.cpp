// Load time for each state, which stays level if loading is linear.

#include <stance/graph.hpp>

#include "contender.hpp"

namespace {

struct Agent {
  stance::GraphInstance brain;
};

/// Each state has three rules, and [AnyState] one for every tenth state. With `typos`, one target
/// in three is misspelt.
class Loading : public Run {
 public:
  Loading(std::size_t states, bool typos) : states_{states}, typos_{typos} {
    const auto name = [states](std::size_t i) { return "Room" + std::to_string(i % states); };
    bindings_.AddTrigger("Chance", [](const Agent&, float) { return false; });
    std::string any = "[AnyState]\n";
    for (std::size_t i = 0; i < states; ++i) {
      bindings_.AddState(name(i));
      text_ += '[' + name(i) + "]\nChance(1) > " + name(i + 1) + "\nafter 2s > " + name(i * 7) +
               "\nChance(2) > " + name(i * 13) + (typos ? "x\n" : "\n");
      if (i % 10 == 0) any += "Chance(" + std::to_string(i + 3) + ") > " + name(i) + '\n';
    }
    text_ += any;
  }

  std::size_t Step() override {
    asExpected_ = static_cast<bool>(stance::ParseGraph(bindings_, text_)) != typos_;
    return states_;
  }
  [[nodiscard]] std::uint64_t Checksum() const override { return asExpected_ ? 0 : states_ << 32; }

 private:
  std::size_t states_;
  bool typos_;
  bool asExpected_ = false;
  stance::Bindings<Agent> bindings_{&Agent::brain};
  std::string text_;
};

const bool kRegistered = [] {
  for (const bool typos : {false, true}) {
    for (const std::size_t states : {400U, 4000U}) {
      AddContender({typos ? "loading, with typos" : "loading",
                    "Stance, " + std::to_string(states) + " states",
                    [=] { return std::make_unique<Loading>(states, typos); },
                    "Stance, 400 states"});
    }
  }
  return true;
}();

}  // namespace
