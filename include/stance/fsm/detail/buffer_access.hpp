#pragma once

#include <cstddef>

#include "stance/fsm/input_buffer.hpp"

namespace stance::detail {

/// What the inspector needs of an input buffer beyond its public calls.
struct BufferAccess {
  /// The `PriorityInputBuffer` that a buffer is, or is made of.
  template <class TMachine, std::size_t kCapacity>
  static const auto& CoreOf(const PriorityInputBuffer<TMachine, kCapacity>& buffer) {
    return buffer;
  }
  template <class TMachine>
  static const auto& CoreOf(const InputBuffer<TMachine>& buffer) {
    return buffer.buffer_;
  }

  template <class TCore>
  static const auto& PressesOf(const TCore& core) {
    return core.presses_;
  }
  template <class TCore>
  static auto& ListenersOf(const TCore& core) {
    return core.listeners_;
  }
};

}  // namespace stance::detail
