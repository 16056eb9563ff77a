#pragma once

#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include "stance/graph/detail/bind/wrap_callables.hpp"

// How a graph reaches an agent and its instance.

namespace stance::detail {

struct GraphAccess;

/// Stands in for an agent that has no members, such as an entity number or a pointer.
struct NoMembers {};

/// Finds an agent's instance: by a member pointer, which needs no call, or by a callable.
template <class TAgent>
class Locator {
  using Member = GraphInstance std::conditional_t<std::is_class_v<TAgent>, TAgent, NoMembers>::*;

 public:
  Locator() = default;

  template <class TLocate>
  explicit Locator(TLocate locate) {
    constexpr bool kFits = std::is_invocable_r_v<GraphInstance&, TLocate&, TAgent&>;
    static_assert(
        kFits,
        "Bindings<Agent> takes a pointer to the agent's stance::GraphInstance member, or a "
        "callable that takes the agent and returns a stance::GraphInstance&.");
    if constexpr (std::is_convertible_v<TLocate, Member>) {
      member_ = locate;
    } else if constexpr (kFits) {
      SetCallable(call_, std::move(locate), [](TLocate& own, TAgent& agent) -> GraphInstance& {
        return std::invoke(own, agent);
      });
    }
  }

  InstanceData& operator()(TAgent& agent) const {
    if constexpr (std::is_class_v<TAgent>) {
      if (member_ != nullptr) [[likely]]
        return InstanceAccess::Of(agent.*member_);
    }
    return InstanceAccess::Of(call_(agent));
  }

  /// Null if the instance is found by a callable.
  [[nodiscard]] Member AsMember() const { return member_; }

 private:
  Member member_ = nullptr;
  BoundCallable<GraphInstance&, TAgent&> call_;
};

}  // namespace stance::detail
