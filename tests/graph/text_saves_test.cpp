#include <fstream>
#include <sstream>

#include "support/boss.hpp"

using namespace test;

namespace {

struct Frozen : Fight {
  Frozen() { Begin(DataFile("frozen_1_1.fsm")); }
  const std::string saved = DataFile("frozen_1_1.save");
};

}  // namespace

TEST_CASE_METHOD(Frozen, "The frozen saves open whole, and have the same future") {
  boss.seed = 99;
  REQUIRE(graph.ImportText(boss, DataFile(GENERATE("frozen_1_1.save", "frozen_2.save"))));
  CHECK(graph.ExportText(boss) == DataFile("frozen_2.save"));
  CHECK(TicksUntil("Fight.Swipe") == 60);
  CHECK(TicksUntil("Fight.Idle") == 12);
  CHECK(TicksUntil("Fight.Slam", {"Sees"}) == 439);
}

TEST_CASE_METHOD(Frozen, "A cut or edited save is refused, and changes nothing") {
  const auto before = boss.brain;
  for (std::size_t size = 0; size + 1 < saved.size(); ++size) {
    REQUIRE_FALSE(graph.ImportText(boss, saved.substr(0, size)));
  }
  const std::pair<std::string, std::string> edits[] = {{"agent 1", "agent 3"},
                                                       {"state Stagger", "state Gone"},
                                                       {"default", "defualt"},
                                                       {"Stagger 0", "Stagger -1"}};
  for (const auto& [from, to] : edits) {
    const auto result =
        graph.ImportText(boss, std::string{saved}.replace(saved.find(from), from.size(), to));
    CHECK_FALSE(result);
    CHECK_FALSE(result.Report().empty());
  }
  CHECK(boss.brain == before);
}

TEST_CASE_METHOD(Fight, "A reload keeps the memory of unchanged rules, and drops the rest") {
  Begin(R"(
[A]
once X do Say("kept")
once X do Say("old")
Y for 1s > B
[B]
)");
  Tick({"X", "Y"}, 31);
  boss.log.Take();
  Reload(R"(
[New] cooldown 1s
[A]
once X & Y do Say("new")
once !X do Say("never")
Y   for 1s > B  # Spaces and comments are no change.
once X do Say("kept")
[B]
)");
  CHECK(TicksUntil("B", {"X", "Y"}) == 30);
  CHECK(boss.log.Take() == "new");
}

TEST_CASE_METHOD(Frozen, "A save opens however its lines end, and in UTF-16") {
  std::string withReturns = saved;
  std::ranges::replace(withReturns, '\n', '\r');
  std::string utf16 = "\xFF\xFE";
  for (const char letter : saved) utf16 += {letter, '\0'};
  for (const std::string& text : {withReturns, utf16, "\xEF\xBB\xBF" + withReturns}) {
    boss.brain = {};
    CHECK(graph.ImportText(boss, text).Report() == "");  // NOLINT(*-size-empty): a failure shows it
    CHECK(graph.ExportText(boss) == DataFile("frozen_2.save"));
  }
}

TEST_CASE_METHOD(Fight, "In a save of release 1, a lone wait that has ended counts as fired") {
  Begin(R"(
[Slam]
after 300ms do Say("early")
after Windup do Say("value")
after 2s do Say("late")
after 1s -> Idle
[Idle]
)");
  if (GENERATE(false, true)) {
    REQUIRE(graph.ImportText(boss, "stance agent 1\nstate Slam 1.5\ndefault Slam\nend\n"));
  } else {
    REQUIRE(graph.Import(boss, {1, "Slam", {1.5}, "Slam", "", {}, "", 0}));
  }
  CHECK(Tick() == "Idle");  // Had that one fired, the agent wouldn't be here.
  CHECK(boss.log.Take().empty());
}

TEST_CASE_METHOD(Fight, "A save of release 1 keeps its counts and waits in an upgraded file") {
  Begin(R"(
[A]
once Hit -> Stay do Say("again")
X for 2s -> B
after 1s..9s & every tick do Say("due")
[B]
)");
  REQUIRE(graph.ImportText(boss, R"(stance agent 1
state A 2.99
default A
memory A 1 fired of once Hit do Say("again")
memory A 144001 count of X for 2s > B
memory A 432001 wait of after 1s..9s do Say("due")
end
)"));
  graph.Send(boss, "Hit");
  Tick({"X"});
  CHECK(boss.log.Take() == "due");
  CHECK(TicksUntil("B", {"X"}) == 59);
}

TEST_CASE_METHOD(Fight, "The frozen save with regions opens whole, and has its future") {
  Begin(DataFile("frozen_2_regions.fsm"));
  const std::string saved = DataFile("frozen_2_regions.save");
  REQUIRE(graph.ImportText(boss, saved));
  CHECK(graph.ExportText(boss) == saved);
  CHECK(TicksUntil("Fight.Legs.B", {"Y"}) == 15);
  CHECK(graph.Variable(boss, "Poise") == 30);
  CHECK(graph.IsIn(boss, "Slam"));
  CHECK(TicksUntil("Fight.Legs.A", {"Y"}) == 30);
  Tick({}, 29);
  CHECK(graph.Variable(boss, "Shells") == 0);
  Tick();
  CHECK(graph.Variable(boss, "Shells") == 3);
}

TEST_CASE_METHOD(Fight, "A save has each variable exactly, and with no needless digit") {
  Begin("var Gold = 0\n[Idle]");
  const auto [value, text] = GENERATE(table<double, std::string>({
      {500, "500"},
      {-0.1, "-0.1"},
      {0.1 + 0.2, "0.30000000000000004"},
      {1.7976931348623157e308, "1.7976931348623157e+308"},
      {2.2250738585072014e-308, "2.2250738585072014e-308"},
  }));
  graph.SetVariable(boss, "Gold", value);
  const std::string save = graph.ExportText(boss);
  CHECK(Has(save, "variable Gold " + text + '\n'));
  graph.Start(boss);
  CHECK(graph.ImportText(boss, save).Report().empty());
  CHECK(graph.Variable(boss, "Gold") == value);
}
