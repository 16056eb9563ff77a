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
struct TypeAt : TypeAt<kIndex - 1, TRest...> {};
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
  template <class TVisitor>
  STANCE_DETAIL_INLINE decltype(auto) Visit(TVisitor&& visitor) const {
    return Search<0, sizeof...(TStates)>(*this, index_, visitor);
  }

  // These call the concrete state's hook, so that hook must not call them in turn.
  bool CanEnterState() { return detail::Call<detail::Hook::CanEnter>(this); }
  bool CanExitState() { return detail::Call<detail::Hook::CanExit>(this); }
  void OnEnterState() { detail::Call<detail::Hook::Enter>(this); }
  void OnExitState() { detail::Call<detail::Hook::Exit>(this); }
  void OnStayState(float dt) { detail::Call<detail::Hook::Stay>(this, dt); }

 private:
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
