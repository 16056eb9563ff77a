#pragma once

#include <cstdint>

namespace stance::detail {

enum class Relation : std::uint8_t { Less, AtMost, Greater, AtLeast, Equal, Unequal };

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
