#pragma once

#include "stance/fsm/detail/request.hpp"
#include "stance/fwd.hpp"

namespace stance::detail {

struct SelectorAccess {
  template <class TState, class TRequest>
  static bool RequestEach(const StateSelector<TState>& selector, TRequest request) {
    return selector.RequestEach(request);
  }
};

/// Calls `request` with each target of the list, until one is not refused. Returns whether that one
/// was allowed.
template <class TList, class TRequest>
bool RequestEach(TList& list, TRequest request) {
  if constexpr (requires { SelectorAccess::RequestEach(list, request); }) {
    return SelectorAccess::RequestEach(list, request);  // A guard may edit it meanwhile.
  } else {
    for (auto&& target : list) {
      const Outcome outcome = request(target);
      if (!IsRefusal(outcome)) return outcome == Outcome::Allowed;
    }
    return false;
  }
}

}  // namespace stance::detail
