#pragma once

// What waits until a call has finished with its agents, or until a game runs its `Deferred`.

#include <atomic>
#include <memory>
#include <vector>

#include "stance/graph/detail/api/graph_calls.hpp"
#include "stance/graph/detail/tick/event.hpp"

namespace stance::detail {

/// One of the game's calls that can wait, with its names looked up.
struct Order {
  enum class Kind : std::uint8_t { Cancelled, Send, Buffer, Dispatch, Force, Start };

  Event event{};
  Target target{};  ///< A force to the root is a stop.
  float timeOut = 0;
  Kind kind = Kind::Cancelled;
};

struct DeferredWork {
  struct QueuedOrder {
    Order order;
    std::shared_ptr<const UntypedGraph> graph;
    void* agent;
    std::shared_ptr<void> handle;  ///< A copy, which `agent` then points to. Or null.
    const Instance* deepOn;        ///< Whose note it has in `deep`. Null for a job's.
  };

  /// What waits for an agent that a chain of calls reached too deep, or passed through.
  struct Deep {
    std::size_t count = 0;
    std::size_t force = kNone;  ///< The place of the one that a later force replaces.
    int forcesRun = 0;
    int othersRun = 0;
    bool wasInChain = false;  ///< It was busy when a `Dispatch` had to wait.
  };

  /// It is added if there is none, and lasts until the next is.
  Deep& DeepOf(const Instance* instance) {
    const auto index =
        static_cast<std::size_t>(deepIndices.Add(KeyMap::WordOf(instance), deep.size()));
    if (index == deep.size()) deep.push_back({});
    return deep[index];
  }

  void ForgetDeep() {
    deep.clear();
    deepIndices = {};
  }

  /// A copy of the holder, which may be gone by then. Most calls share the last one.
  const std::shared_ptr<const UntypedGraph>& Keep(const UntypedGraph& holder) {
    const bool isSame = graph != nullptr && graph->loaded == holder.loaded &&
                        graph->observer == holder.observer && graph->followers == holder.followers;
    return isSame ? graph : graph = std::make_shared<const UntypedGraph>(holder);
  }

  std::vector<QueuedOrder> orders;
  std::vector<BoundCallable<void>> callables;
  std::size_t ordersRun = 0, callablesRun = 0;
  std::vector<Deep> deep;
  KeyMap deepIndices;  ///< By the address of the instance.
  std::shared_ptr<const UntypedGraph> graph;
  std::atomic<bool> isInUse = false;  ///< By a job, or by `Deferred::Run`.
};

}  // namespace stance::detail
