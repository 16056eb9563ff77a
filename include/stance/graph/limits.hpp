#pragma once

#include <cstddef>

namespace stance {

// A graph past one of these is refused. They may rise in later releases.
inline constexpr std::size_t kMaxGraphBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMaxLineBytes = 4096;
inline constexpr std::size_t kMaxNameBytes = 200;
inline constexpr std::size_t kMaxStates = 32000;
inline constexpr std::size_t kMaxEvents = 32;
inline constexpr std::size_t kMaxDepth = 4;

/// A load reports this many errors, and as many warnings.
inline constexpr std::size_t kMaxDiagnostics = 100;

}  // namespace stance
