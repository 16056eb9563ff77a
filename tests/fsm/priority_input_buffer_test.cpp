#include <limits>
#include <memory>
#include <stdexcept>

#include "support/probe.hpp"

using namespace test;

namespace {

using Body = stance::WithDefault<Machine>;
using Presses = stance::PriorityInputBuffer<Body, 3>;

struct Buttons : Probes {
  Buttons() { log.Take(); }

  /// The presses, in the order in which an update would try them.
  std::string Order() {
    Presses copy{machine};
    copy.Restore(presses.Save());
    Recorder order;
    for (; copy.IsActive(); copy.Clear(copy.State())) order.Add(copy.State()->name);
    return order.Take();
  }

  Probe e{log, "E"};
  Body machine{a};
  Presses presses{machine};
};

}  // namespace

static_assert(
    std::has_unique_object_representations_v<stance::PriorityInputBuffer<Keyed>::Snapshot>);

TEST_CASE_METHOD(Buttons, "Presses go by priority, and the newest first among equals") {
  presses.Buffer(b, 1);
  presses.Buffer(c, 2, 1);
  presses.Buffer(d, 3, -0.0f);
  CHECK(Order() == "C D B");
  CHECK(presses.size() == 3);
  CHECK(presses.State() == &c);
  CHECK(presses.TimeOut() == 2);

  presses.Buffer(b, 1);
  CHECK(Order() == "C B D");
  presses.Buffer(c, 1, -2);
  presses.Buffer(b, 1, -1);
  CHECK(Order() == "D B C");
  CHECK(presses.Clear(b));
  CHECK_FALSE(presses.Clear(b));
  CHECK(Order() == "D C");
}

TEST_CASE_METHOD(Buttons, "A full buffer drops the press that would be tried last") {
  for (Probe* state : {&b, &c, &d}) presses.Buffer(state, 1, 1);
  CHECK_FALSE(presses.Buffer(e, 1, 0));
  CHECK(Order() == "D C B");
  CHECK(presses.Buffer(e, 1, 1));
  CHECK(Order() == "E D C");
}

TEST_CASE_METHOD(Buttons, "One press enters in an update, and the others lose time, tried or not") {
  b.canEnter = No;
  presses.Buffer(b, 1, 2);
  presses.Buffer(c, 1, 1);
  presses.Buffer(d, 0.5f);
  CHECK(presses.Update(0.25f));
  CHECK(log.Take() == "-A +C");
  CHECK(presses.TimeOut() == 0.75f);
  presses.Clear(b);
  CHECK(presses.TimeOut() == 0.25f);

  presses.Buffer(e, 0, 1);
  CHECK(presses.Update(0.5f));
  CHECK(log.Take() == "-C +E");
  CHECK_FALSE(presses.IsActive());
}

TEST_CASE_METHOD(Buttons, "A finished state tries every press before the default") {
  machine.ForceSetState(b);
  c.canEnter = No;
  presses.Buffer(c, 0.2f, 1);
  presses.Buffer(b, 0.2f);
  CHECK(presses.TryEnterStateOrForceDefault());
  CHECK(log.Take() == "-A +B -B +B");
  CHECK_FALSE(presses.TryEnterStateOrForceDefault());
  CHECK(log.Take() == "-B +A");
  CHECK(presses.TimeOut() == 0.2f);
}

TEST_CASE_METHOD(Buttons, "The condition holds back one press, and lets the next through") {
  presses.SetCondition([&](Probe* target) { return target != &b; });
  presses.Buffer(b, 1, 1);
  presses.Buffer(c, 1);
  CHECK(presses.Update(0));
  CHECK(log.Take() == "-A +C");
  CHECK(Order() == "B");
}

TEST_CASE_METHOD(Buttons, "A hook may edit the presses while they are being tried") {
  presses.Buffer(b, 1, 2);
  presses.Buffer(c, 1, 1);
  presses.Buffer(d, 1);

  SECTION("a dropped press is not tried, and none is skipped") {
    b.canEnter = [&] { return presses.Clear(b) && presses.Clear(c) && false; };
    CHECK(presses.Update(0));
    CHECK(log.Take() == "-A +D");
  }
  SECTION("a new press waits for the next update, and loses no time") {
    b.canEnter = [&] { return presses.Buffer(e, 1, 9) && false; };
    CHECK(presses.Update(0.5f));
    CHECK(log.Take() == "-A +C");
    CHECK(Order() == "E B");
    CHECK(presses.TimeOut() == 1);
  }
  SECTION("the state being entered buffers itself again") {
    b.onEnter = [&] { presses.Buffer(b, 1, -1); };
    CHECK(presses.Update(0));
    CHECK(Order() == "C D B");
  }
  SECTION("the state being entered finishes at once") {
    b.onEnter = [&] { presses.TryEnterStateOrForceDefault(); };
    CHECK(presses.Update(0));
    CHECK(log.Take() == "-A +B -B +C");
    CHECK(Order() == "D");
  }
  SECTION("a throw uses up only the press that was being tried") {
    b.canEnter = No;
    c.onEnter = [] { throw std::runtime_error{"hook"}; };
    CHECK_THROWS(presses.Update(0));
    CHECK(Order() == "B D");
  }
}

TEST_CASE_METHOD(Buttons, "A guard may destroy the buffer, and no more presses are tried") {
  auto owned = std::make_unique<Presses>(machine);
  owned->Buffer(b, 1, 1);
  owned->Buffer(c, 1);
  b.canEnter = [&] {
    owned.reset();
    return false;
  };
  CHECK_FALSE(owned->TryEnterStateOrForceDefault());
  CHECK(log.Take().empty());
}

TEST_CASE_METHOD(Buttons, "Misuse leaves every press as it was") {
  presses.Buffer(b, 1);
  presses.Buffer(c, 1);
  const auto before = presses.Save();
  CHECK_FALSE(presses.Buffer(b, 2, std::numeric_limits<float>::quiet_NaN()));
  CHECK(misuse.Said("priority is NaN"));
  d.canEnter = [&] { return presses.Update(5); };
  machine.TrySetState(d);
  CHECK(misuse.Said("guard"));
  CHECK(presses.Save() == before);
}

TEST_CASE_METHOD(Probes, "A string key replaces its own press, whatever kind of string names it") {
  using ByName = stance::KeyedStateMachine<std::string, Probe>;
  ByName machine{"a", a};
  stance::PriorityInputBuffer presses{machine};
  presses.Buffer("jump", 1);
  presses.Buffer(std::string{"dash"}, 1);
  presses.Buffer(std::string_view{"jump"}, 2);
  CHECK(presses.size() == 2);
  CHECK(presses.State() == "jump");
  CHECK(presses.Clear("jump"));
  CHECK(presses.State() == "dash");
}
