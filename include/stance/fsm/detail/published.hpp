#pragma once

#include <cstdint>

#include "stance/core/config.hpp"
#include "stance/core/detail/hash.hpp"
#include "stance/core/detail/type_name.hpp"
#include "stance/core/shared_context.hpp"

STANCE_DETAIL_BEGIN_STACK_POINTERS

namespace stance::detail {

/// Makes a record the calling thread's current one of its type, and restores the outer one after.
template <class TRecord>
class Published {
 public:
  STANCE_DETAIL_INLINE explicit Published(const TRecord& record) : outer_{current_} {
    if (sharedGlobals != nullptr) [[unlikely]] {
      shared_ = &sharedGlobals->innermostLink();
      link_ = {*shared_, kType, &record};
      *shared_ = &link_;
    }
    current_ = &record;
  }
  Published(const Published&) = delete;
  Published& operator=(const Published&) = delete;
  STANCE_DETAIL_INLINE ~Published() {
    current_ = outer_;
    if (shared_ != nullptr) [[unlikely]]
      *shared_ = link_.outer;
  }

  static const TRecord* Current() {
    if (sharedGlobals == nullptr) [[likely]]
      return current_;
    const SharedLink* link = sharedGlobals->innermostLink();
    while (link != nullptr && link->type != kType) link = link->outer;
    return link != nullptr ? static_cast<const TRecord*>(link->record) : nullptr;
  }

 private:
  /// A type's name is all that modules agree on.
  static constexpr std::uint64_t kType = [] {
    std::uint64_t hash = kHashSeed;
    for (StaticText name = TypeName<TRecord>(); name.begin != name.end; ++name.begin) {
      hash = MixHash(hash, static_cast<unsigned char>(*name.begin));
    }
    return hash;
  }();

  // Constant-initialised: a dynamic initialiser would be checked on every access.
  static inline STANCE_DETAIL_THREAD_LOCAL const TRecord* current_ = nullptr;

  const TRecord* outer_;
  const SharedLink** shared_ = nullptr;
  SharedLink link_{};
};

}  // namespace stance::detail

STANCE_DETAIL_END_STACK_POINTERS
