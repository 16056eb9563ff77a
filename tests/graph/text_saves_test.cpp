#include <fstream>
#include <sstream>

#include "support/boss.hpp"

using namespace test;

namespace {

std::string DataFile(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream{STANCE_TEST_DATA + name, std::ios::binary}.rdbuf();
  return text.str();
}

struct Frozen : Fight {
  Frozen() { Begin(DataFile("frozen_1_1.fsm")); }
  const std::string saved = DataFile("frozen_1_1.save");
};

}  // namespace

TEST_CASE_METHOD(Frozen, "The frozen file plays as it did") {
  TicksUntil("Fight.Slam", {"Sees"});
  TicksUntil("Fight.Idle", {"Sees"});
  TicksUntil("Fight.Swipe", {"Sees"});
  Tick({}, 5);
  After("Hit");
  graph.Send(boss, "Open");
  graph.Buffer(boss, "Close", 0.25f);
  CHECK(graph.ExportText(boss) == saved);
}

TEST_CASE_METHOD(Frozen, "The frozen save opens whole, and has the same future") {
  boss.seed = 99;
  REQUIRE(graph.ImportText(boss, saved));
  CHECK(graph.ExportText(boss) == saved);
  CHECK(TicksUntil("Fight.Swipe") == 60);
  CHECK(TicksUntil("Fight.Idle") == 12);
  CHECK(TicksUntil("Fight.Slam", {"Sees"}) == 441);
}

TEST_CASE_METHOD(Frozen, "A cut or edited save is refused, and changes nothing") {
  const auto before = boss.brain;
  for (std::size_t size = 0; size + 1 < saved.size(); ++size) {
    REQUIRE_FALSE(graph.ImportText(boss, saved.substr(0, size)));
  }
  const std::pair<std::string, std::string> edits[] = {{"agent 1", "agent 2"},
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

TEST_CASE_METHOD(Frozen,
                 "Export is misuse for a sized instance, and Import starts its memory afresh") {
  static_cast<void>(graph.Export(boss));
  CHECK(misuse.Said("ExportText"));
  REQUIRE(graph.ImportText(boss, saved));
  stance::SavedAgent plain;
  plain.state = plain.defaultState = "Lurk";
  plain.times = {1};
  REQUIRE(graph.Import(boss, plain));
  CHECK(graph.CooldownLeft(boss, "Slam") == 0);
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
once X do Say("new")
Y   for 1s > B  # Spaces and comments are no change.
once X do Say("kept")
[B]
)");
  CHECK(TicksUntil("B", {"X", "Y"}) == 30);
  CHECK(boss.log.Take() == "new");
}
