#pragma once

#include <cstdint>

#include "stance/core/config.hpp"

// A variable in a header is separate in each DLL, and in each shared object with hidden symbols.
// So modules that are to see each other's changes pass a pointer to one module's variables.

namespace stance {

/// The message lives until the handler returns. A handler may throw, which counts as a throw from
/// the hook that made the call, if one did. So what ran before it stays done.
using MisuseHandler = void (*)(const char* message);

namespace detail {

/// A change in flight, in a list that all modules and all state types share.
struct SharedLink {
  const SharedLink* outer;
  std::uint64_t type;
  const void* record;
};

inline const SharedLink*& InnermostLink() {
  static STANCE_DETAIL_THREAD_LOCAL const SharedLink* innermost = nullptr;
  return innermost;
}

struct ModuleGlobals {
  MisuseHandler misuseHandler = nullptr;
  const SharedLink*& (*innermostLink)() = &InnermostLink;
};

inline constinit ModuleGlobals ownGlobals;
/// Null until this module opts in.
inline constinit ModuleGlobals* sharedGlobals = nullptr;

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
  return SharedContext{*(detail::sharedGlobals = &detail::Globals())};
}

/// Gives this module the other's `StateChange`, `KeyChange` and misuse handler.
inline void UseSharedContext(SharedContext context) { detail::sharedGlobals = context.globals_; }

}  // namespace stance
