#pragma once

#include <cstdint>

#include "stance/core/detail/listeners.hpp"
#include "stance/core/shared_context.hpp"

namespace stance::detail {

/// How a buffer learns that its machine is destroyed: by a place in the machine's list.
///
/// A buffer may be declared above its machine, which has no list until it is constructed. So the
/// link joins only at the first press. Until then it waits in a registry, where the machine's
/// destructor looks for it.
class MachineLink : public ListMember, private Registry::Entry {
 public:
  /// Reads nothing of the list. Null is for no machine.
  void WaitFor(const void* list) {
    Leave();
    Unregister();
    if (list != nullptr) Globals().unjoinedBuffers.Add(*this, KeyOf(list));
  }

  [[nodiscard]] bool IsWaiting() const { return IsRegistered(); }

  template <class TNews>
  STANCE_DETAIL_NOINLINE void Join(Listeners<TNews>& list) {
    Unregister();
    list.AddSilent(*this);
  }

  /// One that waits for the list, or null.
  STANCE_DETAIL_NOINLINE static MachineLink* FindWaiting(const void* list) {
    MachineLink* link = nullptr;
    Globals().unjoinedBuffers.Find(
        KeyOf(list), [&link](Registry::Entry& entry) { link = &static_cast<MachineLink&>(entry); });
    return link;
  }

 private:
  static std::uint64_t KeyOf(const void* list) { return reinterpret_cast<std::uintptr_t>(list); }
};

}  // namespace stance::detail
