#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stance/fwd.hpp"
#include "stance/graph/detail/api/load_calls.hpp"
#include "stance/graph/file_bytes.hpp"
#include "stance/graph/file_path.hpp"
#include "stance/graph/limits.hpp"
#include "stance/graph/load_result.hpp"

#if STANCE_DETAIL_DEFINITIONS
#include "stance/graph/detail/compile/load.hpp"
#include "stance/graph/detail/syntax/read_file.hpp"
#endif

namespace stance {

namespace detail {
struct DefinitionAccess;
}

/// A graph's states and rules, with no game code. Parse one, or build one; `BuildGraph` reports
/// the faults of either, and counts each `Add` as one more line.
class GraphDefinition {
 public:
  /// Starts with no states.
  GraphDefinition() = default;
  /// A copy is independent of the original.
  GraphDefinition(const GraphDefinition& other) : held_{detail::Clone(other.held_.get())} {}
  /// Leaves the other with no states.
  GraphDefinition(GraphDefinition&& other) noexcept = default;
  /// Copies or moves.
  GraphDefinition& operator=(GraphDefinition other) noexcept {
    held_.swap(other.held_);
    return *this;
  }
  ~GraphDefinition() = default;

  /// Adds a state, named as in a header: "Idle", "Combat.Attack" or "AnyState". The words
  /// of a header may follow, as in "Slam cooldown 6s".
  GraphDefinition& AddState(std::string_view name) {
    detail::AddSection(Edit(), name);
    return *this;
  }

  /// Adds `condition -> target` below the state's other rules, and the state if it is new. Either
  /// may be empty: ("", "Walk") always holds, and ("Hit do Flash", "") or ("on enter Play", "") has
  /// no target.
  GraphDefinition& AddRule(std::string_view state, std::string_view condition,
                           std::string_view target) {
    detail::AddRule(Edit(), state, condition, target);
    return *this;
  }

  /// Full names, in the order of the file, without `AnyState`.
  [[nodiscard]] std::vector<std::string> StateNames() const {
    return detail::SectionNames(*Read());
  }

  /// How many rules all the sections have.
  [[nodiscard]] std::size_t RuleCount() const { return detail::CountRules(*Read()); }

 private:
  friend detail::DefinitionAccess;

  detail::Definition& Edit() {
    if (held_ == nullptr) held_ = detail::Clone(nullptr);
    return *held_;
  }

  [[nodiscard]] std::shared_ptr<const detail::Definition> Read() const {
    return held_ != nullptr ? held_ : detail::Clone(nullptr);
  }

  /// Null while there are no states. No other `GraphDefinition` shares it.
  std::shared_ptr<detail::Definition> held_;
};

namespace detail {

struct DefinitionAccess {
  static std::shared_ptr<const Definition> Read(const GraphDefinition& definition) {
    return definition.Read();
  }

  static GraphDefinition Wrap(std::shared_ptr<Definition> parsed) {
    GraphDefinition definition;
    definition.held_ = std::move(parsed);
    return definition;
  }

  static LoadResult<GraphDefinition> Checked(const std::shared_ptr<Definition>& parsed) {
    return {Wrap(parsed), Check(*parsed)};
  }
};

}  // namespace detail

/// Reads a graph file's bytes, and finds every fault that doesn't depend on bindings. `file` only
/// names the text in messages. It never touches the disk, so `extends` and `include` are errors.
inline LoadResult<GraphDefinition> ParseDefinition(FileBytes bytes,
                                                   std::string_view file = "<text>") {
  return detail::DefinitionAccess::Checked(
      detail::Parse(detail::ReadMemory(bytes.Get()), file, {}));
}

/// The same for a file on disk, and any that it extends or includes.
inline LoadResult<GraphDefinition> LoadDefinition(const FilePath& path) {
  return detail::DefinitionAccess::Checked(
      detail::Parse(detail::ReadFile(path, {}), path.Name(), {.mayUseDisk = true}));
}

}  // namespace stance
