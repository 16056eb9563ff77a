#include <stance/graph/detail/model/tables.hpp>

#include "support/test.hpp"

namespace {

using stance::detail::MemorySlot;
using stance::detail::MemoryWord;
using stance::detail::SlotKind;
using stance::detail::SlotSize;

/// State 1 is the child of 3, and 2 stands alone.
struct ThreeStates {
  const MemorySlot& Add(stance::detail::StateIndex owner, const char* name, SlotKind kind,
                        SlotSize size = SlotSize::Word) {
    return tables.memory.Add(owner, name, kind, size);
  }

  void LayOut() {
    tables.memory.LayOut(std::vector<stance::detail::StateIndex>{0, 3, 0, 0});
    words.resize(tables.memory.WordCount());
  }

  /// What a tick of `step` makes of that memory. It must leave the rest of the instance alone.
  std::vector<MemoryWord> AfterTick(std::vector<MemoryWord> memory,
                                    stance::detail::short_time::Duration step) const {
    const stance::detail::InstanceData data{.headStarts = {7, 8, 9}, .backState = 3};
    struct {
      stance::detail::InstanceData data;
      std::array<MemoryWord, 16> words;
    } instance{data, {}};
    std::ranges::copy(memory, instance.words.begin());
    tables.memory.AdvanceTimers(instance.data, step);
    CHECK(instance.data == data);
    std::copy_n(instance.words.begin(), memory.size(), memory.begin());
    return memory;
  }

  stance::detail::Tables tables;
  std::vector<MemoryWord> words;
};

}  // namespace

TEST_CASE_METHOD(ThreeStates,
                 "Bits share a word, and so do states that are never active together") {
  for (int i = 0; i < 33; ++i) Add(0, "mark", SlotKind::Lasting, SlotSize::Bit);
  const MemorySlot& child = Add(1, "wait", SlotKind::Visit);
  const MemorySlot& alone = Add(2, "wait", SlotKind::Visit);
  const MemorySlot& parent = Add(3, "wait", SlotKind::Visit);
  LayOut();
  CHECK(words.size() == 4);
  CHECK(alone.word == parent.word);
  CHECK(child.word == parent.word + 1);

  tables.memory.Find(0, "mark #2")->Set(words.data(), 1);
  child.Set(words.data(), 7);
  parent.Set(words.data(), 8);
  tables.memory.Forget(words.data(), 1);
  CHECK(words == std::vector<MemoryWord>{2, 0, 8, 0});
}

TEST_CASE_METHOD(ThreeStates, "A tick runs countdowns down, and stopwatches up once they are set") {
  Add(2, "cooldown", SlotKind::Countdown);
  Add(3, "cooldown", SlotKind::Countdown);
  Add(3, "idle", SlotKind::Stopwatch);
  Add(3, "running", SlotKind::Stopwatch);
  LayOut();
  CHECK(AfterTick({3, 9, 0, 1}, 5) == std::vector<MemoryWord>{0, 4, 0, 6});
}

TEST_CASE_METHOD(ThreeStates,
                 "A tick runs down any number of countdowns, and nothing beside them") {
  const std::size_t lasting = GENERATE(0U, 1U, 5U);
  const std::size_t countdowns = GENERATE(1U, 3U, 4U, 5U, 9U);
  for (std::size_t i = 0; i < lasting; ++i) Add(0, "kept", SlotKind::Lasting);
  for (std::size_t i = 0; i < countdowns; ++i) Add(2, "cooldown", SlotKind::Countdown);
  Add(2, "wait", SlotKind::Visit);
  LayOut();
  std::vector<MemoryWord> before(lasting + countdowns + 1, 0x80000002);
  std::vector<MemoryWord> after = before;
  for (std::size_t i = 0; i < countdowns; ++i) after[lasting + i] = 0x7FFFFFFD;
  before[lasting] = after[lasting] =
      stance::detail::short_time::kLongestDuration;  // It lasts for ever.
  CHECK(AfterTick(before, 5) == after);
}
