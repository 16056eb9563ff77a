#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "stance/core/detail/type_name.hpp"

// An event's data as the game passes it, and how its type is told with no RTTI.

namespace stance::detail {

// Only their addresses matter. They aren't const, so that no linker merges them.
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((visibility("hidden")))
#endif
inline char thisModule = 0;
template <class T>
inline char typeInThisModule = 0;

struct Payload {
  template <class T>
  static Payload Of(const T* data) {
    constexpr StaticText kName = TypeName<T>();
    return {data, &thisModule, &typeInThisModule<T>, {kName.begin, kName.end}, sizeof(T)};
  }

  /// Within a module, a variable's address tells a type exactly. Across modules, there is only its
  /// name, and a type in an anonymous namespace is never the same one there.
  [[nodiscard]] bool HasTypeOf(const Payload& other) const {
    if (module == other.module) return type == other.type;
    return typeName == other.typeName && size == other.size &&
           typeName.find("anonymous") == std::string_view::npos;
  }

  const void* data = nullptr;
  const char* module = nullptr;
  const char* type = nullptr;
  std::string_view typeName;
  std::size_t size = 0;
};

}  // namespace stance::detail
