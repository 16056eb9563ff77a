#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "stance/graph/detail/bind/batch.hpp"
#include "stance/graph/detail/bind/quick_tests.hpp"
#include "stance/graph/detail/instance/tick_events.hpp"

// All that the runtime knows of a condition. The kinds are in terms/, one in each file.

namespace stance::detail {

class Term;

/// Hears what terms find, for a record of the tick. A term tells what it read before its answer.
class TermListener {
 public:
  virtual void OnCompared(double left, double right) = 0;
  virtual void OnWait(short_time::Duration elapsed, short_time::Duration length) = 0;
  /// `holds` is before any `!`.
  virtual void OnTerm(const Term& term, bool holds) = 0;

 protected:
  ~TermListener() = default;
};

/// One agent, as a term sees it.
struct TermInput {
  /// The term's `Holds`, which the listener hears.
  [[nodiscard]] bool Ask(const Term& term) const;

  void NoteWait(short_time::Duration elapsed, short_time::Duration length) const {
    if (listener != nullptr) listener->OnWait(elapsed, length);
  }

  [[nodiscard]] void* Agent() const { return ContextAccess::Of(context).agent; }
  [[nodiscard]] InstanceData& Instance() const { return *ContextAccess::Of(context).instance; }
  [[nodiscard]] short_time::Duration TimeInState() const {
    return Instance().TimeAt(clock.level, clock.depth);
  }

  HookContext& context;
  EventSet events;  ///< Those that hold.
  RuleClock clock;
  TermListener* listener = nullptr;
};

/// A batch of agents, as a term sees it.
struct BatchInput : Batch {
  [[nodiscard]] RuleClock Clock() const {
    return {static_cast<std::uint16_t>(state->depth - 1), depth};
  }

  const TickEvents* events;  ///< One for each agent.
  EventSet anyEvents;        ///< Those that hold for at least one.
  std::uint16_t depth;       ///< Of the state that they are in.
};

/// What the linker and its warnings need to know of a term.
struct TermFacts {
  std::uint64_t identity = 0;  ///< Equal for terms that mean the same, whatever their `!`.
  EventSet event = 0;          ///< The event that it names, if any.
  bool readsClock = false;     ///< It means something else in another section.
  std::optional<short_time::Duration> fixedWait{};
};

/// `SplitBy` some term, as a direct call. `subject` is the term, or the game's trigger.
struct Splitter {
  SplitCall call = nullptr;
  void* subject = nullptr;
  const Argument* arguments = nullptr;
};

/// One part of a rule's condition.
class Term {
 public:
  Term() = default;
  Term(const Term&) = delete;
  Term& operator=(const Term&) = delete;
  virtual ~Term() = default;

  /// The term's meaning, before any `!`.
  [[nodiscard]] virtual bool Holds(const TermInput& input) const = 0;
  [[nodiscard]] virtual TermFacts Facts() const = 0;

  /// The same test as one of a word of the agent, for a rule on that clock. Null if there is none.
  [[nodiscard]] virtual const WordTest* WordTestOn(RuleClock /*clock*/) const { return nullptr; }

  /// The term as a direct call. A kind may have a faster one.
  [[nodiscard]] virtual QuickTest AsQuickTest() const {
    const auto ask = [](const QuickTest& test, void* agent, const GraphCall& call) {
      HookContext context = test.owner.ContextFor(agent, call);
      return static_cast<const Term*>(test.callable)->Holds({context, 0, test.clock}) ||
             call.stopNow;
    };
    return {ask, const_cast<Term*>(this)};
  }

  Splitter splitter;
  bool negated = false;
};

inline bool TermInput::Ask(const Term& term) const {
  const bool holds = term.Holds(*this);
  if (listener != nullptr) [[unlikely]]
    listener->OnTerm(term, holds);
  return holds;
}

/// `SplitBy` a word of each agent. Integers get a loop of their own, with nothing to flip.
template <std::uint32_t kFlip>
std::size_t SplitByWord(void* wordTest, const Batch& batch, const Argument* /*arguments*/,
                        BatchIndex* open, std::size_t count, BatchIndex* passed) {
  const WordTest& word = *static_cast<const WordTest*>(wordTest);
  const auto holds = [test = WordTest{0, kFlip, word.first, word.count},
                      first = batch.agents + word.offset,
                      stride = batch.stride](BatchIndex member) STANCE_DETAIL_ALWAYS_INLINE {
    return test.HoldsFor(LoadWord(first, static_cast<std::size_t>(member) * stride));
  };
  return SplitBy(holds, open, count, passed);
}

/// The test must outlive the result.
inline Splitter SplitterOf(const WordTest& word) {
  return {word.flip == 0 ? SplitByWord<0> : SplitByWord<WordTest::kFloatFlip>,
          const_cast<WordTest*>(&word)};
}

/// The base of each kind. It makes a crowd's loop from the kind's own `Holds`, inlined. A kind that
/// has a faster loop with the same answers declares its own `Split`.
template <class TKind>
class TermOf : public Term {
 public:
  TermOf() {
    splitter.subject = static_cast<Term*>(this);
    splitter.call = [](void* term, const Batch& batch, const Argument* /*arguments*/,
                       BatchIndex* open, std::size_t count, BatchIndex* passed) {
      const auto& kind = static_cast<const TKind&>(*static_cast<Term*>(term));
      const auto& input = static_cast<const BatchInput&>(batch);
      const WordTest* const word = kind.WordTestOn(input.Clock());
      if (word == nullptr) return kind.Split(input, open, count, passed);
      const Splitter byWord = SplitterOf(*word);
      return byWord.call(byWord.subject, batch, nullptr, open, count, passed);
    };
  }

  STANCE_DETAIL_NOINLINE std::size_t Split(const BatchInput& batch, BatchIndex* open,
                                           std::size_t count, BatchIndex* passed) const {
    const auto holds = [&, clock = batch.Clock()](BatchIndex member) STANCE_DETAIL_ALWAYS_INLINE {
      batch.MarkRunning(member);
      HookContext context = batch.ContextAt(member);
      const EventSet events = batch.events[static_cast<std::size_t>(member)].held;
      return static_cast<const TKind&>(*this).TKind::Holds({context, events, clock});
    };
    return SplitBy(holds, open, count, passed);
  }
};

/// For a term that is just a word test.
inline QuickTest QuickTestOf(const WordTest& word) {
  return {.call =
              [](const QuickTest& test, void* agent, const GraphCall& /*call*/) {
                return test.word->HoldsFor(LoadWord(agent, test.word->offset));
              },
          .word = word};
}

}  // namespace stance::detail
