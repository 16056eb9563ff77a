#pragma once

#include <cstdio>

#include "stance/core/config.hpp"
#include "stance/core/shared_context.hpp"

namespace stance {

namespace detail {

/// Always false, so that a failing call can return it.
STANCE_DETAIL_COLD inline bool Misuse(const char* message) {
  if (const MisuseHandler handler = Globals().misuseHandler) {
    handler(message);
  } else {
    std::fprintf(stderr, "stance: %s\n", message);
  }
  return false;
}

STANCE_DETAIL_COLD inline bool ChainTooLong() {
  static_assert(kMaxChainedChanges == 128, "The message below states the limit.");
  return Misuse(
      "One call caused a chain of 128 changes, so the next was dropped. Hooks are requesting each "
      "other's states in a loop: make one of those requests conditional, or leave it to the next "
      "update.");
}

}  // namespace detail

/// Null restores the default, which prints to stderr. Returns the handler that it replaces.
/// Call it before other threads use Stance.
inline MisuseHandler SetMisuseHandler(MisuseHandler handler) {
  const MisuseHandler replaced = detail::Globals().misuseHandler;
  detail::Globals().misuseHandler = handler;
  return replaced;
}

}  // namespace stance
