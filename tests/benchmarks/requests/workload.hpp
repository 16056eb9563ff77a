#pragma once

// One character with 8 states is asked for 2^19 changes, and refuses about 30% of them.

#include <benchmark/benchmark.h>

#include <array>
#include <random>
#include <vector>

#include "contender.hpp"

namespace requests {

/// The data and the rules that every contender shares.
struct Character {
  [[nodiscard]] bool CanExit(int state) const { return a >= 35 + 2 * state; }
  [[nodiscard]] bool CanEnter(int state) const { return b >= 49 - 2 * state; }
  void Exit(unsigned state) { ++exits[state]; }
  void Enter(unsigned state) {
    ++enters[state];
    hash = hash * 33 + state;
  }

  std::uint8_t a = 0;
  std::uint8_t b = 0;
  std::uint32_t hash = 0;
  std::array<std::uint32_t, 8> enters{};
  std::array<std::uint32_t, 8> exits{};
};

struct Request {
  std::uint8_t target, a, b;
};

inline std::vector<Request> MakeRequests(bool cycle) {
  std::mt19937 random{1};
  std::vector<Request> made;
  Character character;
  int state = 0;
  for (int i = 0; i < 1 << 19; ++i) {
    const int target = (state + 1 + (cycle ? 0 : static_cast<int>(random() % 7))) % 8;
    const bool noExit = i % 10 == 2 || i % 10 == 8;
    character.a = static_cast<std::uint8_t>(!cycle ? random() : noExit ? 0 : 200);
    character.b = static_cast<std::uint8_t>(!cycle ? random() : i % 10 == 5 ? 0 : 200);
    made.push_back({static_cast<std::uint8_t>(target), character.a, character.b});
    if (character.CanExit(state) && character.CanEnter(target)) state = target;
  }
  return made;
}

/// `TCharacter` is a `Character` that starts in state 0 and has `Ask(target)`.
template <class TCharacter>
class Driver : public Run {
 public:
  explicit Driver(bool cycle) : requests_{MakeRequests(cycle)} {}

  std::size_t Step() override {
    const auto owner = std::make_unique<TCharacter>();
    TCharacter& character = *owner;
    static_cast<Character&>(character) = {};  // Some contenders count their first enter.
    benchmark::DoNotOptimize(&character);
    for (const Request& request : requests_) {
      character.a = request.a;
      character.b = request.b;
      character.Ask(request.target);
      benchmark::ClobberMemory();
    }
    result_ = static_cast<const Character&>(character);
    return requests_.size();
  }

  [[nodiscard]] std::uint64_t Checksum() const override {
    std::uint64_t checksum = result_.hash;
    for (const std::uint32_t count : result_.enters) checksum = Mix(checksum, count);
    for (const std::uint32_t count : result_.exits) checksum = Mix(checksum, count);
    return checksum;
  }

 private:
  std::vector<Request> requests_;
  Character result_;
};

/// The goal applies to random requests.
template <class TCharacter>
bool Register(const std::string& name, const std::string& baseline, double goal = 0) {
  for (const bool cycle : {false, true}) {
    AddContender({cycle ? "requests, cycle" : "requests, random", name,
                  [cycle] { return std::make_unique<Driver<TCharacter>>(cycle); }, baseline,
                  cycle ? 0 : goal});
  }
  return true;
}

}  // namespace requests
