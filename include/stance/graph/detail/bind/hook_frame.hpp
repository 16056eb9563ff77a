#pragma once

// What a `HookContext` is made of. The game's callables are compiled against this alone.

#include <cstdint>
#include <string_view>

#include "stance/core/detail/time.hpp"
#include "stance/core/ids.hpp"
#include "stance/graph/detail/bind/callable.hpp"
#include "stance/graph/detail/bind/payload.hpp"

namespace stance::detail {

/// As much of a state as a hook sees.
struct StateLabel {
  StateId id;
  std::string_view name = "";  ///< Full, spelled as in the bindings, and followed by a null.
};

inline constexpr StateLabel kNoState;

/// As a moment of a tick: its end, whatever the agent's clock shows.
inline constexpr Duration kEndOfTick = kLongestDuration;

class Call;
class HookHost;

/// Stands for the agent's type. A store to a `void*` might change any pointer, so a crowd's loop
/// would have to read the vector's again for each agent.
struct AnyAgent {};

/// Where a hook is running.
struct HookFrame {
  STANCE_DETAIL_ALWAYS_INLINE void SetAgent(void* address) {
    agent = static_cast<AnyAgent*>(address);
  }
  const HookHost* host = nullptr;
  AnyAgent* agent = nullptr;
  const Call* call = nullptr;           ///< It is over if the game has kept a copy of the context.
  const StateLabel* state = &kNoState;  ///< The one that the hook or the rule belongs to.
  const StateLabel* previous = &kNoState;
  const StateLabel* next = &kNoState;
  const Payload* payload = nullptr;  ///< Of a `Dispatch`, for all that the call runs.
  const void* vector = nullptr;      ///< The `std::vector` that is being updated, or null.
  Duration moment = kEndOfTick;      ///< Of the pass or the change.
  float dt = 0;                      ///< 0 unless it is a tick.
  bool onlyAsking = false;
  bool resuming = false;
  /// A hook has done something that the tick must see to: a force, a stop, a send that overflows, a
  /// change of another agent in the batch, or one of the vector.
  bool interrupted = false;
  /// A hook could move or destroy the instance, and not interrupt the frame. It follows
  /// `interrupted`, so that one load reads both.
  bool mayMove = false;
};

/// The graph that is running a hook. `HookContext` describes these calls.
class HookHost {
 public:
  [[nodiscard]] virtual Duration TimeInState(const HookFrame& frame) const = 0;
  [[nodiscard]] virtual const void* FindData(const HookFrame& frame, const Payload& type) const = 0;
  virtual bool Send(const HookFrame& frame, const EventName& event, const Payload& data) const = 0;
  virtual bool ForceSetState(const HookFrame& frame, const StateName& state) const = 0;
  virtual void Defer(const HookFrame& frame, BoundCallable<void> callable) const = 0;

 protected:
  ~HookHost() = default;
};

}  // namespace stance::detail
