// Saves that hooks make, and saves and agents that meet an edited file.

#include "graph/random_actors.hpp"
#include "support/agent.hpp"

using namespace test;

namespace {

struct Quest {
  stance::GraphInstance brain;
  std::string_view clip;
  std::string loot;
};

/// A `GraphFile` whose text is `text`. `Save` and `SaveLater` keep a save in `saved`.
struct Patches {
  stance::Bindings<Quest> Bind() {
    stance::Bindings<Quest> bindings{&Quest::brain};
    bindings.AllowUnboundStates();
    bindings.SetFileReader([this](const std::string&) { return std::optional{text}; });
    bindings.AddEvent<int>("Hit");
    bindings.AddValue("Health", [](const Quest&) { return 40; });
    bindings.AddAction("Drop", [](Quest& quest, int item) { quest.loot += std::to_string(item); });
    bindings.AddAction("Play", [](Quest& quest, std::string_view clip) { quest.clip = clip; });
    bindings.AddAction("Save", [this](Quest& quest) { saved = file.Current().ExportText(quest); });
    bindings.AddAction("SaveLater", [this](Quest& quest, Context& context) {
      context.Defer([&] { saved = file.Current().ExportText(quest); });
    });
    return bindings;
  }

  void Edit(std::string next) {
    text = std::move(next);
    file.Poll();
    const bool isReloaded = file.Poll() == stance::PollResult::Reloaded;
    INFO(file.Report());
    REQUIRE(isReloaded);
  }

  Misuses misuse;
  std::string text = "[None]", saved;
  stance::GraphFile<Quest> file{Bind(), "quest.fsm"};
  stance::Graph<Quest>& graph = file.Current();
  Quest live, loaded;
};

}  // namespace

TEST_CASE_METHOD(Patches, "A save of a busy agent is misuse, and the message says what to do") {
  const std::string rule =
      GENERATE("on stay Save", "Hit do Save", "Hit -> B do Save", "on exit Save");
  Edit("[A]\n" + rule + "\nHit -> B # nowarn\n[B]");
  graph.Start(live);
  graph.Send(live, "Hit", 1);
  saved = "untouched";
  graph.Update(live, 0.1f);
  CHECK(misuse.Said("save in context.Defer"));
  CHECK(saved.empty());
  CHECK(graph.IsIn(live, "B"));
}

TEST_CASE_METHOD(Patches, "A deferred save has all that its event did") {
  Edit(R"(
var Gold = 0
[Quest] parallel
[Quest.Boss.Alive]
Hit -> Beaten
[Quest.Boss.Beaten]
on enter SaveLater
[Quest.Gate.Shut]
Hit -> Open do Gold += 100
[Quest.Gate.Open]
)");
  graph.Start(live);
  graph.Send(live, "Hit", 1);
  graph.Update(live, 0.1f);
  REQUIRE(graph.ImportText(loaded, saved));
  CHECK(graph.Variable(loaded, "Gold") == 100);
  CHECK(loaded.brain == live.brain);
}

TEST_CASE_METHOD(Patches,
                 "The frozen save from a hook neither repeats its action nor loses its event") {
  Edit("var Hits = 0\n[A]\nHit do Save, Hits += 1\nHit -> B\n[B]");
  REQUIRE(graph.ImportText(loaded, DataFile("frozen_2_in_hook.save")));
  CHECK(graph.ExportText(loaded) == DataFile("frozen_2_in_hook.save"));
  graph.Update(loaded, 0.1f);
  CHECK(graph.IsIn(loaded, "B"));
  CHECK(graph.Variable(loaded, "Hits") == 1);
}

TEST_CASE_METHOD(Patches, "A rule's memory follows it through an edit, in a save and in a reload") {
  Edit("[Fight]\nonce Health < 50 do Drop(1)\nonce Health < 25 do Drop(2)");
  graph.Start(live);
  graph.Update(live, 0.1f);
  saved = graph.ExportText(live);
  live.loot.clear();
  const auto [edited, loot] = GENERATE(table<std::string, std::string>({
      {"[Fight]\nonce health<50.0 do drop(1) # Why\nonce Health < 25 do Drop(2)", ""},
      {"[Fight]\nonce Health < 45 do Drop(1)\nonce Health < 42 do Drop(2)", "2"},
      {"[Fight]\nonce Health < 25 do Drop(2)\nonce Health < 45 do Drop(3)", ""},
      {"[Fight]\nonce 50 > Health & in Fight do Drop(1)\nonce Health < 25 do Drop(2)", ""},
      {"[Fight]\nonce Health < 99 do Drop(4)\nonce Health < 50 do Drop(1)\nonce Health < 25 do "
       "Drop(2)",
       "4"},
      {"[Alive]\n[Alive.Fight]\nonce Health < 50 do Drop(1)\nonce Health < 25 do Drop(2)", ""},
  }));
  CAPTURE(edited);
  Edit(edited);
  const stance::ImportResult result = graph.ImportText(loaded, saved);
  CHECK((result && result.Report().empty()));
  graph.Update(live, 0.1f), graph.Update(loaded, 0.1f);
  CHECK(live.loot == loot);
  CHECK(loaded.loot == loot);
}

TEST_CASE_METHOD(Patches, "An import names whatever it drops") {
  Edit(
      "var Gone = 1\n[Idle]\n[Cast] cooldown 60s\nHit -> push Stagger\n[Stagger]\nonce Health < 50 "
      "do Drop(1)\nonce Health < 25 do Drop(2)\nafter 5s -> Resume");
  graph.Start(live);
  graph.ForceSetState(live, "Cast");
  graph.Dispatch(live, "Hit");
  graph.Update(live, 0.1f);
  saved = graph.ExportText(live);
  Edit("[Idle]\n[Stagger]\nonce Health < 25 do Drop(2)\nafter 5s -> Resume");
  const stance::ImportResult result = graph.ImportText(loaded, saved);
  CHECK(static_cast<bool>(result));
  for (const char* const part :
       {"the variable 'Gone'", "the cooldown of 'Cast'", "the remembered place 'Cast'",
        "the memory of 'once Health < 50 do Drop(1)' in 'Stagger'"})
    CHECK(Has(result.Report(), std::string{"Dropped "} + part));
  CHECK_FALSE(Has(graph.ExportText(loaded), "fired"));
}

TEST_CASE_METHOD(Patches, "A place and its time follow a new parent") {
  Edit("[Cast]\nHit -> push Stagger\n[Stagger]\nafter 500ms -> Resume");
  graph.Start(live), graph.Update(live, 9), graph.Dispatch(live, "Hit");
  Edit("[Alive]\n[Alive.Cast]\nHit -> push Stagger\n[Alive.Stagger]\nafter 500ms -> Resume");
  graph.Update(live, 0.5f);
  CHECK(graph.CurrentName(live) == "Alive.Cast");
  CHECK(graph.TimeInState(live) == 9);
}

TEST_CASE_METHOD(Patches,
                 "A GraphFile takes over an agent of any earlier version, in the first call that "
                 "may change it") {
  Edit("var Ammo = 3\n[A]\n[B]\non enter Play(\"a clip with a long name\")");
  graph.Start(live, "B");
  const std::string_view name = graph.CurrentName(live);
  for (int edit = 0; edit < 50; ++edit)
    Edit("var New = 7\nvar Ammo = 5\n[N" + std::to_string(edit) + "]\n[A]\n[B]\nHit -> A");
  const Quest snapshot = live;
  CHECK((name == "B" && live.clip == "a clip with a long name"));
  CHECK((graph.IsIn(live, "B") && !graph.IsIn(live, "N49") && graph.Variable(live, "Ammo") == 3 &&
         graph.Variable(live, "New") == 7));
  CHECK(live.brain == snapshot.brain);

  stance::Deferred later;
  const std::function<void()> calls[] = {[&] { graph.Update(live, 0); },
                                         [&] { graph.Update(std::span{&live, 1}, 0, later); },
                                         [&] { graph.Send(live, "Hit"); },
                                         [&] { graph.Buffer(live, "Hit", 1.0f); },
                                         [&] { graph.SetVariable(live, "New", 1); },
                                         [&] { graph.TrySetState(live, "B"); },
                                         [&] { graph.Adopt(live, file.Previous()); }};
  for (const auto& call : calls) {
    live = snapshot;
    call();
    const auto adopted = live.brain;
    CHECK(
        (adopted != snapshot.brain && graph.IsIn(live, "B") && graph.Variable(live, "Ammo") == 3));
    CHECK((graph.Adopt(live, file.Previous()) && live.brain == adopted));
  }
  live = snapshot;
  CHECK(graph.Dispatch(live, "Hit") == stance::DispatchResult::Fired);
}

namespace {

/// None of these changes what the graph does.
std::string Respell(std::string text, Dice& dice) {
  const std::pair<std::string, std::string> edits[] = {
      {" -> ", "->"},   {"OneIn", "oneIn"}, {"Mood > 3", "Mood>3.0"}, {"after 100ms", "after 0.1s"},
      {" & ", "  &  "}, {"once ", "ONCE "}};
  for (const auto& [from, to] : edits) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; ++at) {
      if (dice.OneIn(2)) text.replace(at, from.size(), to);
    }
  }
  return text;
}

}  // namespace

TEST_CASE("Random agents keep all their memory through random edits, by save and by reload") {
  using Sized = ActorWith<stance::SizedGraphInstance<4096>>;
  const Misuses misuse;
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    Dice dice{seed};
    RandomGraph random{dice};
    if (seed % 2 == 0) random.UseRegions(dice, false);
    random.UseEveryConstruct(dice);
    random.UseExpressions(dice);
    CAPTURE(seed, random.Text());
    const auto first = BuildPlain<Sized>(random);
    Sized original{Mind{{seed}}};
    first.Start(original);
    for (int tick = 0; tick < 30; ++tick) first.Update(original, kStep);

    // Each edit is undone by the last, so the agent must come back as it left.
    Sized adopted = original, imported = original;
    stance::Graph<Sized> graph = first;
    for (int edit = 0; edit <= 3; ++edit) {
      RandomGraph edited = random;
      for (RandomGraph::Section& section : edited.sections) {
        if (edit == 3) break;
        if (section.cooldown != kNone) section.cooldown += dice.Roll(3);
        // A rule that surely ends its visit has no mark, so none is added or taken away.
        if (dice.OneIn(3))
          section.rules.insert(section.rules.begin(),
                               {{{RandomGraph::Kind::Chance, false, 99}}, {{kStay}}, true});
      }
      edited.editedText = edit == 3 ? random.Text() : Respell(edited.Text(), dice);
      const auto next = BuildPlain<Sized>(edited);
      const stance::ImportResult result = next.ImportText(imported, graph.ExportText(imported));
      REQUIRE((result && result.Report().empty()));
      REQUIRE(next.Adopt(adopted, std::exchange(graph, next)));
    }
    REQUIRE(first.ExportText(adopted) == first.ExportText(original));
    REQUIRE(imported.brain == adopted.brain);
  }
}
