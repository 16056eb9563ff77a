#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "stance/graph/detail/containers/list.hpp"
#include "stance/graph/detail/names/names.hpp"

namespace stance::detail {

/// Picks, from the names offered, the one that a misspelt name most likely meant.
class NearestName {
 public:
  explicit NearestName(std::string_view wanted)
      : wanted_{Stem(wanted)}, best_{std::clamp<std::size_t>(wanted_.size() / 2, 1, 8) + 1} {}

  /// Before any offer. Unless this is called, a longer name may be further off.
  void AllowEdits(std::size_t most) { best_ = most + 1; }

  /// Counts work that was done in finding names to offer.
  void Spend(std::size_t work) { work_ += work; }

  /// A nested state's short name is tried too, and its full name suggested.
  void Offer(std::string_view name) {
    work_ += 4;
    for (const std::string_view form : {name, ShortName(name)}) {
      if (const std::size_t distance = Distance(Stem(form), wanted_); distance < best_) {
        best_ = distance;
        name_ = name;
      }
      if (name.find('.') == std::string_view::npos) break;
    }
  }

  /// Empty if none is near.
  [[nodiscard]] const std::string& Name() const { return name_; }

  /// The steps taken so far, each of a few instructions.
  [[nodiscard]] std::size_t Work() const { return work_; }

 private:
  /// Edits, where a swap of neighbours is one. Gives up once it can't beat the best so far.
  std::size_t Distance(std::string_view name, std::string_view wanted) {
    if (name.size() >= wanted.size() + best_ || wanted.size() >= name.size() + best_) return best_;
    // Long names mostly differ in one place, and what they share at either end costs no edit.
    work_ += name.size() / 8;
    while (!name.empty() && !wanted.empty() && name.front() == wanted.front()) {
      name.remove_prefix(1);
      wanted.remove_prefix(1);
    }
    while (!name.empty() && !wanted.empty() && name.back() == wanted.back()) {
      name.remove_suffix(1);
      wanted.remove_suffix(1);
    }
    const std::size_t width = wanted.size() + 1;
    work_ += width;
    rows_.resize(3 * width);
    for (std::size_t i = 0; i < 3 * width; ++i) rows_[i] = best_;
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
        const std::size_t change = above[j - 1] + (letter == Lower(wanted[j - 1]) ? 0 : 1);
        row[j] = (std::min)((std::min)(above[j], row[j - 1]) + 1, change);
        if (i > 1 && j > 1 && letter == Lower(wanted[j - 2]) &&
            Lower(name[i - 2]) == Lower(wanted[j - 1])) {
          row[j] = (std::min)(row[j], older[j - 2] + 1);
        }
        least = (std::min)(least, row[j]);
      }
      work_ += 2 * best_;
      if (least >= best_) return best_;
      std::swap(older, above);
      std::swap(above, row);
    }
    return above[width - 1];
  }

  std::string_view wanted_;
  std::size_t best_;
  std::size_t work_ = 0;
  std::string name_;
  List<std::size_t> rows_;
};

}  // namespace stance::detail
