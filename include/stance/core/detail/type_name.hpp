#pragma once

#include <cstddef>
#include <cstdint>

#include "stance/core/config.hpp"
#include "stance/core/detail/hash.hpp"

namespace stance::detail {

/// The compiler's name for this function, which spells out its argument. It needs no RTTI.
template <class T>
constexpr const char* SignatureOf() {
  return STANCE_DETAIL_FUNCTION_SIGNATURE;
}

/// Part of a string that lives for ever.
struct StaticText {
  const char* begin;
  const char* end;
};

/// Such as `game::Idle`.
template <class T>
constexpr StaticText TypeName() {
  // What surrounds a known type's name surrounds every other.
  const char* known = SignatureOf<double>();
  std::size_t before = 0;
  while (known[before] != 'd' || known[before + 1] != 'o' || known[before + 2] != 'u') ++before;
  // Called once: MSVC may give each call a literal of its own.
  const char* const signature = SignatureOf<T>();
  StaticText name{signature + before, signature};
  while (*name.end != 0) ++name.end;
  for (known += before + 6; *known != 0; ++known) --name.end;
  return name;
}

/// The same in every module that one compiler has built.
template <class T>
constexpr std::uint64_t TypeNameHash() {
  std::uint64_t hash = kHashSeed;
  for (StaticText name = TypeName<T>(); name.begin != name.end; ++name.begin) {
    hash = MixHash(hash, static_cast<unsigned char>(*name.begin));
  }
  return hash;
}

}  // namespace stance::detail
