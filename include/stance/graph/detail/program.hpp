#pragma once

// A graph as it runs: plain arrays that never change once they are compiled. They refer to each
// other, and to the game's bindings, by index. The fields marked "Linked" are short cuts for the
// tick, which plan/link.hpp fills in once the arrays have stopped growing.

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <forward_list>
#include <span>
#include <string>
#include <vector>

#include "stance/graph/detail/bind/binding_table.hpp"
#include "stance/graph/detail/instance.hpp"
#include "stance/graph/detail/operation.hpp"
#include "stance/graph/limits.hpp"

namespace stance::detail {

/// An index that refers to nothing.
inline constexpr std::uint32_t kNone = ~std::uint32_t{0};

/// Some neighbouring items. Each type of `std::span` would add to a game's build, and a debug build
/// would make several calls for each item.
template <class T>
class Items {
 public:
  STANCE_DETAIL_ALWAYS_INLINE Items(T* first, std::size_t count) : first_{first}, count_{count} {}

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE T* begin() const { return first_; }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE T* end() const { return first_ + count_; }
  [[nodiscard]] std::size_t size() const { return count_; }
  T& operator[](std::size_t index) const { return first_[index]; }

 private:
  T* first_;
  std::size_t count_;
};

/// Some neighbouring items of an array, or bytes of an instance.
struct Range {
  [[nodiscard]] std::uint32_t End() const { return first + count; }

  template <class TArray>
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE auto Of(TArray& array) const {
    return Items{array.data() + first, count};
  }

  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Events are numbered from 0, and those that rules name come first.
using EventNumber = std::uint16_t;
inline constexpr EventNumber kNoEvent = 0xFFFF;
using EventSet = std::bitset<kMaxEvents>;
/// A quick stand-in for an `EventSet`, in which events share bits. If two have no bit in common,
/// they have no event in common.
using EventBits = std::uint64_t;
/// No event has this bit, and every pass has it.
inline constexpr EventBits kAnyPass = EventBits{1} << 63;
constexpr EventBits BitOf(EventNumber event) { return EventBits{1} << event % 32; }
/// Added to a sent event's number, which is less than either.
inline constexpr EventNumber kHasData = 0x8000, kIsHeard = 0x4000;

struct ProgramEvent {
  /// Its room among the sent ones.
  [[nodiscard]] std::uint32_t SentBytes() const { return 2 + (dataBytes + 1) / 2 * 2; }
  /// Its time-out, and for data, a byte that says whether there is any.
  [[nodiscard]] std::uint32_t PressBytes() const {
    return 6 + (dataBytes != 0 ? 1 + dataBytes : 0);
  }

  std::uint32_t bound = 0;  ///< Among the bound conditions.
  std::uint32_t dataBytes = 0;
  std::uint32_t press = 0;         ///< Where it is buffered, if it is among the first `pressCount`.
  std::uint32_t rollSlot = kNone;  ///< If a rule with a `chance` names it.
};

struct ProgramState;
struct Step;

/// The bit by which a rule says that it has fired once. With no mask, it never has.
struct FiredMark {
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsSet(const void* instance) const {
    return (Load<std::uint8_t>(instance, offset) & mask) != 0;
  }

  void Set(void* instance) const {
    Store(instance, offset, static_cast<std::uint8_t>(Load<std::uint8_t>(instance, offset) | mask));
  }

  std::uint16_t offset = 0;
  std::uint8_t mask = 0;
};

/// A number, or a formula of others.
struct Number {
  /// Each says what `index` is an index of.
  enum class Kind : std::uint8_t {
    Fixed,
    Value,     ///< The bound values.
    Variable,  ///< `variables`
    Field,     ///< The bound conditions. `count` says which of its fields.
    DeltaTime,
    Formula,  ///< `numbers`, where its `count` operands follow each other.
    Random,   ///< `numbers`, where its two ends do.
  };

  Kind kind = Kind::Fixed;
  Operation operation = Operation::Add;  ///< As an operand of a formula.
  std::uint32_t count = 0;
  std::uint32_t index = 0;
  ExactNumber fixed{};
  // Linked.
  std::uint32_t offset = 0;  ///< Of a variable, in the instance.
};

/// A time that the file gives, or a number of seconds that is worked out.
struct Length {
  Duration fixed = 0;
  std::uint32_t number = kNone;
};

/// A trigger or an action with its arguments, or an assignment.
struct Invocation {
  const Hook* hook = nullptr;  ///< Null for an assignment.
  /// In `arguments` and `argumentNumbers`. An assignment's is in `numbers`.
  std::uint32_t firstArgument = 0;
  std::uint32_t variable = 0;  ///< That it assigns.
  bool readsNumbers = false;
  bool once = false;  ///< A `push` or a `Resume` leaves it out.
  // Linked.
  const Argument* arguments = nullptr;
  std::uint32_t offset = 0;  ///< Of the variable, in the instance.
};

/// One term of a condition. A group's own terms follow it.
struct Op {
  /// Each says what `index` is an index of.
  enum class Kind : std::uint8_t {
    Trigger,  ///< `invocations`
    Event,    ///< It is the event's number.
    InRange,  ///< `wordTests`. The two sides are at `numbers` too, for the recorder.
    Compare,  ///< `numbers`, where the right side follows the left.
    In,       ///< `options`
    Wait,     ///< `waits`
    Chance,   ///< `numbers`
    EveryTick,
    All,  ///< `ops`: the first to try. Those before it are sampled, for a `for`.
    Any,
  };

  /// Whether it is an event with no `!` on it or around it.
  [[nodiscard]] bool IsWantedEvent() const { return kind == Kind::Event && !isInverted; }
  [[nodiscard]] bool IsGroup() const { return kind >= Kind::All; }

  Kind kind = Kind::EveryTick;
  Relation relation = Relation::Less;
  bool negated = false;
  bool isInverted = false;  ///< An odd number of `!` apply to it, its own and its groups'.
  std::uint32_t index = 0;
  std::uint32_t sides = 0;  ///< For `InRange`. For a `Chance`, how many its rule has before it.
  std::uint32_t end = 0;    ///< The next op that is not inside it.
  Range text{};
  // Linked.
  bool isPure = false;           ///< To try it runs no callable of the game's, and draws nothing.
  std::uint32_t rule = 0;        ///< In `rules`.
  std::uint32_t group = kNone;   ///< The op that it is in.
  std::uint32_t side = 0;        ///< The first op of the side of an `or` that fails if it does.
  std::uint32_t otherSides = 0;  ///< In `Plan::otherSides`.
};

/// When a wait ends, as far as the instance and the file say: a time after its section was entered.
struct Ending {
  /// The sums are unsigned, so that a corrupt instance can't overflow them.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE std::uint64_t In(const void* instance) const {
    const std::uint64_t held = Load<std::uint64_t>(instance, slotOffset) & slotMask;
    const std::uint64_t isUsed = held != 0 ? 1 : 0;  // A branch on it would be a toss-up.
    return OriginIn(instance) + ifSlotUnused + held + ((0 - isUsed) & ifSlotUsed);
  }

  /// When its section was entered. For `[AnyState]`, that is the agent's start.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE std::uint64_t OriginIn(const void* instance) const {
    return Load<std::uint64_t>(instance, originOffset) & originMask;
  }

  std::uint64_t ifSlotUnused = 0;  ///< The time, while its slot holds 0, or if it has none.
  std::uint64_t ifSlotUsed = 0;    ///< Else it is later by this, and by what the slot holds.
  std::uint64_t originMask = 0;    ///< 0 for `[AnyState]`.
  std::uint64_t slotMask = 0;      ///< 0 if it has no slot.
  std::uint32_t originOffset = 0;
  std::uint32_t slotOffset = 0;
};

/// An `after`, an `every` or a `for`.
struct Wait {
  enum class Kind : std::uint8_t { After, Every, For };

  /// Whether the file alone says how long it is.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsFixed() const {
    return !isRange && least.number == kNone;
  }

  Kind kind = Kind::After;
  bool isInverted = false;  ///< By `!`.
  bool isRange = false;
  std::uint32_t rule = 0;
  std::uint32_t slot = kNone;  ///< An `after` has one only if it is a range.
  Length least{};
  Length most{};          ///< For a range.
  Duration step = kGrid;  ///< A range draws `least` and a whole number of these.
  Range sampled{};        ///< The ops before a `for`, back to any earlier one.
  // Linked.
  const ProgramState* section = nullptr;
  const Step* condition = nullptr;  ///< The first test of `sampled`.
  std::uint32_t order = 0;          ///< Of its rule.
  FiredMark fired{};                ///< Of its rule.
  Ending ending{};
  /// Whether `ending` is the end. Else it is no later than that, and lacks a value, a range that
  /// has yet to be drawn, or the entry of the youngest state. Or it is a `for` of no length, which
  /// holds even before its start.
  bool isExact = false;
};

/// A rule's target, or one option of its choice.
struct Option {
  Target target;
  std::uint16_t mostInARow = 0;  ///< 0 for no limit.
  std::uint32_t weight = kNone;  ///< In `numbers`. With none, it is 1.
};

struct Rule {
  /// Whether it holds the character in a target that is active already.
  [[nodiscard]] bool MayKeep() const {
    return mayFindTargetActive && !needsEvent && !once && !hasBeat;
  }

  /// Whether it is tried even after a change has ended the pass, and again when a variable that it
  /// reads changes.
  [[nodiscard]] bool IsAlwaysReached() const { return leadsToFinal || goesBeforeFinal; }

  /// Whether a rule that stands above it, and yet is tried later, could keep it from firing.
  [[nodiscard]] bool AsksRulesAbove() const;

  /// Whether it has no target, no event and no wait.
  [[nodiscard]] bool IsPlainAction() const {
    return options.count == 0 && !wantsEvent && waits.count == 0;
  }

  Range ops, options, actions, waits, text;
  Range numbers;                 ///< All that its condition reads.
  std::uint32_t firstTried = 0;  ///< The op at which a pass begins. Those before it are sampled.
  std::uint32_t order = 0;       ///< Of all the rules that are active, the lowest is tried first.
  std::uint32_t firedSlot = kNone;  ///< For `once`, unless its firing ends the visit anyway.
  std::uint32_t rollSlot = kNone;   ///< For a `chance` on a beat, or in an instant state.
  int line = 0;
  std::uint16_t file = 0;     ///< In `files`.
  StateIndex owner = 0;       ///< The state whose section it is in.
  bool changesState = false;  ///< It has a target other than `Stay`.
  bool isChoice = false;
  bool picksBest = false;  ///< The choice goes by its numbers, and draws nothing.
  bool forces = false;
  bool pushes = false;
  bool leadsToFinal = false;  ///< From outside it.
  bool mayFindTargetActive = false;
  bool once = false;             ///< It begins with `once`, or is a lone wait.
  bool isLoneWait = false;       ///< With no `once` written.
  bool wantsEvent = false;       ///< It has one with no `!`.
  bool needsEvent = false;       ///< It can't hold without one.
  bool beginsWithEvent = false;  ///< With no `!`. It has no wait.
  bool wantsData = false;
  bool hasBeat = false;
  bool hasEveryTick = false;
  bool isTriedEarly = false;     ///< Just before an outer rule, and so maybe before those above it.
  bool goesBeforeFinal = false;  ///< It has no target, and goes before a rule to a final state.
  // Linked.
  bool isPure = false;  ///< All the ops that a pass tries are.
  /// If its condition is false, trying it has no other effect. So it has no event and no beat, and
  /// asks no rule above it.
  bool isSimple = false;
  bool hasSlots = false;  ///< For `once`, or for a wait.
  /// The states alone don't say whether its target is active: that is `Back`, `Resume` or
  /// `Default`, or the winner of a `best` from outside.
  bool hasUnknownTarget = false;
  FiredMark fired{};
  const ProgramState* section = nullptr;
  const ProgramState* onlyTarget = nullptr;  ///< Null unless it leads to one state, by its name.
  const Step* condition = nullptr;           ///< Its first test.
  EventBits wakers = kAnyPass;               ///< A pass that has none of these can leave it out.
  EventSet wanted{};                         ///< Its events that have no `!`.
};

/// One thing that an agent remembers. It is 0 while it is unused.
struct Slot {
  /// Times are on the clock of the slot's section, so they stand still in a remembered place.
  enum class Kind : std::uint8_t {
    Fired,      ///< One bit.
    Drawn,      ///< 1 more than the length of a range's wait.
    Beat,       ///< The time of the next beat.
    Count,      ///< 1 more than the time from which a `for` has held.
    Cooldown,   ///< The moment at which it ends.
    Streak,     ///< The section's last pick, and how many times in a row.
    History,    ///< The child that was last entered.
    Roll,       ///< For a rule's `chance`: that of the beat which is waiting, or of the visit.
    PressRoll,  ///< That of an event's latest press.
    Random,     ///< The state of the agent's SplitMix64.
    Variable,   ///< The bits of a `double`.
  };

  /// It has four bytes, and not eight.
  [[nodiscard]] bool IsSmall() const { return kind >= Kind::Streak && kind <= Kind::PressRoll; }

  /// `base` is the instance, or what `Places::Visits` gives.
  [[nodiscard]] std::int64_t Get(const void* base) const {
    if (kind == Kind::Fired) return Load<std::uint8_t>(base, offset) >> bit & 1;
    if (IsSmall()) return Load<std::uint32_t>(base, offset);
    const auto value = Load<std::int64_t>(base, offset);
    return kind >= Kind::Random ? value : value & kLongestDuration;  // Even if it is corrupt.
  }

  void Set(void* base, std::int64_t value) const {
    if (kind == Kind::Fired) {
      const int others = Load<std::uint8_t>(base, offset) & ~(1 << bit);
      Store(base, offset, static_cast<std::uint8_t>(others | (value != 0 ? 1 << bit : 0)));
    } else if (IsSmall()) {
      Store(base, offset, static_cast<std::uint32_t>(value));
    } else {
      Store(base, offset, value);
    }
  }

  Kind kind = Kind::Fired;
  /// It is kept until the agent is started again. Any other is cleared when its state is left, and
  /// for `[AnyState]` when any state is.
  bool lasts = false;
  StateIndex owner = 0;
  std::uint32_t rule = kNone;
  std::uint32_t offset = 0;
  std::uint8_t bit = 0;
};

struct ProgramVariable {
  std::string_view name;
  double first = 0;  ///< As the agent is started.
  std::uint32_t slot = 0;
};

/// For the game, as the rules have their constants filled in.
struct ProgramConstant {
  std::string_view name;
  double value = 0;       ///< A time is in seconds.
  bool isNumber = false;  ///< It is a number or a time, and the same for every agent.
};

/// One bit for each of the `Lanes` below.
using LaneSet = std::uint32_t;

/// A state, or at index 0 the root, whose section is `[AnyState]`.
struct ProgramState : StateLabel {
  /// Its parents, outermost first, and then itself.
  [[nodiscard]] std::span<const StateIndex> Path() const { return {path.data(), depth}; }

  /// Whether an agent in this state is in `other` too. No state is within the root.
  [[nodiscard]] bool IsWithin(const ProgramState& other) const {
    return other.depth != 0 && path[other.depth - 1U] == other.index;
  }

  /// Whether one of two regions holds the other. The root holds all.
  [[nodiscard]] bool Overlaps(const ProgramState& other) const {
    return depth == 0 || other.depth == 0 || IsWithin(other) || other.IsWithin(*this);
  }

  /// When it was entered, if it is active. For the root it is the agent's start.
  [[nodiscard]] Duration Entered(const Instance& instance) const {
    const auto moment = depth != 0 ? Load<std::uint64_t>(&instance, visit.first) : 0;
    return static_cast<Duration>(
        (std::min<std::uint64_t>)(moment, kLatestClock + kLongestTick));  // Even if it is corrupt.
  }

  StateIndex index = 0;
  StateIndex parent = 0, firstChild = 0, nextSibling = 0;
  StateIndex nextNamesake = 0;  ///< With the same short name.
  StateIndex parentInLane = 0;  ///< 0 if its parent has another lane.
  StateIndex leaf = 0;          ///< Itself, or down through first children.
  StateIndex region = 0;  ///< The innermost that it is in, which may be itself. Else the root.
  StateIndex scope = 0;   ///< That region's place in `scopes`.
  std::uint8_t lane = 0, width = 1;  ///< The first of the lanes that it may use, and how many.
  std::uint8_t laneDepth = 1;        ///< Of the outermost state on its path that has the same lane.
  std::uint8_t depth = 0;            ///< 1 at the top level.
  std::uint8_t uninterruptibleDepth = 0;  ///< Of the innermost such state on its path, or 0.
  bool isInstant = false;
  bool isParallel = false;
  bool mayKeep = false;  ///< One of its rules may.
  bool isInFinal = false;
  bool forgetsPlaces = false;  ///< It is final, with no `Resume` rule, in a graph that pushes.
  bool hasOnceOnExit = false;
  /// It is instant, or it or a parent inside its region has a `Back` or `Resume` rule.
  bool isPassedOverByBack = false;
  std::array<StateIndex, kMaxDepth> path{};
  std::uint32_t hooks = kNone;  ///< Among the bound states.
  Range rules;                  ///< By their `order`.
  Range waits, onEnter, onStay, onExit;
  Range slots;
  Range visit;  ///< The bytes of when it was entered, and of its slots that don't last.
  std::uint32_t cooldownSlot = kNone;
  std::uint32_t streakSlot = kNone;
  std::uint32_t historySlot = kNone;
  Length cooldown;
  EventSet namedEvents;  ///< By its own rules.
  // Linked.
  const BoundState* bound = nullptr;  ///< Its hooks, which may all be empty.
  std::uint32_t laneOffset = 0;       ///< Of its lane, in the instance.
  LaneSet lanesUsed = 0;              ///< Those that it may use.
  bool hasFixedLeaf = false;          ///< No history leads elsewhere than to `leaf`.
  bool namesStateEvent = false;
  /// To leave or enter it needs nothing in the instance but its lane and its time of entry.
  bool isPlain = false;
};

inline bool Rule::AsksRulesAbove() const { return isTriedEarly && section->mayKeep; }

/// The states that are active at once, as the innermost one in each lane. A parent's first region
/// goes on in its lane, and each other region has the next that is free. So the lanes are in the
/// order of the file, and a graph with no regions has one. An unused lane is 0.
using Lanes = std::array<StateIndex, kMaxRegions>;

/// Where some lanes are kept: the first, and from `rest` on, the others.
struct LaneBytes {
  static LaneBytes From(std::uint32_t first) { return {first, first + 2}; }
  [[nodiscard]] std::size_t Of(std::size_t index) const {
    return index == 0 ? first : rest + 2 * (index - 1);
  }

  std::uint32_t first = 0;  ///< 0 if they aren't kept.
  std::uint32_t rest = 0;
};

/// What `Back`, `push` and `Resume` concern: the whole machine, or one region.
struct Scope {
  StateIndex region = 0;
  bool goesBack = false;  ///< One of its rules has `Back` or `Resume`.
  Range visits;           ///< Of its states. Those that can't be active together share bytes.
  LaneBytes back;
  std::uint32_t placeCount = 0;
  Range places;  ///< Each is its lanes, and a copy of `visits`. The newest is first.
};

/// Where the other parts of an instance are, in bytes from its start.
struct Layout {
  LaneBytes lanes;
  std::uint32_t pressCount = 0;  ///< So many events can be buffered.
  Range sent;                    ///< Event numbers, each with any data, the oldest first.
  std::uint32_t leastBytes = 0;  ///< Of the smallest instance that would do.
};

struct Program {
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// Null for 0, and for what is out of range.
  [[nodiscard]] const ProgramState* At(std::size_t index) const {
    return index - 1 < stateCount ? &states[index] : nullptr;
  }
  [[nodiscard]] const ProgramState* At(NameIndex::Match match) const {
    return match.IsUnique() ? At(match.value) : nullptr;
  }

  /// The section at that depth for an agent in `leaf`. At 0 it is the root.
  [[nodiscard]] const ProgramState& Level(const ProgramState& leaf, std::size_t depth) const {
    return states[depth != 0 ? leaf.path[depth - 1] : 0];
  }

  /// Whether the instance is running, and its state is a safe index.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool Runs(const Instance& instance) const {
    return instance.mark == mark && instance.state - 1U < stateCount;
  }

  /// The innermost state, or the root if the agent is in none.
  [[nodiscard]] const ProgramState& Current(const Instance& instance) const {
    return states[Runs(instance) ? instance.state : 0];
  }

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE std::size_t LaneCount() const { return laneCount; }

  /// The region's lanes, from where they are kept. A number that can't be there is 0.
  [[nodiscard]] Lanes LoadLanes(const void* base, LaneBytes bytes,
                                const ProgramState& region) const {
    Lanes lanes{};
    for (std::size_t i = 0; i < region.width; ++i) {
      const ProgramState* const state = At(Load<StateIndex>(base, bytes.Of(i)));
      if (state != nullptr && state->lane == region.lane + i &&
          (region.depth == 0 || state->IsWithin(region)))
        lanes[state->lane] = state->index;
    }
    return lanes;
  }

  /// Whether each number that is kept there can be, or is 0.
  [[nodiscard]] bool AreLanes(const void* base, LaneBytes bytes, const ProgramState& region) const {
    const Lanes lanes = LoadLanes(base, bytes, region);
    for (std::size_t i = 0; i < region.width; ++i) {
      if (Load<StateIndex>(base, bytes.Of(i)) != lanes[region.lane + i]) return false;
    }
    return true;
  }

  /// All 0 if the agent is in no state. So is a lane whose number can't be there.
  [[nodiscard]] Lanes Active(const Instance& instance) const {
    return Runs(instance) ? LoadLanes(&instance, layout.lanes, states[0]) : Lanes{};
  }

  /// The innermost state, and with regions the youngest of those.
  [[nodiscard]] const ProgramState& Youngest(const Instance& instance) const {
    const ProgramState* youngest = &Current(instance);
    if (laneCount == 1) return *youngest;
    const Lanes lanes = Active(instance);
    for (const StateIndex leaf : std::span{lanes}.first(laneCount)) {
      if (states[leaf].Entered(instance) > youngest->Entered(instance)) youngest = &states[leaf];
    }
    return *youngest;
  }

  [[nodiscard]] bool Has(const Lanes& lanes, const ProgramState& state) const {
    return states[lanes[state.lane]].IsWithin(state);
  }

  [[nodiscard]] bool IsIn(const Instance& instance, const ProgramState& state) const {
    const ProgramState* const leaf =
        Runs(instance) ? At(Load<StateIndex>(&instance, layout.lanes.Of(state.lane))) : nullptr;
    return leaf != nullptr && leaf->IsWithin(state);
  }

  /// Calls `visit` with each of those states and their parents, in the order of entering.
  template <class TVisit>
  void ForEachState(const Lanes& lanes, TVisit visit) const {
    for (std::size_t lane = 0; lane < LaneCount(); ++lane) {
      const ProgramState& leaf = states[lanes[lane]];
      for (std::size_t depth = leaf.laneDepth; depth <= leaf.depth; ++depth)
        visit(states[leaf.path[depth - 1]]);
    }
  }

  /// In an instance.
  [[nodiscard]] std::uint32_t OffsetOfVariable(std::size_t index) const {
    return slots[variables[index].slot].offset;
  }

  [[nodiscard]] std::string_view Text(Range range) const {
    return std::string_view{text}.substr(range.first, range.count);
  }

  /// The name of the file that has the rule, or nothing if the graph has only one.
  [[nodiscard]] std::string_view FileOf(const Rule& rule) const {
    return files.size() > 1 ? std::string_view{files[rule.file]} : "";
  }

  /// A hash of all that gives an instance its meaning, the constants included. Never 0.
  std::uint32_t mark = 0;
  std::uint32_t stateCount = 0;
  std::uint32_t laneCount = 1;
  bool hasGuards = false;  ///< Or cooldowns.
  bool hasFinal = false;
  bool hasShields = false;
  bool hasInstant = false;
  bool hasHistory = false;
  bool hasRegions = false;
  bool hasPushes = false;
  bool hasPauses = false;     ///< A `push`, and a `once on exit`.
  bool hasCounts = false;     ///< Any `for`.
  bool hasEventData = false;  ///< That its rules could see.
  // Linked.
  /// A tick has to know which states it has entered, as some are instant, or stay before a wait.
  bool notesEntries = false;
  bool rereadsVariables = false;       ///< A rule that is always reached reads a variable.
  std::uint32_t alwaysReachedEnd = 0;  ///< No rule from this order on is always reached.

  Layout layout;
  std::uint32_t randomSlot = kNone;

  std::vector<ProgramState> states;
  std::vector<Scope> scopes;  ///< The whole machine's is first.
  std::vector<Rule> rules;    ///< Section after section, in the order of the file.
  std::vector<std::uint32_t>
      rulesAsWritten;  ///< Their indices, with each section in the order of the file.
  std::vector<Op> ops;
  std::vector<Wait> waits;
  std::vector<Option> options;
  std::vector<Number> numbers;
  std::vector<WordTest> wordTests;
  std::vector<Invocation> invocations;
  std::vector<Argument> arguments;
  std::vector<std::uint32_t> argumentNumbers;  ///< For each argument: what to work out, or `kNone`.
  std::vector<ProgramVariable> variables;
  std::vector<ProgramConstant> constants;
  std::vector<Slot> slots;  ///< Section after section.
  std::vector<std::uint32_t> lastingSlots;

  std::vector<ProgramEvent> events;       ///< By number.
  std::vector<EventNumber> eventNumbers;  ///< For each bound condition. A trigger has `kNoEvent`.
  std::vector<std::uint64_t> conditionKeys;  ///< For each bound condition: its `EventId`'s key.
  std::size_t namedEventCount = 0;
  EventSet stateEvents;

  std::vector<std::string> files;  ///< The names of the one that was loaded, and of all it led to.
  std::string text;                ///< The graph as one file, with its copies written out.
  std::forward_list<std::string>
      texts;  ///< The names of the states, and the texts of the arguments.
  NameIndex fullNames, shortNames, variableNames, constantNames;
  KeyMap statesByKey;
  KeyMap firstNamesakes;  ///< By short name. `nextNamesake` leads to the others.
};

}  // namespace stance::detail
