#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "stance/core/config.hpp"
#include "stance/fsm/detail/hooks.hpp"

namespace stance {

namespace detail {

template <std::size_t kIndex, class TFirst, class... TRest>
struct TypeAt {
  using Type = typename TypeAt<kIndex - 1, TRest...>::Type;
};
template <class TFirst, class... TRest>
struct TypeAt<0, TFirst, TRest...> {
  using Type = TFirst;
};

}  // namespace detail

/// A base for a closed set of states, with no virtual call: machines inline the hooks. Each state
/// derives from it, passes `this` to its constructor, and declares only the hooks it needs.
template <class... TStates>
class SealedState {
  static_assert(sizeof...(TStates) >= 1 && sizeof...(TStates) <= 256,
                "A SealedState lists from 1 to 256 states.");

 public:
  /// Takes the concrete state's `this`, whose type says which of the states it is.
  template <class TConcrete>
  explicit constexpr SealedState(const TConcrete* /*self*/) {
    static_assert((std::is_same_v<TConcrete, TStates> + ...) == 1,
                  "Pass `this` from a state that is listed, once, in SealedState<...>.");
    (void)((std::is_same_v<TConcrete, TStates> || (++index_, false)) || ...);
  }

  /// Calls `visitor` with the concrete state, and returns what it returns.
  template <class TVisitor>
  STANCE_DETAIL_INLINE decltype(auto) Visit(TVisitor&& visitor) {
    return Search<0, sizeof...(TStates)>(*this, index_, visitor);
  }
  /// The same, with a const state.
  template <class TVisitor>
  decltype(auto) Visit(TVisitor&& visitor) const {
    return Search<0, sizeof...(TStates)>(*this, index_, visitor);
  }

  // Each of these calls the concrete state's hook. When that hook calls it in turn, as its base, it
  // is the default instead: true, or nothing.

  /// The concrete state's answer, or true if it has no such hook.
  bool CanEnterState() { return IsRunning(Hook::CanEnter) || Hooks{*this}.CanEnterState(); }
  /// The concrete state's answer, or true if it has no such hook.
  bool CanExitState() { return IsRunning(Hook::CanExit) || Hooks{*this}.CanExitState(); }
  /// Runs the concrete state's hook, if it has one.
  void OnEnterState() {
    if (!IsRunning(Hook::Enter)) Hooks{*this}.OnEnterState();
  }
  /// Runs the concrete state's hook, if it has one.
  void OnExitState() {
    if (!IsRunning(Hook::Exit)) Hooks{*this}.OnExitState();
  }
  /// Runs the concrete state's hook, if it has one. `dt` is in seconds.
  void OnStayState(float dt) {
    if (!IsRunning(Hook::Stay)) Hooks{*this}.OnStayState(dt);
  }

 private:
  using Hook = detail::RunningHook::Kind;
  using Hooks = detail::SealedHooks<SealedState>;

  [[nodiscard]] bool IsRunning(Hook hook) const { return detail::RunningHook::Is(this, hook); }

  /// A run of comparisons is mispredicted about once, which beats a binary search. A large set is
  /// halved until the run is short.
  template <std::size_t kBegin, std::size_t kEnd, class TSelf, class TVisitor>
  STANCE_DETAIL_INLINE static decltype(auto) Search(TSelf& self, std::size_t index,
                                                    TVisitor& visitor) {
    if constexpr (kEnd - kBegin == 1) {
      using Concrete = typename detail::TypeAt<kBegin, TStates...>::Type;
      return visitor(
          static_cast<std::conditional_t<std::is_const_v<TSelf>, const Concrete, Concrete>&>(self));
    } else if constexpr (kEnd - kBegin <= 8) {
      // With its own guess at the odds, g++ finds each path too rare to inline a hook into.
      if (STANCE_DETAIL_CHANCE(index == kBegin, 0.125))
        return Search<kBegin, kBegin + 1>(self, index, visitor);
      return Search<kBegin + 1, kEnd>(self, index, visitor);
    } else {
      constexpr std::size_t kMiddle = (kBegin + kEnd) / 2;
      if (index < kMiddle) return Search<kBegin, kMiddle>(self, index, visitor);
      return Search<kMiddle, kEnd>(self, index, visitor);
    }
  }

  std::uint16_t index_ = 0;  // Not a byte: the optimiser must assume that any store changes one.
};

}  // namespace stance
