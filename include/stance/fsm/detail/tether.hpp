#pragma once

#include "stance/core/config.hpp"

namespace stance::detail {

// An anchor and its tethers know of each other, and either side may be destroyed first. They form
// a ring, so each costs one pointer and nothing is allocated.

class Tether;

class Anchor {
 public:
  Anchor() = default;
  // A copy is another object: tethers stay with the original.
  Anchor(const Anchor& /*other*/) {}
  Anchor& operator=(const Anchor& /*other*/) { return *this; }  // NOLINT(*-self-assignment)
  ~Anchor() {
    for (Link* link = &ring_; link->next != nullptr;) {
      Link* const next = link->next;
      link->next = nullptr;
      link = next;
    }
  }

  [[nodiscard]] bool IsTethered() const { return ring_.next != nullptr; }

 private:
  friend class Tether;

  struct Link {
    Link* next = nullptr;
  };
  Link ring_;
};

class Tether {
 public:
  Tether() = default;
  explicit Tether(Anchor& anchor) { Tie(anchor); }
  Tether(const Tether&) = delete;
  Tether& operator=(const Tether&) = delete;
  ~Tether() { Release(); }

  /// False once the anchor is destroyed.
  [[nodiscard]] bool IsTied() const { return link_.next != nullptr; }

  /// The tether must be loose.
  STANCE_DETAIL_NOINLINE void Tie(Anchor& anchor) {
    link_.next = anchor.IsTethered() ? anchor.ring_.next : &anchor.ring_;
    anchor.ring_.next = &link_;
  }

  void Release() {
    if (IsTied()) Unlink();
  }

 private:
  STANCE_DETAIL_NOINLINE void Unlink() {
    Anchor::Link* before = link_.next;
    while (before->next != &link_) before = before->next;
    before->next = before == link_.next ? nullptr : link_.next;
    link_.next = nullptr;
  }

  Anchor::Link link_;
};

}  // namespace stance::detail
