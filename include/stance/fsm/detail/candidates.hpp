#pragma once

#include "stance/fsm/detail/request.hpp"

namespace stance::detail {

/// Calls `request` with each target of the list, until one is not refused. Returns whether that one
/// was allowed.
template <class TList, class TRequest>
bool RequestEach(TList& list, TRequest request) {
  for (auto&& target : list) {
    const Outcome outcome = request(target);
    if (!IsRefusal(outcome)) return outcome == Outcome::Allowed;
  }
  return false;
}

}  // namespace stance::detail
