#pragma once

#include <cstdint>

namespace stance::detail {

enum class Relation : std::uint8_t { Less, AtMost, Greater, AtLeast, Equal, Unequal };

/// The same relation, for when its two sides change places.
constexpr Relation Mirrored(Relation relation) {
  return relation == Relation::Less      ? Relation::Greater
         : relation == Relation::Greater ? Relation::Less
         : relation == Relation::AtMost  ? Relation::AtLeast
         : relation == Relation::AtLeast ? Relation::AtMost
                                         : relation;
}

/// NaN is unequal to everything, and nothing else.
template <class T>
constexpr bool Compare(T left, Relation relation, T right) {
  switch (relation) {
    case Relation::Less:
      return left < right;
    case Relation::AtMost:
      return left <= right;
    case Relation::Greater:
      return left > right;
    case Relation::AtLeast:
      return left >= right;
    case Relation::Equal:
      return left == right;
    case Relation::Unequal:
      break;
  }
  return left != right;
}

}  // namespace stance::detail
