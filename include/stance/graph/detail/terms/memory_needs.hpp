#pragma once

#include <optional>
#include <string>
#include <utility>

#include "stance/graph/detail/model/tables.hpp"
#include "stance/graph/detail/text/diagnostic_list.hpp"

namespace stance::detail {

/// Collects what the file has each agent remember, and where it first does so.
class MemoryNeeds {
 public:
  MemoryNeeds(Tables& tables, DiagnosticList& diagnostics)
      : tables_{tables}, diagnostics_{diagnostics} {}

  const MemorySlot& AddSlot(Span span, StateIndex owner, std::string name, SlotKind kind,
                            SlotSize size = SlotSize::Word) {
    Note(span);
    return tables_.memory.Add(owner, std::move(name), kind, size);
  }

  const RandomStream& Random(Span span) {
    if (tables_.random) return tables_.random;
    if (!tables_.bindings.seed) {
      diagnostics_.Error(span,
                         "this draws at random, so the game must give each agent a seed, with "
                         "bindings.SetSeed");
    }
    tables_.random.low = &AddSlot(span, 0, "random, low half", SlotKind::Lasting);
    tables_.random.high = &AddSlot(span, 0, "random, high half", SlotKind::Lasting);
    return tables_.random;
  }

  /// For a rule that pushes.
  void AddPlaces(Span span) {
    Note(span);
    hasPlaces_ = true;
  }

  /// Lays it all out, and checks that the game's instance has the room. `parents` has each state's.
  void Finish(std::span<const StateIndex> parents) {
    tables_.memory.LayOut(parents);
    tables_.hasTimers = tables_.memory.HasTimers();
    tables_.places.visits = tables_.memory.VisitArea();
    if (!firstUse_) return;
    for (StateRow& state : std::span{tables_.states}.subspan(1)) {
      // Leaving a state must now clear its slots.
      if (state.extras == nullptr) state.extras = std::make_unique<StateExtras>();
      if (hasPlaces_)
        tables_.places.depth = (std::max<std::size_t>)(tables_.places.depth, state.depth);
    }
    const std::size_t needed = InstanceBytes(tables_.places.End());
    const std::size_t given = InstanceBytes(tables_.bindings.locator.memoryWords);
    const std::string needs = "the file needs " + std::to_string(needed) + " bytes for each agent";
    if (needed > kMaxInstanceBytes) {
      diagnostics_.Error(*firstUse_, needs + ", which is more than the limit of " +
                                         std::to_string(kMaxInstanceBytes));
    } else if (needed > given) {
      diagnostics_.Error(*firstUse_, "this needs memory: " + needs + ", and the game gives " +
                                         std::to_string(given) +
                                         "; it must use a stance::SizedGraphInstance<" +
                                         std::to_string(needed) + "> or a larger one");
    }
  }

 private:
  void Note(Span span) {
    if (!firstUse_ || span.Start() < firstUse_->Start()) firstUse_ = span;
  }

  Tables& tables_;
  DiagnosticList& diagnostics_;
  std::optional<Span> firstUse_;
  bool hasPlaces_ = false;
};

}  // namespace stance::detail
