#pragma once

#include <string_view>

#include "stance/core/ids.hpp"
#include "stance/graph/detail/bind/payload.hpp"
#include "stance/graph/detail/instance/instance_data.hpp"

// What a `HookContext` is made of. The game's callables are compiled against this alone, so they
// need nothing of the tables that hold them.

namespace stance::detail {

/// As much of a state as a hook sees.
struct StateLabel {
  StateId id;
  std::string_view name = "";  ///< Full, spelled as in the bindings, and followed by a null.
  std::uint8_t depth = 0;      ///< 1 at the top level.
};

inline constexpr StateLabel kNoState;

/// The graph that is running a hook. `HookContext` describes these calls.
class HookHost {
 public:
  [[nodiscard]] virtual short_time::Duration TimeIn(const InstanceData& instance,
                                                    const StateLabel& state) const = 0;
  virtual bool Send(InstanceData& instance, const EventName& event) const = 0;
  virtual bool ForceSetState(InstanceData& instance, const StateName& state, bool now) const = 0;

 protected:
  ~HookHost() = default;
};

/// What holds throughout one call on a graph, such as an `Update` or a `Dispatch`.
struct GraphCall {
  InstanceData* solo = nullptr;  ///< Null for a crowd.
  const Payload* payload = nullptr;
  float dt = 0;          ///< 0 unless it is a tick.
  bool stopNow = false;  ///< A hook has called `ForceSetStateNow`. In a crowd, any agent's hook.
};

/// Where a hook is running.
struct HookFrame {
  const HookHost* host;
  const GraphCall* call;
  void* agent;
  InstanceData* instance;
  const StateLabel* state;  ///< The one that the hook or the rule belongs to.
  const StateLabel* previous = &kNoState;
  const StateLabel* next = &kNoState;
  bool onlyAsking = false;
  bool resuming = false;
};

}  // namespace stance::detail
