#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stance/core/shared_context.hpp"
#include "stance/graph/detail/bind/copying_hook.hpp"
#include "stance/graph/detail/program.hpp"
#include "stance/graph/detail/tick/parked_callables.hpp"
#include "stance/graph/detail/tick/step.hpp"

namespace stance::detail {

class Call;

/// A program, and the game's code that it calls.
class LoadedGraph : public Program, public HookHost {
 public:
  /// Call it after compiling. `FindFileByMark` then finds it, for as long as it lives.
  void Register() {
    entry_.file = &files[0];
    Globals().graphs.Add(entry_, mark);
  }

  /// The file of a graph that is loaded now, and has that mark. Empty if there is none.
  static std::optional<std::string> FindFileByMark(std::uint32_t wanted) {
    std::optional<std::string> file;
    Globals().graphs.Find(
        wanted, [&file](Registry::Entry& entry) { file = *static_cast<Entry&>(entry).file; });
    return file;
  }

  [[nodiscard]] const BoundCondition& BoundOf(EventNumber event) const {
    return bindings.conditions.items[events[event].bound];
  }

  [[nodiscard]] std::string_view NameOf(EventNumber event) const {
    return event < events.size() ? std::string_view{BoundOf(event).name} : "";
  }

  /// The innermost call on this thread that is running an agent of any graph, or null.
  STANCE_DETAIL_ALWAYS_INLINE static Call*& InnermostCallHere() {
    static STANCE_DETAIL_THREAD_LOCAL Call* innermost = nullptr;
    return innermost;
  }

  /// The same in the module that built the graph, so that every shared library sees one list.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE Call*& InnermostCall() const {
    return innermostCall_ == &InnermostCallHere ? InnermostCallHere() : innermostCall_();
  }

  BindingTable bindings;
  std::optional<CopyingHook> copyingHook;  ///< It suits only an agent that is a handle.
  BoundState noHooks;
  Plan plan;
  mutable ParkedCallables parked;

 protected:
  explicit LoadedGraph(BindingTable table) : bindings{std::move(table)} {}
  ~LoadedGraph() = default;

 private:
  struct Entry : Registry::Entry {
    const std::string* file = nullptr;
  };

  Entry entry_;
  Call*& (*innermostCall_)() = &InnermostCallHere;
};

}  // namespace stance::detail
