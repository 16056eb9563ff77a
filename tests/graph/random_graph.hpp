#pragma once

// Random graphs, as data for the model and as text for Stance.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace test {

/// The same numbers on every platform, which the standard distributions don't promise.
struct Dice {
  int Roll(int sides) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return static_cast<int>((seed >> 33) % static_cast<std::uint64_t>(sides));
  }
  bool OneIn(int sides) { return Roll(sides) == 0; }
  std::uint64_t seed;
};

inline constexpr int kStates = 10;
inline constexpr int kEvents = 3;
inline constexpr int kNone = -1;  ///< No state; as an owner, [AnyState].
inline constexpr int kDefault = -2;
inline constexpr int kBack = -3;

inline std::string StateName(int state) { return 'S' + std::to_string(state); }
inline std::string EventName(int event) { return 'E' + std::to_string(event); }

enum class Call { CanEnter, CanExit, Enter, Exit, Stay, Trigger };
enum class Binding { Plain, Unbound, ReadsContext };

struct RandomGraph {
  enum class Kind { Chance, ChanceOfValue, Event, After, AfterValue };
  struct Term {
    Kind kind;
    bool negated;
    int number;  ///< Sides of the die, the event, or twentieths of a second.
  };
  struct Rule {
    std::vector<Term> terms;
    int target;
  };
  struct Section {
    int owner;
    std::vector<Rule> rules;
  };

  explicit RandomGraph(Dice& dice) : count{2 + dice.Roll(kStates - 1)} {
    for (int state = 0; state < count; ++state) {
      const int parent = dice.OneIn(3) ? kNone : dice.Roll(state + 1) - 1;
      parents.push_back(Path(parent).size() < 4 ? parent : kNone);
    }
    for (int owner = kNone; owner < count; ++owner) {
      Section section{owner, {}};
      for (int rules = dice.Roll(4); rules > 0; --rules) section.rules.push_back(MakeRule(dice));
      sections.insert(sections.begin() + dice.Roll(owner + 2), section);
    }
  }

  /// Leaves some hooks unbound, and has others read their context. It is apart from the
  /// constructor, whose graphs the pinned hashes depend on.
  void VaryBindings(Dice& dice) {
    const bool noGuards = dice.OneIn(4);
    for (int state = 0; state < count; ++state) {
      for (const Call call : {Call::CanEnter, Call::CanExit, Call::Enter, Call::Exit, Call::Stay}) {
        const bool isGuard = call == Call::CanEnter || call == Call::CanExit;
        bindings[{state, call}] =
            isGuard && noGuards ? Binding::Unbound : static_cast<Binding>(dice.Roll(3));
      }
    }
    triggerReadsContext = dice.OneIn(2);
  }

  [[nodiscard]] Binding BindingOf(int state, Call call) const {
    const auto found = bindings.find({state, call});
    return found != bindings.end() ? found->second : Binding::Plain;
  }

  /// Outermost first.
  [[nodiscard]] std::vector<int> Path(int state) const {
    std::vector<int> path;
    for (; state != kNone; state = Parent(state)) path.insert(path.begin(), state);
    return path;
  }
  [[nodiscard]] int Parent(int state) const { return parents.at(static_cast<std::size_t>(state)); }

  [[nodiscard]] std::string FullName(int state) const {
    std::string name;
    for (const int level : Path(state)) name += (name.empty() ? "" : ".") + StateName(level);
    return name;
  }

  [[nodiscard]] std::string Text() const {
    std::string text;
    for (const Section& section : sections) {
      text += '[' + (section.owner == kNone ? "AnyState" : FullName(section.owner)) + "]\n";
      for (const Rule& rule : section.rules) {
        for (const Term& term : rule.terms)
          text += (&term == rule.terms.data() ? "" : " & ") + Text(term);
        text += " > " +
                (rule.target == kDefault ? "Default"
                 : rule.target == kBack  ? "Back"
                                         : StateName(rule.target)) +
                '\n';
      }
    }
    return text;
  }

  int count;
  std::vector<int> parents;
  std::vector<Section> sections;  ///< In the order of the file.
  std::map<std::pair<int, Call>, Binding> bindings;
  bool triggerReadsContext = false;

 private:
  Rule MakeRule(Dice& dice) const {
    Rule rule{{}, dice.OneIn(5) ? kDefault - dice.Roll(2) : dice.Roll(count)};
    do {
      const auto kind = static_cast<Kind>(dice.Roll(5));
      const bool negated = dice.OneIn(8);
      rule.terms.push_back(
          {kind, negated, kind == Kind::Event ? dice.Roll(kEvents) : 1 + dice.Roll(6)});
    } while (dice.OneIn(3));
    return rule;
  }

  static std::string Text(const Term& term) {
    const std::string forms[] = {"OneIn(" + std::to_string(term.number) + ')', "OneIn(Sides)",
                                 EventName(term.number),
                                 "after " + std::to_string(term.number * 50) + "ms", "after Delay"};
    return (term.negated ? "!" : "") + forms[static_cast<int>(term.kind)];
  }
};

}  // namespace test
