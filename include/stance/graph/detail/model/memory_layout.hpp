#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "stance/core/detail/hash.hpp"
#include "stance/graph/detail/containers/key_map.hpp"
#include "stance/graph/detail/instance/instance_data.hpp"
#include "stance/graph/detail/model/four_countdowns.hpp"
#include "stance/graph/detail/names/names.hpp"

// Where an agent keeps what its rules remember. Its memory is a row of words, in four areas:
//
//   lasting | countdowns | stopwatches | visit
//
// States that can't be active together share the words of the last two. A word is zero while it is
// unused, so equal agents have equal bytes.

namespace stance::detail {

enum class SlotKind : std::uint8_t {
  Lasting,    ///< Kept until the agent is started again.
  Countdown,  ///< The same, and each tick takes its length off, down to zero.
  Stopwatch,  ///< Each tick adds its length, unless it is zero. Cleared when its state is left.
  Visit,      ///< Cleared when its state is left. The root's is cleared whenever any state is.
};

enum class SlotSize : std::uint8_t { Bit, Word };

/// One thing that an agent remembers. Saves and reloads know it only by its owner and its name.
struct MemorySlot {
  /// `words` is the start of the agent's memory.
  [[nodiscard]] MemoryWord Get(const MemoryWord* words) const {
    return words[word] >> shift & Largest();
  }
  void Set(MemoryWord* words, MemoryWord value) const {
    words[word] = (words[word] & ~(Largest() << shift)) | (value & Largest()) << shift;
  }
  [[nodiscard]] MemoryWord Largest() const { return size == SlotSize::Bit ? 1 : ~MemoryWord{0}; }

  StateIndex owner = 0;
  std::string name;  ///< Unique among its owner's.
  SlotKind kind = SlotKind::Lasting;
  SlotSize size = SlotSize::Word;
  // `LayOut` sets these.
  std::size_t word = 0;
  unsigned shift = 0;
};

/// Some neighbouring words of an agent's memory.
struct WordRange {
  [[nodiscard]] std::size_t End() const { return first + count; }
  [[nodiscard]] std::span<MemoryWord> In(MemoryWord* words) const { return {words + first, count}; }

  std::size_t first = 0;
  std::size_t count = 0;
};

class MemoryLayout {
 public:
  /// The slot keeps its address. A name that its owner has already is numbered: "name #2".
  const MemorySlot& Add(StateIndex owner, std::string name, SlotKind kind, SlotSize size) {
    const int repeat = ++repeats_[HashName(name, Likeness::Exact, owner)];
    if (repeat > 1) name += " #" + std::to_string(repeat);
    MemorySlot& slot = slots_.emplace_back(MemorySlot{owner, std::move(name), kind, size});
    byName_[HashName(slot.name, Likeness::Exact, owner)] = &slot;
    return slot;
  }

  /// Gives each slot its word. `parents` has each state's parent, and 0 for the root.
  void LayOut(std::span<const StateIndex> parents) {
    byOwner_.resize(parents.size());
    for (MemorySlot& slot : slots_) byOwner_[slot.owner].push_back(&slot);
    List<MemorySlot*> all;
    all.reserve(slots_.size());
    for (MemorySlot& slot : slots_) all.push_back(&slot);

    const WordRange lasting = Pack(all, SlotKind::Lasting, 0);
    countdowns_ = Pack(all, SlotKind::Countdown, lasting.End());
    stopwatches_ = Overlay(SlotKind::Stopwatch, countdowns_.End(), parents, ownStopwatches_);
    visits_ = Overlay(SlotKind::Visit, stopwatches_.End(), parents, ownVisits_);
  }

  /// How many words an agent needs for the slots.
  [[nodiscard]] std::size_t WordCount() const { return visits_.End(); }
  [[nodiscard]] WordRange VisitArea() const { return visits_; }
  [[nodiscard]] const std::deque<MemorySlot>& Slots() const { return slots_; }

  /// Null if there is none.
  [[nodiscard]] const MemorySlot* Find(StateIndex owner, std::string_view name) const {
    const MemorySlot* const* const found = byName_.Find(HashName(name, Likeness::Exact, owner));
    return found != nullptr ? *found : nullptr;
  }

  /// Advances the timers of many agents by a tick of `step`. `forEachAgent` takes a function, and
  /// calls it with each agent's instance.
  template <class TForEachAgent>
  STANCE_DETAIL_ALWAYS_INLINE void AdvanceTimersOf(short_time::Duration step,
                                                   TForEachAgent forEachAgent) const {
    for (std::size_t first = countdowns_.first; first < countdowns_.End(); first += 4) {
      forEachAgent(FourCountdowns{first, (std::min)(first + 4, countdowns_.End()), step});
    }
    for (std::size_t word = stopwatches_.first; word < stopwatches_.End(); ++word) {
      forEachAgent([word, step](InstanceData& instance) STANCE_DETAIL_ALWAYS_INLINE {
        MemoryWord& time = MemoryOf(instance)[word];
        time = time != 0 ? short_time::AddTime(time, step) : 0;
      });
    }
  }

  /// For one agent.
  STANCE_DETAIL_NOINLINE void AdvanceTimers(InstanceData& instance,
                                            short_time::Duration step) const {
    AdvanceTimersOf(step, [&instance](auto advance) { advance(instance); });
  }

  [[nodiscard]] bool HasTimers() const { return countdowns_.count + stopwatches_.count != 0; }

  /// Copies that state's visit slots.
  void CopyVisit(const MemoryWord* from, MemoryWord* to, StateIndex state) const {
    const WordRange range = ownVisits_[state];
    std::copy_n(from + range.first, range.count, to + range.first);
  }

  /// For a state that has been left.
  void Forget(MemoryWord* words, StateIndex state) const {
    for (const WordRange range : {ownStopwatches_[state], ownVisits_[state], ownVisits_[0]}) {
      std::ranges::fill(range.In(words), 0);
    }
  }

 private:
  /// Places those of the slots that are of that kind, from word `first`. Bits share words.
  static WordRange Pack(const List<MemorySlot*>& slots, SlotKind kind, std::size_t first) {
    constexpr unsigned kBitsInWord = 32;
    WordRange range{first, 0};
    std::size_t wordOfBits = 0;
    unsigned nextBit = kBitsInWord;
    for (MemorySlot* const slot : slots) {
      if (slot->kind != kind) continue;
      if (slot->size == SlotSize::Word) {
        slot->word = first + range.count++;
        continue;
      }
      if (nextBit == kBitsInWord) {
        wordOfBits = first + range.count++;
        nextBit = 0;
      }
      slot->word = wordOfBits;
      slot->shift = nextBit++;
    }
    return range;
  }

  /// Places each state's slots after its parent's. Returns the whole area.
  WordRange Overlay(SlotKind kind, std::size_t first, std::span<const StateIndex> parents,
                    List<WordRange>& own) {
    own.resize(parents.size());
    own[0] = Pack(byOwner_[0], kind, first);
    std::size_t end = own[0].End();
    // A parent may stand after its child, so each round settles one more level.
    for (std::size_t round = 0; round < kMaxDepth; ++round) {
      for (std::size_t state = 1; state < parents.size(); ++state) {
        own[state] = Pack(byOwner_[state], kind, own[parents[state]].End());
        end = (std::max)(end, own[state].End());
      }
    }
    return {first, end - first};
  }

  std::deque<MemorySlot> slots_;
  List<List<MemorySlot*>> byOwner_;
  KeyMap<const MemorySlot*> byName_;
  KeyMap<int> repeats_;
  WordRange countdowns_, stopwatches_, visits_;
  List<WordRange> ownStopwatches_, ownVisits_;  ///< For each state.
};

}  // namespace stance::detail
