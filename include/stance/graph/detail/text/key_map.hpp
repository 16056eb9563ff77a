#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "stance/core/config.hpp"

namespace stance::detail {

/// A hash table from one word to another. It stands in for `std::unordered_map`, which allocates
/// for each item, and slows a game's build with each pair of types that it is used for.
class KeyMap {
 public:
  /// For a key or a value.
  static std::uint64_t WordOf(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address);
  }

  /// Null if there is none. It lasts until the next `Add`.
  [[nodiscard]] STANCE_DETAIL_INLINE const std::uint64_t* Find(std::uint64_t key) const {
    if (count_ == 0) return nullptr;
    const std::uint64_t* const entry = &words_[PlaceOf(key)];
    return entry[0] != 0 ? entry + 1 : nullptr;
  }

  [[nodiscard]] bool Has(std::uint64_t key) const { return Find(key) != nullptr; }

  /// Returns the key's value, which is `value` unless it had one. It lasts until the next `Add`.
  STANCE_DETAIL_NOINLINE std::uint64_t& Add(std::uint64_t key, std::uint64_t value = 0) {
    if (4 * (count_ + 1) > words_.size()) Grow();
    const std::size_t place = PlaceOf(key);
    if (words_[place] == 0) {
      words_[place] = key ^ kUnlikelyKey;
      words_[place + 1] = value;
      ++count_;
    }
    return words_[place + 1];
  }

  [[nodiscard]] std::size_t size() const { return count_; }

 private:
  /// Keys are stored with these bits flipped, so that 0 is an empty entry and yet a valid key.
  static constexpr std::uint64_t kUnlikelyKey = 0x9E3779B97F4A7C15;

  /// Of the key's entry, or of the empty one where it would be put.
  [[nodiscard]] STANCE_DETAIL_INLINE std::size_t PlaceOf(std::uint64_t key) const {
    const std::uint64_t stored = key ^ kUnlikelyKey;
    auto place = static_cast<std::size_t>(stored * kUnlikelyKey >> shift_) * 2;
    while (words_[place] != stored && words_[place] != 0) place = (place + 2) & (words_.size() - 1);
    return place;
  }

  void Grow() {
    std::vector<std::uint64_t> old(words_.empty() ? 32 : 2 * words_.size());
    shift_ = words_.empty() ? 60 : shift_ - 1;
    words_.swap(old);
    for (std::size_t i = 0; i < old.size(); i += 2) {
      if (old[i] == 0) continue;
      const std::size_t place = PlaceOf(old[i] ^ kUnlikelyKey);
      words_[place] = old[i];
      words_[place + 1] = old[i + 1];
    }
  }

  std::vector<std::uint64_t> words_;  ///< Each entry is a key and a value. At most half are used.
  std::size_t count_ = 0;
  unsigned shift_ = 0;  ///< It leaves as many bits as number the entries.
};

}  // namespace stance::detail
