#pragma once

#include <cstddef>
#include <cstring>

#include "stance/graph/detail/instance/instance_data.hpp"

namespace stance::detail {

/// Takes a tick off up to four neighbouring countdowns. It always works on four words, with no
/// branch, so that compilers use vector instructions. That takes a tenth off a boss's tick.
class FourCountdowns {
 public:
  /// The countdowns are the words from `first` up to `end`.
  FourCountdowns(std::size_t first, std::size_t end, short_time::Duration step)
      : offset_{InstanceBytes(end) - sizeof steps_} {
    // The four words end with the last countdown, and so lie inside the instance. Any that come
    // before the first have a step of 0, which leaves them as they are.
    for (std::size_t lane = 4 - (end - first); lane < 4; ++lane) steps_[lane] = step;
  }

  STANCE_DETAIL_ALWAYS_INLINE void operator()(InstanceData& instance) const {
    std::byte* const place = reinterpret_cast<std::byte*>(&instance) + offset_;
    short_time::Duration left[4];
    std::memcpy(left, place, sizeof left);
    for (std::size_t lane = 0; lane < 4; ++lane) {
      const short_time::Duration less = left[lane] > steps_[lane] ? left[lane] - steps_[lane] : 0;
      left[lane] = less | (left[lane] == short_time::kLongestDuration ? short_time::kLongestDuration
                                                                      : 0);  // For ever.
    }
    std::memcpy(place, left, sizeof left);
  }

 private:
  short_time::Duration steps_[4]{};
  std::size_t offset_;  ///< In bytes, from the start of the instance.
};

}  // namespace stance::detail
