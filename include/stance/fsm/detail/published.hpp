#pragma once

#include <cstdint>

#include "stance/core/config.hpp"
#include "stance/core/detail/type_name.hpp"
#include "stance/core/shared_context.hpp"

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance::detail {

/// Stands for a type, without RTTI. Each module may have a tag of its own for one type.
struct TypeTag {
  /// A name is all that two modules agree on. Inside one, two local types may share a name.
  [[nodiscard]] bool IsSameType(const TypeTag& other) const {
    return this == &other || (nameHash == other.nameHash && marker != other.marker);
  }

  std::uint64_t nameHash;
  const void* marker;  ///< Its module's.
};

#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((visibility("hidden")))
#endif
inline char moduleMarker = 0;

template <class T>
inline constexpr TypeTag kTypeTag{TypeNameHash<T>(), &moduleMarker};

/// One record in the thread's list, which all types of record share.
struct PublishedLink {
  const PublishedLink* outer;
  const TypeTag* type;
  const void* record;
};

/// Makes a record the calling thread's current one of its type, and restores the outer one after.
template <class TRecord>
class Published {
 public:
  STANCE_DETAIL_INLINE explicit Published(const TRecord& record)
      : thread_{Thread()}, link_{thread_.change, &kTypeTag<TRecord>, &record} {
    thread_.change = &link_;
  }
  Published(const Published&) = delete;
  Published& operator=(const Published&) = delete;
  STANCE_DETAIL_INLINE ~Published() { thread_.change = link_.outer; }

  static const TRecord* Current() {
    const PublishedLink* link = Thread().change;
    while (link != nullptr && !link->type->IsSameType(kTypeTag<TRecord>)) link = link->outer;
    return link != nullptr ? static_cast<const TRecord*>(link->record) : nullptr;
  }

 private:
  ThreadGlobals& thread_;
  PublishedLink link_;
};

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
