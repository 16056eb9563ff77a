#pragma once

#include <functional>
#include <type_traits>

#include "stance/core/detail/hook_names.hpp"
#include "stance/graph/detail/bind/wrap.hpp"

// Binds the hooks of a class per state. Each may take the agent first, and a context last.

namespace stance::detail {

/// Calls `hook(object, ...)` with the most that it takes. `rest` is `dt`, or nothing.
template <class THook, class TObject, class TAgent, class... TRest>
auto CallMember(THook hook, TObject& object, [[maybe_unused]] TAgent& agent, HookContext& context,
                TRest... rest) {
  if constexpr (Takes<THook, TObject&, TAgent&, TRest...>) {
    return Invoke(hook, context, object, agent, TRest{rest}...);
  } else if constexpr (Takes<THook, TObject&, TRest...>) {
    return Invoke(hook, context, object, TRest{rest}...);
  } else {
    return CallMember(hook, object, agent, context);
  }
}

template <class THook, class TObject, class TAgent, class... TRest>
concept HasMember = Takes<THook, TObject&, TAgent&, TRest...> || Takes<THook, TObject&, TRest...>;

// C++ can't pass the name of an overloaded or templated member, so each is wrapped.
#define STANCE_DETAIL_MEMBER(Name)                                               \
  template <class T>                                                             \
  concept Declares##Name = STANCE_DETAIL_HAS_HOOK(T, Name);                      \
  struct Call##Name {                                                            \
    template <class TObject>                                                     \
    static constexpr bool kIsDeclared = Declares##Name<TObject>;                 \
    template <class TObject, class TAgent>                                       \
    static constexpr bool kTakesCopy =                                           \
        requires { requires FunctionCopies<decltype(&TObject::Name), TAgent>; }; \
    template <class TObject, class... T>                                         \
    auto operator()(TObject& object, T&&... arguments) const                     \
        -> decltype(object.Name(std::forward<T>(arguments)...)) {                \
      return object.Name(std::forward<T>(arguments)...);                         \
    }                                                                            \
  }
STANCE_DETAIL_MEMBER(CanEnterState);
STANCE_DETAIL_MEMBER(CanExitState);
STANCE_DETAIL_MEMBER(OnEnterState);
STANCE_DETAIL_MEMBER(OnExitState);
STANCE_DETAIL_MEMBER(OnStayState);
#undef STANCE_DETAIL_MEMBER

/// `locate` gives an agent's object.
template <class TAgent, class TLocate>
class StateClass {
  using Object = std::remove_reference_t<std::invoke_result_t<const TLocate&, TAgent&>>;

  template <class THook>
  static constexpr bool kHas = HasMember<THook, Object, TAgent>;
  static constexpr bool kHasStay =
      HasMember<CallOnStayState, Object, TAgent, float> || kHas<CallOnStayState>;

  template <class... THooks>
  static constexpr bool kAllFit = ((kHas<THooks> || !THooks::template kIsDeclared<Object>) && ...);

  static_assert(std::is_lvalue_reference_v<std::invoke_result_t<const TLocate&, TAgent&>>,
                "AddState's second argument must give a reference to the agent's state object.");
  static_assert(kAllFit<CallCanEnterState, CallCanExitState, CallOnEnterState, CallOnExitState> &&
                    (kHasStay || !CallOnStayState::kIsDeclared<Object>),
                "A hook of this state class would never be called. Each is public, and takes an "
                "optional Agent&, "
                "then for OnStayState a float dt, then an optional stance::HookContext&.");

 public:
  static void Bind(BoundState& state, const TLocate& locate) {
    BindHook<CallCanEnterState, bool>(state.canEnter, locate);
    BindHook<CallCanExitState, bool>(state.canExit, locate);
    BindHook<CallOnEnterState, void>(state.onEnter, locate);
    BindHook<CallOnExitState, void>(state.onExit, locate);
    if constexpr (kHasStay) {
      SetStay<TAgent>(state.onStay, [locate](TAgent& agent, float dt, HookContext& context) {
        CallMember(CallOnStayState{}, std::invoke(locate, agent), agent, context, dt);
      });
      NoteCopy<TAgent, CallOnStayState::kTakesCopy<Object, TAgent>, Object>(state.onStay);
    }
  }

 private:
  template <class THook, class TResult>
  static void BindHook([[maybe_unused]] Hook& bound, [[maybe_unused]] const TLocate& locate) {
    if constexpr (kHas<THook>) {
      SetHook<TAgent, TResult>(bound, [locate](TAgent& agent, HookContext& context) {
        return CallMember(THook{}, std::invoke(locate, agent), agent, context);
      });
      NoteCopy<TAgent, THook::template kTakesCopy<Object, TAgent>, Object>(bound);
    }
  }
};

}  // namespace stance::detail
