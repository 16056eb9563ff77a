#pragma once

namespace stance::detail {

/// Makes a record the calling thread's current one of its type, and restores the outer one after.
template <class TRecord>
class Published {
 public:
  explicit Published(const TRecord& record) : outer_{current_} { current_ = &record; }
  Published(const Published&) = delete;
  Published& operator=(const Published&) = delete;
  ~Published() { current_ = outer_; }

  static const TRecord* Current() { return current_; }

 private:
  // Constant-initialised: a dynamic initialiser would be checked on every access.
  static inline constinit thread_local const TRecord* current_ = nullptr;

  const TRecord* outer_;
};

}  // namespace stance::detail
