#include "support/agent.hpp"

using namespace test;

namespace {

struct Strike {
  int damage;
  float reach;
};

template <std::size_t kBytes = 256>
struct Dummy {
  stance::SizedGraphInstance<kBytes> brain;
  std::string seen;  ///< The damage that each `Look` saw.
};

template <std::size_t kBytes = 256>
stance::Bindings<Dummy<kBytes>> BindDummy() {
  stance::Bindings<Dummy<kBytes>> bindings{&Dummy<kBytes>::brain};
  bindings.AllowUnboundStates();
  bindings.template AddEvent<Strike>("Hit")
      .Field("Damage", &Strike::damage)
      .Field("Reach", &Strike::reach);
  bindings.template AddEvent<char>("Key").Field("Code", [](char key) { return key; });
  bindings.AddEvent("Plain");
  bindings.AddAction("Look", [](Dummy<kBytes>& dummy, Context& context) {
    const Strike* const strike = context.Payload<Strike>();
    dummy.seen += strike != nullptr ? std::to_string(strike->damage) + ' ' : "none ";
  });
  bindings.AddAction("Echo", [](Dummy<kBytes>&, int damage, Context& context) {
    context.Send("Hit", Strike{damage, 0});
  });
  return bindings;
}

struct DataScene {
  void Begin(const char* text) {
    const auto loaded = stance::ParseGraph(BindDummy(), text);
    REQUIRE(loaded.Report() == "");  // NOLINT(readability-container-size-empty): a failure shows it
    (graph = *loaded).Start(dummy);
  }
  std::string Tick() { return graph.Update(dummy, kDt), std::exchange(dummy.seen, {}); }

  Misuses misuse;
  stance::Graph<Dummy<>> graph;
  Dummy<> dummy;
};

}  // namespace

TEST_CASE_METHOD(DataScene, "All that an event's rule runs sees its data, and nothing else does") {
  Begin(
      "[A]\non exit Look\ndo Look\nHit -> B do Look\n[B] instant\non enter Look\n-> C do "
      "Look\n[C]\ndo Look");
  graph.Send(dummy, "Hit", Strike{7, 0});
  CHECK(Tick() == "none 7 7 7 7 ");
  CHECK(Tick() == "none ");
}

TEST_CASE_METHOD(DataScene, "Each event keeps its own data, and one with none has fields of 0") {
  Begin("var Sum = 0\n[A]\nHit do Look, Sum = Sum * 10 + Hit.Damage\nPlain do Echo(4)");
  graph.Send(dummy, "Hit", Strike{1, 0});
  graph.Send(dummy, "Key", 'a');
  graph.Send(dummy, "Hit");
  graph.Send(dummy, "Plain");
  graph.Send(dummy, "Hit", Strike{3, 0});
  CHECK(Tick() == "1 none 3 ");
  CHECK(Tick() == "4 ");
  CHECK(graph.Variable(dummy, "Sum") == 1034);
}

TEST_CASE_METHOD(DataScene,
                 "A rule reads the data of two events, of a buffered one, and a float's") {
  Begin("var V = 0\n[A]\nHit.Reach <= 0.1 & Key & Hit -> Stay do V = Hit.Damage + Key.Code");
  graph.Send(dummy, "Key", char{2});
  graph.Send(dummy, "Hit", Strike{10, 0.1f});
  Tick();
  CHECK(graph.Variable(dummy, "V") == 12);
  graph.Buffer(dummy, "Hit", Strike{20, 0}, 1);
  graph.Buffer(dummy, "Hit", Strike{30, 0}, 1);
  graph.Buffer(dummy, "Key", char{3}, 1);
  Tick();
  CHECK(graph.Variable(dummy, "V") == 33);
}

TEST_CASE_METHOD(DataScene, "Data waits through a save and a reload") {
  Begin("[A]\nHit -> Stay do Look");
  graph.Send(dummy, "Hit", Strike{5, 0});
  graph.Buffer(dummy, "Hit", Strike{-2, 0}, 1);
  const std::string saved = graph.ExportText(dummy);
  CHECK(Has(saved, "event Hit data 0500000000000000\nbuffered Hit 1 data feffffff00000000\n"));
  const auto before = dummy.brain;
  dummy.brain = {};
  REQUIRE(graph.ImportText(dummy, saved));
  CHECK(dummy.brain == before);
  graph.Adopt(dummy, std::exchange(graph, *stance::ParseGraph(
                                              BindDummy(), "[A]\nKey -> A\nHit -> Stay do Look")));
  CHECK(Tick() == "5 ");
  CHECK(Tick() == "-2 ");
}

TEST_CASE("No event with data is lost to a full instance") {
  const auto graph = *stance::ParseGraph(BindDummy<60>(), "[A]\nHit do Look");
  Dummy<60> dummy;
  graph.Start(dummy);
  for (int damage = 1; damage <= 5; ++damage) graph.Send(dummy, "Hit", Strike{damage, 0});
  graph.Update(dummy, kDt);
  CHECK(dummy.seen == "1 2 3 4 5 ");
  // A file that doesn't name it needs no room for its data.
  CHECK(stance::ParseGraph(BindDummy<32>(), "[A]\nafter 1s -> A"));
}

TEST_CASE_METHOD(DataScene, "Data of a wrong or undeclared type is misuse, and sends nothing") {
  Begin("[A]\nHit or Plain do Look");
  CHECK_FALSE(graph.Send(dummy, "Hit", 12));
  CHECK(misuse.Said("'Hit' was given data of the type int"));
  CHECK_FALSE(graph.Buffer(dummy, "Plain", 12, 1));
  CHECK(misuse.Said("Declare it with bindings.AddEvent<int>."));
  CHECK(graph.Dispatch(dummy, "Plain", 12) == stance::DispatchResult::Invalid);
  CHECK(misuse.Said("AddEvent<int>"));
  CHECK(Tick().empty());
}

TEST_CASE_METHOD(DataScene, "ClearBuffered cancels one press or all, and no sent event") {
  Begin("var V = 0\n[A]\nHit -> Stay do V += 1\nKey -> Stay do V += 10\nPlain -> Stay do V += 100");
  const auto before = dummy.brain;
  graph.Buffer(dummy, "Hit", Strike{1, 1}, 1);
  graph.Buffer(dummy, "Key", 1.0f);
  CHECK(graph.ClearBuffered(dummy));
  CHECK(dummy.brain == before);
  for (const char* const event : {"Hit", "Key"}) graph.Buffer(dummy, event, 1.0f);
  graph.Send(dummy, "Plain");
  CHECK((graph.ClearBuffered(dummy, "Hit") && graph.ClearBuffered(dummy, "Plain")));
  Tick();
  CHECK(graph.Variable(dummy, "V") == 110);
  CHECK_FALSE(graph.ClearBuffered(dummy, "Hti"));
  CHECK(misuse.Said("Did you mean 'Hit'?"));
}

TEST_CASE("A field that a rule can't know is an error") {
  const auto [line, says] = GENERATE(table<std::string, std::string>({
      {"Plain & Hit.Damage > 5 -> A",
       ":3:9: error: 'Hit.Damage' is known only in a rule that names 'Hit'; add 'Hit &'"},
      {"!Hit do Echo(Hit.Damage)", "is known only in a rule"},
      {"on enter Echo(Hit.Damage)", "is known only in a rule"},
      {"Heavy -> A", "which that on line 3 doesn't"},
      {"Hit & Hit.Damge > 5 -> A", "did you mean 'Damage'?"},
      {"Plain & Plain.Damage > 5 -> A", "'Plain' has no data"},
  }));
  const auto loaded = stance::ParseGraph(BindDummy(), "Heavy = Hit.Damage > 20\n[A]\n" + line);
  CAPTURE(line, loaded.Report());
  CHECK(loaded.Diagnostics().size() == 1);
  CHECK(Has(loaded.Report(), says));
}

TEST_CASE("The list of names tells of data and fields") {
  CHECK(Has(BindDummy().ListNames(),
            "event Hit with 8 bytes\nfield Hit.Damage\nfield Hit.Reach\nevent Key with 1 bytes\n"));
}
