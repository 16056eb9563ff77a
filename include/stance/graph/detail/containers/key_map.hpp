#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>

#include "stance/graph/detail/containers/list.hpp"

namespace stance::detail {

inline std::uint64_t AddressOf(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

/// A hash map whose keys are numbers, such as hashes or addresses. Every `T` shares one kind of
/// standard map, as each further kind is slow to compile.
template <class T>
class KeyMap {
 public:
  struct Entry {
    std::uint64_t key;
    T value;
  };

  /// Adds the key if it is new. The reference lasts until another is added.
  STANCE_DETAIL_NOINLINE T& operator[](std::uint64_t key) {
    std::size_t& number = numbers_[key];
    if (number == 0) {
      entries_.emplace_back().key = key;
      number = entries_.size();
    }
    return entries_[number - 1].value;
  }

  /// Null if there is none.
  [[nodiscard]] const T* Find(std::uint64_t key) const {
    const auto found = numbers_.find(key);
    return found != numbers_.end() && found->second != 0 ? &entries_[found->second - 1].value
                                                         : nullptr;
  }
  [[nodiscard]] bool Contains(std::uint64_t key) const { return Find(key) != nullptr; }

  /// In the order added.
  [[nodiscard]] const List<Entry>& Entries() const { return entries_; }

 private:
  std::unordered_map<std::uint64_t, std::size_t> numbers_;  ///< Of the entries, from 1.
  List<Entry> entries_;
};

/// Only its keys matter.
using KeySet = KeyMap<bool>;

}  // namespace stance::detail
