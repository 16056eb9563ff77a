#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "stance/graph/detail/containers/key_map.hpp"
#include "stance/graph/detail/names/names.hpp"

namespace stance::detail {

/// Finds a number by name in constant time, and allocates nothing to do so.
class NameIndex {
 public:
  static constexpr std::size_t kNone = ~std::size_t{0};

  struct Match {
    [[nodiscard]] bool Exists() const { return value != kNone; }
    [[nodiscard]] bool IsUnique() const { return Exists() && rival == kNone; }
    std::size_t value = kNone;
    std::size_t rival = kNone;  ///< Another that matches as well.
  };

  /// Names in different scopes never match.
  void Add(std::string_view name, std::size_t value, std::uint64_t scope = 0) {
    for (const Likeness likeness : kBestFirst) {
      Match& match = matches_[HashName(name, likeness, scope)];
      (match.Exists() ? match.rival : match.value) = value;
    }
  }

  [[nodiscard]] Match Find(std::string_view name, std::uint64_t scope = 0) const {
    for (const Likeness likeness : kBestFirst) {
      if (const Match match = FindHash(HashName(name, likeness, scope)); match.Exists())
        return match;
    }
    return {};
  }

  [[nodiscard]] Match FindHash(std::uint64_t hash) const {
    const Match* const found = matches_.Find(hash);
    return found != nullptr ? *found : Match{};
  }

 private:
  static constexpr Likeness kBestFirst[] = {Likeness::Exact, Likeness::AnyCase,
                                            Likeness::AnySuffix};

  KeyMap<Match> matches_;
};

}  // namespace stance::detail
