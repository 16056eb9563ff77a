#pragma once

#include <functional>
#include <type_traits>

#include "stance/core/detail/hook_names.hpp"
#include "stance/fwd.hpp"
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

/// Declared only. Whether the member is the default that `stance::State` gives.
template <class TMember, class TClass>
std::is_same<TClass, State> IsOfState(TMember TClass::*);

/// For a pointer to a member, which may be static.
template <class TPointer>
concept PointsToFunction = std::is_member_function_pointer_v<TPointer> ||
                           std::is_function_v<std::remove_pointer_t<TPointer>>;

// C++ can't pass the name of an overloaded or templated member, so each is wrapped.
#define STANCE_DETAIL_CALLER(Name)                                \
  struct Call##Name {                                             \
    template <class TObject, class... T>                          \
    auto operator()(TObject& object, T&&... arguments) const      \
        -> decltype(object.Name(std::forward<T>(arguments)...)) { \
      return object.Name(std::forward<T>(arguments)...);          \
    }                                                             \
  }

// `Word` is the binder's word for the hook `Name`. A function of that name alone is a mistake, but
// a flag or a signal is not.
#define STANCE_DETAIL_MEMBER(Name, Word)                                                          \
  STANCE_DETAIL_CALLER(Name);                                                                     \
  STANCE_DETAIL_CALLER(Word);                                                                     \
  template <class T>                                                                              \
  concept Declares##Name = STANCE_DETAIL_HAS_HOOK(T, Name);                                       \
  template <class T>                                                                              \
  concept HasDefault##Name = decltype(detail::IsOfState(&T::Name))::value;                        \
  template <class T, class TAgent>                                                                \
  concept HasFunction##Word =                                                                     \
      PointsToFunction<decltype(&T::Word)> || (!requires {                                        \
        &T::Word;                                                                                 \
      } && (HasMember<Call##Word, T, TAgent> || HasMember<Call##Word, T, TAgent, float>));        \
  struct Name##Hook : Call##Name {                                                                \
    template <class T>                                                                            \
    static constexpr bool kIsDeclared = Declares##Name<T>;                                        \
    template <class T, class TAgent>                                                              \
    static constexpr bool kTakesCopy =                                                            \
        requires { requires FunctionCopies<decltype(&T::Name), TAgent>; };                        \
    template <class T, class TAgent>                                                              \
    static constexpr void CheckSpelling() {                                                       \
      static_assert((Declares##Name<T> && !HasDefault##Name<T>) || !HasFunction##Word<T, TAgent>, \
                    "This state class has " #Word                                                 \
                    ", which would never be called. Rename it to " #Name ".");                    \
    }                                                                                             \
  }
STANCE_DETAIL_MEMBER(CanEnterState, CanEnter);
STANCE_DETAIL_MEMBER(CanExitState, CanExit);
STANCE_DETAIL_MEMBER(OnEnterState, OnEnter);
STANCE_DETAIL_MEMBER(OnExitState, OnExit);
STANCE_DETAIL_MEMBER(OnStayState, OnStay);
#undef STANCE_DETAIL_MEMBER
#undef STANCE_DETAIL_CALLER

/// `locate` gives an agent's object.
template <class TAgent, class TLocate>
class StateClass {
  using Object = std::remove_reference_t<std::invoke_result_t<const TLocate&, TAgent&>>;

  template <class THook>
  static constexpr bool kHas = HasMember<THook, Object, TAgent>;
  static constexpr bool kHasStay =
      HasMember<OnStayStateHook, Object, TAgent, float> || kHas<OnStayStateHook>;

  template <class... THooks>
  static constexpr bool kAllFit = ((kHas<THooks> || !THooks::template kIsDeclared<Object>) && ...);

  static_assert(std::is_lvalue_reference_v<std::invoke_result_t<const TLocate&, TAgent&>>,
                "AddState's second argument must give a reference to the agent's state object.");
  static_assert(kAllFit<CanEnterStateHook, CanExitStateHook, OnEnterStateHook, OnExitStateHook> &&
                    (kHasStay || !OnStayStateHook::kIsDeclared<Object>),
                "A hook of this state class would never be called. Each is public, and takes an "
                "optional Agent&, "
                "then for OnStayState a float dt, then an optional stance::HookContext&.");

 public:
  static void Bind(BoundState& state, const TLocate& locate) {
    BindHook<CanEnterStateHook, bool>(state.canEnter, locate);
    BindHook<CanExitStateHook, bool>(state.canExit, locate);
    BindHook<OnEnterStateHook, void>(state.onEnter, locate);
    BindHook<OnExitStateHook, void>(state.onExit, locate);
    OnStayStateHook::CheckSpelling<Object, TAgent>();
    if constexpr (kHasStay) {
      SetStay<TAgent>(state.onStay, [locate](TAgent& agent, float dt, HookContext& context) {
        CallMember(OnStayStateHook{}, std::invoke(locate, agent), agent, context, dt);
      });
      NoteCopy<TAgent, OnStayStateHook::kTakesCopy<Object, TAgent>, Object>(state.onStay);
    }
  }

 private:
  template <class THook, class TResult>
  static void BindHook([[maybe_unused]] Hook& bound, [[maybe_unused]] const TLocate& locate) {
    THook::template CheckSpelling<Object, TAgent>();
    if constexpr (kHas<THook>) {
      SetHook<TAgent, TResult>(bound, [locate](TAgent& agent, HookContext& context) {
        return CallMember(THook{}, std::invoke(locate, agent), agent, context);
      });
      NoteCopy<TAgent, THook::template kTakesCopy<Object, TAgent>, Object>(bound);
    }
  }
};

}  // namespace stance::detail
