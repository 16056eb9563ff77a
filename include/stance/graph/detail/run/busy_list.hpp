#pragma once

#include <array>
#include <cstdint>

#include "stance/core/config.hpp"
#include "stance/graph/detail/instance/instance_list.hpp"

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance::detail {

/// An entry in a thread's list of the agents that are being ticked or changed. It holds one agent
/// or a batch, and lives on the stack.
///
/// A hook may change another agent, whose hook changes a third, and so on for thousands. Each has
/// to be looked for in the list, so the nested entries of one agent also form a search tree.
class BusyEntry {
 public:
  /// Either `solo` or `batch` is null.
  STANCE_DETAIL_ALWAYS_INLINE BusyEntry(BusyEntry*& innermost, const InstanceData* solo,
                                        const InstanceList* batch)
      : solo_{solo}, batch_{batch}, innermost_{innermost}, outer_{innermost} {
    innermost = this;
    if (outer_ != nullptr) [[unlikely]]
      JoinOuter();
  }
  BusyEntry(const BusyEntry&) = delete;
  BusyEntry& operator=(const BusyEntry&) = delete;

  STANCE_DETAIL_ALWAYS_INLINE ~BusyEntry() {
    if (innermost_ != this || outer_ != nullptr) [[unlikely]] {
      Leave();
    } else {
      innermost_ = nullptr;
    }
  }

  /// The entry that holds the instance, from `entry` outwards, or null.
  STANCE_DETAIL_NOINLINE static BusyEntry* Search(BusyEntry* entry, const InstanceData& instance) {
    if (entry == nullptr) return nullptr;
    if (BusyEntry* root = entry->TreeRoot(); root != nullptr) {
      if (BusyEntry* const found = Descend(root, instance)) return found;
    }
    while (entry != nullptr && entry->IndexOf(instance) == entry->Count())
      entry = entry->OuterOutsideTree();
    return entry;
  }

  /// For an entry of one agent: whether an outer one holds it already.
  [[nodiscard]] bool OverlapsOuter() const {
    return outer_ != nullptr && nested_.linkToThis == nullptr;
  }

  [[nodiscard]] BusyEntry* Outer() const { return outer_; }
  /// The nearest outer entry that is a batch or the outermost, or null.
  [[nodiscard]] BusyEntry* OuterOutsideTree() const {
    return outer_ != nullptr ? nested_.nextOutsideTree : nullptr;
  }
  [[nodiscard]] bool IsInnermost() const { return innermost_ == this; }
  [[nodiscard]] bool IsBatch() const { return batch_ != nullptr; }
  [[nodiscard]] std::size_t Count() const { return batch_ != nullptr ? batch_->count : 1; }

  /// `Count()` if it doesn't hold the instance.
  [[nodiscard]] std::size_t IndexOf(const InstanceData& instance) const {
    if (batch_ != nullptr) return batch_->IndexOf(instance);
    return &instance == solo_ ? 0 : 1;
  }

 private:
  /// Set only in an entry that has an outer one, so that a plain tick doesn't pay for it.
  struct Nested {
    BusyEntry* nextOutsideTree;
    BusyEntry* treeRoot;
    BusyEntry** linkToThis;  ///< Null if this entry is not in the tree.
    std::array<BusyEntry*, 2> children;
  };

  [[nodiscard]] BusyEntry* TreeRoot() const {
    return outer_ != nullptr ? nested_.treeRoot : nullptr;
  }

  /// The link to the instance's entry, or the null link where that belongs. Each bit of a hash of
  /// its address picks a child, so the tree stays shallow with no balancing.
  static BusyEntry*& Descend(BusyEntry*& root, const InstanceData& instance) {
    std::uint64_t bits = reinterpret_cast<std::uintptr_t>(&instance) * 0x9E3779B97F4A7C15U;
    BusyEntry** link = &root;
    for (; *link != nullptr && (*link)->solo_ != &instance; bits <<= 1) {
      link = &(*link)->nested_.children[static_cast<std::size_t>(bits >> 63)];
    }
    return *link;
  }

  STANCE_DETAIL_NOINLINE void JoinOuter() {
    const bool outerIsInTree = outer_->outer_ != nullptr && !outer_->IsBatch();
    nested_ = {
        outerIsInTree ? outer_->nested_.nextOutsideTree : outer_, outer_->TreeRoot(), nullptr, {}};
    if (IsBatch() || Search(outer_, *solo_) != nullptr) return;
    nested_.linkToThis = &Descend(nested_.treeRoot, *solo_);
    *nested_.linkToThis = this;
  }

  /// Entries end innermost first, so this is a leaf of the tree. The exception is a hook that has
  /// yielded to another fiber. The entries inside this one then leave, and join again without it.
  STANCE_DETAIL_NOINLINE void Leave() {
    BusyEntry* const inner = innermost_;
    if (inner->outer_ != nullptr && inner->nested_.linkToThis != nullptr) {
      *inner->nested_.linkToThis = nullptr;
    }
    innermost_ = inner->outer_;
    if (inner == this) return;
    Leave();
    inner->outer_ = innermost_;
    innermost_ = inner;
    if (inner->outer_ != nullptr) inner->JoinOuter();
  }

  const InstanceData* solo_;
  const InstanceList* batch_;
  BusyEntry*& innermost_;
  BusyEntry* outer_;
  Nested nested_;
};

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
