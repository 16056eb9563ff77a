#pragma once

namespace stance::detail {

/// Sets a flag, and clears it at the end of the scope, also if that ends by an exception.
class ScopedFlag {
 public:
  explicit ScopedFlag(bool& flag) : flag_{flag} { flag = true; }
  ScopedFlag(const ScopedFlag&) = delete;
  ScopedFlag& operator=(const ScopedFlag&) = delete;
  ~ScopedFlag() { flag_ = false; }

 private:
  bool& flag_;
};

}  // namespace stance::detail
