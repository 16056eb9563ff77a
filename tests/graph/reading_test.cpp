// Good files, however they are saved or typed, and bad ones.

#include <filesystem>
#include <fstream>

#include "support/agent.hpp"

using namespace test;
using namespace std::string_literals;

namespace {

std::string Utf16(std::u16string_view text, bool bigEndian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(bigEndian ? unit >> 8 : unit & 0xFF);
    bytes += static_cast<char>(bigEndian ? unit & 0xFF : unit >> 8);
  }
  return bytes;
}

std::string Repeat(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

/// The first line of each diagnostic.
template <class T>
std::string Heads(const stance::LoadResult<T>& loaded) {
  std::string heads;
  for (const stance::Diagnostic& diagnostic : loaded.Diagnostics()) {
    const std::string text = ToString(diagnostic);
    heads += text.substr(0, text.find('\n') + 1);
  }
  return heads;
}

}  // namespace

TEST_CASE_METHOD(Scene, "An ordinary file is read however it was saved or typed") {
  const std::string text =
      GENERATE("[Idle]\nX>Dead\n[Dead]"s, "\xEF\xBB\xBF[Idle]\r\nX>Dead\r\n\r\n[Dead]\r\n"s,
               "[Idle]\rX>Dead\r[Dead]\x1A"s, "[Idle]\u2028X>Dead\xC2\x85[Dead]"s,
               "[IdleState]\nXTrigger>Dead\n[DeadState]"s, "[idle]\nx>DEADstate\n[dead]"s,
               "\n  [ Idle ] \n\tX  >  Dead \n [Dead]\t"s,
               "[Idle]\u00A0\n\u3000X\u2009>\u200BDead\n\uFEFF[Dead]"s, "[Idle]\nX->Dead\n[Dead]"s,
               "【Idle】\nX》Dead\n［Dead］"s, "[Idle]\nX＆！Y－＞Dead\n[Dead]"s,
               "# \xB4\xFD\xBB\xFA\xC2\x85 GBK\n[Idle] // caf\xE9\nX>Dead#Y>Idle\n[Dead]"s,
               "[Dead]\n[Idle]\n[anystate]\nX>Dead"s, "[Idle]\nX()>Dead\n[Dead]"s,
               Utf16(u"\uFEFF[Idle]\r\nX>Dead # \U0001F480\r\n[Dead]", false),
               Utf16(u"\uFEFF【Idle】\nX>Dead\n[Dead]", true));
  CAPTURE(text);
  Begin(text, "Idle");
  CHECK(Tick() == "Idle");
  CHECK(Tick({"X"}) == "Dead");
}

TEST_CASE("Names may be of any script, and a trigger may be named like a state") {
  auto bindings = MakeBindings({"待机", "Покой", "𠮷_2", "X"});
  bindings.AddTrigger("看见", [](const Agent&) { return true; });
  const auto loaded = stance::ParseGraph(
      bindings, Utf16(u"\uFEFF[待机]\n看见>Покой\n[Покой]\n看见>𠮷_2\n[𠮷_2]\n!X>X\n[X]", false));
  REQUIRE(loaded.Report().empty());
  Agent agent;
  loaded->Start(agent);
  for (int i = 0; i < 3; ++i) loaded->Update(agent, kDt);
  CHECK(agent.log.Take() == "+待机 -待机 +Покой -Покой +𠮷_2 -𠮷_2 +X");
}

TEST_CASE_METHOD(Scene, "An exact match wins, and a declared section beats a built-in target") {
  graph = Parse("[A]\nX>AState\nY>default\n[AState]\nX>A\n[Default]", {"AState", "Default"});
  graph.Start(agent);
  CHECK(Tick({"X"}) == "AState");
  CHECK(Tick({"X"}) == "A");
  CHECK(Tick({"Y"}) == "Default");
}

TEST_CASE("A bad file gets one located error that names the cause") {
  using Case = std::pair<std::string, std::string>;
  const std::vector<Case> cases{
      {"[Idle]\nX > Idel", "2:5: error: no section named 'Idel'; did you mean 'Idle'?"},
      {"[A]\nX > Defualt", "2:5: error: no section named 'Defualt'; did you mean 'Default'?"},
      {"【A】\n　X》Nowhere", "2:4: error: no section named 'Nowhere'\n"},
      {"[Idel]", "1:2: error: the game binds no state named 'Idel'; did you mean 'Idle'?"},
      {"[A]\n[Any]", "2:2: error: the game binds no state named 'Any'; did you mean 'AnyState'?"},
      {"[A]\nPres > A",
       "2:1: error: the game binds no trigger or event named 'Pres'; did you mean 'Press'?"},
      {"[A]\nafter Windpu > A",
       "2:7: error: the game binds no value named 'Windpu'; did you mean 'Windup'?"},
      {"[A]\n[B]\n[A]", "3:2: error: duplicate section 'A'; the first is on line 1"},
      {"[Idle]\n[idleState]", "2:2: error: duplicate section 'idleState'"},
      {"[AnyState]\n[A]\n[AnyState]", "3:2: error: duplicate section 'AnyState'"},
      {"[A]\nX > AnyState", "2:5: error: 'AnyState' holds rules for every state"},
      {"X > A\n[A]", "1:1: error: this rule is in no section"},
      {"[A\nX > A", "1:3: error: expected ']'"},
      {"A]\nX > A", "1:1: error: expected '['"},
      {"[]\nX > A\n[A]", "1:2: error: expected a section's name"},
      {"[A] X > A", "1:5: error: expected the end of the line after ']'"},
      {"[A]\nX A", "2:3: error: expected '->'"},
      {"[A]\nX >", "2:4: error: expected a target state"},
      {"[A]\nX > A;", "2:6: error: expected the end of the line after the target, but found ';'"},
      {"[A]\nX | Y > A", "write 'or'"},
      {"[A]\nX && Y > A", "2:4: error: '&' needs a condition on each side"},
      {"[A]\nX → A",
       "2:3: error: expected '->' and a target, or '&', after the condition, but found '→'"},
      {"[A]\nX\xE9 > A",
       "2:2: error: expected '->' and a target, or '&', after the condition, but found a byte that "
       "is not "
       "UTF-8"},
      {"[A]\nafter 1,5s > A", "2:8: error: a time takes a decimal point, not a comma"},
      {"[A]\nafter 2 > A", "2:7: error: the time needs a unit"},
      {"[A]\nafter 2mins > A", "2:8: error: unknown unit 'mins'"},
      {"[A]\nafter -1s > A", "2:7: error: a time can't be negative"},
      {"[A]\nafter 1e9s > A", "2:7: error: the time is longer than the limit"},
      {"[A]\nafter > A", "2:7: error: expected a time"},
      {"[A]\nBelow > A", "2:1: error: 'Below' needs an argument"},
      {"[A]\nX(3) > A", "2:3: error: 'X' takes no argument"},
      {"[A]\nHit(3) > A", "2:5: error: 'Hit' takes no argument"},
      {"[A]\nBelow(1, 2) > A", "2:8: error: 'Below' takes one argument"},
      {"[A]\nBelow(2kg) > A", "2:8: error: expected ')' after the argument"},
      {"[A]\nBelow(1e99) > A", "2:7: error: the number is too large"},
      {"[A]\nBelow(1 > A", "2:9: error: expected ')'"},
      {"[A]\nBelow(%) > A", "2:7: error: expected a number"},
      {"[A]\n[A.C]\n[B]\n[B.C]\n[D]\nX > C",
       "6:5: error: 'C' is ambiguous: it could mean 'A.C' or 'B.C'"},
      {"[A]\n[A.]", "2:4: error: expected a child's name"},
      {"[A]\n[A.A.A.A.A.A.A.A.A]", "2:2: error: this is nested deeper than the limit of 8"},
      {"[A]\n[" + Repeat("N", 201) + "]", "2:2: error: the name is longer than the limit"},
      {"[A]\n" + Repeat("X&", 3000) + "X>A", "2:1: error: the line is longer than the limit"},
      {Repeat("[A]\n", 32001), "32001:2: error: there are more states than the limit"},
      {std::string((16 << 20) + 1, ' '), "1:1: error: the file is larger than the limit"},
      {"", "1:1: error: the graph is empty"},
      {"# nothing\n[AnyState]\n", "1:1: error: the graph is empty"},
      {"\x89PNG\r\n\x1A\n\0\0"s, "1:1: error: the file is binary"},
      {Utf16(u"[A]", false), "UTF-16 with no byte-order mark"},
      {"\xFF\xFE[", "1:1: error: the file ends in the middle"},
  };
  const auto bindings = MakeBindings();
  for (const auto& [text, expected] : cases) {
    const auto loaded = stance::ParseGraph(bindings, text, "f");
    const std::string heads = Heads(loaded);
    CAPTURE(text.substr(0, 60), heads);
    CHECK_FALSE(static_cast<bool>(loaded));
    CHECK(std::ranges::count(loaded.Diagnostics(), stance::Severity::Error,
                             &stance::Diagnostic::severity) == 1);
    CHECK(Has(heads, expected));
  }
}

TEST_CASE("Faults of every kind are reported together, in order, with their lines and as data") {
  const auto loaded = stance::ParseGraph(
      MakeBindings(), "[Idle]\n\tX > Daed\nX Y\n【Dead】 x\nHti > Idle", "guard.fsm");
  CHECK(loaded.Report() ==
        "guard.fsm:2:6: error: no section named 'Daed'; did you mean 'Dead'?\n    \tX > Daed\n    "
        "\t    ^\n"
        "guard.fsm:3:3: error: expected '->' and a target, or '&', after the condition, but found "
        "'Y'; a "
        "name is one word of letters, digits and '_'\n    X Y\n      ^\n"
        "guard.fsm:4:8: error: expected the end of the line after ']', but found 'x'; a name is "
        "one word of "
        "letters, digits and '_'\n    【Dead】 x\n             ^\n"
        "guard.fsm:5:1: error: the game binds no trigger or event named 'Hti'; did you mean "
        "'Hit'?\n    Hti "
        "> Idle\n    ^\n");
  const stance::Diagnostic& first = loaded.Diagnostics().at(0);
  CHECK(first.line == 2);
  CHECK(first.column == 6);
  CHECK(first.suggestion == "Dead");

  Misuses misuse;
  CHECK_FALSE(static_cast<bool>(*loaded));
  CHECK(misuse.Said("no section named 'Daed'"));
}

TEST_CASE("A file in memory may be any range of bytes") {
  const std::vector<std::uint8_t> bytes{'[', 'A', ']'};
  CHECK(stance::ParseDefinition(bytes).Report().empty());
  CHECK(stance::ParseGraph(MakeBindings(), std::as_bytes(std::span{bytes})).Report().empty());
}

TEST_CASE("Errors stop at the cap") {
  const auto loaded = stance::ParseDefinition("[A]\n" + Repeat("X > Nowhere\n", 500));
  REQUIRE(loaded.Diagnostics().size() == 101);
  CHECK(loaded.Diagnostics().back().message == "stopped after 100 errors");
}

TEST_CASE("A rule that can never fire gets a warning") {
  stance::Bindings<Agent> bindings{&Agent::brain};
  for (const char* name : {"A", "B", "C"}) bindings.AddState(name);
  bindings.AddState("Shy").CanEnter([](Agent&) { return false; });
  for (const char* name : {"X", "Y"}) bindings.AddEvent(name);
  const auto warns = [&](const std::string& text) {
    const auto loaded = stance::ParseGraph(bindings, text + "\n[B]\n[C]\n[Shy]");
    REQUIRE(static_cast<bool>(loaded));
    return Has(loaded.Report(), "warning: this rule can never fire");
  };
  CHECK(warns("[A]\nX>B\nX>C"));
  CHECK(warns("[A]\nX>B\nafter 1s&X>C"));
  CHECK(warns("[A]\nX&Y>B\nY&X>C"));
  CHECK(warns("[A]\nX&!X>B"));
  CHECK(warns("[A]\nafter 1s>B\nafter 2s>C"));
  CHECK(warns("[AnyState]\nX>force B\n[A]\nX>C"));
  CHECK(warns("[A]\nX>force B\n[A.A]\nX>C"));
  CHECK_FALSE(warns("[AnyState]\nX>B\n[A]\nX>C"));
  CHECK_FALSE(warns("[A]\nX>B\nY&X>C"));
  CHECK_FALSE(warns("[A]\nY&X>B\nX>C"));
  CHECK_FALSE(warns("[A]\nafter 2s>B\nafter 1s>C"));
  CHECK_FALSE(warns("[A]\nX>Shy\nX>C"));
  CHECK_FALSE(warns("[A]\nX>C\n[AnyState]\nX>B"));
  CHECK_FALSE(warns("[AnyState]\nX>A\n[A]\nX>C"));
  CHECK_FALSE(warns("[A]\nafter 1s>B\n[A.A]\nafter 1s>C"));
}

TEST_CASE("A missing file and a folder are reported, and a path may be of any script") {
  namespace fs = std::filesystem;
  CHECK(stance::LoadDefinition("nowhere.fsm").Report() ==
        "nowhere.fsm:1:1: error: no such file; looked for '" +
            (fs::current_path() / "nowhere.fsm").string() + "'\n");
  CHECK(stance::LoadGraph(MakeBindings(), ".").Report() ==
        ".:1:1: error: this is a folder, not a file\n");
  const fs::path path{u8"守卫 é.fsm"};
  std::ofstream{path} << "[A]\nX > B";
  CHECK(Has(stance::LoadDefinition(path).Report(), "守卫 é.fsm:2:5"));
  CHECK(Has(stance::LoadDefinition("守卫 é.fsm").Report(), "守卫 é.fsm:2:5"));
  fs::remove(path);
}

TEST_CASE_METHOD(Scene, "Code can build a definition, or add to a parsed one") {
  stance::GraphDefinition definition = *stance::ParseDefinition("[A]\nX > B\n[B]");
  definition.AddState("C").AddRule("A", "Y & !Below(5)", "C").AddRule("AnyState", "Z", "Default");
  CHECK(definition.StateNames() == std::vector<std::string>{"A", "B", "C"});
  CHECK(definition.RuleCount() == 3);
  graph = *stance::BuildGraph(MakeBindings(), definition);
  graph.Start(agent);
  CHECK(Tick({"Y"}) == "C");
  CHECK(Tick({"Z"}) == "A");

  definition = {};
  definition.AddRule("A", "X", "Idel")
      .AddState("Idle")
      .AddState("no good")
      .AddRule("A", "X > A #", "B");
  CHECK(Heads(stance::BuildGraph(MakeBindings(), definition)) ==
        "<code>:2:6: error: no section named 'Idel'; did you mean 'Idle'?\n"
        "<code>:4:1: error: this is not a state's name\n"
        "<code>:5:1: error: a rule can't hold a line break or a comment\n");
}

TEST_CASE("An ideographic full stop nests, and an iteration mark is a letter") {
  CHECK(stance::ParseDefinition("[人々]\n[人々。A]")->StateNames().at(1) == "人々.A");
}

TEST_CASE("A typo among long names that share their ends gets the right suggestion") {
  const std::string stem = "Chapter03_Village_Blacksmith_";
  std::string text = "[AnyState]\nX > " + stem + "Frewell_Dialogue\n";
  for (const char* part : {"Greeting", "Farewell", "Haggle"})
    text += '[' + stem + part + "_Dialogue]\n";
  CHECK(stance::ParseDefinition(text).Diagnostics().at(0).suggestion == stem + "Farewell_Dialogue");
}

TEST_CASE("A name may have numerals and a full-width low line") {
  CHECK(stance::ParseDefinition("[フェーズⅡ]\nX -> 攻撃＿強\n[攻撃＿強]").Report().empty());
}

TEST_CASE("Only the events that rules use count toward the limit") {
  struct Large {
    stance::SizedGraphInstance<2048> brain;
  } agent;
  stance::Bindings<Large> bindings{&Large::brain};
  bindings.AllowUnboundStates();
  std::string text = "[A]\n";
  for (std::size_t i = 0; i < 8 + stance::kMaxEvents; ++i) {
    bindings.AddEvent('E' + std::to_string(i));
    if (i >= 8) text += 'E' + std::to_string(i) + " -> B\n";
  }
  const auto loaded = stance::ParseGraph(bindings, text + "[B]");
  loaded->Start(agent);
  CHECK(loaded->Send(agent, "E0"));
  CHECK(loaded->Send(agent, "E263"));
  loaded->Update(agent, kDt);
  CHECK(loaded->IsIn(agent, "B"));
  CHECK(Has(stance::ParseGraph(bindings, text + "E0 -> B\n[B]").Report(),
            "258:1: error: the rules use more events than the limit of 256"));
}

TEST_CASE("Reading stops at the limit on rules") {
  const auto loaded = stance::ParseDefinition("[A]\n" + Repeat(">A\n", stance::kMaxRules + 5));
  CHECK(Heads(loaded) == "<text>:250002:1: error: there are more rules than the limit of 250000\n");
}
