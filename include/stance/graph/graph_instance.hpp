#pragma once

#include <type_traits>

#include "stance/fwd.hpp"
#include "stance/graph/detail/instance/instance_data.hpp"

namespace stance {

namespace detail {
struct InstanceAccess;
}

/// All that a graph keeps for one agent. Copy it to take a snapshot. Its bytes are the same on
/// every little-endian platform, but may change between releases: save games use `Export`.
class GraphInstance {
 public:
  /// Whether both are in the same states, with the same times and events.
  bool operator==(const GraphInstance&) const = default;

 private:
  friend detail::InstanceAccess;
  detail::InstanceData data_;
};

static_assert(sizeof(GraphInstance) == 32 && std::is_trivially_copyable_v<GraphInstance> &&
              std::has_unique_object_representations_v<GraphInstance>);

namespace detail {
struct InstanceAccess {
  static InstanceData& Of(GraphInstance& instance) { return instance.data_; }
  template <std::size_t kBytes>
  static InstanceData& Of(SizedGraphInstance<kBytes>& instance) {
    return instance.data_;
  }
};
}  // namespace detail

}  // namespace stance
