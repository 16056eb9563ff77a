#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "stance/graph/detail/bind/batch.hpp"
#include "stance/graph/detail/bind/quick_tests.hpp"
#include "stance/graph/detail/instance/tick_events.hpp"

// All that the runtime knows of a condition. The kinds are in terms/, one in each file.

namespace stance::detail {

/// Which of the active states a rule takes its time from.
struct RuleClock {
  std::size_t level = 0;  ///< That state's, from 0.
  std::size_t depth = 0;  ///< How many states are active.
};

/// One agent, as a term sees it.
struct TermInput {
  [[nodiscard]] void* Agent() const { return ContextAccess::Of(context).agent; }
  [[nodiscard]] InstanceData& Instance() const { return *ContextAccess::Of(context).instance; }
  [[nodiscard]] Duration TimeInState() const { return Instance().TimeAt(clock.level, clock.depth); }

  HookContext& context;
  EventSet events;  ///< Those that hold.
  RuleClock clock;
};

/// A batch of agents, as a term sees it.
struct BatchInput : Batch {
  const TickEvents* events;  ///< One for each agent.
  EventSet anyEvents;        ///< Those that hold for at least one.
  RuleClock clock;
};

/// What the linker and its warnings need to know of a term.
struct TermFacts {
  std::uint64_t identity = 0;  ///< Equal for terms that mean the same, whatever their `!`.
  EventSet event = 0;          ///< The event that it names, if any.
  bool readsClock = false;     ///< It means something else in another section.
  std::optional<Duration> fixedWait{};
};

/// One part of a rule's condition.
class Term {
 public:
  virtual ~Term() = default;

  /// The term's meaning, before any `!`.
  [[nodiscard]] virtual bool Holds(const TermInput& input) const = 0;
  [[nodiscard]] virtual TermFacts Facts() const = 0;

  /// `SplitBy` whether it holds.
  virtual std::size_t Split(const BatchInput& batch, BatchIndex* open, std::size_t count,
                            BatchIndex* passed) const = 0;

  /// A faster way to ask one agent, if the kind has one.
  [[nodiscard]] virtual std::optional<QuickTest> AsQuickTest() const { return std::nullopt; }

  bool negated = false;
};

/// The base of each kind. It makes a crowd's loop from the kind's own `Holds`, inlined.
template <class TKind>
class TermOf : public Term {  // NOLINT(bugprone-crtp-constructor-accessibility)
 public:
  std::size_t Split(const BatchInput& batch, BatchIndex* open, std::size_t count,
                    BatchIndex* passed) const override {
    const auto holds = [&, clock = batch.clock](BatchIndex member) STANCE_DETAIL_INLINE {
      batch.MarkRunning(member);
      HookContext context = batch.ContextAt(member);
      const EventSet events = batch.events[static_cast<std::size_t>(member)].held;
      return static_cast<const TKind&>(*this).TKind::Holds({context, events, clock});
    };
    return SplitBy(holds, open, count, passed);
  }
};

}  // namespace stance::detail
