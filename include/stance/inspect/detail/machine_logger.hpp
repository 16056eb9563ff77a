#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "stance/fsm/detail/machine_listeners.hpp"
#include "stance/fsm/detail/press.hpp"
#include "stance/inspect/detail/log_store.hpp"
#include "stance/inspect/detail/machine_names.hpp"

namespace stance::detail {

/// A report of fsm/ has names, but no ids and no rule.
inline GraphChangeReport ReportOf(std::string_view from, std::string_view to, ChangeResult result) {
  return {{}, {}, from, to, result, RefuserOf(result, from, to), {}, 0};
}

/// Listens to one of Stance's machines and its buffers, and writes what it hears to a log.
template <class TMachine>
class MachineLogger final : public MachineListeners<MachineAccess::CoreStateOf<TMachine>>::Member {
  using CoreState = MachineAccess::CoreStateOf<TMachine>;
  using Target = typename TMachine::Target;

 public:
  MachineLogger(MachineNames<TMachine> names, LogWriter log)
      : names_{std::move(names)}, log_{std::move(log)} {
    MachineAccess::ListenersOf(names_.machine).Add(*this);
  }

  void ListenToBuffer(Listeners<PressNews<Target>>& listeners) {
    listeners.Add(*buffers_.emplace_back(std::make_unique<BufferListener>(*this)));
  }

 private:
  struct BufferListener final : Listener<PressNews<Target>> {
    explicit BufferListener(MachineLogger& owner) : logger{owner} {}
    void Hear(const PressNews<Target>& news) override { logger.OnPress(news.target, news.event); }
    MachineLogger& logger;
  };

  void Hear(const MachineNews<CoreState>& news) override {
    CoreState* const next = news.request.next;
    const Verb verb = news.request.verb;
    if (news.event == MachineEvent::Changed) {
      const bool forced = verb == Verb::Force || verb == Verb::ForceResume;
      Log(news.previous, next, ChangeResult::Allowed, {.resumed = Resumes(verb)}, forced);
    } else if (news.event == MachineEvent::Refused) {
      const bool wasUnknownKey = KeyedMachine<TMachine> && next == nullptr;
      if (!wasUnknownKey) Log(news.previous, next, news.result);
    } else if (news.event == MachineEvent::UnknownKey) {
      if (news.key == nullptr) return Log(news.previous, next, ChangeResult::Invalid);
      Log(news.previous, *static_cast<const KeyView<Target>*>(news.key), ChangeResult::Invalid);
    } else if (news.event == MachineEvent::Restoring) {
      // Rollback restores on every frame, so only a different state is worth an entry. And filling
      // an empty machine is part of loading a game: `InitializeAfterDeserialize` makes that entry.
      if (news.previous == nullptr || news.previous == next) return;
      Log(news.previous, next, ChangeResult::Allowed, {.restored = true});
    }
  }

  void OnPress(const KeyView<Target>& target, PressEvent event) {
    if (!this->IsInList()) return;  // The machine is gone, and its names with it.
    NameRoom rooms[2];
    const GraphChangeReport report = ReportOf(
        names_.ViewCurrent(rooms[0]), names_.View(target, rooms[1]), ChangeResult::AboutPress);
    log_.Add(report, {.press = event});
  }

  template <class TNext>
  void Log(CoreState* from, const TNext& to, ChangeResult result, const LogNote& note = {},
           bool forced = false) {
    NameRoom rooms[2];
    GraphChangeReport report =
        ReportOf(names_.View(from, rooms[0]), names_.View(to, rooms[1]), result);
    report.forced = forced;
    log_.Add(report, note);
  }

  MachineNames<TMachine> names_;
  LogWriter log_;
  std::vector<std::unique_ptr<BufferListener>> buffers_;
};

}  // namespace stance::detail
