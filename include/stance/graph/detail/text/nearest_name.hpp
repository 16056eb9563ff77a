#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "stance/graph/detail/text/names.hpp"

namespace stance::detail {

/// The edits that turn one name into the other, whatever their case. A swap of neighbours is one.
/// The result is `tooFar` if it would be that or more.
inline std::size_t EditDistance(std::string_view a, std::string_view b, std::size_t tooFar) {
  if (a.size() >= b.size() + tooFar || b.size() >= a.size() + tooFar) return tooFar;
  // What they share at either end costs no edit.
  while (!a.empty() && !b.empty() && a.front() == b.front()) a.remove_prefix(1), b.remove_prefix(1);
  while (!a.empty() && !b.empty() && a.back() == b.back()) a.remove_suffix(1), b.remove_suffix(1);

  const auto same = [&](std::size_t i, std::size_t j) {
    return Lower(a[i - 1]) == Lower(b[j - 1]);
  };
  std::vector<std::size_t> above(b.size() + 1);
  for (std::size_t j = 0; j <= b.size(); ++j) above[j] = j;
  std::vector<std::size_t> older = above;
  std::vector<std::size_t> row = above;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::size_t least = row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = (std::min)({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = (std::min)(row[j], older[j - 2] + 1);
      }
      least = (std::min)(least, row[j]);
    }
    if (least >= tooFar) return tooFar;
    older.swap(above);
    above.swap(row);
  }
  return (std::min)(above.back(), tooFar);
}

/// Picks, from the names offered, the one that a misspelt name most likely meant.
class NearestName {
 public:
  /// A longer name may be further off.
  explicit NearestName(std::string_view wanted)
      : NearestName{wanted, std::clamp<std::size_t>(Stem(wanted).size() / 2,
                                                    IsDecomposed(wanted) ? 3 : 1, 8)} {}
  NearestName(std::string_view wanted, std::size_t mostEdits)
      : wanted_{Stem(wanted)}, best_{mostEdits + 1} {}

  /// A nested state's short name is tried too, and its full name suggested.
  void Offer(std::string_view name) {
    // An accent that is a character of its own is three bytes away from the composed letter.
    const std::size_t accent = IsDecomposed(name) && !IsDecomposed(wanted_) ? 2 : 0;
    for (const std::string_view form : {name, ShortName(name)}) {
      const std::size_t distance = EditDistance(Stem(form), wanted_, best_ + accent);
      if (distance < best_ + accent) {
        best_ = (std::min)(best_, distance);
        name_ = name;
      }
      if (ShortName(name) == name) break;
    }
  }

  /// Empty if none is near.
  [[nodiscard]] const std::string& Name() const { return name_; }

 private:
  std::string_view wanted_;
  std::size_t best_;
  std::string name_;
};

}  // namespace stance::detail
