#pragma once

#include <cstddef>

#include "stance/core/config.hpp"

#if defined(_MSC_VER) && defined(STANCE_DETAIL_SSE2)
#include <xmmintrin.h>
#endif

namespace stance::detail {

/// Fetches the next batch's agents while this batch is being ticked. It goes a little at a time and
/// in order, because prefetches that come faster than memory can answer do no good. It takes a
/// fifth off the time of a crowd that is too large for the cache.
class Prefetcher {
 public:
  /// `instanceOffset` is within an agent, or 0. An instance that `hasMemory` runs on into the next
  /// cache line.
  void Reset(const std::byte* agents, std::size_t count, std::size_t stride,
             std::size_t instanceOffset, bool hasMemory) {
    next_ = agents;
    left_ = count;
    stride_ = stride;
    // Small agents share their cache lines with their instances, or their neighbours'.
    offset_ = stride > 64 ? instanceOffset : 0;
    hasMemory_ = hasMemory;
  }

  /// A fixed number of agents, so that the loop's end is predicted.
  STANCE_DETAIL_INLINE void Advance() {
    constexpr std::size_t kStep = 12;  // A batch makes about 20 calls.
    if (left_ < kStep) return;
    left_ -= kStep;
    const std::byte* const agents = next_;
    next_ += kStep * stride_;
    Fetch<kStep>(agents);
    if (offset_ != 0) Fetch<kStep>(agents + offset_);
    if (hasMemory_) Fetch<kStep>(agents + offset_ + 64);
  }

 private:
  template <std::size_t kCount>
  STANCE_DETAIL_ALWAYS_INLINE void Fetch([[maybe_unused]] const std::byte* address) const {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(address, 0, 2);
#elif defined(_MSC_VER) && defined(STANCE_DETAIL_SSE2)
    _mm_prefetch(reinterpret_cast<const char*>(address), _MM_HINT_T1);
#endif
    if constexpr (kCount > 1) Fetch<kCount - 1>(address + stride_);
  }

  const std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t stride_ = 0;
  std::size_t offset_ = 0;
  bool hasMemory_ = false;
};

}  // namespace stance::detail
