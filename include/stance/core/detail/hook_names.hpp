#pragma once

#include <type_traits>

// Finds out whether a class has a member with a hook's name, even a private or an overloaded one.
// A hook that exists but can't be called must be an error, or it would silently never run.

namespace stance::detail {

// NOLINTBEGIN(readability-identifier-naming)
struct HookNames {
  int CanEnterState, CanExitState, OnEnterState, OnExitState, OnStayState;
};
// NOLINTEND(readability-identifier-naming)

/// In this class, a hook's name is ambiguous exactly if `T` has it too. It is never constructed.
template <class T>
struct WithHookNames : T, HookNames {
  WithHookNames();
  ~WithHookNames();  // NOLINT(modernize-use-override): only virtual if T's is
};

/// Nothing can derive from a final class, so a private hook of one can't be seen.
template <class T>
concept Derivable = std::is_class_v<T> && !std::is_final_v<T>;

}  // namespace stance::detail

/// Whether class `T` has a member of that name.
#define STANCE_DETAIL_HAS_HOOK(T, Name) \
  (requires { &T::Name; } ||            \
   (::stance::detail::Derivable<T> && !requires { &::stance::detail::WithHookNames<T>::Name; }))
