#pragma once

#include "stance/core/change_result.hpp"
#include "stance/fwd.hpp"

namespace stance {

/// What a machine's observer hears: a change if `result` is `Allowed`, else a refused attempt.
template <class TState>
struct ChangeReport {
  TState* previous;     ///< Null if the machine was empty.
  TState* next;         ///< Null for `Stop`, a null state and an unknown key.
  ChangeResult result;  ///< Why not, for a refusal.
};

}  // namespace stance
