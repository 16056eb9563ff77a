#pragma once

// Checks what Stance promises itself, where misuse is what a game can get wrong. The tests and the
// fuzzers turn it on.

#ifdef STANCE_DETAIL_CHECK_INVARIANTS

#include <cstdio>
#include <cstdlib>

namespace stance::detail {
[[noreturn]] inline void InvariantBroken(const char* file, int line, const char* condition) {
  std::fprintf(stderr, "%s:%d: an invariant of Stance is broken: %s\n", file, line, condition);
  std::abort();
}
}  // namespace stance::detail

#define STANCE_DETAIL_INVARIANT(condition) \
  ((condition) ? void() : ::stance::detail::InvariantBroken(__FILE__, __LINE__, #condition))
#else
#define STANCE_DETAIL_INVARIANT(condition) static_cast<void>(sizeof(condition))
#endif
