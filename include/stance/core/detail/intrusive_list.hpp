#pragma once

// A list that allocates nothing and owns nothing. It is one pointer, and it and its items may be
// destroyed in any order.

namespace stance::detail {

template <class T>
class IntrusiveList;

/// The base of a `T` that can be in one `IntrusiveList<T>`. It leaves the list when destroyed.
template <class T>
class IntrusiveListItem {
 public:
  IntrusiveListItem() = default;
  IntrusiveListItem(const IntrusiveListItem&) = delete;
  IntrusiveListItem& operator=(const IntrusiveListItem&) = delete;
  ~IntrusiveListItem() { LeaveList(); }

  /// False once the list is destroyed.
  [[nodiscard]] bool IsInList() const { return pointerToThis_ != nullptr; }

  /// Null for the last item.
  [[nodiscard]] T* Next() const { return static_cast<T*>(next_); }

 private:
  friend IntrusiveList<T>;

  void LeaveList() {
    if (!IsInList()) return;
    *pointerToThis_ = next_;
    if (next_ != nullptr) next_->pointerToThis_ = pointerToThis_;
    next_ = nullptr;
    pointerToThis_ = nullptr;
  }

  IntrusiveListItem* next_ = nullptr;
  IntrusiveListItem** pointerToThis_ = nullptr;  ///< The list's `first_`, or an item's `next_`.
};

template <class T>
class IntrusiveList {
 public:
  IntrusiveList() = default;
  IntrusiveList(const IntrusiveList&) = delete;
  IntrusiveList& operator=(const IntrusiveList&) = delete;
  ~IntrusiveList() {
    while (first_ != nullptr) first_->LeaveList();
  }

  /// Null if the list is empty.
  [[nodiscard]] T* First() const { return static_cast<T*>(first_); }

  /// Adds an item that is in no list, at the front.
  void Add(IntrusiveListItem<T>& item) {
    item.next_ = first_;
    item.pointerToThis_ = &first_;
    if (first_ != nullptr) first_->pointerToThis_ = &item.next_;
    first_ = &item;
  }

  /// Calls that member function of each item. It must not add or destroy any.
  template <class TMember, class... TArguments>
  void Call(TMember member, const TArguments&... arguments) const {
    for (T* item = First(); item != nullptr; item = item->Next()) (item->*member)(arguments...);
  }

 private:
  IntrusiveListItem<T>* first_ = nullptr;
};

}  // namespace stance::detail
