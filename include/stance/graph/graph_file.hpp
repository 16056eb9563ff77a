#pragma once

#include <string>
#include <utility>
#include <vector>

#include "stance/graph/load_graph.hpp"

namespace stance {

/// What `GraphFile::Poll` found.
enum class PollResult {
  Unchanged,  ///< There is nothing to do.
  Reloaded,  ///< `Current()` is new. It takes over each agent in the first call that may change it.
  Failed,    ///< The new text has errors, or the file is gone. `Current()` is as it was.
};

/// Watches a graph file, its bases and their includes by polling, and keeps each graph that has
/// loaded. So an agent of any earlier version carries on, and texts and names live as long as this
/// does.
template <class TAgent>
class GraphFile {
 public:
  /// Loads the file at once. If that fails, `Current()` is empty until a poll succeeds.
  GraphFile(Bindings<TAgent> bindings, FilePath path)
      : bindings_{std::move(bindings)}, path_{std::move(path)} {
    seen_.push_back({path_.Name(), detail::ReadFile(path_, Reader())});
    Load();
  }

  /// Whether there is a graph to run.
  explicit operator bool() const { return static_cast<bool>(current_); }

  /// Reads the files. A change counts once two polls in a row have read the same, which rides out
  /// an editor that is writing or replacing it, so poll a few times a second, between ticks. Each
  /// change is returned once.
  PollResult Poll() {
    std::vector<detail::NamedContent> read{{path_.Name(), detail::ReadFile(path_, Reader())}};
    for (std::size_t i = 1; i < seen_.size(); ++i) {
      read.push_back({seen_[i].name, detail::ReadFile(seen_[i].name, Reader())});
    }
    if (read != seen_) {
      seen_ = std::move(read);
      return PollResult::Unchanged;
    }
    return seen_ == tried_ ? PollResult::Unchanged : Load();
  }

  /// The last graph that loaded. The reference stays valid across reloads, and its observer is
  /// kept.
  [[nodiscard]] Graph<TAgent>& Current() { return current_; }
  /// The last graph that loaded.
  [[nodiscard]] const Graph<TAgent>& Current() const { return current_; }
  /// The graph before the last reload. If there was none, the same as `Current()`.
  [[nodiscard]] const Graph<TAgent>& Previous() const { return previous_ ? previous_ : current_; }

  /// The errors and warnings of the latest text.
  [[nodiscard]] const std::vector<Diagnostic>& Diagnostics() const { return latest_.Diagnostics(); }
  /// The same, ready to print.
  [[nodiscard]] std::string Report() const { return latest_.Report(); }

 private:
  using Access = detail::GraphAccess;

  [[nodiscard]] const detail::FileReader& Reader() const {
    return Access::TableOf(bindings_).fileReader;
  }

  PollResult Load() {
    tried_ = {seen_[0]};
    const auto parsed = detail::Parse(seen_[0].content, path_.Name(), {Reader(), true, &tried_});
    seen_ = tried_;
    latest_ = Access::Build(bindings_, parsed);
    if (!latest_) return PollResult::Failed;
    previous_ = std::exchange(current_, *latest_);
    Access::UntypedOf(current_).observer = Access::UntypedOf(previous_).observer;
    detail::InheritVersions(Access::UntypedOf(current_), Access::UntypedOf(previous_));
    return PollResult::Reloaded;
  }

  Bindings<TAgent> bindings_;
  FilePath path_;
  /// The file, and then those that it leads to. By content: time stamps are too coarse, and editors
  /// restore them.
  std::vector<detail::NamedContent> seen_;
  std::vector<detail::NamedContent> tried_;
  LoadResult<Graph<TAgent>> latest_{{}, {}};
  Graph<TAgent> current_;
  Graph<TAgent> previous_;
};

}  // namespace stance
