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

/// A place in the thread's list, which all types of record share.
struct PublishedLink {
  const PublishedLink* outerLink;
  const TypeTag* type;
};

/// A record with its link. The thread's list points at this and not at `Published`, so the compiler
/// can keep `Published` and `ChangeScope` in registers.
template <class TRecord>
struct LinkedRecord : PublishedLink, TRecord {
  STANCE_DETAIL_INLINE explicit LinkedRecord(const TRecord& record)
      : PublishedLink{nullptr, &kTypeTag<TRecord>}, TRecord{record} {}
};

/// Makes a record the calling thread's current one of its type, and restores the outer one after.
template <class TRecord>
class Published {
 public:
  STANCE_DETAIL_INLINE explicit Published(LinkedRecord<TRecord>& record) {
    record.outerLink = outer_;
    thread_.change = &record;
  }
  Published(const Published&) = delete;
  Published& operator=(const Published&) = delete;
  STANCE_DETAIL_INLINE ~Published() { thread_.change = outer_; }

  static const TRecord* Current() {
    const PublishedLink* link = Thread().change;
    while (link != nullptr && !link->type->IsSameType(kTypeTag<TRecord>)) link = link->outerLink;
    return static_cast<const LinkedRecord<TRecord>*>(link);
  }

 private:
  ThreadGlobals& thread_ = Thread();
  const PublishedLink* outer_ = thread_.change;  ///< A copy of `outerLink`, for a register.
};

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
