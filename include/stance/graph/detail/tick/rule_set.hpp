#pragma once

#include <algorithm>
#include <cstdint>

#include "stance/graph/detail/program.hpp"
#include "stance/graph/detail/tick/short_list.hpp"

namespace stance::detail {

/// Some of a graph's rules, as one bit each. Only the blocks of 32 that have a member are kept, so
/// any 32 rules fit with no allocation, and so do all the rules of a file that has up to 1,024.
class RuleSet {
 public:
  STANCE_DETAIL_INLINE void Add(const Rule& rule) {
    if (blocks_.empty()) {
      blocks_.Add({rule.order / kBlockSize, MaskOf(rule)});
    } else {
      Insert(rule);
    }
  }

  [[nodiscard]] STANCE_DETAIL_INLINE bool Has(const Rule& rule) const {
    if (blocks_.empty()) return false;
    const std::size_t place = PlaceOf(rule);
    return IsBlockOf(rule, place) && (blocks_.begin()[place].bits & MaskOf(rule)) != 0;
  }

  void Clear() { blocks_.Keep(0); }

 private:
  static constexpr std::uint32_t kBlockSize = 32;

  struct Block {
    std::uint32_t number;
    std::uint32_t bits;
  };

  static std::uint32_t MaskOf(const Rule& rule) { return 1U << rule.order % kBlockSize; }

  STANCE_DETAIL_NOINLINE void Insert(const Rule& rule) {
    const std::size_t place = PlaceOf(rule);
    if (!IsBlockOf(rule, place)) {
      blocks_.Add({});
      std::copy_backward(blocks_.begin() + place, blocks_.end() - 1, blocks_.end());
      blocks_.begin()[place] = {rule.order / kBlockSize, 0};
    }
    blocks_.begin()[place].bits |= MaskOf(rule);
  }

  /// Where the rule's block is, or would be put.
  [[nodiscard]] STANCE_DETAIL_NOINLINE std::size_t PlaceOf(const Rule& rule) const {
    const auto isBefore = [&rule](Block block) { return block.number < rule.order / kBlockSize; };
    const Block* const place = std::partition_point(blocks_.begin(), blocks_.end(), isBefore);
    return static_cast<std::size_t>(place - blocks_.begin());
  }

  [[nodiscard]] bool IsBlockOf(const Rule& rule, std::size_t place) const {
    return place < blocks_.size() && blocks_.begin()[place].number == rule.order / kBlockSize;
  }

  ShortList<Block> blocks_;  ///< In the order of their numbers.
};

}  // namespace stance::detail
