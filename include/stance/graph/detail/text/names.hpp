#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "stance/core/detail/hash.hpp"
#include "stance/graph/detail/text/characters.hpp"
#include "stance/graph/detail/text/key_map.hpp"

// How names match: exactly, else whatever their case, else also whatever their suffix.

namespace stance::detail {

constexpr char Lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + ('a' - 'A')) : letter;
}

constexpr bool SameLetters(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (Lower(a[i]) != Lower(b[i])) return false;
  }
  return true;
}

/// Without any `State` or `Trigger` suffix, unless that is the whole name.
constexpr std::string_view Stem(std::string_view name) {
  for (std::size_t before = 0; before != name.size();) {
    before = name.size();
    for (const std::string_view suffix : {"state", "trigger"}) {
      if (name.size() > suffix.size() &&
          SameLetters(name.substr(name.size() - suffix.size()), suffix)) {
        name.remove_suffix(suffix.size());
      }
    }
  }
  return name;
}

/// The part after the last dot.
constexpr std::string_view ShortName(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

constexpr std::size_t CountParts(std::string_view name) {
  std::size_t count = 1;
  for (const char letter : name) count += letter == '.' ? 1 : 0;
  return count;
}

/// So many parts of a dotted name, or all of it if it has fewer.
constexpr std::string_view FirstParts(std::string_view name, std::size_t count) {
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '.' && --count == 0) return name.substr(0, i);
  }
  return name;
}

/// Removes the first part of a dotted name, and its dot.
constexpr std::string_view TakePart(std::string_view& name) {
  const std::string_view part = name.substr(0, name.find('.'));
  name.remove_prefix(part.size() < name.size() ? part.size() + 1 : part.size());
  return part;
}

/// Whether a graph file could spell it: one word, or with `dots`, several.
constexpr bool IsName(std::string_view name, bool dots) {
  char32_t last = '.';
  while (!name.empty()) {
    const char32_t character = TakeCharacter(name);
    if (!IsNameCharacter(character) && !(dots && character == '.' && last != '.')) return false;
    last = character;
  }
  return last != '.';
}

STANCE_DETAIL_COLD inline std::string Quoted(std::string_view name) {
  return '\'' + Printable(name) + '\'';
}

enum class Likeness : std::uint8_t { Exact, AnyCase, AnySuffix };

constexpr std::uint64_t HashName(std::string_view name, Likeness likeness = Likeness::Exact,
                                 std::uint64_t scope = 0) {
  std::uint64_t hash = MixHash(kHashSeed, (scope * 4 + static_cast<std::uint64_t>(likeness)) << 8);
  hash ^= hash >> 29;
  do {
    const bool dot = name.find('.') != std::string_view::npos;
    const std::string_view part = TakePart(name);
    for (const char letter : likeness == Likeness::AnySuffix ? Stem(part) : part) {
      hash = MixHash(
          hash, static_cast<unsigned char>(likeness == Likeness::Exact ? letter : Lower(letter)));
    }
    if (dot) hash = MixHash(hash, '.');
  } while (!name.empty());
  return hash;
}

constexpr bool NamesMatch(std::string_view a, std::string_view b) {
  return HashName(a, Likeness::AnySuffix) == HashName(b, Likeness::AnySuffix);
}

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
  STANCE_DETAIL_NOINLINE void Add(std::string_view name, std::size_t value,
                                  std::uint64_t scope = 0) {
    for (const Likeness likeness : kBestFirst) {
      std::uint64_t& both = matches_.Add(HashName(name, likeness, scope));
      const std::uint64_t first = both & 0xFFFFFFFF;
      both = first != 0 ? first | std::uint64_t{value + 1} << 32 : value + 1;
    }
  }

  /// Adds `Ready`, `Gun.Ready` and so on for `Alive.Gun.Ready`, but not the whole if it has a dot.
  void AddEnds(std::string_view name, std::size_t value) {
    if (ShortName(name) == name) return Add(name, value);
    for (TakePart(name); !name.empty(); TakePart(name)) Add(name, value);
  }

  [[nodiscard]] STANCE_DETAIL_NOINLINE Match Find(std::string_view name,
                                                  std::uint64_t scope = 0) const {
    for (const Likeness likeness : kBestFirst) {
      const Match match = FindHash(HashName(name, likeness, scope));
      if (match.Exists()) return match;
    }
    return {};
  }

  /// `hash` is from `HashName`.
  [[nodiscard]] Match FindHash(std::uint64_t hash) const {
    const std::uint64_t* const both = matches_.Find(hash);
    if (both == nullptr) return {};
    return {static_cast<std::size_t>(*both & 0xFFFFFFFF) - 1,
            static_cast<std::size_t>(*both >> 32) - 1};
  }

 private:
  static constexpr Likeness kBestFirst[] = {Likeness::Exact, Likeness::AnyCase,
                                            Likeness::AnySuffix};

  KeyMap matches_;  ///< The low half is 1 more than the value, and the high half than any rival.
};

}  // namespace stance::detail
