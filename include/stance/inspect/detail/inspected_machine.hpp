#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stance/fsm/detail/buffer_access.hpp"
#include "stance/fsm/state_timer.hpp"
#include "stance/inspect/detail/inspected.hpp"
#include "stance/inspect/detail/machine_logger.hpp"
#include "stance/inspect/detail/machine_names.hpp"

namespace stance::detail {

struct AnyObserver {
  template <class TReport>
  void operator()(const TReport& /*report*/) const {}
};

/// A plain or a keyed machine, with the parts that the game passed beside it.
template <class TMachine>
class InspectedMachine final : public Inspected {
  using State = StateTypeOf<TMachine>;
  using Target = typename TMachine::Target;
  using Names = MachineNames<TMachine>;

 public:
  explicit InspectedMachine(TMachine& machine) : machine_{machine}, names_{machine} {}

  /// A state, an input buffer, a timer, a `Named` state or timer, or a range of any of these.
  template <class T>
  void Add(T&& part) {
    if constexpr (StateArgument<T, State>) {
      AddState(PointerTo<State>(part));
    } else if constexpr (requires { part.TimeOut(); }) {
      AddBuffer(part);
    } else if constexpr (std::is_same_v<std::remove_cvref_t<T>, StateTimer>) {
      static_assert(std::is_lvalue_reference_v<T>, "Pass the timer itself, and not a copy.");
      AddNamed("Timer", part);
    } else if constexpr (requires { part.state; }) {
      AddNamed(part.name, part.state);
    } else {
      for (auto&& item : part) Add(item);
    }
  }

  [[nodiscard]] std::vector<std::string> StateNames() const override {
    std::vector<std::string> names;
    for (const Target& target : Targets()) names.push_back(names_.Name(target));
    return names;
  }

  [[nodiscard]] NamedTime Current() const override {
    NameRoom room;
    return {std::string{names_.ViewCurrent(room)}, machine_.TimeInState()};
  }

  [[nodiscard]] std::string DefaultName() const override {
    if constexpr (requires { machine_.DefaultState(); }) {
      return names_.Name(machine_.DefaultState());
    } else {
      return {};
    }
  }

  [[nodiscard]] std::vector<NamedTime> Presses() const override {
    std::vector<NamedTime> presses;
    for (const auto& list : pressListers_) list(presses);
    return presses;
  }

  [[nodiscard]] std::vector<NamedTime> History() const override {
    std::vector<NamedTime> history;
    if constexpr (requires { MachineAccess::HistoryOf(machine_); }) {
      for (const auto& [state, time] : MachineAccess::HistoryOf(machine_).Visits()) {
        if (state != nullptr) history.push_back({names_.Name(state), ToSeconds(time)});
      }
    }
    return history;
  }

  [[nodiscard]] std::vector<NamedTime> Timers() const override {
    std::vector<NamedTime> timers;
    for (const auto& [name, timer] : timers_.Items()) timers.push_back({name, timer->Seconds()});
    return timers;
  }

  [[nodiscard]] bool IsIn(std::string_view state) const override {
    return !state.empty() && Current().name == state;
  }

  Verdict Explain(std::string_view state) override {
    const std::optional<Target> target = Find(state);
    if (!target) return {};
    const std::string current = Current().name;
    const ChangeResult result = machine_.CheckSetState(*target);
    return {result, std::string{RefuserOf(result, current, state)}};
  }

  bool Request(Verb verb, std::string_view state) override {
    const std::optional<Target> target = Find(state);
    if (!target) return false;
    if (verb == Verb::Try) return Allows<Verb::Try>(*target);
    if (verb == Verb::Reset) return Allows<Verb::Reset>(*target);
    return Allows<Verb::Force>(*target);
  }

  std::shared_ptr<void> Follow([[maybe_unused]] LogWriter log) override {
    if constexpr (BuiltInMachine<TMachine>) {
      auto logger = std::make_shared<MachineLogger<TMachine>>(names_, std::move(log));
      for (auto* const listeners : bufferListeners_) logger->ListenToBuffer(*listeners);
      return logger;
    } else if constexpr (requires { machine_.SetObserver(AnyObserver{}); }) {
      // The machine may be gone before the log, so the observer is never taken back. It falls
      // silent.
      auto held = std::make_shared<LogWriter>(std::move(log));
      machine_.SetObserver([names = names_, weak = std::weak_ptr{held}](const auto& report) {
        if (const auto writer = weak.lock()) LogReport(names, *writer, report);
      });
      return held;
    } else {
      Misuse("To be followed by a ChangeLog, a game's own machine needs a SetObserver.");
      return nullptr;
    }
  }

 private:
  template <class T>
  void AddState(T* state) {
    if (state == nullptr) return;
    const std::string_view own = OwnName(*state);
    names_.listed.Add(own.empty() ? ShortTypeName<T>() : own, state);
  }

  void AddNamed(std::string_view name, State& state) {
    names_.listed.Add(name, std::addressof(state));
  }
  void AddNamed(std::string_view name, const StateTimer& timer) { timers_.Add(name, &timer); }

  /// A game's own buffer shows its one `State()`, and can't be logged.
  template <class TBuffer>
  void AddBuffer(TBuffer& buffer) {
    if constexpr (requires { BufferAccess::CoreOf(buffer); }) {
      const auto& core = BufferAccess::CoreOf(buffer);
      bufferListeners_.push_back(&BufferAccess::ListenersOf(core));
      pressListers_.emplace_back([this, &core](std::vector<NamedTime>& presses) {
        for (const auto& press : BufferAccess::PressesOf(core)) {
          if (!press.IsWaiting()) break;
          presses.push_back({names_.Name(press.target.Get()), press.timeOut.Seconds()});
        }
      });
    } else {
      pressListers_.emplace_back([this, &buffer](std::vector<NamedTime>& presses) {
        const std::string name = names_.Name(buffer.State());
        if (!name.empty()) presses.push_back({name, buffer.TimeOut()});
      });
    }
  }

  /// A keyed machine's keys, or the states that the game listed.
  [[nodiscard]] std::vector<Target> Targets() const {
    std::vector<Target> targets;
    if constexpr (KeyedMachine<TMachine>) {
      for (const auto& [key, state] : machine_) targets.push_back(key);
    } else {
      for (const auto& [name, state] : names_.listed.Items()) targets.push_back(state);
    }
    return targets;
  }

  [[nodiscard]] std::optional<Target> Find(std::string_view name) const {
    for (const Target& target : Targets()) {
      if (names_.Name(target) == name) return target;
    }
    return std::nullopt;
  }

  template <Verb kVerb>
  bool Allows(const Target& target) {
    return MachineAccess::Request<kVerb>(machine_, target) == Outcome::Allowed;
  }

  /// For a game's own machine, which can only be heard through its observer.
  template <class TReport>
  static void LogReport(const Names& names, const LogWriter& log, const TReport& report) {
    NameRoom from;
    NameRoom to;
    if constexpr (KeyedMachine<TMachine>) {
      log.Add(ReportOf(names.View(report.previousKey, from), names.View(report.nextKey, to),
                       report.result));
    } else {
      log.Add(
          ReportOf(names.View(report.previous, from), names.View(report.next, to), report.result));
    }
  }

  TMachine& machine_;
  Names names_;
  NamedList<const StateTimer> timers_;
  /// For each buffer, a function that appends its presses.
  std::vector<std::function<void(std::vector<NamedTime>&)>> pressListers_;
  std::vector<Listeners<PressNews<Target>>*> bufferListeners_;
};

}  // namespace stance::detail
