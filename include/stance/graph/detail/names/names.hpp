#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "stance/core/hash.hpp"
#include "stance/graph/detail/names/characters.hpp"

// How names match: exactly, else whatever their case, else also whatever their suffix.

namespace stance::detail {

constexpr char Lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + ('a' - 'A')) : letter;
}

constexpr bool SameLetters(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, Lower, Lower);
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

inline std::string Quoted(std::string_view name) { return '\'' + Printable(name) + '\''; }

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
    const auto found = matches_.find(hash);
    return found != matches_.end() ? found->second : Match{};
  }

 private:
  static constexpr Likeness kBestFirst[] = {Likeness::Exact, Likeness::AnyCase,
                                            Likeness::AnySuffix};

  std::unordered_map<std::uint64_t, Match> matches_;
};

/// Picks, from the names offered, the one that a misspelt name most likely meant.
class NearestName {
 public:
  explicit NearestName(std::string_view wanted)
      : wanted_{Stem(wanted)}, best_{std::clamp<std::size_t>(wanted_.size() / 2, 1, 8) + 1} {}

  /// A nested state's short name is tried too, and its full name suggested.
  void Offer(std::string_view name) {
    for (const std::string_view form : {name, ShortName(name)}) {
      if (const std::size_t distance = Distance(Stem(form)); distance < best_) {
        best_ = distance;
        name_ = name;
      }
      if (name.find('.') == std::string_view::npos) break;
    }
  }

  /// Empty if none is near.
  [[nodiscard]] const std::string& Name() const { return name_; }

 private:
  /// Edits, where a swap of neighbours is one. Gives up once it can't beat the best so far.
  std::size_t Distance(std::string_view name) {
    const std::size_t width = wanted_.size() + 1;
    if (name.size() >= wanted_.size() + best_ || wanted_.size() >= name.size() + best_)
      return best_;
    rows_.assign(3 * width, best_);
    std::size_t* older = rows_.data();
    std::size_t* above = older + width;
    std::size_t* row = above + width;
    for (std::size_t j = 0; j < width; ++j) above[j] = j;
    for (std::size_t i = 1; i <= name.size(); ++i) {
      const char letter = Lower(name[i - 1]);
      // Cells further from the diagonal are worse than the best.
      const std::size_t first = i > best_ ? i - best_ : 1;
      std::size_t least = row[first - 1] = i;
      for (std::size_t j = first; j < width && j <= i + best_; ++j) {
        const std::size_t change = above[j - 1] + (letter == Lower(wanted_[j - 1]) ? 0 : 1);
        row[j] = (std::min)((std::min)(above[j], row[j - 1]) + 1, change);
        if (i > 1 && j > 1 && letter == Lower(wanted_[j - 2]) &&
            Lower(name[i - 2]) == Lower(wanted_[j - 1])) {
          row[j] = (std::min)(row[j], older[j - 2] + 1);
        }
        least = (std::min)(least, row[j]);
      }
      if (least >= best_) return best_;
      std::swap(older, above);
      std::swap(above, row);
    }
    return above[width - 1];
  }

  std::string_view wanted_;
  std::size_t best_;
  std::string name_;
  std::vector<std::size_t> rows_;
};

}  // namespace stance::detail
