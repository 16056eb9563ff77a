#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "stance/core/misuse.hpp"
#include "stance/graph/detail/tick/deferred_work.hpp"
#include "stance/graph/detail/tick/loaded_graph.hpp"

namespace stance::detail {

STANCE_DETAIL_BEGIN_STACK_POINTERS

struct TickEvents;
class TickRecording;

/// What conditions and assignments know of the pass that is running.
struct PassInProgress {
  const Lanes* began;  ///< The states as it began, for `in`.
  /// The variables that it has changed. Most change none, and so have nothing to clear.
  std::optional<std::bitset<kMaxVariables>> changedVariables;
};

/// Agents in a crowd's batch. It is not sized in bytes, because an agent's size differs between
/// platforms and the order of a crowd must not.
inline constexpr std::size_t kSmallBatch = 256, kLargeBatch = 1024;

/// What a crowd shows to the calls that its hooks make.
struct CrowdInProgress {
  [[nodiscard]] bool HasMoved() const {
    const AgentArray now = vector.read != nullptr ? vector.read(vector.vector) : agents;
    return now.first != agents.first || now.count != agents.count;
  }
  [[nodiscard]] bool Holds(const void* agent) const {
    return !std::less<const void*>{}(agent, agents.first) &&
           std::less<const void*>{}(agent, agents.first + agents.count * agents.stride);
  }

  AgentArray agents;
  AgentVector vector;
  const std::byte* firstInstance = nullptr;  ///< Of the batch's first agent.
  std::size_t count = 0;                     ///< In the batch. 0 once no quiet tick is left in it.
  bool anyEnded = false;
  std::bitset<kLargeBatch> ended{};  ///< Those whose ticks another agent's hook has ended.
};

/// One call that runs an agent's hooks. The agent is busy while it lasts. It is on the stack and
/// not in the instance, so a copy made in a hook isn't busy for ever. A crowd has one for all its
/// agents, which attends to each in turn.
///
/// A hook may move or destroy the instance, so nothing keeps `instance` across one.
class Call {
 public:
  /// What has ended the tick. A force or a stop is carried out when the hooks have returned.
  enum class Ender : std::uint8_t { Nobody, OwnHook, AnotherAgent, Loss };

  enum class Role : std::uint8_t {
    Plain,
    Parking,    ///< Its caller expects no hook to run, so what they defer waits with the graph.
    Job,        ///< What its hooks ask of other agents goes into `later`.
    Callables,  ///< It is running deferred ones, whose own calls count as outermost.
    Restoring,  ///< It runs only effects, which may change no agent.
  };

  /// What few calls need.
  struct Extras {
    std::vector<Event> overflow;      ///< Sent while the instance was full. It is in order,
    std::size_t overflowHandled = 0;  ///< and so many have left it.
    std::shared_ptr<const LoadedGraph> share;  ///< Null unless a hook has let go of the graph.
    std::vector<std::uint32_t> standIn;        ///< For the instance of an agent that is lost.
    DeferredWork work;
  };

  STANCE_DETAIL_ALWAYS_INLINE Call(const UntypedGraph& on, const LoadedGraph& loaded, void* agent,
                                   Instance* located)
      : Call{on, loaded, agent, located, loaded.InnermostCall()} {}

  STANCE_DETAIL_ALWAYS_INLINE Call(const UntypedGraph& on, const LoadedGraph& loaded, void* agent,
                                   Instance* located, Call*& innermost, float dt = 0)
      : holder{&on},
        graph{&loaded},
        instance{located},
        context{ContextAccess::Make(graph, agent, this)},
        innermost_{innermost},
        outer_{innermost},
        home_{graph} {
    Frame().dt = dt;
    Frame().mayMove = static_cast<bool>(loaded.bindings.locator.call);
    const bool isNested = innermost != nullptr;
    innermost = this;
    if (isNested) [[unlikely]]
      FindCrowd();
  }

  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// Calls end innermost first, unless a hook has yielded to another fiber.
  STANCE_DETAIL_ALWAYS_INLINE ~Call() {
    Call** link = &innermost_;
    while (*link != this) [[unlikely]]
      link = &(*link)->outer_;
    *link = outer_;
    if (extras != nullptr) [[unlikely]]
      DeleteExtras();
  }

  /// The call in which that agent is busy, or null.
  static Call* Running(const LoadedGraph& graph, const Instance& instance) {
    Call* call = graph.InnermostCall();
    while (call != nullptr && call->Attended() != &instance) call = call->outer_;
    return call;
  }

  [[nodiscard]] Call* Outer() const { return outer_; }
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE HookFrame& Frame() {
    return ContextAccess::Of(context);
  }
  [[nodiscard]] const ProgramState& Current() const { return graph->Current(*instance); }
  [[nodiscard]] Lanes Active() const { return graph->Active(*instance); }

  [[nodiscard]] const ProgramState& Youngest() const { return graph->Youngest(*instance); }

  /// For a reload, in which the instance is of one graph and then of another.
  void SetGraph(const LoadedGraph& version) {
    Frame().host = graph = &version;
    Frame().state = &kNoState;
  }

  /// For the hooks or the rules of that section.
  void SetContextFor(const ProgramState& section) { Frame().state = &section; }

  /// The moment of the pass or the change that is running.
  [[nodiscard]] Duration Now() { return (std::min)(Frame().moment, instance->Clock()); }

  // ---- The game's code

  /// Gives false once the agent is lost.
  STANCE_DETAIL_ALWAYS_INLINE bool Run(const Hook& hook, const Argument* arguments = nullptr) {
    if (IsLost()) [[unlikely]]
      return false;
    const bool answer = hook(context, arguments);
    AfterHook();
    return answer;
  }

  STANCE_DETAIL_ALWAYS_INLINE void AfterHook() {
    if (NeedsLook()) [[unlikely]]
      Relocate();
  }

  /// Whether the last hook may have ended the tick, or moved the instance.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool NeedsLook() {
    return Load<std::uint16_t>(&Frame(), offsetof(HookFrame, interrupted)) != 0;
  }

  /// Finds the instance again. If it is gone, the agent is lost.
  STANCE_DETAIL_NOINLINE void Relocate() {
    if (IsLost()) return;
    instance = Attended();
    if (instance != nullptr) return;
    NeedExtras().standIn.assign(graph->bindings.locator.size / 4, 0);
    instance = reinterpret_cast<Instance*>(extras->standIn.data());
    extras->overflowHandled = extras->overflow.size();
    ender = Ender::Loss;
    Frame().interrupted = true;
  }

  /// The call then runs out on a stopped instance of its own, and calls nothing of the game's.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsLost() const { return ender == Ender::Loss; }

  /// Where the agent's instance is now. Null if there is none.
  [[nodiscard]] Instance* Attended() {
    if (Frame().agent == nullptr || IsLost() || (crowd != nullptr && crowd->HasMoved()))
      return nullptr;
    return instance != nullptr && !Frame().mayMove ? instance
                                                   : graph->bindings.locator(Frame().agent);
  }

  /// Whether a force, a stop or the loss of the agent has ended the tick.
  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool IsEnded() const { return ender != Ender::Nobody; }

  /// The last request wins, except that an agent's own never replaces another agent's. The root is
  /// a stop.
  void Postpone(Target target) {
    const Ender by = innermost_ == this ? Ender::OwnHook : Ender::AnotherAgent;
    if (by < ender) return;
    ender = by;
    request = target;
    Frame().interrupted = true;
  }

  /// For a change from another agent's hook: if this agent is in a crowd that has begun its tick,
  /// that tick ends.
  void EndTickInCrowds() const {
    for (Call* call = outer_; call != nullptr; call = call->outer_) {
      if (call->crowd == nullptr) continue;
      CrowdInProgress& batch = *call->crowd;
      const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(instance) -
                                    reinterpret_cast<std::uintptr_t>(batch.firstInstance);
      if (offset >= batch.count * batch.agents.stride || offset % batch.agents.stride != 0)
        continue;
      batch.ended[offset / batch.agents.stride] = true;
      batch.anyEnded = true;
      for (; call != nullptr; call = call->outer_) call->Frame().interrupted = true;
      return;
    }
  }

  // ---- What waits

  STANCE_DETAIL_NOINLINE Extras& NeedExtras() {
    if (extras == nullptr) extras = new Extras{};
    return *extras;
  }

  [[nodiscard]] bool HasOverflow() const {
    return extras != nullptr && extras->overflowHandled < extras->overflow.size();
  }

  /// Whether `Work` exists already, and so can be read with no allocation.
  [[nodiscard]] bool HasWork() const { return later != nullptr || extras != nullptr; }
  DeferredWork& Work() { return later != nullptr ? *later : NeedExtras().work; }

  /// It waits in the innermost job, or else in the outermost call.
  void Defer(BoundCallable<void> callable) {
    Call* call = this;
    while (call->role != Role::Job && call->outer_ != nullptr) call = call->outer_;
    if (call->role == Role::Job) call->later->Keep(*holder);
    call->Work().callables.push_back(std::move(callable));
  }

  /// Defers what waits with the graph, so that it runs when this update or dispatch ends.
  STANCE_DETAIL_ALWAYS_INLINE void DeferParked() {
    if (!graph->parked.empty()) [[unlikely]]
      DeferAll(graph->parked);
  }

  void ShareIfItsOwn(const std::shared_ptr<const LoadedGraph>& loaded) {
    if (home_ == loaded.get()) NeedExtras().share = loaded;
  }

  const UntypedGraph* holder;  ///< It has the observer and the logs.
  const LoadedGraph* graph;    ///< Whose numbers the instance holds. A reload changes it midway.
  Instance* instance;          ///< Null in a crowd's loops, where only the frame has the agent.
  HookContext context;
  TickEvents* events = nullptr;        ///< Null unless a tick that has some is running.
  PassInProgress* pass = nullptr;      ///< Null outside one.
  TickRecording* recording = nullptr;  ///< Null unless a recorder follows this tick.
  CrowdInProgress* crowd = nullptr;    ///< Null unless one that is being updated holds the agent.
  DeferredWork* later = nullptr;       ///< Null unless it is for a game's `Deferred`.
  Extras* extras = nullptr;  ///< It owns them. A `unique_ptr` would cost every update a call.
  Target request;
  Ender ender = Ender::Nobody;
  Role role = Role::Plain;
  bool isOfCrowd = false;  ///< It has a batch on the stack.
  bool observing = false;  ///< The observer is running, and must not hear its own attempts.

 private:
  STANCE_DETAIL_COLD void DeleteExtras() const { delete extras; }

  STANCE_DETAIL_COLD void DeferAll(ParkedCallables& parked) {
    for (BoundCallable<void>& callable : parked.Take()) Defer(std::move(callable));
  }

  STANCE_DETAIL_NOINLINE void FindCrowd() {
    for (Call* call = outer_; call != nullptr && crowd == nullptr; call = call->outer_) {
      if (call->crowd != nullptr && call->crowd->Holds(Frame().agent)) crowd = call->crowd;
    }
    if (crowd != nullptr && crowd->vector.read != nullptr) Frame().mayMove = true;
  }

  Call*& innermost_;
  Call* outer_;
  const LoadedGraph* home_;  ///< The graph that it began on, and ends on.
};

/// Shows hooks a moment inside the tick, for as long as it lives.
class AtMoment {
 public:
  STANCE_DETAIL_INLINE AtMoment(Call& call, Duration moment)
      : frame_{call.Frame()}, before_{frame_.moment} {
    frame_.moment = moment;
  }
  AtMoment(const AtMoment&) = delete;
  AtMoment& operator=(const AtMoment&) = delete;
  STANCE_DETAIL_INLINE ~AtMoment() { frame_.moment = before_; }

 private:
  HookFrame& frame_;
  Duration before_;
};

STANCE_DETAIL_END_STACK_POINTERS

STANCE_DETAIL_API void ShareWithRunningCalls(const std::shared_ptr<const LoadedGraph>& graph) {
  for (Call* call = graph->InnermostCall(); call != nullptr; call = call->Outer())
    call->ShareIfItsOwn(graph);
}

}  // namespace stance::detail
