#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "stance/graph/detail/bind/arguments.hpp"
#include "stance/graph/detail/instance/instance_list.hpp"
#include "stance/graph/hook_context.hpp"

// What the loops that hold the game's callables see of a crowd.

namespace stance::detail {

/// Agents in a batch. It is not sized in bytes, because an agent's size differs between platforms
/// and the order of a crowd must not.
inline constexpr std::size_t kBatchSize = 256;

/// An agent's place in its batch. A type of its own, so that the optimiser knows it aliases
/// nothing.
enum class BatchIndex : std::uint16_t {};

/// Whose hook a batch is running. A type of its own too, so that a loop whose hook is inlined can
/// keep it in a register.
struct RunningAgent {
  enum Index : std::size_t {};
  Index index{};
};

struct Batch {
  /// Call it before anything of the game's, so that a request can be traced to its maker.
  STANCE_DETAIL_ALWAYS_INLINE void MarkRunning(BatchIndex member) const {
    running.index = static_cast<RunningAgent::Index>(member);
  }

  /// Call it after a loop. If the game's code there makes no call, the compiler then drops the
  /// marks.
  STANCE_DETAIL_ALWAYS_INLINE void MarkNoneRunning() const {
    MarkRunning(static_cast<BatchIndex>(kBatchSize));
  }

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE void* AgentAt(std::size_t index) const {
    return agents + index * stride;
  }

  [[nodiscard]] HookContext ContextAt(BatchIndex member) const {
    const auto index = static_cast<std::size_t>(member);
    return ContextAccess::Make({host, call, AgentAt(index), &instances[index], state});
  }

  const HookHost* host;
  const GraphCall* call;
  std::byte* agents;
  std::size_t stride;  ///< Bytes from one agent to the next.
  InstanceList instances;
  const StateLabel* state;  ///< That the hook or the rule belongs to.
  mutable RunningAgent running;
};

/// `run` takes an agent, and a function that makes its context.
template <class TAgent, class TRun>
STANCE_DETAIL_ALWAYS_INLINE inline void ForEachMember(const Batch& batch, const BatchIndex* members,
                                                      std::size_t count, TRun run) {
  auto* const agents = static_cast<TAgent*>(batch.AgentAt(0));
  for (const BatchIndex* const end = members + count; members != end; ++members) {
    const BatchIndex member = *members;
    batch.MarkRunning(member);
    run(agents[static_cast<std::size_t>(member)], [&] { return batch.ContextAt(member); });
  }
  batch.MarkNoneRunning();
}

/// A function that does `SplitBy` for some test.
using SplitCall = std::size_t (*)(void* subject, const Batch& batch, const Argument* arguments,
                                  BatchIndex* open, std::size_t count, BatchIndex* passed);

/// Moves the agents that pass the test from `open` to `passed`, and returns how many. The last of
/// `open` fills each gap. That decides the order of a crowd's hooks, and so must never change.
/// Few pass, so the loop branches and usually stores nothing.
template <class TTest>
STANCE_DETAIL_ALWAYS_INLINE inline std::size_t SplitBy(TTest test, BatchIndex* open,
                                                       std::size_t count, BatchIndex* passed) {
  BatchIndex* end = open + count;
  BatchIndex* out = passed;
  while (open != end) {
    // In a loop of this shape, g++ can drop the marks of a test that makes no call.
    do {
      if (STANCE_DETAIL_CHANCE(test(*open), 0.03)) break;
    } while (++open != end);
    if (open == end) break;
    *out = *--end;
    std::swap(*out++, *open);
  }
  return static_cast<std::size_t>(out - passed);
}

}  // namespace stance::detail
