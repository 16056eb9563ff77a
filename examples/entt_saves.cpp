// Agents in an EnTT registry, saved as JSON, and loaded into a later version of their graph.

#include <cstdio>
#include <entt/entity/handle.hpp>
#include <entt/entity/registry.hpp>
#include <nlohmann/json.hpp>
#include <stance/graph.hpp>

struct Fuse {
  float seconds;
};

constexpr const char* kShipped = "[Armed]\nafter Fuse -> Exploded\n[Exploded]";
constexpr const char* kPatched =
    "[Exploded]\n[Defused]\n[Armed]\nCut -> Defused\nafter Fuse -> Exploded";

class Game {
 public:
  /// The agent is a handle, and its instance is a component.
  bool LoadRules(const char* rules) {
    stance::Bindings<entt::handle> bindings{
        [](entt::handle bomb) -> auto& { return bomb.get<stance::GraphInstance>(); }};
    bindings.AddState("Armed");
    bindings.AddState("Defused");
    bindings.AddState("Exploded").OnEnter([this](entt::handle bomb) {
      std::printf("tick %d: the %.1f s fuse ends\n", tick_,
                  static_cast<double>(bomb.get<Fuse>().seconds));
    });
    bindings.AddValue("Fuse", [](entt::handle bomb) { return bomb.get<Fuse>().seconds; });
    bindings.AddEvent("Cut");
    const auto loaded = stance::ParseGraph(bindings, rules);
    std::fputs(loaded.Report().c_str(), stdout);
    if (loaded) graph_ = *loaded;
    return static_cast<bool>(loaded);
  }

  void Arm(float fuse) { graph_.Start(Spawn(fuse), "Armed"); }

  void Play(int ticks) {
    for (const int end = tick_ + ticks; tick_ < end;) {
      ++tick_;
      for (const entt::entity entity : registry_.view<stance::GraphInstance>()) {
        graph_.Update(entt::handle{registry_, entity}, 1.0f / 60);
      }
    }
  }

  std::string Save() {
    nlohmann::json bombs = nlohmann::json::array();
    for (const auto [entity, fuse] : registry_.view<Fuse>().each()) {
      bombs.push_back({{"fuse", fuse.seconds}, {"brain", graph_.ExportText({registry_, entity})}});
    }
    return bombs.dump();
  }

  bool Load(const std::string& text) {
    for (const nlohmann::json& bomb : nlohmann::json::parse(text)) {
      const auto result =
          graph_.ImportText(Spawn(bomb.at("fuse")), bomb.at("brain").get<std::string>());
      if (!result) {
        std::puts(result.Report().c_str());
        return false;
      }
    }
    return true;
  }

 private:
  entt::handle Spawn(float fuse) {
    const entt::handle bomb{registry_, registry_.create()};
    bomb.emplace<Fuse>(fuse);
    bomb.emplace<stance::GraphInstance>();
    return bomb;
  }

  entt::registry registry_;
  stance::Graph<entt::handle> graph_;
  int tick_ = 0;
};

int main() {
  Game before;
  Game after;
  if (!before.LoadRules(kShipped) || !after.LoadRules(kPatched)) return 1;
  before.Arm(1.0f);
  before.Arm(1.5f);
  before.Play(20);
  const std::string save = before.Save();
  std::printf("saved after 20 ticks: %s\n", save.c_str());

  if (!after.Load(save)) return 1;
  after.Play(100);
}
