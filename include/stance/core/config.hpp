#pragma once

// The only place that holds the version. CMake reads it from here.
#define STANCE_VERSION_MAJOR 2
#define STANCE_VERSION_MINOR 1
#define STANCE_VERSION_PATCH 0

// MSVC gives its true language version only in _MSVC_LANG.
#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) <= 201703L
#error "Stance needs C++20. Compile with -std=c++20, or /std:c++20 for MSVC."
#endif

#if defined(__GNUC__) || defined(__clang__)
#ifdef __OPTIMIZE__
#define STANCE_DETAIL_INLINE __attribute__((always_inline))
#else
#define STANCE_DETAIL_INLINE  // Debug builds keep their call stacks.
#endif
// For the small steps of a graph's tick, whose calls would be most of a debug build's time.
#define STANCE_DETAIL_ALWAYS_INLINE __attribute__((always_inline))
#define STANCE_DETAIL_NOINLINE __attribute__((noinline))
#define STANCE_DETAIL_COLD __attribute__((noinline, cold))
#define STANCE_DETAIL_CHANCE(condition, chance) \
  (__builtin_expect_with_probability(condition, 1, chance) != 0)
#define STANCE_DETAIL_PREFETCH(address) __builtin_prefetch(address, 0, 2)
#define STANCE_DETAIL_FUNCTION_SIGNATURE __PRETTY_FUNCTION__
#else
#define STANCE_DETAIL_CHANCE(condition, chance) (condition)
#define STANCE_DETAIL_PREFETCH(address) static_cast<void>(address)
#define STANCE_DETAIL_FUNCTION_SIGNATURE __FUNCSIG__
#define STANCE_DETAIL_INLINE
#define STANCE_DETAIL_ALWAYS_INLINE
#define STANCE_DETAIL_NOINLINE __declspec(noinline)
#define STANCE_DETAIL_COLD __declspec(noinline)
#endif

// For a variable whose initialiser is a constant. Saying so spares each access a check, but MSVC
// has had bugs with the two keywords together.
#if defined(_MSC_VER) && !defined(__clang__)
#define STANCE_DETAIL_THREAD_LOCAL thread_local
#else
#define STANCE_DETAIL_THREAD_LOCAL constinit thread_local
#endif

// Defines one variable for the whole process, even in libraries that hide their symbols. It is weak
// and not inline, because glibc never unloads a library that exports an inline variable.
#if (defined(__ELF__) || defined(__APPLE__)) && !defined(__EMSCRIPTEN__)
#define STANCE_DETAIL_PROCESS_WIDE __attribute__((weak, visibility("default")))
#else
#define STANCE_DETAIL_PROCESS_WIDE inline
#endif

// Around code that points at a record on the stack. g++ doesn't see the destructor take it back.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
#define STANCE_DETAIL_BEGIN_STACK_POINTERS \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wdangling-pointer\"")
#define STANCE_DETAIL_END_STACK_POINTERS _Pragma("GCC diagnostic pop")
#else
#define STANCE_DETAIL_BEGIN_STACK_POINTERS
#define STANCE_DETAIL_END_STACK_POINTERS
#endif

// Ends the declaration of a template that only a mistake would call. It is `= delete`, with the
// advice placed where the compiler's one error will show it.
#ifdef __clang__
#define STANCE_DETAIL_MISTAKE(advice) __attribute__((unavailable(advice)))
#else
#define STANCE_DETAIL_MISTAKE(advice) requires(::stance::detail::HowToFix(advice)) = delete
#endif

namespace stance {

namespace detail {
constexpr bool HowToFix(const char* /*advice*/) { return true; }
}  // namespace detail

/// The most changes that one outer call may cause in one machine or agent. The next is misuse.
inline constexpr int kMaxChainedChanges = 128;

}  // namespace stance
