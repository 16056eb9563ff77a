#pragma once

#include <string>
#include <utility>
#include <vector>

#include "stance/core/misuse.hpp"
#include "stance/graph/diagnostic.hpp"

namespace stance {

/// A graph or a definition, unless there were errors. It may have warnings either way.
template <class T>
class [[nodiscard]] LoadResult {
 public:
  /// It is a success unless a diagnostic is an error.
  LoadResult(T value, std::vector<Diagnostic> diagnostics)
      : value_{std::move(value)}, diagnostics_{std::move(diagnostics)} {
    for (const Diagnostic& diagnostic : diagnostics_) {
      if (diagnostic.severity == Severity::Error) loaded_ = false;
    }
  }

  /// False if there was an error.
  explicit operator bool() const { return loaded_; }

  /// The value. After a failed load, each of these five is misuse, and gives one that can't be run.
  const T& operator*() const& { return Checked(); }
  /// The value, to change.
  T& operator*() & { return const_cast<T&>(Checked()); }
  /// The value, moved out.
  T operator*() && { return std::move(**this); }
  /// A member of the value.
  const T* operator->() const { return &Checked(); }
  /// A member of the value, to change.
  T* operator->() { return &**this; }

  /// In the order of the file.
  [[nodiscard]] const std::vector<Diagnostic>& Diagnostics() const { return diagnostics_; }

  /// Every error and warning, ready to print. Empty if there is none.
  [[nodiscard]] std::string Report() const {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics_) text += ToString(diagnostic);
    return text;
  }

 private:
  [[nodiscard]] const T& Checked() const {
    if (!loaded_) {
      detail::Misuse(("The result of a failed load was used. Test it first, and print its "
                      "Report():\n" +
                      Report())
                         .c_str());
    }
    return value_;
  }

  T value_;
  std::vector<Diagnostic> diagnostics_;
  bool loaded_ = true;
};

}  // namespace stance
