// A tick does the same however many rules and events take part in it.

#include "support/boss.hpp"

using namespace test;

namespace {

/// That many copies of the lines, with each '@' replaced by the copy's number.
std::string Numbered(std::string_view lines, int count) {
  std::string text;
  for (int number = 0; number < count; ++number) {
    for (const char letter : lines)
      text += letter == '@' ? std::to_string(number) : std::string{letter};
  }
  return text;
}

}  // namespace

TEST_CASE_METHOD(Fight,
                 "An event gets its second turn, after any number of rules have acted on it") {
  const int count = GENERATE(31, 32, 33, 1100, 2500);
  Begin("var Runs = 0\n[AnyState]\n" + Numbered("Hit do Runs += 1\n", count) + R"(
[Idle]
X -> Alert
[Alert]
Hit -> Hurt
[Hurt]
)");
  graph.Send(boss, "Hit");
  CHECK(Tick({"X"}) == "Hurt");
  CHECK(graph.Variable(boss, "Runs") == count);
}

TEST_CASE_METHOD(Fight, "Any number of waits that end at one moment fire once each") {
  Begin("var Runs = 0\n[Body] parallel\n[Body.Legs.Stand]\nafter 100ms -> Run\n[Body.Legs.Run]\n" +
        std::string{"[Body.Gun.Ready]\n"} + Numbered("after 100ms & X do Runs += 1\n", 40));
  boss.facts = {"X"};
  graph.Update(boss, 0.15f);
  CHECK(graph.Variable(boss, "Runs") == 40);
}

TEST_CASE_METHOD(Fight, "A region sees each of any number of events that another has used") {
  constexpr int kCount = 40;
  for (int number = 0; number < kCount; ++number) bindings.AddEvent('E' + std::to_string(number));
  Begin("var Seen = 0\n[Body] parallel\n[Body.Legs]\n" + Numbered("E@ -> Stay\n", kCount) +
        "[Body.Gun]\n" + Numbered("E@ -> Stay do Seen += 1\n", kCount));
  for (int number = 0; number < kCount; ++number)
    graph.Buffer(boss, 'E' + std::to_string(number), 1.0f);
  Tick();
  CHECK(graph.Variable(boss, "Seen") == kCount);
}

TEST_CASE_METHOD(Fight, "A region reads the data of any number of events that another has used") {
  constexpr int kCount = 14;
  for (int number = 0; number < kCount; ++number)
    bindings.AddEvent<Blow>('E' + std::to_string(number)).Field("Damage", &Blow::damage);
  Begin("var Sum = 0\n[Body] parallel\n[Body.Legs]\n" + Numbered("E@ -> Stay\n", kCount) +
        "[Body.Gun]\n" + Numbered("E@ -> Stay do Sum += E@.Damage\n", kCount));
  for (int number = 0; number < kCount; ++number)
    graph.Buffer(boss, 'E' + std::to_string(number), Blow{10}, 1);
  Tick();
  CHECK(graph.Variable(boss, "Sum") == 10 * kCount);
}

TEST_CASE("Any number of rules keep the character where it is") {
  using Brain = stance::SizedGraphInstance<1024>;
  stance::Bindings<Brain> bindings{[](Brain& brain) { return &brain; }};
  bindings.AllowUnboundStates();
  // Three rules keep it in each of 16 regions. The last rule would take it out of the last.
  const auto graph = stance::ParseGraph(
      bindings,
      "[AnyState]\n" + Numbered("-> R@.Out\n-> R@.Out.Mid\n-> R@.Out.Mid.In\n", 16) +
          "-> R15.Other\n[Body] parallel\n" +
          Numbered("[Body.R@.Out]\n[Body.R@.Out.Mid]\n[Body.R@.Out.Mid.In]\n[Body.R@.Other]\n",
                   16));
  REQUIRE(graph);
  Brain brain;
  graph->Start(brain);
  graph->Update(brain, 0.1f);
  CHECK(graph->IsIn(brain, "R15.Out"));
}

TEST_CASE_METHOD(Fight, "An import says so when it has dropped more than it lists") {
  Begin("[Idle]");
  const auto result = graph.ImportText(boss, "stance agent 2\nstate Idle 0\ndefault Idle\n" +
                                                 Numbered("variable V@ 1\n", 150) + "end");
  CHECK(result.Report().ends_with(
      "'V99', which this graph has no place for.\nDropped more, which is not listed.\n"));
}
