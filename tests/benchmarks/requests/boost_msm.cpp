#include "msm.hpp"
#include "requests/workload.hpp"

namespace {

namespace mp11 = boost::mp11;
using boost::msm::front::none;
using boost::msm::front::Row;

template <int kTarget>
struct Go {};

template <int kIndex>
struct Numbered : boost::msm::front::state<> {
  template <class TEvent, class TMachine>
  void on_entry(const TEvent& /*event*/, TMachine& machine) {
    machine.character->Enter(kIndex);
  }
  template <class TEvent, class TMachine>
  void on_exit(const TEvent& /*event*/, TMachine& machine) {
    machine.character->Exit(kIndex);
  }
};

template <int kFrom, int kTo>
struct Allowed {
  template <class TEvent, class TMachine, class TFrom, class TTo>
  bool operator()(const TEvent& /*event*/, TMachine& machine, TFrom& /*from*/, TTo& /*to*/) const {
    return machine.character->CanExit(kFrom) && machine.character->CanEnter(kTo);
  }
};

/// A row for each of the 56 pairs.
template <int kFrom, int kStep, int kTo = (kFrom + 1 + kStep) % 8>
using RowFrom = Row<Numbered<kFrom>, Go<kTo>, Numbered<kTo>, none, Allowed<kFrom, kTo>>;
template <class TNumber>
using RowFor = RowFrom<TNumber::value / 7, TNumber::value % 7>;

struct Front : FastFront<Front> {
  using initial_state = Numbered<0>;
  using transition_table = mp11::mp_transform<RowFor, mp11::mp_iota_c<56>>;
  requests::Character* character = nullptr;
};

template <class TMachine>
struct Msm : requests::Character {
  Msm() {
    machine.character = this;
    machine.start();
  }
  void Ask(unsigned target) {
    mp11::mp_with_index<8>(target, [this](auto index) { machine.process_event(Go<index>{}); });
  }
  TMachine machine;
};

const bool kRegistered = requests::Register<Msm<FastBackEnd<Front>>>(kMsmName, "switch");

}  // namespace
