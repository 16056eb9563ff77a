#pragma once

#include <exception>
#include <memory>
#include <utility>

#include "stance/core/misuse.hpp"
#include "stance/graph/detail/api/graph_calls.hpp"

#if STANCE_DETAIL_DEFINITIONS
#include "stance/graph/detail/calls/jobs.hpp"
#endif

namespace stance {

/// What one job's hooks have asked of other agents, and what they have deferred:
///
///     stance::Deferred later[2];
///     std::thread job{[&] { graph.Update(all.first(half), dt, later[0]); }};
///     graph.Update(all.subspan(half), dt, later[1]);
///     job.join();
///     stance::Deferred::RunAll(later);
///
/// Each job needs its own. The agents must stay in place until it has run.
class Deferred {
 public:
  /// An empty one.
  Deferred() = default;
  /// Takes all that the other holds.
  Deferred(Deferred&& other) noexcept { work_.swap(other.work_); }
  /// Exchanges what the two hold, so that nothing is lost.
  Deferred& operator=(Deferred&& other) noexcept { return work_.swap(other.work_), *this; }
  /// It is misuse unless it is empty.
  ~Deferred() {
    if (empty() || std::uncaught_exceptions() != 0) return;
    detail::Misuse(
        "A Deferred was destroyed before it had run, so what it held is lost. Call its Run() once "
        "the jobs have ended.");
  }

  /// Whether nothing is waiting.
  [[nodiscard]] bool empty() const { return work_ == nullptr || detail::IsEmpty(*work_); }

  /// For after every job has ended. It makes the calls in order, and then runs the callables. It is
  /// then empty, and can be used again. If one throws, those after it still wait.
  void Run() {
    if (!empty()) detail::RunLater(*work_);
  }

  /// Runs a range of them as one, in its order: every call, and then every callable. So a callable
  /// of the first may move agents that a call of the second is for.
  template <class TRange>
  static void RunAll(TRange&& jobs) {
    Deferred* first = nullptr;
    for (Deferred& job : jobs) {
      if (job.empty()) continue;
      first != nullptr ? detail::MoveDeferredWork(*job.work_, *first->work_)
                       : static_cast<void>(first = &job);
    }
    if (first != nullptr) first->Run();
  }

 private:
  template <class>
  friend class Graph;

  detail::DeferredWork& Work() {
    return *(work_ != nullptr ? work_ : work_ = detail::MakeDeferredWork());
  }

  std::shared_ptr<detail::DeferredWork> work_;
};

}  // namespace stance
