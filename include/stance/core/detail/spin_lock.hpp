#pragma once

#include <atomic>

namespace stance::detail {

/// For a few instructions on a rare path. Unlike `std::mutex`, it is on every platform, needs no
/// constructor or destructor to run, and is quick to compile.
class SpinLock {
 public:
  /// Holds the lock for as long as it lives.
  class Held {
   public:
    explicit Held(SpinLock& lock) : lock_{lock} {
      while (lock_.isHeld_.exchange(true, std::memory_order_acquire)) continue;
    }
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    ~Held() { lock_.isHeld_.store(false, std::memory_order_release); }

   private:
    SpinLock& lock_;
  };

 private:
  std::atomic<bool> isHeld_ = false;
};

}  // namespace stance::detail
