// A server and a client, whose packets are late or lost. The client plays its own presses at once.
// When the server's word arrives, it plays the ticks since then again, unseen, and restores its
// fighter to the result. The effects then put the right clip on the screen, at the right time.

#include <cstdio>
#include <map>
#include <optional>
#include <random>
#include <stance/graph.hpp>
#include <stance_graphs.hpp>
#include <string_view>
#include <vector>

constexpr float kStep = 1.0f / 60;
constexpr std::size_t kTicks = 900;
constexpr std::size_t kServerLag = 6;  // It waits so many ticks for the client's presses.

/// Stands in for the engine's animation player.
struct Screen {
  std::string_view clip;
  float seconds = 0;
};

struct Fighter {
  stance::GraphInstance brain;
  int blows = 0;
  Screen* screen = nullptr;  ///< Null for a fighter that nobody sees.
};
using Graph = stance::Graph<Fighter>;

/// What the server sends: the fighter before that tick.
struct Snapshot {
  std::size_t tick;
  stance::GraphInstance brain;
  int blows;
};

/// Loses one packet in five, and delays the others by 2 to 7 ticks.
template <class TPacket>
class Wire {
 public:
  void Send(std::size_t now, const TPacket& packet) {
    if (random_() % 5 != 0) packets_.emplace(now + 2 + random_() % 6, packet);
  }

  std::optional<TPacket> Receive(std::size_t now) {
    if (packets_.empty() || packets_.begin()->first > now) return std::nullopt;
    return packets_.extract(packets_.begin()).mapped();
  }

 private:
  std::mt19937 random_{3};
  std::multimap<std::size_t, TPacket> packets_;  ///< By the tick on which each arrives.
};

void Tick(const Graph& graph, Fighter& fighter, bool attacks) {
  if (attacks) graph.Send(fighter, "Attack");
  graph.Update(fighter, kStep);
}

class Client {
 public:
  explicit Client(const Graph& graph) : graph_{graph} { graph_.Start(fighter); }

  void Predict(bool attacks) {
    presses_.push_back(attacks);
    screen.seconds += kStep;
    Tick(graph_, fighter, attacks);
  }

  void Correct(const Snapshot& snapshot) {
    if (snapshot.tick <= newest_) return;  // A later one has overtaken it.
    Fighter replay{{}, snapshot.blows};
    if (!graph_.Restore(replay, snapshot.brain)) return;  // It checks the bytes.
    newest_ = snapshot.tick;
    for (std::size_t tick = newest_; tick < presses_.size(); ++tick)
      Tick(graph_, replay, presses_[tick]);

    corrections += replay.brain != fighter.brain ? 1 : 0;
    fighter.blows = replay.blows;
    graph_.Restore(fighter, replay.brain);  // It runs Play, but never Strike.
  }

  /// Whether the screen shows the state's clip, to within half a tick.
  [[nodiscard]] bool LooksRight() const {
    const float off = screen.seconds - graph_.TimeInState(fighter);
    return graph_.IsIn(fighter, screen.clip) && off > -kStep / 2 && off < kStep / 2;
  }

  Screen screen;
  Fighter fighter{{}, 0, &screen};
  int corrections = 0;

 private:
  Graph graph_;
  std::vector<bool> presses_;  ///< By tick.
  std::size_t newest_ = 0;
};

stance::Bindings<Fighter> MakeBindings() {
  stance::Bindings<Fighter> bindings{&Fighter::brain};
  bindings.SetFileReader(stance::ReadEmbedded);
  bindings.AllowUnboundStates();
  bindings.AddEvent("Attack");
  bindings.AddEvent("Stun");
  bindings.AddAction("Strike", [](Fighter& fighter) { ++fighter.blows; });
  bindings.AddEffect("Play",
                     [](Fighter& fighter, std::string_view clip, stance::HookContext& context) {
                       if (fighter.screen != nullptr)
                         *fighter.screen = {clip, context.TimeInState()};
                     });
  return bindings;
}

int main() {
  const auto loaded = stance::LoadGraph(MakeBindings(), "networked/fighter.fsm");
  if (!loaded) return std::fputs(loaded.Report().c_str(), stdout), 1;
  const Graph& graph = *loaded;

  Client client{graph};
  Fighter onServer;
  graph.Start(onServer);
  Wire<std::size_t> toServer;  // The tick of each press.
  Wire<Snapshot> toClient;
  std::vector<bool> heard(kTicks);

  std::mt19937 random{7};
  int wrongClips = 0;
  for (std::size_t now = 0; now < kTicks; ++now) {
    const bool isPlaying = now < kTicks - 60;  // The last second lets everything settle.
    const bool attacks = isPlaying && random() % 25 == 0;
    if (attacks) toServer.Send(now, now);
    client.Predict(attacks);
    while (const auto snapshot = toClient.Receive(now)) client.Correct(*snapshot);
    wrongClips += client.LooksRight() ? 0 : 1;

    while (const auto tick = toServer.Receive(now)) heard[*tick] = true;
    if (now < kServerLag) continue;
    if (isPlaying && random() % 70 == 0) graph.Send(onServer, "Stun");  // No client can foresee it.
    Tick(graph, onServer, heard[now - kServerLag]);
    toClient.Send(now, {now - kServerLag + 1, onServer.brain, onServer.blows});
  }

  std::printf("%zu ticks, %d corrections, %d with a wrong clip\n", kTicks, client.corrections,
              wrongClips);
  std::printf("blows: %d on the client, and %d on the server\n", client.fighter.blows,
              onServer.blows);
  return wrongClips == 0 && client.fighter.blows == onServer.blows ? 0 : 1;
}
