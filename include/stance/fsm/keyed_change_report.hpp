#pragma once

#include <optional>

#include "stance/fsm/change_report.hpp"

namespace stance {

/// What a keyed machine's observer hears. The keys live until the observer returns.
template <class TKey, class TState>
struct KeyedChangeReport : ChangeReport<TState> {
  const std::optional<TKey>& previousKey;  ///< Empty if the machine was.
  const std::optional<TKey>& nextKey;      ///< Empty for `Stop`, and for an unknown key.
};

}  // namespace stance
