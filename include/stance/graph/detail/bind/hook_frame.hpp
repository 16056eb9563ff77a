#pragma once

#include <string_view>

#include "stance/core/ids.hpp"
#include "stance/graph/detail/instance/instance_data.hpp"

// What a `HookContext` is made of. The game's callables are compiled against this alone, so they
// need nothing of the tables that hold them.

namespace stance::detail {

/// As much of a state as a hook sees.
struct StateLabel {
  StateId id;
  std::string_view name = "";  ///< Full, spelled as in the bindings, and followed by a null.
};

inline constexpr StateLabel kNoState;

/// The graph that is running a hook. `HookContext` describes these calls.
class HookHost {
 public:
  [[nodiscard]] virtual Duration TimeIn(const InstanceData& instance,
                                        const StateLabel& state) const = 0;
  virtual bool Send(InstanceData& instance, const EventName& event) const = 0;
  virtual bool ForceSetState(InstanceData& instance, const StateName& state) const = 0;

 protected:
  ~HookHost() = default;
};

/// Where a hook is running.
struct HookFrame {
  const HookHost* host;
  void* agent;
  InstanceData* instance;
  const StateLabel* state;  ///< The one that the hook or the rule belongs to.
  const StateLabel* previous = &kNoState;
  const StateLabel* next = &kNoState;
  bool onlyAsking = false;
};

}  // namespace stance::detail
