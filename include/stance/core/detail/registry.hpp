#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>

#include "stance/core/config.hpp"
#include "stance/core/detail/hash.hpp"
#include "stance/core/detail/spin_lock.hpp"

namespace stance::detail {

/// Finds live objects by a number, from any thread. It allocates nothing: the entries are the nodes
/// of a tree, in which the bits of a key's hash lead the way.
class Registry {
 public:
  /// A place in one registry, which it leaves when destroyed.
  class Entry {
   public:
    Entry() = default;
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() { Unregister(); }

    [[nodiscard]] bool IsRegistered() const { return registry_ != nullptr; }

    void Unregister() {
      if (IsRegistered()) registry_->Remove(*this);
    }

   private:
    friend Registry;

    /// Which child leads to it from that depth. Entries of one key are told apart by address.
    [[nodiscard]] std::uint64_t SideAt(unsigned depth) const {
      return Side(depth < 64 ? key_ : reinterpret_cast<std::uintptr_t>(this), depth);
    }

    Registry* registry_ = nullptr;
    std::uint64_t key_ = 0;
    Entry* children_[2]{};
  };

  /// It must be in none. Several may have one key.
  STANCE_DETAIL_NOINLINE void Add(Entry& entry, std::uint64_t key) {
    entry.registry_ = this;
    entry.key_ = key;
    const SpinLock::Held held{lock_};
    *FindLink(entry) = &entry;
    hasAny_.store(true, std::memory_order_relaxed);
  }

  /// Calls `visit` with one entry of that key, if there is any. The lock is held meanwhile.
  template <class TVisit>
  void Find(std::uint64_t key, TVisit visit) {
    if (!hasAny_.load(std::memory_order_relaxed)) return;
    const SpinLock::Held held{lock_};
    Entry* entry = root_;
    for (unsigned depth = 0; entry != nullptr && entry->key_ != key; ++depth)
      entry = entry->children_[Side(key, depth)];
    if (entry != nullptr) visit(*entry);
  }

 private:
  static std::uint64_t Side(std::uint64_t key, unsigned depth) {
    return Avalanche(key) >> depth % 64 & 1;
  }

  /// What points at the entry, or would if it were added.
  Entry** FindLink(const Entry& entry) {
    Entry** link = &root_;
    for (unsigned depth = 0; *link != nullptr && *link != &entry; ++depth)
      link = &(*link)->children_[entry.SideAt(depth)];
    return link;
  }

  /// Any leaf below it may take its place.
  STANCE_DETAIL_NOINLINE void Remove(Entry& entry) {
    const SpinLock::Held held{lock_};
    Entry** const link = FindLink(entry);
    Entry** last = link;
    while ((*last)->children_[0] != nullptr || (*last)->children_[1] != nullptr)
      last = &(*last)->children_[(*last)->children_[0] != nullptr ? 0 : 1];
    Entry& leaf = **last;
    *last = nullptr;
    if (&leaf != &entry) *link = &leaf;
    for (const int side : {0, 1}) {
      leaf.children_[side] = entry.children_[side];
      entry.children_[side] = nullptr;
    }
    entry.registry_ = nullptr;
    hasAny_.store(root_ != nullptr, std::memory_order_relaxed);
  }

  Entry* root_ = nullptr;
  std::atomic<bool> hasAny_ = false;
  SpinLock lock_;
};

}  // namespace stance::detail
