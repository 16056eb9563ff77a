#include "support/boss.hpp"

using namespace test;

namespace {

struct Includes : Fight {
  Includes() {
    files["ai/moves.fsm"] = R"(Rest = 100ms
var Swings = 0
event Hit
[Strike(Clip)] template
on enter Say(Clip), Swings += 1
[Strike.Windup]
after Rest -> Idle
)";
  }

  /// How long the first state lasts.
  int Play(const std::string& text) {
    Begin(text + "\n[Idle]");
    return TicksUntil("Idle");
  }
};

constexpr const char* kInclude = "include \"moves.fsm\"\n";
constexpr const char* kJab = "[Jab] is Strike(\"jab\")\n";

}  // namespace

TEST_CASE_METHOD(Includes, "'include' brings in templates, constants and variables") {
  CHECK(Play(std::string{kInclude} + kJab) == 6);
  CHECK(boss.log.Take() == "jab");
  CHECK(graph.Variable(boss, "Swings") == 1);
}

TEST_CASE_METHOD(Includes, "What nothing uses is passed over") {
  files["ai/more.fsm"] = R"(var Health = 5
var Spare = 0
Slow = 4 frames
event X
[Odd] template is Missing
Unbound -> Nowhere
)";
  Begin("[Idle]\nHealth < 5 -> Idle");
  const auto alone = boss.brain;
  Begin("include \"more.fsm\"\nvalue Health\n[Idle]\nHealth < 5 -> Idle");
  CHECK(boss.brain == alone);
}

TEST_CASE_METHOD(Includes, "A name of the file or of its base wins over an included one") {
  const std::string include = kInclude;
  CHECK(Play(include + "Rest = 200ms\n" + kJab) == 12);
  CHECK(Play(include + "Swings = 5\n" + kJab) == 6);
  CHECK(graph.Variable(boss, "Swings") == 6);
  CHECK(Play(include + kJab + "[Strike(Clip)] template\nafter 1s -> Idle") == 60);
  CHECK(!graph.FindState("Windup"));
  files["ai/base.fsm"] = "Rest = 300ms";
  CHECK(Play("extends \"base.fsm\"\n" + include + kJab) == 18);
  files["ai/base.fsm"] = "[Strike(Clip)] template\nafter 2s -> Idle";
  CHECK(Play("extends \"base.fsm\"\n" + include + kJab) == 120);
}

TEST_CASE_METHOD(Includes, "Sections under an included template's name change it") {
  const std::string jab = std::string{kInclude} + kJab;
  CHECK(Play(jab + "[Strike.Windup] replace\nafter 1s -> Idle") == 60);
  CHECK(Play(jab + "[Strike]\nafter 50ms -> Idle\n...") == 3);
}

TEST_CASE_METHOD(Includes, "A state may have the name of an included template") {
  const std::string include = kInclude;
  CHECK(Play(include + "[Strike]\nafter 1s -> Idle") == 60);
  CHECK(Play(include + "[Strike] is Strike(\"own\")") == 6);
  CHECK(Play(include + "[Strike] is Strike(\"own\")\n[Strike.Windup] replace\nafter 1s -> Idle") ==
        60);
}

TEST_CASE_METHOD(Includes,
                 "A file may include others, by paths from itself, and twice or in a ring") {
  files["ai/lib/all.fsm"] = "include \"../moves.fsm\"\ninclude \"more.fsm\"\nRest = 50ms";
  files["ai/lib/more.fsm"] = "include \"all.fsm\"\nevent Hit";
  CHECK(Play(std::string{kInclude} + "include \"lib/all.fsm\"\ninclude \"./moves.fsm\"\n" + kJab) ==
        3);
}

TEST_CASE_METHOD(Includes,
                 "A clash between two included files is an error, unless the file settles it") {
  files["ai/other.fsm"] = "\nRest = 1s";
  files["ai/twin.fsm"] = "[Strike] template";
  files["ai/press.fsm"] = "press Hit";
  const std::string include = kInclude;
  CheckFaults({
      {include + "include \"other.fsm\"\n[A]",
       "ai/other.fsm:2:1: error: 'Rest' is on line 1 of 'ai/moves.fsm' too, and both files are "
       "included"},
      {include + "include \"twin.fsm\"\n[A]",
       "ai/twin.fsm:1:2: error: 'Strike' is on line 4 of 'ai/moves.fsm' too"},
      {include + "include \"press.fsm\"\n[A]", "ai/press.fsm:1:7: error: 'Hit' is on line 3 of"},
  });
  CHECK(Play(include + "include \"other.fsm\"\nRest = 200ms\n" + kJab) == 12);
}

TEST_CASE_METHOD(Includes, "A mistake with 'include' gets one error, which says what to write") {
  files["ai/states.fsm"] = "[Idle]";
  files["ai/variant.fsm"] = "extends \"states.fsm\"";
  files["ai/slow.fsm"] = "rate 30";
  std::string many;
  for (int i = 0; i <= 64; ++i) {
    files["ai/" + std::to_string(i) + ".fsm"] = "";
    many += "include \"" + std::to_string(i) + ".fsm\"\n";
  }
  const std::string jab = kJab;
  CheckFaults({
      {"use \"moves.fsm\"\n" + jab,
       "1:1: error: to bring in another file's templates, write include \"moves.fsm\""},
      {"import moves\n" + jab, "1:1: error: to bring in another file's templates"},
      {"include moves.fsm\n" + jab, "1:9: error: expected a path in double quotes"},
      {"include \"moves\"\n" + jab, "1:9: error: the included file's name must end in '.fsm'"},
      {"include \"/moves.fsm\"\n" + jab,
       "1:9: error: write the included file's path relative to this file"},
      {"include \"mvoes.fsm\"\n" + jab, "1:9: error: can't include 'ai/mvoes.fsm'"},
      {"include \"a.fsm\", \"b.fsm\"\n" + jab,
       "1:16: error: each file has an 'include' line of its own"},
      {jab + kInclude, "2:1: error: 'include' goes above the first section"},
      {"include \"states.fsm\"\n" + jab,
       "1:9: error: an included file has no states, and 'Idle' is one, on line 1 of "
       "'ai/states.fsm'"},
      {"include \"boss.fsm\"\n[A]", "1:9: error: an included file has no states"},
      {"include \"variant.fsm\"\n[A]", "1:9: error: 'ai/variant.fsm' extends another file"},
      {"include \"slow.fsm\"\nrate 60\n[A]",
       "2:6: error: the rate must be the same as the included file's, on line 1 of"},
      {kInclude + jab, "ai/moves.fsm:7:15: error: in the copy [Jab]: no section named 'Idle'"},
      {many + "[A]", "65:9: error: more files are included than the limit of 64"},
      {files["ai/moves.fsm"], "error: this file has only templates; include it in another"},
  });
}

TEST_CASE_METHOD(Includes, "An edit to an included file is reloaded") {
  files["ai/boss.fsm"] = std::string{kInclude} + kJab + "[Idle]";
  bindings.SetFileReader([this](const std::string& path) { return std::optional{files.at(path)}; });
  stance::GraphFile file{bindings, "ai/boss.fsm"};
  file.Current().Start(boss);
  files["ai/moves.fsm"].replace(0, 12, "Rest = 1s");
  CHECK(file.Poll() == stance::PollResult::Unchanged);
  CHECK(file.Poll() == stance::PollResult::Reloaded);
  file.Current().Update(boss, 0.9f);
  CHECK(file.Current().CurrentName(boss) == "Jab.Windup");
  file.Current().Update(boss, 0.1f);
  CHECK(file.Current().CurrentName(boss) == "Idle");
}

TEST_CASE_METHOD(Includes, "A base or an include that wasn't embedded gets an error that says so") {
  bindings.SetFileReader(
      stance::EmbeddedReader{[](std::string_view path) -> std::optional<std::string_view> {
        if (path == "ai/thief.fsm") return "include \"../moves.fsm\"\n[Idle]";
        if (path == "ai/elite.fsm") return "extends \"grunt.fsm\"";
        if (path == "ai/cook.fsm") return "include \"../ai/./pots.fsm\"\n[Idle]";
        if (path == "ai/pots.fsm") return "Heat = 3";
        return std::nullopt;
      }});
  const std::string why =
      ": no file is embedded by that path; add it to the FILES of stance_embed_graphs";
  CHECK(
      Has(stance::LoadGraph(bindings, "ai/thief.fsm").Report(), "can't include 'moves.fsm'" + why));
  CHECK(Has(stance::LoadGraph(bindings, "ai/elite.fsm").Report(),
            "can't extend 'ai/grunt.fsm'" + why));
  CHECK(Has(stance::LoadGraph(bindings, "cook.fsm").Report(), why));
  stance::GraphFile file{bindings, "./ai/cook.fsm"};
  CHECK(file.Current().Constant("Heat") == 3);
  CHECK(file.Poll() == stance::PollResult::Unchanged);
}

TEST_CASE_METHOD(Includes, "The frozen file of release 2.1 plays as it did, and its save opens") {
  files["ai/frozen_2_1_moves.fsm"] = DataFile("frozen_2_1_moves.fsm");
  Begin(DataFile("frozen_2_1.fsm"));
  graph.Buffer(boss, "Open", 0.2f);
  Tick();
  CHECK(TicksUntil("Fight.Combo.Second.Windup", {"X"}) == 13);
  CHECK(boss.log.Take() == "one");

  boss.brain = {};
  CHECK(graph.ImportText(boss, DataFile("frozen_2_1.save")).Report().empty());
  CHECK(TicksUntil("Fight.Idle") == 17);  // The rest of a 12-frame windup, and a pause of 6.
  CHECK(graph.Variable(boss, "Swings") == 2);
  CHECK(graph.Variable(boss, "Die") == 2);  // The saved event and generator roll it.
  CHECK(boss.log.Take() == "2 two");
}
