#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <concepts>
#include <string_view>
#include <type_traits>
#include <utility>

#include "stance/core/detail/type_name.hpp"
#include "stance/fsm/detail/hooks.hpp"
#include "stance/fsm/key_ref.hpp"

// Readable names for states and keys, with no RTTI and no allocation.

namespace stance::detail {

/// Without its namespaces, or MSVC's `struct`.
constexpr std::string_view Unqualified(std::string_view name) {
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    depth += (name[i] == '<' || name[i] == '(') - (name[i] == '>' || name[i] == ')');
    if (depth == 0 && (name[i] == ':' || name[i] == ' ')) start = i + 1;
  }
  return name.substr(start);
}

template <class T>
constexpr std::string_view ShortTypeName() {
  constexpr StaticText kName = TypeName<T>();
  return Unqualified({kName.begin, kName.end});
}

/// The compiler's name for this function, which spells out the value. MSVC names an enumerator only
/// where it is a function's own template argument.
template <auto kValue>
constexpr const char* SignatureOfValue() {
  return STANCE_DETAIL_FUNCTION_SIGNATURE;
}

/// Empty if no enumerator has that value.
template <class TEnum, std::size_t kNumber>
constexpr std::string_view EnumeratorName() {
  // A cast could be out of the enum's range, which clang refuses.
  constexpr auto kValue = std::bit_cast<TEnum>(static_cast<std::underlying_type_t<TEnum>>(kNumber));
  // It ends in `= Move::Jump]`, or for MSVC in `<Move::Jump>(void)`.
  std::string_view name = SignatureOfValue<kValue>();
  name = name.substr(0, name.find_last_of("]>"));
  name = name.substr(name.find_last_of(":<) ") + 1);
  return name.empty() || (name[0] >= '0' && name[0] <= '9') ? std::string_view{} : name;
}

template <class TEnum>
inline constexpr auto kEnumeratorNames =
    []<std::size_t... kNumbers>(std::index_sequence<kNumbers...>) {
      return std::array{EnumeratorName<TEnum, kNumbers>()...};
    }(std::make_index_sequence<64>{});

/// Holds a name that had to be composed.
using NameRoom = std::array<char, 32>;

/// Empty if the key is of a type with no spelling.
template <class TKey>
std::string_view KeyName(const TKey& key, [[maybe_unused]] NameRoom& room) {
  if constexpr (std::is_convertible_v<const TKey&, std::string_view>) {
    return ViewOf<TKey>(key);
  } else if constexpr (std::is_enum_v<TKey>) {
    const auto number = static_cast<std::underlying_type_t<TKey>>(key);
    const auto index = static_cast<std::uint64_t>(+number);
    const auto& names = kEnumeratorNames<TKey>;
    const std::string_view name =
        index < names.size() ? names[static_cast<std::size_t>(index)] : "";
    return !name.empty() ? name : KeyName(number, room);
  } else if constexpr (std::is_integral_v<TKey>) {
    return {room.data(), std::to_chars(room.data(), room.data() + room.size(), +key).ptr};
  } else {
    return {};
  }
}

/// Text that outlives the call: not a `std::string` returned by value.
template <class T>
concept LastingText = std::convertible_to<T, std::string_view> &&
                      (std::is_reference_v<T> || std::is_trivially_copyable_v<T>);

template <class T>
concept HasNameFunction = requires(T& state) {
  { state.Name() } -> LastingText;
};
template <class T>
concept HasNameMember = requires(T& state) {
  { state.name } -> LastingText;
};

template <class T, class TSealed>
inline constexpr bool kIsListedIn = false;
template <class T, class... TStates>
inline constexpr bool kIsListedIn<T, SealedState<TStates...>&> =
    (std::is_same_v<T, TStates> || ...);

/// A base of sealed states, as opposed to one of the states themselves.
template <class T>
concept SealedBase =
    Sealed<T> && !kIsListedIn<T, decltype(detail::SealedBaseOf(std::declval<T&>()))>;

/// What a state says of itself: its `Name()`, else its `name`, else a sealed state's type. A
/// name that is null or empty doesn't count. The result is empty if there is none.
template <class T>
std::string_view OwnName([[maybe_unused]] T& state) {
  std::string_view name;
  if constexpr (HasNameFunction<T>) name = ViewOf<std::string_view>(state.Name());
  if constexpr (HasNameMember<T>) {
    if (name.empty()) name = ViewOf<std::string_view>(state.name);
  }
  if constexpr (SealedBase<T>) {
    if (!name.empty()) return name;
    name = state.Visit([]<class TConcrete>(TConcrete& concrete) {
      const std::string_view own = OwnName(concrete);
      return own.empty() ? ShortTypeName<TConcrete>() : own;
    });
  }
  return name;
}

}  // namespace stance::detail
