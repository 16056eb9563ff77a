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
  words = {3, 9, 0, 1};
  tables.memory.AdvanceTimers(words.data(), 5);
  CHECK(words == std::vector<MemoryWord>{0, 4, 0, 6});
}
