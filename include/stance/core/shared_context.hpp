#pragma once

#include "stance/core/config.hpp"
#include "stance/core/detail/registry.hpp"

// Stance's few variables are shared by all the modules of a process, where the platform can do
// that. A Windows DLL has its own, so there the modules pass a pointer to one module's variables.

namespace stance {

/// The message lives until the handler returns. A handler may throw, which counts as a throw from
/// the hook that made the call, if one did. So what ran before it stays done.
using MisuseHandler = void (*)(const char* message);

namespace detail {

struct PublishedLink;
struct RunningHook;

/// What is in flight on one thread. Each points at a record on the stack, or is null.
struct ThreadGlobals {
  const PublishedLink* change;
  const RunningHook* sealedHook;
};

struct ModuleGlobals {
  MisuseHandler misuseHandler;
  ThreadGlobals& (*thread)();  ///< Set when the module opts in.
  Registry unjoinedBuffers;    ///< By their machines. fsm/detail/machine_link.hpp says why.
  Registry graphs;  ///< The loaded ones, by their marks, so that a message can name their files.
};

// NOLINTBEGIN(misc-definitions-in-headers): the linker keeps one of each.
STANCE_DETAIL_PROCESS_WIDE STANCE_DETAIL_THREAD_LOCAL ThreadGlobals ownThreadGlobals{};
STANCE_DETAIL_PROCESS_WIDE constinit ModuleGlobals ownGlobals{};
/// Null until this module opts in.
STANCE_DETAIL_PROCESS_WIDE constinit ModuleGlobals* sharedGlobals = nullptr;
// NOLINTEND(misc-definitions-in-headers)

STANCE_DETAIL_INLINE inline ThreadGlobals& Thread() {
  return STANCE_DETAIL_CHANCE(sharedGlobals != nullptr, 0.001) ? sharedGlobals->thread()
                                                               : ownThreadGlobals;
}

inline ModuleGlobals& Globals() { return sharedGlobals != nullptr ? *sharedGlobals : ownGlobals; }

}  // namespace detail

/// One pointer, to pass to another module.
class SharedContext {
  friend SharedContext GetSharedContext();
  friend void UseSharedContext(SharedContext context);
  explicit SharedContext(detail::ModuleGlobals& globals) : globals_{&globals} {}
  detail::ModuleGlobals* globals_;
};

/// Opts this module in, and returns what the others need. It must outlive them. Call this and
/// `UseSharedContext` outside any hook, before other threads use Stance.
inline SharedContext GetSharedContext() {
  if (detail::sharedGlobals == nullptr) {
    detail::ownGlobals.thread = []() -> auto& { return detail::ownThreadGlobals; };
    detail::sharedGlobals = &detail::ownGlobals;
  }
  return SharedContext{*detail::sharedGlobals};
}

/// Gives this module the other's `StateChange`, `KeyChange` and misuse handler.
inline void UseSharedContext(SharedContext context) { detail::sharedGlobals = context.globals_; }

}  // namespace stance
