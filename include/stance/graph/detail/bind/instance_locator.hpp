#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include "stance/core/detail/handle.hpp"
#include "stance/graph/detail/bind/binding_table.hpp"
#include "stance/graph/graph_instance.hpp"

namespace stance::detail {

/// Where a member lies in any `TAgent`. It is measured in empty memory, of which nothing is read.
template <class TAgent, class TMember>
std::size_t OffsetOf(TMember TAgent::* member) {
  std::allocator<TAgent> allocator;
  TAgent* const agent = allocator.allocate(1);
  const auto offset = reinterpret_cast<const std::byte*>(std::addressof(agent->*member)) -
                      reinterpret_cast<const std::byte*>(agent);
  allocator.deallocate(agent, 1);
  return static_cast<std::size_t>(offset);
}

/// A pointer to a member that is at the same offset in every agent, as one in a virtual base isn't.
template <class TPointer, class TAgent, class TMember>
concept FixedMemberOf = std::is_member_object_pointer_v<TPointer> && std::is_class_v<TAgent> &&
                        std::is_convertible_v<TPointer, TMember TAgent::*>;

/// Declared only. The kind of instance that a reference or a pointer is to.
template <std::size_t kBytes>
SizedGraphInstance<kBytes> InstanceTypeOf(SizedGraphInstance<kBytes>& instance);
template <std::size_t kBytes>
SizedGraphInstance<kBytes> InstanceTypeOf(SizedGraphInstance<kBytes>* instance);

template <class TLocate, class TAgent>
concept LocatesInstance = requires(TLocate& locate, TAgent& agent) {
  detail::InstanceTypeOf(std::invoke(locate, agent));
};

template <class TAgent, class TLocate>
InstanceLocator MakeLocator(TLocate locate) {
  constexpr bool kFits = LocatesInstance<TLocate, TAgent>;
  static_assert(
      kFits,
      "Bindings<Agent> takes a pointer to the agent's stance::GraphInstance member, or a "
      "callable that takes the agent and returns a stance::GraphInstance& or a pointer to one. A "
      "SizedGraphInstance will do for either.");
  InstanceLocator locator;
  if constexpr (kFits) {
    using Sized = decltype(InstanceTypeOf(std::invoke(locate, std::declval<TAgent&>())));
    locator.size = sizeof(Sized);
    if constexpr (FixedMemberOf<TLocate, TAgent, Sized>) {
      locator.offset = OffsetOf<TAgent, Sized>(locate);
    } else {
      SetCallable(locator.call, std::move(locate), [](TLocate& own, void* agent) {
        Sized* sized = nullptr;
        if constexpr (std::is_pointer_v<std::decay_t<std::invoke_result_t<TLocate&, TAgent&>>>) {
          sized = std::invoke(own, *static_cast<TAgent*>(agent));
        } else {
          sized = &std::invoke(own, *static_cast<TAgent*>(agent));
        }
        return reinterpret_cast<Instance*>(sized);  // Its first member.
      });
      if constexpr (Handle<TAgent> && std::is_copy_constructible_v<TAgent>) {
        locator.copyHandle = [](const void* agent) {
          return ShareCopyOf(*static_cast<const TAgent*>(agent));
        };
      }
    }
  }
  return locator;
}

}  // namespace stance::detail
