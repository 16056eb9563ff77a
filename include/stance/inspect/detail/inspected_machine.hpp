#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include "stance/fsm/input_buffer.hpp"
#include "stance/inspect/detail/inspected.hpp"
#include "stance/inspect/detail/state_names.hpp"

namespace stance {

/// Gives a state a name of your choice, in `AnyStateMachine`'s constructor.
template <class TState>
struct Named {
  Named(std::string_view text, TState& named) : name{text}, state{named} {}
  std::string_view name;
  TState& state;
};

namespace detail {

/// A plain or a keyed machine.
template <class TMachine>
class InspectedMachine final : public Inspected {
  using State = std::remove_pointer_t<decltype(std::declval<TMachine&>().CurrentState())>;
  using Target = typename TMachine::Target;
  static constexpr bool kKeyed = requires { typename TMachine::Key; };

 public:
  explicit InspectedMachine(TMachine& machine) : machine_{machine} {}

  /// A state, a range of states, a `Named` state or an input buffer.
  template <class T>
  void Add(T&& part) {
    if constexpr (StateArgument<T, State>) {
      auto* const state = PointerTo<State>(part);
      if (state == nullptr) return;
      const std::string_view own = OwnName(*state);
      List(own.empty() ? ShortTypeName<std::remove_pointer_t<decltype(state)>>() : own, state);
    } else if constexpr (requires { part.TimeOut(); }) {
      readBuffer_ = [this, &part](Overview& overview) {
        overview.buffered = Name(part.State());
        overview.timeOut = part.TimeOut();
      };
    } else if constexpr (requires { part.state; }) {
      List(part.name, &part.state);
    } else {
      for (auto&& state : part) Add(state);
    }
  }

  [[nodiscard]] std::size_t Count() const override { return Entries().size(); }

  [[nodiscard]] std::string NameAt(std::size_t index) const override {
    return Name(TargetOf(*std::next(Entries().begin(), static_cast<std::ptrdiff_t>(index))));
  }

  [[nodiscard]] Overview Look() const override {
    Overview overview;
    overview.current = CurrentName();
    if constexpr (requires { machine_.DefaultState(); })
      overview.defaultState = Name(machine_.DefaultState());
    overview.time = machine_.TimeInState();
    if (readBuffer_) readBuffer_(overview);
    return overview;
  }

  [[nodiscard]] bool IsIn(std::string_view state) const override {
    return !state.empty() && CurrentName() == state;
  }

  Verdict Ask(GraphVerb verb, std::string_view state) override {
    const auto entry = std::ranges::find(Entries(), state,
                                         [this](const auto& e) { return this->Name(TargetOf(e)); });
    if (entry == Entries().end()) return {};
    const Target target = TargetOf(*entry);
    if (verb == GraphVerb::Can) {
      const ChangeResult result = machine_.CheckSetState(target);
      return {result, std::string{Refuser(result, CurrentName(), state)}};
    }
    const Outcome outcome =
        verb == GraphVerb::Try     ? MachineAccess::Request<Verb::Try>(machine_, target)
        : verb == GraphVerb::Reset ? MachineAccess::Request<Verb::Reset>(machine_, target)
                                   : MachineAccess::Request<Verb::Force>(machine_, target);
    return {ToResult(outcome), {}};
  }

  void Observe(std::shared_ptr<Inspected> self, NamedObserver observer) override {
    machine_.SetObserver(
        [this, self = std::move(self), observer = std::move(observer)](const auto& report) {
          NameRoom rooms[2];
          GraphChangeReport named;
          if constexpr (kKeyed) {
            named.previousName = this->View(report.previousKey, rooms[0]);
            named.nextName = this->View(report.nextKey, rooms[1]);
          } else {
            named.previousName = this->View(report.previous, rooms[0]);
            named.nextName = this->View(report.next, rooms[1]);
          }
          named.result = report.result;
          named.refusedBy = Refuser(report.result, named.previousName, named.nextName);
          observer(named);
        });
  }

 private:
  static std::string_view Refuser(ChangeResult result, std::string_view from, std::string_view to) {
    return result == ChangeResult::ExitRefused    ? from
           : result == ChangeResult::EnterRefused ? to
                                                  : "";
  }

  /// A second state of the same name is numbered.
  void List(std::string_view name, State* state) {
    if (std::ranges::count(listed_, state, &Listed::second) != 0) return;
    std::string unique{name};
    for (int number = 2; std::ranges::count(listed_, unique, &Listed::first) != 0; ++number) {
      unique = std::string{name} + ' ' + std::to_string(number);
    }
    listed_.emplace_back(unique, state);
  }

  [[nodiscard]] const auto& Entries() const {
    if constexpr (kKeyed) {
      return machine_;
    } else {
      return listed_;
    }
  }

  template <class TEntry>
  static const Target& TargetOf(const TEntry& entry) {
    return std::get<kKeyed ? 0 : 1>(entry);
  }

  /// The name that the constructor listed, else the key's, else the state's own.
  [[nodiscard]] std::string_view View(const Target& target, [[maybe_unused]] NameRoom& room) const {
    State* state = nullptr;
    std::string_view name;
    if constexpr (kKeyed) {
      state = machine_.GetState(target);
      name = KeyName(target, room);
    } else {
      if (target == nullptr) return {};
      state = target;
    }
    if (const auto found = std::ranges::find(listed_, state, &Listed::second);
        found != listed_.end())
      return found->first;
    if (name.empty() && state != nullptr) name = OwnName(*state);
    return name.empty() ? "(unnamed)" : name;
  }
  [[nodiscard]] std::string_view View(const std::optional<Target>& target, NameRoom& room) const {
    return target ? View(*target, room) : "";
  }

  template <class T>
  [[nodiscard]] std::string Name(const T& target) const {
    NameRoom room;
    return std::string{View(target, room)};
  }

  [[nodiscard]] std::string CurrentName() const {
    if constexpr (kKeyed) {
      return Name(machine_.CurrentKey());
    } else {
      return Name(machine_.CurrentState());
    }
  }

  using Listed = std::pair<std::string, State*>;

  TMachine& machine_;
  std::vector<Listed> listed_;
  std::function<void(Overview&)> readBuffer_;
};

}  // namespace detail
}  // namespace stance
