#pragma once

#include <string_view>
#include <utility>

#include "stance/core/config.hpp"

namespace stance {

/// A parameter that takes a file in memory: a string, or any contiguous range of bytes. It only
/// points at them, so don't keep one beyond the call.
class FileBytes {
 public:
  /// Takes text that ends in a null character. Null is an empty file.
  FileBytes(const char* text) : bytes_{text != nullptr ? text : ""} {}
  /// Takes anything with `data()` and `size()`, whose elements are bytes.
  template <class T>
    requires(sizeof(*std::declval<const T&>().data()) == 1)
  FileBytes(const T& range) : bytes_{reinterpret_cast<const char*>(range.data()), range.size()} {}

  /// The bytes.
  [[nodiscard]] std::string_view Get() const { return bytes_; }

 private:
  std::string_view bytes_;
};

}  // namespace stance
