// Real files: machines in the manner of well-known games, played on random input. About once a
// second a trigger flips and a value changes, and twice a second an event comes. Only the updates
// are measured.
//
// Beside each file is a list of its names. A line has a kind, a name, and the name's argument: "n"
// for a number, "t" for a text, or "-".

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <stance/graph.hpp>

#include "contender.hpp"

namespace {

struct Body {
  std::uint32_t flags = 0, seed = 0, hash = 0;
  std::int32_t v0 = 0, v1 = 0, v2 = 0, v3 = 0, v4 = 0, v5 = 0, v6 = 0, v7 = 0;
};

struct Agent : Body {
  stance::SizedGraphInstance<512> brain;
};

constexpr std::array<std::int32_t Agent::*, 8> kValues{
    &Agent::v0, &Agent::v1, &Agent::v2, &Agent::v3, &Agent::v4, &Agent::v5, &Agent::v6, &Agent::v7};

struct Name {
  std::string kind, name, argument;
};

struct EventData {
  int number;
};

std::vector<Name> ReadNames(const std::string& path) {
  std::vector<Name> names;
  std::ifstream file{path + ".kinds"};
  for (Name name; file >> name.kind >> name.name >> name.argument;) names.push_back(name);
  return names;
}

/// Those that the file compares with, so that its rules do fire.
std::vector<int> ReadNumbers(const std::string& path) {
  std::vector<int> numbers{0, 1, 100};
  std::ifstream file{path};
  for (std::string line; std::getline(file, line);) {
    std::istringstream words{line.starts_with('#') ? "" : line};
    bool followsSign = false;
    for (std::string word; words >> word;) {
      if (followsSign && std::isdigit(word[0]) != 0) numbers.push_back(std::stoi(word));
      followsSign = std::string_view{"<>="}.find(word.back()) != std::string_view::npos;
    }
  }
  return numbers;
}

void AddTrigger(stance::Bindings<Agent>& bindings, const Name& name, std::uint32_t bit) {
  if (name.argument == "-") {
    bindings.AddTrigger(name.name, [bit](Agent& agent) { return (agent.flags & bit) != 0; });
  } else if (name.argument == "n") {
    bindings.AddTrigger(name.name, [bit](Agent& agent, float) { return (agent.flags & bit) != 0; });
  } else {
    bindings.AddTrigger(name.name,
                        [bit](Agent& agent, std::string_view) { return (agent.flags & bit) != 0; });
  }
}

void AddAction(stance::Bindings<Agent>& bindings, const Name& name, std::uint32_t id) {
  if (name.argument == "-") {
    bindings.AddAction(name.name, [id](Agent& agent) { agent.hash = agent.hash * 33 + id; });
  } else if (name.argument == "n") {
    bindings.AddAction(name.name, [id](Agent& agent, float number) {
      agent.hash = agent.hash * 33 + id + static_cast<std::uint32_t>(static_cast<int>(number));
    });
  } else {
    bindings.AddAction(name.name, [id](Agent& agent, std::string_view text) {
      agent.hash = agent.hash * 33 + id + static_cast<std::uint32_t>(text.size());
    });
  }
}

class Game : public Run {
 public:
  Game(const std::string& path, bool isCrowd) : numbers_{ReadNumbers(path)}, isCrowd_{isCrowd} {
    const std::vector<Name> names = ReadNames(path);
    graph_ = *stance::LoadGraph(Bind(names), path);
    for (const Name& name : names) {
      if (name.kind == "event" || name.kind == "press" || name.kind == "data")
        events_.push_back({graph_.FindEvent(name.name), name.kind});
    }
  }

  /// Each round begins afresh, or most agents would end in a final state.
  void Prepare() override {
    if (tick_++ % kTicksInRound == 0) {
      for (Agent& agent : agents_) Spawn(agent);
    }
    GiveInput();
  }
  std::size_t Step() override {
    constexpr float kDt = 1.0f / 60;
    if (isCrowd_) {
      graph_.Update(agents_, kDt);
    } else {
      for (Agent& agent : agents_) graph_.Update(agent, kDt);
    }
    return agents_.size();
  }
  [[nodiscard]] int StepsInRound() const override { return kTicksInRound; }
  [[nodiscard]] std::uint64_t Checksum() const override { return ChecksumOf<Body>(agents_); }

 private:
  static constexpr int kTicksInRound = 400;

  struct Event {
    stance::EventId id;
    std::string kind;
  };

  stance::Bindings<Agent> Bind(const std::vector<Name>& names) {
    stance::Bindings<Agent> bindings{&Agent::brain};
    bindings.AllowUnboundStates();
    bindings.SetSeed([](const Agent& agent) { return agent.seed; });
    std::uint32_t id = 0;
    for (const Name& name : names) {
      if (name.kind == "trigger") AddTrigger(bindings, name, 1U << triggerCount_++ % 32);
      if (name.kind == "action") AddAction(bindings, name, ++id);
      if (name.kind == "value") bindings.AddValue(name.name, kValues[valueCount_++ % 8]);
      if (name.kind == "event" || name.kind == "press") bindings.AddEvent(name.name);
      if (name.kind != "data") continue;
      auto event = bindings.AddEvent<EventData>(name.name);
      for (const Name& field : names) {
        if (field.kind == "field" && field.name.starts_with(name.name + '.'))
          event.Field(field.name.substr(name.name.size() + 1), &EventData::number);
      }
    }
    return bindings;
  }

  std::size_t Roll(std::size_t sides) { return random_() % sides; }

  void Spawn(Agent& agent) {
    agent.flags = 0;
    agent.seed = static_cast<std::uint32_t>(random_());
    for (const auto value : kValues) agent.*value = 100;
    graph_.Start(agent);
  }

  void GiveInput() {
    for (Agent& agent : agents_) {
      if (Roll(600) == 0) Spawn(agent);
      if (triggerCount_ != 0 && Roll(60) == 0) agent.flags ^= 1U << Roll(triggerCount_) % 32;
      if (valueCount_ != 0 && Roll(60) == 0) {
        const int number = numbers_[Roll(numbers_.size())];
        const int above = static_cast<int>(Roll(2));
        agent.*kValues[Roll(valueCount_) % 8] = number + above;
      }
      while (!events_.empty() && Roll(30) == 0) GiveEvent(agent, events_[Roll(events_.size())]);
    }
  }

  void GiveEvent(Agent& agent, const Event& event) {
    if (event.kind == "press") {
      graph_.Buffer(agent, event.id, 0.15f);
    } else if (event.kind == "data") {
      graph_.Send(agent, event.id, EventData{numbers_[Roll(numbers_.size())]});
    } else {
      graph_.Send(agent, event.id);
    }
  }

  stance::Graph<Agent> graph_;
  std::vector<Agent> agents_{256};
  std::vector<Event> events_;
  std::vector<int> numbers_;
  std::size_t triggerCount_ = 0, valueCount_ = 0;
  std::minstd_rand random_{1};
  int tick_ = 0;
  bool isCrowd_;
};

bool AddGames() {
  const std::filesystem::path folder = std::filesystem::path{__FILE__}.parent_path();
  for (const auto& entry : std::filesystem::directory_iterator{folder}) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() != ".fsm") continue;
    for (const bool isCrowd : {false, true}) {
      AddContender({kGamePrefix + path.stem().string(), isCrowd ? "crowd" : "one call each",
                    [path, isCrowd] { return std::make_unique<Game>(path.string(), isCrowd); },
                    ""});
    }
  }
  return true;
}

const bool kRegistered = AddGames();

}  // namespace
