#include <filesystem>
#include <fstream>

#include "support/boss.hpp"

using namespace test;

namespace {

struct Variants : Fight {
  Variants() {
    files["ai/base.fsm"] = R"(rate 60
Rest = 1s
[Idle]
on enter Say("base")
after Rest > Attack
X > Attack
[Attack] cooldown 1s
> Idle
[Attack.Swing]
)";
  }
};

}  // namespace

TEST_CASE_METHOD(Variants, "A variant's constants count in the base's rules, through a chain") {
  files["shared/middle.fsm"] = "extends \"../ai/base.fsm\"\nRest = 500ms";
  Begin("extends \"..\\shared\\middle.fsm\"\nRest = 6 frames");
  CHECK(TicksUntil("Attack.Swing") == 6);
}

TEST_CASE_METHOD(Variants, "'...' says where the base's lines go") {
  Begin(R"(extends "base.fsm"
[idle]
on enter Say("before")
X & Y > Parry
...
on enter Say("after")
[Parry]
[AnyState]
Hit > Idle
)");
  CHECK(boss.log.Take() == "before base after");
  CHECK(Tick({"X", "Y"}) == "Parry");
  CHECK(After("Hit") == "Idle");
  CHECK(Tick({"X"}) == "Attack.Swing");
}

TEST_CASE_METHOD(Variants, "'replace' drops the base's lines and words, but not its children") {
  Begin("extends \"base.fsm\"\n[Attack] replace\nY > Idle");
  Tick({"X"});
  CHECK(Tick() == "Attack.Swing");
  Tick({"Y"});
  CHECK(Tick({"X"}) == "Attack.Swing");
}

TEST_CASE_METHOD(Variants, "A variant's header word replaces the same one") {
  Begin("extends \"base.fsm\"\n[Attack] cooldown 2s");
  Tick({"X"}, 2);
  CHECK(graph.CooldownLeft(boss, "Attack") == 2);
}

TEST_CASE_METHOD(Variants, "A fault of a variant is one message, in the file that has it") {
  files["ai/loop.fsm"] = "extends \"boss.fsm\"\n[A]";
  files["ai/broken.fsm"] = "[A]\nX > Nowhere";
  for (int i = 1; i <= 9; ++i) {
    files["ai/" + std::to_string(i) + ".fsm"] =
        i < 9 ? "extends \"" + std::to_string(i + 1) + ".fsm\"" : "[A]";
  }
  CHECK(Load("extends \"2.fsm\"").Report().empty());
  const std::pair<std::string, std::string> cases[] = {
      {"\"gone.fsm\"\n[A]\n...\nX > Idle", "ai/boss.fsm:1:9: error: can't extend 'ai/gone.fsm'"},
      {"\"./boss.fsm\"", "ai/boss.fsm:1:9: error: a file can't extend itself"},
      {"\"loop.fsm\"", "ai/loop.fsm:1:9: error: 'ai/boss.fsm' extends this file"},
      {"\"1.fsm\"", "ai/8.fsm:1:9: error: the chain of bases is longer than the limit of 8"},
      {"\"broken.fsm\"", "ai/broken.fsm:2:5: error: no section named 'Nowhere'"},
      {"\"base\"", "1:9: error: the base's name must end in '.fsm'"},
      {"\"/ai/base.fsm\"", "1:9: error: write the base's path relative to this file"},
      {"base.fsm", "1:9: error: expected a path in double quotes"},
      {"\"base.fsm\"\nextends \"base.fsm\"", "2:1: error: a file extends only one other"},
      {"\"base.fsm\"\nrate 30",
       "2:6: error: the rate must be the same as the base's, on line 1 of 'ai/base.fsm'"},
      {"\"base.fsm\"\n[Idle]\nY > Idle", "2:2: error: the base has lines in this section too"},
      {"\"base.fsm\"\n[Idle] replace\n...", "3:1: error: '...' keeps the base's lines"},
      {"\"base.fsm\"\n[New]\n...", "3:1: error: '...' stands for a base's lines"},
      {"\"base.fsm\"\n[New] replace", "2:7: error: 'replace' drops a base's lines"},
      {"\"base.fsm\"\n[Idle]\n[Idle]", "3:2: error: duplicate section 'Idle'"},
      {"\"base.fsm\"\nRset = 2s",
       "2:1: warning: nothing uses the constant 'Rset', though it is like 'Rest'"},
      {"\"base.fsm\"\nRest = 2", "ai/base.fsm:5:7: error: 'Rest' is a number with no unit"},
  };
  for (const auto& [text, expected] : cases) {
    const auto loaded = Load("extends " + text);
    CAPTURE(text, loaded.Report());
    CHECK(loaded.Diagnostics().size() == 1);
    CHECK(Has(loaded.Report(), expected));
  }
}

TEST_CASE("Text in memory never reads the disk, and a GraphFile watches its bases") {
  namespace fs = std::filesystem;
  const fs::path folder = fs::current_path() / "variants_test";
  fs::remove_all(folder);
  fs::create_directories(folder);
  std::ofstream{folder / "elite.fsm"} << "extends \"base.fsm\"";
  stance::GraphFile<Boss> file{MakeBossBindings(), folder / "elite.fsm"};
  CHECK(Has(file.Report(), "no such file"));
  for (const char* state : {"Idle", "Lurk"}) {
    std::ofstream{folder / "base.fsm"} << '[' << state << ']';
    CHECK(file.Poll() == stance::PollResult::Unchanged);
    CHECK(file.Poll() == stance::PollResult::Reloaded);
    CHECK(file.Poll() == stance::PollResult::Unchanged);
    CHECK(static_cast<bool>(file.Current().FindState(state)));
  }
  CHECK(stance::LoadDefinition(folder / "elite.fsm")->StateNames().at(0) == "Lurk");
  CHECK(Has(stance::ParseDefinition("extends \"base.fsm\"", "variants_test/elite.fsm").Report(),
            "this text is not from a file"));
  fs::remove_all(folder);
}
