#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "stance/graph/detail/names/names.hpp"

namespace stance::detail {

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
