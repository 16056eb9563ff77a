// Two squads fight in an EnTT registry, on two threads. They summon, hit each other and die, and
// the game goes through a reload, a rollback and a save.

#include <cstdio>
#include <entt/entity/handle.hpp>
#include <entt/entity/registry.hpp>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <stance/graph.hpp>
#include <thread>
#include <vector>

struct Unit {
  int id;  ///< Odd for one side, and even for the other.
  stance::GraphInstance brain{};
};

struct Blow {
  int damage;
};

class Battle {
 public:
  /// The agent is a handle. Its instance is in a component, and is null once the entity is gone.
  explicit Battle(const std::filesystem::path& rules) : file{MakeBindings(), rules} {}

  void Spawn(int side, const char* state) { graph.Start(Add({2 * ++spawns_ + side}), state); }

  void Play(int ticks) {
    for (; ticks > 0; --ticks) {
      units_.clear();
      for (const entt::entity entity : world_.view<Unit>()) units_.emplace_back(world_, entity);
      std::ranges::sort(units_, {}, [](entt::handle unit) { return unit.get<Unit>().id; });
      const std::span all{units_};
      stance::Deferred later[2];
      std::thread job{[&] { graph.Update(all.first(all.size() / 2), 1.0f / 60, later[0]); }};
      graph.Update(all.subspan(all.size() / 2), 1.0f / 60, later[1]);
      job.join();
      stance::Deferred::RunAll(later);
    }
  }

  /// For rollback, a copy is enough.
  struct Snapshot {
    std::vector<Unit> units;
    int spawns;
  };

  [[nodiscard]] Snapshot Copy() const {
    Snapshot snapshot{{}, spawns_};
    for (const auto [entity, unit] : world_.view<Unit>().each()) snapshot.units.push_back(unit);
    return snapshot;
  }

  void RollBack(const Snapshot& snapshot) {
    world_.clear();
    for (const Unit& unit : snapshot.units) Add(unit);
    spawns_ = snapshot.spawns;
  }

  /// A save game holds text, by each unit's id.
  [[nodiscard]] std::map<int, std::string> Save() {
    std::map<int, std::string> save;
    for (const auto [entity, unit] : world_.view<Unit>().each())
      save[unit.id] = graph.ExportText({world_, entity});
    return save;
  }

  void Load(const std::map<int, std::string>& save) {
    world_.clear();
    for (const auto& [id, text] : save)
      std::fputs(graph.ImportText(Add({id}), text).Report().c_str(), stdout);
  }

  void Print(const char* moment) {
    int counts[2] = {};
    double health[2] = {};
    for (const auto [entity, unit] : world_.view<Unit>().each()) {
      if (graph.IsIn({world_, entity}, "Dead")) continue;
      ++counts[unit.id % 2];
      health[unit.id % 2] += graph.Variable({world_, entity}, "Health");
    }
    std::printf("%-28s %d with %g health, against %d with %g\n", moment, counts[0], health[0],
                counts[1], health[1]);
  }

  stance::GraphFile<entt::handle> file;
  const stance::Graph<entt::handle>& graph = file.Current();

 private:
  entt::handle Add(const Unit& unit) {
    const entt::handle added{world_, world_.create()};
    added.emplace<Unit>(unit);
    return added;
  }

  stance::Bindings<entt::handle> MakeBindings() {
    stance::Bindings<entt::handle> bindings{[](entt::handle self) {
      Unit* const unit = self ? self.try_get<Unit>() : nullptr;
      return unit != nullptr ? &unit->brain : nullptr;
    }};
    bindings.AllowUnboundStates();
    bindings.SetSeed([](entt::handle self) { return self.get<Unit>().id; });
    bindings.AddEvent<Blow>("Hit").Field("Damage", &Blow::damage);
    bindings.AddAction("Strike", [this](entt::handle self, int damage) {
      const auto isFoe = [self](entt::handle other) {
        return other.get<Unit>().id % 2 != self.get<Unit>().id % 2;
      };
      const auto foe = std::find_if(units_.rbegin(), units_.rend(), isFoe);
      if (foe != units_.rend()) graph.Send(*foe, "Hit", Blow{damage});
    });
    bindings.AddAction("Summon", [this](entt::handle self, stance::HookContext& context) {
      context.Defer([this, side = self.get<Unit>().id % 2] { Spawn(side, "Fighter"); });
    });
    bindings.AddAction("Vanish", [](entt::handle self, stance::HookContext& context) {
      context.Defer([self]() mutable { self.destroy(); });
    });
    return bindings;
  }

  entt::registry world_;
  std::vector<entt::handle> units_;  ///< Of this tick, by id.
  int spawns_ = 0;
};

int main() {
  // It plays a copy of the file, which it can then edit as a designer would.
  const std::filesystem::path rules = "squad_copy.fsm";
  std::ostringstream text;
  text << std::ifstream{std::filesystem::path{u8"" __FILE__}.replace_filename("squad.fsm")}.rdbuf();
  std::ofstream{rules} << text.str();
  Battle battle{rules};
  std::fputs(battle.file.Report().c_str(), stdout);
  if (!battle.file) return 1;

  battle.Spawn(0, "Summoner");
  for (int i = 0; i < 7; ++i) battle.Spawn(i % 2 == 0 ? 1 : 0, "Fighter");
  battle.Print("At the start:");
  battle.Play(90);
  battle.Print("After 1.5 s:");
  const Battle::Snapshot snapshot = battle.Copy();
  const std::map<int, std::string> save = battle.Save();
  battle.Play(120);
  battle.Print("After 3.5 s:");

  // No loop follows the reload, and the snapshot and the save are of the old version.
  std::ofstream{rules} << text.str().replace(text.str().find("Blow = 10"), 9, "Blow = 20");
  while (battle.file.Poll() == stance::PollResult::Unchanged) continue;
  std::filesystem::remove(rules);

  battle.RollBack(snapshot);
  battle.Play(120);
  battle.Print("Rolled back, with Blow = 20:");
  const std::map<int, std::string> end = battle.Save();
  battle.RollBack({{}, snapshot.spawns});
  battle.Load(save);
  battle.Play(120);
  battle.Print("Loaded, with Blow = 20:");
  return battle.Save() == end ? 0 : 1;
}
