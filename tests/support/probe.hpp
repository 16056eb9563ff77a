#pragma once

#include <functional>
#include <stance/fsm.hpp>

#include "support/test.hpp"

namespace test {

/// Records `+A` for an enter and `-A` for an exit, and then runs the test's own callable.
struct Probe : stance::DelegateState {
  Probe(Recorder& recorder, std::string label) : log{recorder}, name{std::move(label)} {}
  void OnEnterState() override {
    log.Add("+" + name);
    DelegateState::OnEnterState();
  }
  void OnExitState() override {
    log.Add("-" + name);
    DelegateState::OnExitState();
  }

  Recorder& log;
  std::string name;
};

inline std::string NameOf(const Probe* state) { return state != nullptr ? state->name : "-"; }
inline bool No() { return false; }

using Machine = stance::StateMachine<Probe>;
using Change = stance::StateChange<Probe>;
enum class Key { A, B, C, D };
using Keyed = stance::KeyedStateMachine<Key, Probe>;

struct Probes {
  template <class TMachine>
  void Observe(TMachine& machine) {
    machine.SetObserver([this](const stance::ChangeReport<Probe>& report) {
      log.Add(NameOf(report.previous) + ">" + NameOf(report.next) + ":" + ToString(report.result));
    });
  }

  Misuses misuse;
  Recorder log;
  Probe a{log, "A"}, b{log, "B"}, c{log, "C"}, d{log, "D"};
};

}  // namespace test
