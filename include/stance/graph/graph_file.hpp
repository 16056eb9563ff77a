#pragma once

#include <string>
#include <utility>
#include <vector>

#include "stance/graph/load_graph.hpp"

namespace stance {

enum class PollResult {
  Unchanged,
  Reloaded,  ///< `Current()` is new. Have it `Adopt` every agent from `Previous()` now.
  Failed,    ///< The new text has errors, or the file is gone. `Current()` is as it was.
};

/// Watches a graph file by polling, and keeps the last graph that loaded.
template <class TAgent>
class GraphFile {
 public:
  /// Loads the file at once. If that fails, `Current()` is empty until a poll succeeds.
  GraphFile(Bindings<TAgent> bindings, FilePath path)
      : bindings_{std::move(bindings)}, path_{std::move(path)}, seen_{detail::ReadFile(path_)} {
    Load();
  }

  /// Whether there is a graph to run.
  explicit operator bool() const { return static_cast<bool>(current_); }

  /// Reads the file. A change counts once two polls in a row have read the same, which rides out an
  /// editor that is writing or replacing it, so poll a few times a second, between ticks. Each
  /// change is returned once.
  PollResult Poll() {
    detail::FileContent read = detail::ReadFile(path_);
    if (read != seen_) {
      seen_ = std::move(read);
      return PollResult::Unchanged;
    }
    return seen_ == tried_ ? PollResult::Unchanged : Load();
  }

  /// The reference stays valid across reloads, and its observer is kept.
  [[nodiscard]] Graph<TAgent>& Current() { return current_; }
  [[nodiscard]] const Graph<TAgent>& Current() const { return current_; }
  /// The graph before the last reload. If there was none, the same as `Current()`.
  [[nodiscard]] const Graph<TAgent>& Previous() const { return previous_ ? previous_ : current_; }

  /// The errors and warnings of the latest text.
  [[nodiscard]] const std::vector<Diagnostic>& Diagnostics() const { return latest_.Diagnostics(); }
  [[nodiscard]] std::string Report() const { return latest_.Report(); }

 private:
  PollResult Load() {
    using Access = detail::GraphAccess;
    tried_ = seen_;
    latest_ = Access::Build(bindings_, *detail::Parse(tried_, path_.Name()));
    if (!latest_) return PollResult::Failed;
    previous_ = std::exchange(current_, *latest_);
    Access::UntypedOf(current_).observer = Access::UntypedOf(previous_).observer;
    return PollResult::Reloaded;
  }

  Bindings<TAgent> bindings_;
  FilePath path_;
  detail::FileContent seen_;  ///< By content: time stamps are too coarse, and editors restore them.
  detail::FileContent tried_;
  LoadResult<Graph<TAgent>> latest_{{}, {}};
  Graph<TAgent> current_;
  Graph<TAgent> previous_;
};

}  // namespace stance
