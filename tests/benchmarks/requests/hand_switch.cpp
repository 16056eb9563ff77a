#include <type_traits>

#include "requests/workload.hpp"

namespace {

/// A switch on the current state with a switch on the target inside it, and every hook inlined.
struct NestedSwitch : requests::Character {
  template <int kFrom, int kTo>
  [[gnu::always_inline]] void Change() {
    if (!CanEnter(kTo)) return;
    Exit(kFrom);
    state = kTo;
    Enter(kTo);
  }

  // clang-format off
  template <int kFrom>
  [[gnu::always_inline]] void Leave(int target) {
    if (target == kFrom || !CanExit(kFrom)) return;
    switch (target) {
      case 0: return Change<kFrom, 0>();
      case 1: return Change<kFrom, 1>();
      case 2: return Change<kFrom, 2>();
      case 3: return Change<kFrom, 3>();
      case 4: return Change<kFrom, 4>();
      case 5: return Change<kFrom, 5>();
      case 6: return Change<kFrom, 6>();
      case 7: return Change<kFrom, 7>();
      default: return;
    }
  }

  void Ask(int target) {
    switch (state) {
      case 0: return Leave<0>(target);
      case 1: return Leave<1>(target);
      case 2: return Leave<2>(target);
      case 3: return Leave<3>(target);
      case 4: return Leave<4>(target);
      case 5: return Leave<5>(target);
      case 6: return Leave<6>(target);
      case 7: return Leave<7>(target);
      default: return;
    }
  }
  // clang-format on

  int state = 0;
};

const bool kRegistered = requests::Register<NestedSwitch>("switch", "switch");

}  // namespace
