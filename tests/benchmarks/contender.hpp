#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

/// One implementation of a workload, set up and ready to run.
class Run {
 public:
  virtual ~Run() = default;
  /// Comes before each step, and isn't measured.
  virtual void Prepare() {}
  /// The measured part. Returns how many requests or agents it handled.
  virtual std::size_t Step() = 0;
  /// So many steps are measured together, where they differ in their work.
  [[nodiscard]] virtual int StepsInRound() const { return 1; }
  [[nodiscard]] virtual std::uint64_t Checksum() const = 0;
};

/// Begins the name of each workload that is a real file. The tables give their mean.
inline constexpr const char* kGamePrefix = "game ";

struct Contender {
  std::string workload;
  std::string name;
  std::function<std::unique_ptr<Run>()> make;
  /// The contender of the same workload that its time is divided by.
  std::string baseline;
  /// The highest ratio that meets the project's goal, or 0 if there is none.
  double goal = 0;
};

inline std::vector<Contender>& Contenders() {
  static std::vector<Contender> contenders;
  return contenders;
}

constexpr std::uint64_t Mix(std::uint64_t checksum, std::uint32_t value) {
  return (checksum ^ value) * 0x100000001B3;
}

/// Mixes every word of each agent's `TBody`.
template <class TBody, class TAgent>
std::uint64_t ChecksumOf(const std::vector<TAgent>& agents) {
  std::uint64_t checksum = 0;
  for (const TBody& body : agents) {
    using Words = std::array<std::uint32_t, sizeof(TBody) / 4>;
    for (const std::uint32_t word : std::bit_cast<Words>(body)) checksum = Mix(checksum, word);
  }
  return checksum;
}

/// Always true, to initialise a variable with.
inline bool AddContender(Contender contender) {
  Contenders().push_back(std::move(contender));
  return true;
}
