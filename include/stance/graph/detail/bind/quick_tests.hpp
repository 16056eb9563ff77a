#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "stance/graph/detail/bind/arguments.hpp"
#include "stance/graph/detail/bind/word_test.hpp"
#include "stance/graph/hook_context.hpp"

#ifdef STANCE_DETAIL_SSE2
#include <emmintrin.h>
#endif

// The common part of one agent's tick: the first terms of its first rules, which turn out false. No
// walk through the rules is then needed. A quick test is never used in a tick that has events.

namespace stance::detail {

inline constexpr std::size_t kMostQuickTests = 4;

/// Which of the active states a rule takes its time from.
struct RuleClock {
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsInnermost() const { return level + 1 == depth; }

  std::uint16_t level = 0;  ///< That state's, from 0.
  std::uint16_t depth = 0;  ///< How many states are active.
};

/// Whose hook or rule a quick call is for. It becomes a `HookContext` only if the game takes one.
struct QuickOwner {
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE HookContext ContextFor(void* agent,
                                                                   const GraphCall& call) const {
    return ContextAccess::Make({host, &call, agent, call.solo, state});
  }

  const HookHost* host = nullptr;
  const StateLabel* state = nullptr;
};

/// The first term of a rule.
struct QuickTest {
  /// It is also true if the game has called `ForceSetStateNow`, to end the tests.
  bool (*call)(const QuickTest& test, void* agent, const GraphCall& call) = nullptr;
  void* callable = nullptr;
  const Argument* arguments = nullptr;
  QuickOwner owner{};
  RuleClock clock{};
  std::optional<WordTest> word{};  ///< The same test, if it needs no call.
};

/// Four word tests, side by side. Those that are unused never hold.
struct WordTests {
  /// SSE2 compares only signed numbers, so the ranges are kept with this bit turned over.
  static constexpr std::uint32_t kTop = 0x80000000;

  void Set(std::size_t index, const WordTest& test) {
    offsets[index] = test.offset;
    flips[index] = test.flip;
    firsts[index] = test.first ^ kTop;
    counts[index] = test.count ^ kTop;
  }

  /// A bit for each that holds.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE unsigned RunPortably(const void* agent) const {
    unsigned holding = 0;
    STANCE_DETAIL_UNROLL
    for (std::size_t i = 0; i < kMostQuickTests; ++i) {
      const WordTest test{0, flips[i], firsts[i] ^ kTop, counts[i] ^ kTop};
      holding |= (test.HoldsFor(LoadWord(agent, offsets[i])) ? 1U : 0U) << i;
    }
    return holding;
  }

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE unsigned Run(const void* agent) const {
#ifdef STANCE_DETAIL_SSE2
    const auto word = [&](std::size_t i) STANCE_DETAIL_ALWAYS_INLINE {
      return static_cast<int>(LoadWord(agent, offsets[i]));
    };
    const auto four = [](const std::uint32_t* from) STANCE_DETAIL_ALWAYS_INLINE {
      return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
    };
    const __m128i words = _mm_setr_epi32(word(0), word(1), word(2), word(3));
    const __m128i keys =
        _mm_xor_si128(words, _mm_and_si128(_mm_srai_epi32(words, 31), four(flips)));
    const __m128i holds = _mm_cmpgt_epi32(four(counts), _mm_sub_epi32(keys, four(firsts)));
    return static_cast<unsigned>(_mm_movemask_ps(_mm_castsi128_ps(holds)));
#else
    return RunPortably(agent);
#endif
  }

  std::uint32_t offsets[kMostQuickTests]{};
  std::uint32_t flips[kMostQuickTests]{};
  std::uint32_t firsts[kMostQuickTests]{};
  std::uint32_t counts[kMostQuickTests]{};
};

/// A state's innermost stay hook, and the quick tests of its first rules, up to one that has none.
struct QuickTick {
  /// Stands for the number of a test, where none holds and the state has no other rule.
  static constexpr std::size_t kNoRuleHolds = kMostQuickTests + 1;

  /// Returns the number of the first test that holds, else `whenAllFail`.
  ///
  /// One shared loop would call every state's triggers from one place, and the processor would
  /// mispredict most of those calls. So this is unrolled, and inlined after each stay hook.
  STANCE_DETAIL_ALWAYS_INLINE std::size_t CallTests(void* agent, const GraphCall& call) const {
    static_assert(kMostQuickTests == 4);
    if (count == 0) return whenAllFail;
    if (tests[0].call(tests[0], agent, call)) return 0;
    if (count == 1) return whenAllFail;
    if (tests[1].call(tests[1], agent, call)) return 1;
    if (count == 2) return whenAllFail;
    if (tests[2].call(tests[2], agent, call)) return 2;
    return count == 3 || !tests[3].call(tests[3], agent, call) ? whenAllFail : 3;
  }

  /// The same, for when every test is a word test.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE std::size_t TestWords(const void* agent) const {
    const unsigned holding = words.Run(agent);
    if (holding == 0) [[likely]]
      return whenAllFail;
    return static_cast<std::size_t>(std::countr_zero(holding));
  }

  /// Runs the stay hook, and then the tests.
  using Run = std::size_t (*)(const QuickTick& tick, void* agent, const GraphCall& call);

  Run run = nullptr;
  void* stayCallable = nullptr;
  std::uint8_t count = 0;
  std::uint8_t whenAllFail = 0;  ///< `count`, or `kNoRuleHolds`.
  bool areAllWords = false;
  WordTests words;
  QuickOwner stayOwner;
  QuickTest tests[kMostQuickTests];
};

/// What ends every `QuickTick::run`.
STANCE_DETAIL_ALWAYS_INLINE inline std::size_t RunQuickTests(const QuickTick& tick, void* agent,
                                                             const GraphCall& call) {
  return tick.areAllWords ? tick.TestWords(agent) : tick.CallTests(agent, call);
}

}  // namespace stance::detail
