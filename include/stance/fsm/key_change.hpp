#pragma once

#include <optional>

#include "stance/core/misuse.hpp"
#include "stance/fsm/detail/published.hpp"
#include "stance/fwd.hpp"

namespace stance {

namespace detail {

template <class TTargets>
class Protocol;

template <class TKey>
inline const std::optional<TKey> kNoKey;

template <class TKey>
struct KeyRecord {
  void* const* machine;  ///< Points at null once a hook has destroyed the machine and its keys.
  const std::optional<TKey>* previous;
  const std::optional<TKey>* next;
};

}  // namespace detail

/// The keys of the innermost change in a keyed machine on this thread. A key is empty where the
/// machine was, or will be, empty.
template <class TKey>
class KeyChange {
 public:
  static bool IsActive() { return Published::Current() != nullptr; }
  static const std::optional<TKey>& PreviousKey() { return Read(&Record::previous); }
  static const std::optional<TKey>& NextKey() { return Read(&Record::next); }

 private:
  template <class TTargets>
  friend class detail::Protocol;

  using Record = detail::KeyRecord<TKey>;
  using Published = detail::Published<Record>;

  KeyChange(void* const* machine, const std::optional<TKey>& previous,
            const std::optional<TKey>& next)
      : record_{machine, &previous, &next} {}

  static const std::optional<TKey>& Read(const std::optional<TKey>* Record::* key) {
    const Record* record = Published::Current();
    if (record == nullptr) {
      detail::Misuse(
          "KeyChange<TKey> was read while no change with that key type is active. Read it in a "
          "hook of a KeyedStateMachine, with exactly the machine's key type. Across a "
          "shared-library boundary, opt in with stance::UseSharedContext.");
    }
    return record != nullptr && *record->machine != nullptr ? *(record->*key)
                                                            : detail::kNoKey<TKey>;
  }

  Record record_;
  Published published_{record_};
};

}  // namespace stance
