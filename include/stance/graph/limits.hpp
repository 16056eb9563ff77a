#pragma once

#include <cstddef>

namespace stance {

// A graph past one of these is refused. They may rise in later releases.
inline constexpr std::size_t kMaxGraphBytes = std::size_t{16}
                                              << 20;  ///< In a file, its copies or its includes.
inline constexpr std::size_t kMaxLineBytes = 4096;    ///< In one line.
inline constexpr std::size_t kMaxNameBytes = 200;     ///< In one word.
inline constexpr std::size_t kMaxStates = 32000;      ///< In one graph.
inline constexpr std::size_t kMaxRules = 250000;      ///< In a file and its bases.
inline constexpr std::size_t kMaxEvents = 256;        ///< That its rules use.
inline constexpr int kMaxWaitYears = 10;              ///< In a time that a file gives.
inline constexpr std::size_t kMaxDepth = 8;           ///< Levels of nesting.
inline constexpr std::size_t kMaxRegions = 16;        ///< That are active at once.
inline constexpr std::size_t kMaxArguments = 4;       ///< Of a trigger or an action.
inline constexpr std::size_t kMaxChoiceTargets = 32;  ///< In one choice.
inline constexpr std::size_t kMaxInARow = 1000;       ///< After `max`.
inline constexpr std::size_t kMaxTimersInRule = 8;    ///< Ranges, beats and `for`s.
inline constexpr std::size_t kMaxBases = 8;           ///< In a chain of `extends`.
inline constexpr std::size_t kMaxIncludes = 64;       ///< Files that one graph includes.
inline constexpr std::size_t kMaxTemplateDepth = 8;  ///< Templates that use each other, in a chain.
inline constexpr std::size_t kMaxInstanceBytes = 65536;  ///< What a file may need for each agent.

inline constexpr std::size_t kMaxEventBytes = 32;   ///< Of one event's data.
inline constexpr std::size_t kMaxDataInRule = 8;    ///< Events with data that one rule names.
inline constexpr std::size_t kMaxVariables = 1024;  ///< In one graph.
inline constexpr std::size_t kMaxParentheses = 32;  ///< Inside each other.
// With the constants filled in. A part is a name, a number, a comparison, a sum and so on.
inline constexpr std::size_t kMaxConstantParts = 1024;    ///< In one constant.
inline constexpr std::size_t kMaxConstantDepth = 128;     ///< Of its parts inside each other.
inline constexpr std::size_t kMaxFilledInParts = 250000;  ///< That all their uses add to a file.

/// In one tick, this many waits get a pass of their own, after the tick's first pass.
inline constexpr int kMaxWaitPasses = 128;

// How many calls may be inside each other, by way of hooks, so that any chain fits a stack of 64
// KB. The update of a crowd inside that of another counts as two.
inline constexpr std::size_t kMaxChainedCalls = 4;  ///< Then a call waits, if it is one that can.
inline constexpr std::size_t kMaxNestedCalls = 5;   ///< Then every agent counts as busy.

/// A load reports this many errors, and as many warnings.
inline constexpr std::size_t kMaxDiagnostics = 100;

}  // namespace stance
