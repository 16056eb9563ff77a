#pragma once

#include <cstdint>

#include "stance/core/detail/intrusive_list.hpp"
#include "stance/fsm/key_ref.hpp"

namespace stance::detail {

/// What can happen to a press without its machine hearing of it.
enum class PressEvent : std::uint8_t {
  HeldBack,   ///< The buffer's condition said no. The press waits.
  Outranked,  ///< Another press entered first. This one waits.
  Expired,
  Replaced,  ///< The buffer was full, and a new press took its slot.
  NoRoom,    ///< The buffer was full of presses of a higher priority.
  Cleared,
  HookThrew,
};

/// Follows an input buffer, as a log does. It makes no call on the buffer.
template <class TTarget>
class PressListener : public IntrusiveListItem<PressListener<TTarget>> {
 public:
  virtual ~PressListener() = default;
  virtual void OnPress(const KeyView<TTarget>& target, PressEvent event) = 0;
};

}  // namespace stance::detail
