#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "stance/core/config.hpp"
#include "stance/graph/detail/instance.hpp"
#include "stance/graph/detail/relation.hpp"

// A comparison of a 32-bit member with a number, as one test that needs no call: is the
// word at this offset within this range? It makes such terms two to three times as fast.

namespace stance::detail {

enum class WordType : std::uint8_t { Signed, Unsigned, Float };

/// A 32-bit number that lies at the same place in every agent.
struct MemberWord {
  std::uint32_t offset;
  WordType type;
};

struct WordTest {
  /// Turns a negative float's bits around, so that floats are in the order of signed integers.
  static constexpr std::uint32_t kFloatFlip = 0x7FFFFFFF;

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool HoldsFor(const void* agent) const {
    const auto word = Load<std::uint32_t>(agent, offset);
    const auto sign = static_cast<std::uint32_t>(static_cast<std::int32_t>(word) >> 31);
    return (word ^ (sign & flip)) - first < count;
  }

  /// The same, for a member that is no float.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool HoldsForWhole(const void* agent) const {
    return Load<std::uint32_t>(agent, offset) - first < count;
  }

  /// Unless it holds for nothing.
  [[nodiscard]] WordTest Negated() const { return {offset, flip, first + count, 0 - count}; }

  std::uint32_t offset;
  std::uint32_t flip;
  std::uint32_t first;  ///< The range may wrap round.
  std::uint32_t count;
};

/// The test for `member RELATION number`. Empty if it holds for every word, as no range says that.
inline std::optional<WordTest> MakeWordTest(MemberWord member, Relation relation, double number) {
  // Keys count through the member's values from the least to the greatest, and leave out NaN.
  const bool isFloat = member.type == WordType::Float;
  constexpr std::int64_t kInfinity = 0x7F800000;
  const std::int64_t least = isFloat                           ? -kInfinity - 1
                             : member.type == WordType::Signed ? INT32_MIN
                                                               : 0;
  const std::int64_t end = isFloat ? kInfinity + 1 : least + (std::int64_t{1} << 32);

  // The first key whose value compares so. Floats are compared as keys too, since a processor may
  // be set to take the tiniest for zero.
  const auto firstThatIs = [&](Relation wanted) {
    if (isFloat) {
      const auto size = std::int64_t{std::bit_cast<std::uint32_t>(static_cast<float>(number)) &
                                     WordTest::kFloatFlip};
      if (size == 0) return std::int64_t{wanted == Relation::AtLeast ? -1 : 1};
      return (number < 0 ? -size - 1 : size) + (wanted == Relation::AtLeast ? 0 : 1);
    }
    std::int64_t low = least;
    for (std::int64_t high = end; low < high;) {
      const std::int64_t middle = low + (high - low) / 2;
      Compare(static_cast<double>(middle), wanted, number) ? high = middle : low = middle + 1;
    }
    return low;
  };
  const std::int64_t equal = firstThatIs(Relation::AtLeast);
  const std::int64_t greater = firstThatIs(Relation::Greater);

  const auto between = [&](std::int64_t from, std::int64_t to) -> std::optional<WordTest> {
    if (to - from > UINT32_MAX) return std::nullopt;
    return WordTest{member.offset, isFloat ? WordTest::kFloatFlip : 0,
                    static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to - from)};
  };
  switch (relation) {
    case Relation::Less:
      return between(least, equal);
    case Relation::AtMost:
      return between(least, greater);
    case Relation::Greater:
      return between(greater, end);
    case Relation::AtLeast:
      return between(equal, end);
    case Relation::Equal:
      return between(equal, greater);
    case Relation::Unequal:
      break;
  }
  return between(greater, equal + (std::int64_t{1} << 32));
}

}  // namespace stance::detail
