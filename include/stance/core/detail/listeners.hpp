#pragma once

// How one part of Stance follows another: a history or a log follows a machine, and a log follows a
// buffer. The list is one pointer and allocates nothing. It and its members may be destroyed in any
// order.

namespace stance::detail {

template <class TNews>
class Listeners;

/// A place in one list, which it leaves when destroyed. By itself it hears only that the list is
/// gone.
class ListMember {
 public:
  ListMember() = default;
  ListMember(const ListMember&) = delete;
  ListMember& operator=(const ListMember&) = delete;
  virtual ~ListMember() { Leave(); }

  [[nodiscard]] bool IsInList() const { return pointerToThis_ != nullptr; }

  void Leave() {
    if (!IsInList()) return;
    *pointerToThis_ = next_;
    if (next_ != nullptr) next_->pointerToThis_ = pointerToThis_;
    next_ = nullptr;
    pointerToThis_ = nullptr;
  }

 private:
  template <class>
  friend class Listeners;

  /// It has left the list by then.
  virtual void OnListDestroyed() {}

  ListMember* next_ = nullptr;
  ListMember** pointerToThis_ = nullptr;  ///< The list's `first_`, or a member's `next_`.
  bool hears_ = false;                    ///< It is a `Listener`. Those come first.
};

/// Unlike the game's observer, it makes no call on what it follows, and destroys nothing.
template <class TNews>
class Listener : public ListMember {
 public:
  virtual void Hear(const TNews& news) = 0;
};

template <class TNews>
class Listeners {
 public:
  Listeners() = default;
  Listeners(const Listeners&) = delete;
  Listeners& operator=(const Listeners&) = delete;
  ~Listeners() {
    while (ListMember* const member = first_) {
      member->Leave();
      member->OnListDestroyed();
    }
  }

  /// Whether any member hears news.
  [[nodiscard]] bool IsHeard() const { return first_ != nullptr && first_->hears_; }

  /// It must be in no list.
  void Add(Listener<TNews>& listener) {
    static_cast<ListMember&>(listener).hears_ = true;
    Insert(listener, &first_);
  }

  /// Adds a member that only needs to know when the list is destroyed.
  void AddSilent(ListMember& member) {
    ListMember** place = &first_;
    while (*place != nullptr && (*place)->hears_) place = &(*place)->next_;
    Insert(member, place);
  }

  template <class TCall>
  void ForEach(TCall call) const {
    for (ListMember* member = first_; member != nullptr && member->hears_; member = member->next_) {
      call(static_cast<Listener<TNews>&>(*member));
    }
  }

  void Tell(const TNews& news) const {
    ForEach([&](Listener<TNews>& listener) { listener.Hear(news); });
  }

 private:
  static void Insert(ListMember& member, ListMember** place) {
    member.next_ = *place;
    member.pointerToThis_ = place;
    if (*place != nullptr) (*place)->pointerToThis_ = &member.next_;
    *place = &member;
  }

  ListMember* first_ = nullptr;
};

}  // namespace stance::detail
