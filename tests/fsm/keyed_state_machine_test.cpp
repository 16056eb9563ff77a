#include <cstring>
#include <memory>

#include "support/probe.hpp"

using namespace test;
using Keys = stance::KeyChange<Key>;

TEST_CASE_METHOD(Probes, "Keys are added, found, listed and removed") {
  Keyed machine{Key::B, b};
  CHECK(machine.Add(Key::C, c));
  CHECK(machine.Add(Key::A, &a));
  CHECK_FALSE(machine.Add(Key::A, d));
  CHECK(misuse.Said("already has a state"));
  CHECK_FALSE(machine.Add(Key::D, nullptr));
  CHECK(misuse.Said("null"));
  CHECK_FALSE(machine.Remove(Key::B));
  CHECK(misuse.Said("is current"));
  CHECK(machine.Remove(Key::C));
  CHECK_FALSE(machine.Remove(Key::C));
  CHECK(machine.GetState(Key::A) == &a);
  CHECK(machine.GetState(Key::C) == nullptr);
  CHECK(machine.size() == 2);
  for (const auto& [key, state] : machine) log.Add(state->name + (key == Key::A ? "!" : ""));
  CHECK(log.Take() == "+B B A!");
}

TEST_CASE_METHOD(Probes, "An unknown key is a quiet refusal for Can and Try") {
  Keyed machine{Key::A, a};
  Observe(machine);
  CHECK(machine.CheckSetState(Key::D) == stance::ChangeResult::Invalid);
  CHECK_FALSE(machine.TrySetState(Key::D));
  CHECK(machine.CanSetState({Key::D, Key::A}));
  CHECK(log.Take() == "+A A>-:Invalid");
}

TEST_CASE_METHOD(Probes, "The pair forms add a new key, and never replace a state") {
  Keyed machine;
  CHECK(machine.TrySetState(Key::A, a));
  CHECK(machine.TryResetState(Key::A, a));
  CHECK_FALSE(machine.ForceSetState(Key::A, b));
  CHECK(misuse.Said("already has a state"));
  a.canExit = [&] { return machine.TrySetState(Key::C, c); };
  CHECK_FALSE(machine.TrySetState(Key::B, b));
  CHECK(misuse.Said("guard"));
  CHECK(machine.Contains(Key::B));
  CHECK_FALSE(machine.Contains(Key::C));
  CHECK(log.Take() == "+A -A +A");
}

TEST_CASE_METHOD(Probes, "KeyChange gives both keys, also of a key removed in the hook") {
  Keyed machine{Key::A, a};
  a.onExit = [&] {
    CHECK(machine.CurrentKey() == Key::A);
    CHECK_FALSE(machine.Remove(Key::B));
    CHECK(misuse.Said("about to be"));
  };
  b.onEnter = [&] {
    CHECK(machine.Remove(Key::A));
    machine.Add(Key::C, c);
    CHECK(Keys::PreviousKey() == Key::A);
    CHECK(Keys::NextKey() == Key::B);
    CHECK(Change::PreviousState() == &a);
  };
  machine.TrySetState(Key::B, b);
  machine.TrySetState(Key::C);
  CHECK(log.Take() == "+A -A +B -B +C");
  CHECK_FALSE(Keys::IsActive());
  CHECK_FALSE(Keys::NextKey());
  CHECK(misuse.Said("KeyChange<TKey>"));
}

TEST_CASE_METHOD(Probes, "Two keys of one state are different targets") {
  Keyed machine{Key::A, a};
  CHECK(machine.TrySetState(Key::B, a));
  CHECK(log.Take() == "+A -A +A");
  CHECK(machine.CurrentKey() == Key::B);
}

TEMPLATE_TEST_CASE("A string is a key, never a list", "", std::string, std::string_view,
                   const char*) {
  Probes p;
  using Named = stance::WithDefault<stance::KeyedStateMachine<TestType, Probe>>;
  Named machine{"idle", p.a};
  stance::InputBuffer<Named> buffer{machine};
  machine.Add("walk", p.b);
  CHECK(machine.TrySetState(std::string{"walk"}));
  const auto saved = machine.Save();
  CHECK(machine.TrySetState({"fly", "idle"}));
  CHECK(machine.TrySetState(std::vector<std::string>{"walk"}));
  buffer.Buffer("idle", 0);
  CHECK(buffer.Update(0));
  CHECK(p.log.Take() == "+A -A +B -B +A -A +B -B +A");
  machine.Restore(saved);
  CHECK(std::string{machine.CurrentKey().value()} == "walk");
}

TEST_CASE_METHOD(Probes, "A selector works on a keyed machine") {
  Keyed machine{Key::A, a};
  machine.Add(Key::B, b);
  stance::StateSelector<Probe> selector;
  selector.Add(1, b);
  selector.Add(2, c);  // It has no key.
  CHECK(machine.TrySetState(selector));
  CHECK(machine.CurrentKey() == Key::B);
}

TEST_CASE_METHOD(Probes, "Snapshots with enum keys hold no address and no padding") {
  using Buffer = stance::InputBuffer<Keyed>;
  STATIC_REQUIRE(std::has_unique_object_representations_v<Keyed::Snapshot>);
  STATIC_REQUIRE(std::has_unique_object_representations_v<Buffer::Snapshot>);
  Keyed first{Key::A, a};
  Keyed second{Key::B, c};
  first.ForceSetState(Key::B, b);
  const Keyed::Snapshot saved[] = {first.Save(), second.Save()};
  CHECK(std::memcmp(&saved[0], &saved[1], sizeof saved[0]) == 0);

  first.ForceSetState(Key::A);
  CHECK_FALSE(second.Restore(first.Save()));
  CHECK(misuse.Said("not in this machine"));
  CHECK(second.CurrentState() == &c);
}

TEST_CASE_METHOD(Probes, "A key can't be removed while a force for it is waiting") {
  Keyed machine{Key::A, a};
  machine.Add(Key::B, b);
  machine.Add(Key::C, c);
  a.onExit = [&] { machine.ForceSetState(Key::C); };
  b.onEnter = [&] {
    CHECK_FALSE(machine.Remove(Key::C));
    CHECK(misuse.Said("about to be"));
  };
  machine.TrySetState(Key::B);
  CHECK(log.Take() == "+A -A +B -B +C");
  CHECK(machine.CurrentKey() == Key::C);
}

TEST_CASE_METHOD(Probes, "An observer that hears of a busy machine can't remove the next key") {
  Keyed machine{Key::A, a};
  machine.Add(Key::B, b);
  machine.Add(Key::C, c);
  a.onExit = [&] { machine.TrySetState(Key::C); };
  machine.SetObserver([&](const stance::KeyedChangeReport<Key, Probe>& report) {
    if (report.result != stance::ChangeResult::Busy) return;
    CHECK_FALSE(machine.Remove(Key::B));
    CHECK(misuse.Said("about to be"));
    CHECK(machine.Remove(Key::C));
    CHECK(report.nextKey == Key::C);  // It lives until the observer returns.
  });
  CHECK(machine.TrySetState(Key::B));
  CHECK_FALSE(machine.Contains(Key::C));
}

TEST_CASE_METHOD(Probes, "A key that a hook removes is freed when the change is over") {
  using Counted = std::shared_ptr<int>;
  stance::KeyedStateMachine<Counted, Probe> machine;
  const Counted first = std::make_shared<int>();
  machine.ForceSetState(first, a);
  b.onEnter = [&] {
    CHECK(machine.Remove(first));
    CHECK(stance::KeyChange<Counted>::PreviousKey() == first);
  };
  machine.ForceSetState(std::make_shared<int>(), b);
  CHECK(first.use_count() == 1);
}
