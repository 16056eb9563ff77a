#pragma once

#include <cstddef>
#include <type_traits>

#include "stance/core/config.hpp"

// This is not in graph/, because inspect/ needs it and includes no graph header.

namespace stance::detail {

/// The size of the smallest `SizedGraphInstance`.
inline constexpr std::size_t kLeastInstanceBytes = 32;

/// An agent that is too small to hold its own instance is a handle, unless it is polymorphic. That
/// one is the base of something larger, which a copy would slice.
template <class TAgent>
concept Handle = sizeof(TAgent) < kLeastInstanceBytes && !std::is_polymorphic_v<TAgent>;

}  // namespace stance::detail
