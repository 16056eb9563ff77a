// Replays behaviour that was recorded from Animancer 8.3.0. data/README.md has the format.

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>
#include <sstream>
#include <stance/fsm.hpp>

#include "support/test.hpp"

namespace {

struct Traced;
char Letter(const Traced* state);

struct Traced {
  bool CanEnterState() { return Answer("can-enter", enterGate); }
  bool CanExitState() { return Answer("can-exit", exitGate); }
  void OnExitState() { Log("exit"); }
  void OnEnterState() {
    Log("enter");
    if (chain) Log(std::exchange(chain, nullptr)() ? "chained" : "unchained");
  }

  using Change = stance::StateChange<Traced>;
  void Log(const std::string& hook) const {
    log->Add(hook + ':' + letter + '(' + Letter(Change::PreviousState()) + '>' +
             Letter(Change::NextState()) + ')');
  }
  [[nodiscard]] bool Answer(const std::string& hook, const std::string& gate) const {
    Log(hook);
    if (gate == "later") return Letter(Change::NextState()) > Letter(Change::PreviousState());
    return gate == "yes";
  }

  test::Recorder* log = nullptr;
  char letter = 0;
  std::string enterGate = "yes", exitGate = "yes";
  std::function<bool()> chain;
};

char Letter(const Traced* state) { return state != nullptr ? state->letter : '-'; }

using Words = std::vector<std::string>;
using Plain = stance::StateMachine<Traced>;
using Lettered = stance::KeyedStateMachine<char, Traced>;

template <class TMachine>
class Scenario {
 public:
  explicit Scenario(bool nullable) {
    machine_.SetAllowNullStates(nullable);
    char letter = 'A';
    for (Traced& state : states_) {
      state.log = &log_;
      state.letter = letter++;
      if constexpr (kKeyed) machine_.Add(state.letter, state);
    }
  }

  /// What the trace should show after the command.
  std::string Play(const Words& words) {
    if (SetUp(words)) return "";
    const std::string result = Command(words);
    if (!result.empty()) log_.Add("= " + result);
    log_.Add(std::string{'@', Letter(machine_.CurrentState())});
    return " => " + log_.Take();
  }

 private:
  static constexpr bool kKeyed = std::is_base_of_v<Lettered, TMachine>;
  static std::string Text(bool value) { return value ? "true" : "false"; }

  Traced* State(const std::string& word) {
    return word == "-" ? nullptr : &states_.at(static_cast<std::size_t>(word.back() - 'A'));
  }
  auto Target(const std::string& word) {
    if constexpr (kKeyed) {
      return word[0];
    } else {
      return State(word);
    }
  }

  bool SetUp(const Words& w) {
    if (w[0] == "gate-enter") {
      State(w[1])->enterGate = w[2];
    } else if (w[0] == "gate-exit") {
      State(w[1])->exitGate = w[2];
    } else if (w[0] == "chain") {
      State(w[1])->chain = [this, next = Target(w[2])] { return machine_.TrySetState(next); };
    } else if (w[0] == "buffer") {
      buffer_.Buffer(Target(w[1]), std::stof(w[2]));
    } else if (w[0] == "clear") {
      buffer_.Clear();
    } else {
      return false;
    }
    return true;
  }

  std::string Command(const Words& w) {
    if (w[0] == "can") return Text(machine_.CanSetState(Target(w[1])));
    if (w[0] == "try") return Text(machine_.TrySetState(Target(w[1])));
    if (w[0] == "reset") return Text(machine_.TryResetState(Target(w[1])));
    if (w[0] == "force") return machine_.ForceSetState(Target(w[1])), "";
    if (w[0] == "update") {
      const bool entered = buffer_.Update(std::stof(w[1]));
      return Text(entered) + (buffer_.IsActive() ? " waiting" : " empty");
    }
    if constexpr (requires { machine_.DefaultState(); }) {
      if (w[0] == "default") return machine_.SetDefaultState(Target(w[1])), "";
      if (w[0] == "try-default") return Text(machine_.TrySetDefaultState());
      if (w[0] == "reset-default") return Text(machine_.TryResetDefaultState());
      if (w[0] == "force-default") {
        return kKeyed ? machine_.ForceSetDefaultState() : buffer_.TryEnterStateOrForceDefault(), "";
      }
    }
    if constexpr (!kKeyed) {
      std::vector<Traced*> list;
      stance::StateSelector<Traced> selector;
      for (std::size_t i = 1; i < w.size(); ++i) {
        list.push_back(State(w[i]));
        if (w[0] == "select") selector.Add(std::stof(w[i]), list.back());
      }
      if (w[0] == "can-any") return {Letter(machine_.CanSetState(list))};
      if (w[0] == "try-any") return Text(machine_.TrySetState(list));
      if (w[0] == "reset-any") return Text(machine_.TryResetState(list));
      if (w[0] == "select") return Text(machine_.TrySetState(selector));
    }
    return "unknown command";
  }

  test::Recorder log_;
  std::array<Traced, 5> states_;
  TMachine machine_;
  stance::InputBuffer<TMachine> buffer_{machine_};
};

template <class TMachine>
std::function<std::string(const Words&)> Begin(bool nullable = false) {
  return [scenario = std::make_shared<Scenario<TMachine>>(nullable)](const Words& words) {
    return scenario->Play(words);
  };
}

}  // namespace

TEST_CASE("The Animancer trace replays line for line") {
  const test::Misuses misuse;
  std::ifstream trace{STANCE_TEST_DATA "animancer-8.3.trace"};
  std::function<std::string(const Words&)> play;
  int scenarios = 0;
  int number = 0;
  for (std::string line; std::getline(trace, line);) {
    ++number;
    const std::string command = line.substr(0, line.find(" => "));
    std::istringstream stream{command};
    Words words;
    for (std::string word; stream >> word;) words.push_back(word);
    if (words.empty()) continue;
    if (words[0] == "scenario") {
      ++scenarios;
      const std::string& kind = words[2];
      play = kind == "default"         ? Begin<stance::WithDefault<Plain>>()
             : kind == "keyed"         ? Begin<Lettered>()
             : kind == "keyed-default" ? Begin<stance::WithDefault<Lettered>>()
                                       : Begin<Plain>(kind == "nullable");
      continue;
    }
    CAPTURE(number);
    REQUIRE(command + play(words) == line);
  }
  CHECK(scenarios == 50);
}
