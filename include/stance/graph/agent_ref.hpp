#pragma once

#include <type_traits>

#include "stance/core/detail/handle.hpp"
#include "stance/graph/graph_instance.hpp"

namespace stance {

namespace detail {

/// A const object of a larger class, of which a copy as `TBase` would be only a slice.
template <class T, class TBase>
concept ConstDerivedFrom = std::is_const_v<std::remove_reference_t<T>> &&
                           std::is_base_of_v<TBase, std::remove_cvref_t<T>> &&
                           sizeof(T) > sizeof(TBase);
}  // namespace detail

/// A parameter that takes an agent which the call may change. Just pass the agent. A handle, such
/// as an entity number, may also be const, since its instance lives elsewhere.
template <class TAgent>
class AgentRef {
 public:
  /// Refers to the agent.
  AgentRef(TAgent& agent) : agent_{agent} {}
  /// Refers to a temporary, which lives until the call is over.
  AgentRef(TAgent&& agent) : agent_{agent} {}
  /// Refers to a copy of the handle, which lives until the call is over.
  template <class T = TAgent>
    requires detail::Handle<TAgent>
  AgentRef(const TAgent& handle, T&& copy = T{}) : agent_{copy = handle} {}

  // clang-format off
  template <detail::ConstDerivedFrom<TAgent> T>
  AgentRef(T&&) STANCE_DETAIL_MISTAKE("This call may change the agent, so pass one that is not const.");
  // clang-format on

  /// The agent.
  [[nodiscard]] TAgent& Get() const { return agent_; }

 private:
  TAgent& agent_;
};

}  // namespace stance
