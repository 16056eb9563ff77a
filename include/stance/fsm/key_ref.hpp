#pragma once

#include <string_view>
#include <type_traits>

#include "stance/fsm/state_ref.hpp"

namespace stance {

/// What keys are compared as. A string is compared as a view, so that asking for one allocates
/// nothing. Any other key is compared as itself.
template <class TKey>
using KeyView = std::conditional_t<std::is_convertible_v<const TKey&, std::string_view>,
                                   std::string_view, TKey>;

/// Anything that converts to a key, apart from `nullptr` and a pointer that would become a `bool`.
template <class T, class TKey>
concept KeyArgument =
    std::is_convertible_v<T, KeyView<TKey>> && !std::is_null_pointer_v<std::remove_cvref_t<T>> &&
    !(std::is_same_v<TKey, bool> && std::is_pointer_v<std::remove_cvref_t<T>>);

namespace detail {

/// The key as it is compared. A null `const char*` is the empty string.
template <class TKey, class T>
KeyView<TKey> ViewOf(T&& key) {
  if constexpr (std::is_same_v<KeyView<TKey>, std::string_view> &&
                std::is_pointer_v<std::remove_reference_t<T>>) {
    if (key == nullptr) return {};
  }
  return static_cast<KeyView<TKey>>(key);
}

}  // namespace detail

/// A parameter that takes a key to look up. For a string key it takes any kind of string, and only
/// points at it, so don't keep one beyond the call.
template <class TKey>
class KeyRef {
 public:
  /// Takes the key, or anything that converts to one.
  template <KeyArgument<TKey> T>
  KeyRef(T&& key)  // NOLINT(*-forwarding-reference-overload): constrained
      : key_(detail::ViewOf<TKey>(key)) {}

  // Mistakes, each of which gets one compile error that says what to write.
  // clang-format off
  template <class T>
    requires(!KeyArgument<T, TKey> && detail::AnyStateArgument<T>)
  KeyRef(T&&) STANCE_DETAIL_MISTAKE("A keyed machine takes a key, and not the state itself.");
  template <class T>
    requires(!KeyArgument<T, TKey> && std::is_enum_v<std::remove_cvref_t<T>>)
  KeyRef(T&&) STANCE_DETAIL_MISTAKE("Pass a key of the type that the machine was declared with.");
  // clang-format on

  /// The key, as it is compared.
  [[nodiscard]] const KeyView<TKey>& Get() const { return key_; }

 private:
  KeyView<TKey> key_;
};

}  // namespace stance
