#include <stance/inspect/diagrams.hpp>
#include <stance/inspect/tick_recorder.hpp>

#include "support/boss.hpp"

using namespace test;

namespace {

/// With `[Strike]` and its children below the text.
std::string WithStrike(const std::string& text) {
  return text + R"(
[Strike(Startup, Clip = "swing", Then = Idle)] template
on enter Say(Clip)
[Strike.Windup]
after Startup -> Active
[Strike.Active]
after 100ms -> Then
)";
}

struct Copies : Fight {
  /// The first rule of that state, as `why` shows it.
  std::string RuleOf(const char* state) {
    stance::TickRecorder recorder;
    recorder.Follow({graph, boss});
    graph.ForceSetState(boss, state);
    graph.Update(boss, 0);
    return recorder.LastTick().rules.at(0).text;
  }
};

}  // namespace

TEST_CASE_METHOD(Copies,
                 "A copy has the template's lines and children, and the template is no state") {
  Begin(WithStrike(R"([Idle]
X -> Jab
Y -> Sweep
[Jab] is Strike(100ms)
[Sweep] is Strike(Then = Crouch, Clip = "low", Startup = 200ms)
[Crouch])"));
  CHECK(!graph.FindState("Strike"));
  CHECK(Tick({"X"}) == "Jab.Windup");
  CHECK(TicksUntil("Jab.Active") == 6);
  CHECK(TicksUntil("Idle") == 6);
  CHECK(Tick({"Y"}) == "Sweep.Windup");
  CHECK(TicksUntil("Crouch") == 18);
  CHECK(boss.log.Take() == "swing low");
}

TEST_CASE_METHOD(Copies, "An argument stands wherever its parameter does, as if in parentheses") {
  struct Case {
    std::string line, arguments, written;
  };
  for (const auto& [line, arguments, written] : {
           Case{"X do Count(P * 2)", "1 + 2", "X do Count((1 + 2) * 2)"},
           Case{"X do Count(P)", "1 + 2", "X do Count(1 + 2)"},
           Case{"X do Count(-P)", "-2", "X do Count(-(-2))"},
           Case{"!P & Y -> A", "X or Sees", "!(X or Sees) & Y -> A"},
           Case{"!P -> A", "!X", "!(!X) -> A"},
           Case{"P & P.Damage > 5 -> A", "Hit", "Hit & Hit.Damage > 5 -> A"},
           Case{"P(1, 2) -> A", "Between", "Between(1, 2) -> A"},
           Case{"X do P", "Say(\"hi\")", "X do Say(\"hi\")"},
           Case{"Open do P", "send Open", "Open do send Open"},
           Case{"Open do send P", "Open", "Open do send Open"},
           Case{"X do P += 1", "N", "X do N += 1"},
           Case{"after P frames..9 frames -> A", "2 * 2", "after (2 * 2) frames..9 frames -> A"},
           Case{"before P -> A", "1s + 1min", "before 1s + 1min -> A"},
           Case{"after P -> A", "1min", "after 1min -> A"},
           Case{"Hit & chance P% -> A", "Health / 2", "Hit & chance (Health / 2)% -> A"},
           Case{"X & in P -> P: 1 | Stay: 2", "A", "X & in A -> A: 1 | Stay: 2"},
           Case{"X -> push P", "Resume", "X -> push Resume"},
           Case{"Health > P do Count(1)", "25", "Health > 25 do Count(1)"},
           Case{"Health > P do Count(1)", "Ammo", "Health > Ammo do Count(1)"},
       }) {
    CAPTURE(line, arguments);
    Begin("rate 60\nvar N = 0\n[A]\n[B] is T(" + arguments + ")\n[T(P)] template\n" + line);
    CHECK(RuleOf("B") == written);
  }
}

TEST_CASE_METHOD(Copies, "A parameter leaves alone what is only spelled like it") {
  Begin(R"(rate 60
Rest = 7
[A] is T(3, Min = Ammo, XTrigger = B)
[B]
[T(Count, Min, XTrigger, Rest = Rest, Twice = Count * 2)] template cooldown Count frames
X -> XTrigger do Count(Count), Count(min(Min, Rest)), Count(Twice)
)");
  CHECK(RuleOf("A") == "X -> B do Count(3), Count(min(Ammo, Rest)), Count(3 * 2)");
}

TEST_CASE_METHOD(Copies,
                 "A target is the template's own state, and else is looked up from the 'is'") {
  Begin(R"(rate 60
[T(Active, Parried)] template
Y -> Recover
[T.Windup]
after Active frames -> Active
[T.Active]
X -> Parried
Sees -> Idle
Hit -> T
[T.Recover]

[Recover]
[Swim.Idle]
[Swim.Dive]
[Fight.Idle]
[Fight.Jab] is T(3, Recover)
)");
  const auto from = [this](const char* state, const char* fact) {
    graph.ForceSetState(boss, state);
    return Tick({fact});
  };
  CHECK(RuleOf("Windup") == "Y -> Fight.Jab.Recover");
  CHECK(TicksUntil("Fight.Jab.Active") == 3);
  CHECK(from("Active", "Y") == "Fight.Jab.Recover");
  CHECK(from("Active", "X") == "Recover");
  CHECK(from("Active", "Sees") == "Fight.Idle");
  graph.ForceSetState(boss, "Active");
  CHECK(After("Hit") == "Fight.Jab.Windup");
}

TEST_CASE_METHOD(Copies, "A loaded graph draws as its file does") {
  const std::string text = R"([T(Parried)] template
X -> Recover
[T.Active]
Y -> Parried
[T.Recover]
[Jab] is T(Recover)
[Recover]
)";
  Begin(text);
  CHECK(stance::ToDot(graph) == stance::ToDot(*stance::ParseDefinition(text)));
}

TEST_CASE_METHOD(Copies, "A copy's own sections merge with the template's") {
  Begin(WithStrike(R"([Jab.Parried]
[Jab] is Strike(100ms) cooldown 1s
on enter Say("before")
...
on enter Say("after")
[Jab.Windup]
X -> Parried
...
[Jab.Active] replace
after 200ms -> Idle
[Idle]
Y -> Jab)"));
  CHECK(Name() == "Jab.Windup");
  CHECK(boss.log.Take() == "before swing after");
  CHECK(TicksUntil("Idle") == 18);
  CHECK(TicksUntil("Jab.Windup", {"Y"}) == 60);
  CHECK(Tick({"X"}) == "Jab.Parried");
}

TEST_CASE_METHOD(Copies, "A template may use another, and a copy may give that another 'is'") {
  Begin(WithStrike(R"([Idle]
X -> Fast
Y -> Mixed
[Fast] is Combo(50ms)
[Mixed] is Combo(50ms)
[Mixed.Second] is Heavy

[Combo(Pace)] template
[Combo.First] is Strike(Pace, "one", Second)
[Combo.Second] is Strike(Pace * 2, "two")
[Heavy] template is Strike(1s, "heavy"))"));
  Tick({"X"});
  CHECK(TicksUntil("Idle") == 3 + 6 + 6 + 6);
  Tick({"Y"});
  CHECK(TicksUntil("Idle") == 3 + 6 + 60 + 6);
  CHECK(boss.log.Take() == "one two one heavy");
}

TEST_CASE_METHOD(Copies, "A variant changes a template, a copy, or an 'is'") {
  files["ai/base.fsm"] = WithStrike("[Jab] is Strike(100ms)\n[Idle]");
  const auto play = [this](const std::string& variant) {
    Begin("extends \"base.fsm\"\n" + variant);
    const int ticks = TicksUntil("Idle");
    return boss.log.Take() + ' ' + std::to_string(ticks);
  };
  CHECK(play("[Strike.Windup]\n...\non enter Say(Clip)") == "swing swing 12");
  CHECK(play("[Strike(Startup, Clip = \"new\", Then = Idle)] template") == "new 12");
  CHECK(play("[Jab] is Strike(1s, \"slow\")") == "slow 66");
  CHECK(play("[Jab]\non enter Say(\"own\")\n...") == "own swing 12");
  CHECK(play("[Jab] replace\non enter Say(\"own\")") == "own 12");
  CHECK(play("[Jab.Windup] replace\nafter 1s -> Active") == "swing 66");
  files["ai/base.fsm"] = WithStrike("[Jab]\nafter 1s -> Idle\n[Idle]");
  CHECK(play("[Jab] is Strike(100ms) replace") == "swing 12");
}

TEST_CASE_METHOD(Copies,
                 "An agent carries on in a copy through a reload, and into the copy written out") {
  const std::string beat = "[T(N)] template\n[T.Wait]\nevery 500ms do Count(N)\n";
  Begin(beat + "[A] is T(1)\n[B] is T(2)");
  graph.ForceSetState(boss, "B");
  Tick({}, 45);
  Reload(beat + "[B] is T(3)\n[A] is T(1)");
  const std::string saved = graph.ExportText(boss);
  Begin("[A.Wait]\n[B.Wait]\nevery 500ms do Count(3)");
  CHECK(graph.ImportText(boss, saved).Report().empty());
  Tick({}, 15);
  CHECK(boss.log.Take() == "2 3");
}

TEST_CASE_METHOD(Copies,
                 "A fault in a template is reported once, at its line, and names the copy") {
  const std::string copies = "\n[A] is T(1s)\n[B] is T(2s)";
  CheckFaults({
      {"[T(P)] template\nafter P -> Nowhere" + copies,
       "2:12: error: in the copy [A]: no section named 'Nowhere'"},
      {"[T(P)] template\nafter P & Seez -> T" + copies,
       "2:11: error: in the copy [A]: the game binds no trigger or event named 'Seez'; did you "
       "mean 'Sees'?"},
      {"[T(P)] template\nafter P T" + copies, "2:9: error: expected '->'"},
      {"[T(P)] template\n-> T\nafter P -> T" + copies,
       "3:1: warning: in the copy [A]: this rule can never fire"},
      {"[T(P)] template history" + copies,
       "1:17: error: in the copy [A]: 'history' remembers a child"},
      {"[T(P)] template\n[T.C]\n..." + copies,
       "3:1: error: in the copy [A]: '...' stands for a base's lines"},
  });
}

TEST_CASE_METHOD(Copies, "An argument that doesn't fit is shown where it is written") {
  const auto use = [](const std::string& line, const std::string& argument) {
    return "rate 60\n[T(P)] template\n" + line + "\n[A] is T(" + argument + ')';
  };
  const std::string at = "4:10: error: in the copy [A], for P on line 3: ";
  CheckFaults({
      {use("after P -> T", "4"), at + "the time needs a unit"},
      {use("after P -> T", "\"jab\""), at + "'jab' is a text, but this place takes a time"},
      {use("after P frames -> T", "4 frames"), at + "that place takes a number with no unit"},
      {use("X -> P", "4s"), at + "that place takes a state's name, and not '4s'"},
      {use("X -> P", "Nowhere"), at + "no section named 'Nowhere'"},
      {use("X do P", "4"), at + "that place takes an action"},
      {use("X do P(1)", "Count(2)"), at + "that place takes only a name"},
      {use("X do P += 1", "Ammo"), at + "'Ammo' is the game's value"},
      {use("P -> T", "Seez"), at + "the game binds no trigger or event named 'Seez'"},
  });
}

TEST_CASE_METHOD(Copies, "A mistake with templates gets one error, which says what to write") {
  const std::string strike =
      "[Strike(Startup, Then = A)] template\n[Strike.Windup]\nafter Startup -> Then\n";
  const std::string uses = "\n[Jab.Windup]\n...\n[A]\nX -> Jab.Windup";
  CheckFaults({
      {"template Attack(Damage)\n[Attack.Windup]\n[A] is Attack(1)",
       "1:1: error: a template begins with a header, as in '[Attack(Startup, Damage)] template'"},
      {"[template Attack]\n[A] is Attack", "1:1: error: a template begins with a header"},
      {"[Attack] template(Damage)\n[A] is Attack(1)",
       "1:18: error: parameters go inside the brackets"},
      {"[Attack(Damage)]\n[A] is Attack(1)",
       "1:2: error: only a template has parameters; write 'template'"},
      {"[Attack]\n[A] is Attack", "2:8: error: 'Attack' is a state; to copy it, write 'template'"},
      {"[A.Attack] template", "1:2: error: a template is a top-level section"},
      {"[T(P, p)] template\n[A]", "1:7: error: the parameter 'p' is here twice"},
      {"[A]\nX -> Windup\n[.Windup]",
       "3:1: error: a child's header has its parent's name too, as in '[A.Windup]'"},
      {strike + "[Jab] is Strike" + uses,
       "4:10: error: 'Strike(Startup, Then = A)' needs an argument for 'Startup'"},
      {strike + "[Jab] is Strike(1s, A, 3)" + uses,
       "4:24: error: this argument is one too many for 'Strike(Startup, Then = A)'"},
      {strike + "[Jab] is Strike(1s, Than = A)" + uses,
       "4:21: error: 'Than' is no parameter of 'Strike(Startup, Then = A)'; did you mean 'Then'?"},
      {strike + "[Jab] is Strike(1s, Startup = 2s)" + uses,
       "4:21: error: 'Startup' has an argument already"},
      {strike + "[Jab] is Strike(Then = A, 1s)" + uses,
       "4:27: error: an argument with no name goes before"},
      {strike + "[Jab] is Strike(Startup: 1s)" + uses,
       "4:24: error: write '=' between a name and its value"},
      {strike + "[Jab] is Strike(1s..2s)" + uses, "4:19: error: a range is two arguments"},
      {strike + "[Jab] is Strik(1s)" + uses,
       "4:10: error: no template is named 'Strik'; did you mean 'Strike'?"},
      {strike + "[Jab] Strike(1s)" + uses,
       "4:7: error: to make a section a copy of a template, write 'is'"},
      {strike + "[Jab is Strike(1s)]" + uses, "4:6: error: 'is' goes after the ']'"},
      {strike + "[A]\nX -> Strike", "5:6: error: 'Strike' is a template, and no state"},
      {strike + "[Strike] is Strike(1s)\n[A]",
       "4:2: error: duplicate section 'Strike'; the first is on line 1, and a template and a "
       "state"},
      {strike + "[A] is Strike(1s)\n[A.Windup]\nX -> A",
       "5:2: error: the template has lines in this section too; add a line '...'"},
      {strike + "[A] is Strike(1s)\n[A.Windpu]\nX -> A",
       "5:2: warning: this adds a child 'Windpu' to the copy, though the template has 'Windup'"},
      {strike + "[AnyState] is Strike(1s)\n[A]", "4:2: error: [AnyState] is no state"},
      {"[T] template\n[T.Again] is T\n[A] is T",
       "2:14: error: this puts a copy of 'T' inside itself"},
      {"[T] template is U\n[U] template\n[U.C] is T\n[A]",
       "3:10: error: this puts a copy of 'T' inside itself"},
      {"[T(P = Q, Q = P)] template\nP -> T\n[A] is T",
       "error: in the copy [A]: this default leads back to itself"},
      {"[A]\nX & during 1s..2s -> A",
       "2:5: error: there is no 'during'; write 'after 1s & before 2s'"},
  });
}

TEST_CASE_METHOD(Copies, "Templates that multiply each other are refused") {
  // Each of `levels` templates has `count` copies of the next.
  const auto nested = [](int levels, int count, const std::string& argument,
                         const std::string& lines) {
    std::string text = "[A] is T0(Ammo)\n";
    for (int level = 0; level < levels; ++level) {
      const std::string name = 'T' + std::to_string(level);
      text += '[' + name + "(P)] template\n";
      for (int child = 0; child < count; ++child)
        text += '[' + name + ".C" + std::to_string(child) + "] is T" + std::to_string(level + 1) +
                '(' + argument + ")\n";
    }
    return text + "[T" + std::to_string(levels) + "(P)] template\n" + lines;
  };
  std::string rules;
  for (int i = 0; i < 30; ++i) rules += "Hit do Count(P)\n";
  CheckFaults({
      {nested(7, 30, "P", ""),
       "1:8: error: with this copy, there would be more states than the limit of 32000"},
      {nested(4, 10, "P", rules),
       "1:8: error: with this copy, there would be more rules than the limit of 250000"},
      {nested(20, 1, "P", ""),
       "error: the chain of templates that use each other is longer than the limit of 8"},
      {nested(7, 1, "P+P+P+P+P+P+P+P+P", "Hit do Count(P)"),
       "with its arguments, the line is longer than the limit of 4096 bytes"},
      {nested(2, 15, '"' + std::string(3000, 'x') + '"', rules),
       "1:8: error: with this copy's arguments, there would be more bytes in copies"},
  });
}
