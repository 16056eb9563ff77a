#pragma once

#include <cstdint>
#include <string>

#include "graph/random_graph.hpp"

namespace test {

/// The model's clock counts in these, of which a frame at 60 Hz is 20.
inline constexpr int kStepsInSecond = 1200;
inline constexpr int kFrame = 20;

/// The game code on both sides. Every call rolls the agent's dice and joins its trace, so one call
/// too many, too few or out of order shows.
struct Mind {
  void Note(Call call, int number) {
    trace =
        (trace ^ static_cast<std::uint64_t>(static_cast<int>(call) * 100 + number)) * 0x100000001B3;
  }
  bool Trigger(int odds) {
    Note(Call::Trigger, odds);
    return dice.OneIn(odds);
  }
  /// For what a hook or a trigger read from its context: the time in its state, and the two states
  /// of the change.
  void NoteContext(int time, const std::string& previous, const std::string& next) {
    Note(Call::Trigger, time);
    for (const char letter : previous + '>' + next) Note(Call::Trigger, letter);
  }
  /// Returns a guard's answer.
  template <class TSend, class TForce>
  bool Hook(Call call, int state, int states, TSend send, TForce force) {
    Note(call, state);
    if (dice.OneIn(12)) send(dice.Roll(kEvents));
    if (dice.OneIn(60)) force(dice.Roll(states));
    return !dice.OneIn(8);
  }

  /// A value that changes with every roll.
  [[nodiscard]] int Mood() const { return static_cast<int>(dice.seed >> 61); }

  Dice dice;
  int sides = 2 + dice.Roll(8);
  int delay = dice.Roll(12);
  std::uint64_t trace = 0;
};

}  // namespace test
