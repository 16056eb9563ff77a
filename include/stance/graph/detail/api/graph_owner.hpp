#pragma once

#include <memory>

#include "stance/graph/detail/api/linkage.hpp"
#include "stance/graph/detail/api/opaque_types.hpp"

namespace stance::detail {

/// Gives a share of the graph to each call that is running it on this thread. run/verbs.hpp.
STANCE_DETAIL_API void ShareWithRunningCalls(const std::shared_ptr<const LoadedGraph>& graph);

/// A share of a loaded graph. A hook may let go of it, by assigning its `Graph` variable, and the
/// call that runs the hook then takes over. That spares each tick from counting itself as an owner.
class GraphOwner : public std::shared_ptr<const LoadedGraph> {
 public:
  GraphOwner() = default;
  explicit GraphOwner(std::shared_ptr<const LoadedGraph> graph) : shared_ptr{std::move(graph)} {}
  GraphOwner(const GraphOwner&) = default;
  GraphOwner(GraphOwner&&) noexcept = default;
  GraphOwner& operator=(GraphOwner other) noexcept {
    swap(other);
    return *this;
  }
  ~GraphOwner() {
    if (*this) ShareWithRunningCalls(*this);
  }
};

}  // namespace stance::detail
