#pragma once

#include <optional>

#include "stance/core/misuse.hpp"
#include "stance/fsm/detail/published.hpp"
#include "stance/fwd.hpp"

namespace stance {

namespace detail {

template <class TKey>
inline const std::optional<TKey> kNoKey;

/// The part of a change that `KeyChange<TKey>` shows.
template <class TKey>
struct KeyRecord {
  const bool* machineDestroyed;
  const std::optional<TKey>* previous;
  const std::optional<TKey>* next;
};

}  // namespace detail

/// As `StateChange`, for the keys of the innermost change in a keyed machine on this thread.
/// Reading a key while there is no change is misuse. Both are empty once the machine is destroyed.
template <class TKey>
class KeyChange {
 public:
  KeyChange() = delete;

  /// True in `CanExitState`, `CanEnterState`, `OnExitState` and `OnEnterState`.
  static bool IsActive() { return Published::Current() != nullptr; }

  /// The key being left. Empty if the machine was. The reference lives until the change is over.
  static const std::optional<TKey>& PreviousKey() {
    const Record* record = Read();
    return record != nullptr ? *record->previous : detail::kNoKey<TKey>;
  }

  /// The key being entered. Empty if the machine will be. The reference lives as long.
  static const std::optional<TKey>& NextKey() {
    const Record* record = Read();
    return record != nullptr ? *record->next : detail::kNoKey<TKey>;
  }

 private:
  using Record = detail::KeyRecord<TKey>;
  using Published = detail::Published<Record>;

  static const Record* Read() {
    if (const Record* record = Published::Current()) {
      return *record->machineDestroyed ? nullptr : record;
    }
    detail::Misuse(
        "KeyChange<TKey> was read while no change with that key type is active. Read it in a "
        "hook of a KeyedStateMachine, with exactly the machine's key type. A Windows DLL "
        "must opt in, with stance::UseSharedContext.");
    return nullptr;
  }
};

}  // namespace stance
