#include <boost/statechart/custom_reaction.hpp>
#include <boost/statechart/event.hpp>
#include <boost/statechart/state.hpp>
#include <boost/statechart/state_machine.hpp>

#include "requests/workload.hpp"
#include "statechart.hpp"

namespace {

namespace sc = boost::statechart;

struct Go : sc::event<Go> {
  explicit Go(unsigned index) : target{index} {}
  unsigned target;
};

template <int kIndex>
struct Numbered;

struct Machine : sc::state_machine<Machine, Numbered<0>, StatePool> {
  requests::Character* character = nullptr;
};

template <int kIndex>
struct Numbered : sc::state<Numbered<kIndex>, Machine> {
  using reactions = sc::custom_reaction<Go>;
  explicit Numbered(typename Numbered::my_context context) : Numbered::my_base{context} {
    Owner().Enter(kIndex);
  }
  void exit() { Owner().Exit(kIndex); }

  sc::result react(const Go& go) {
    if (!Owner().CanExit(kIndex)) return this->discard_event();
    return boost::mp11::mp_with_index<8>(go.target, [this](auto target) {
      return Owner().CanEnter(target) ? this->template transit<Numbered<target>>()
                                      : this->discard_event();
    });
  }

  requests::Character& Owner() { return *this->outermost_context().character; }
};

struct Statechart : requests::Character {
  Statechart() {
    machine.character = this;
    machine.initiate();
  }
  void Ask(unsigned target) { machine.process_event(Go{target}); }
  Machine machine;
};

const bool kRegistered = requests::Register<Statechart>("Boost.Statechart", "switch");

}  // namespace
