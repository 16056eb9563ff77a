#pragma once

// Random graphs, as data for the model and as text for Stance.

#include <algorithm>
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
inline constexpr int kResume = -4;
inline constexpr int kStay = -5;
inline constexpr int kStateEvent = 2;  ///< In a graph with every construct.

inline std::string StateName(int state) { return 'S' + std::to_string(state); }
inline std::string EventName(int event) { return 'E' + std::to_string(event); }

enum class Call { CanEnter, CanExit, Enter, Exit, Stay, Trigger, Action };
enum class Binding { Plain, Unbound, ReadsContext };

struct RandomGraph {
  enum class Kind {
    Chance,
    ChanceOfValue,
    Event,
    After,
    AfterValue,
    Compare,
    In,
    Range,
    Every,
    EveryRange,
    EveryTick,
    For
  };
  struct Term {
    bool operator==(const Term&) const = default;

    Kind kind;
    bool negated;
    int number;  ///< Sides of the die, the event, the state, frames, or for `After` threes of them.
  };
  struct Option {
    int target;
    int weight = 1;  ///< Below zero, it is the value Mood.
    int most = 0;
  };
  struct Rule {
    std::vector<Term> terms;
    std::vector<Option> options;
    bool once = false, forces = false, resets = false, pushes = false;
    int action = 0;  ///< 0 for none.
  };
  struct Section {
    int owner;
    std::vector<Rule> rules;
    bool uninterruptible = false, instant = false, isFinal = false;
    bool pausesActions = false;  ///< Its enter and exit actions have `once`.
    int cooldown = kNone;        ///< In frames.
    std::map<Call, int> actions{};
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

  /// Leaves some hooks unbound, and has others read their context.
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

  /// Mixes in every construct of the language.
  void UseEveryConstruct(Dice& dice) {
    hasEveryConstruct = true;
    for (Section& section : sections) {
      if (section.owner == kNone) continue;
      section.uninterruptible = dice.OneIn(7);
      section.instant = Leaf(section.owner) == section.owner && dice.OneIn(4);
      section.isFinal = Parent(section.owner) == kNone && dice.OneIn(6);
      section.pausesActions = dice.OneIn(2);
      if (dice.OneIn(4)) section.cooldown = dice.Roll(9);
      for (const Call call : {Call::Enter, Call::Stay, Call::Exit}) {
        if (dice.OneIn(4)) section.actions[call] = 1 + dice.Roll(9);
      }
    }
    for (Section& section : sections) {
      if (dice.OneIn(2)) section.rules.push_back(MakeRule(dice));
      for (Rule& rule : section.rules) {
        VaryTargets(dice, rule);
        VaryTerms(dice, rule);
        // Luck ends every chain of instant states.
        if (section.instant && !rule.options.empty())
          rule.terms.push_back({Kind::Chance, false, 2});
      }
    }
  }

  [[nodiscard]] const Section& SectionOf(int state) const {
    return *std::ranges::find(sections, state, &Section::owner);
  }

  /// Itself, or down through first children.
  [[nodiscard]] int Leaf(int state) const {
    for (const Section& section : sections) {
      if (section.owner != kNone && Parent(section.owner) == state) return Leaf(section.owner);
    }
    return state;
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
    std::string text = hasEveryConstruct ? "rate 60\nSpread = 5 frames\n" : "";
    for (const Section& section : sections) {
      text += '[' + (section.owner == kNone ? "AnyState" : FullName(section.owner)) + ']';
      if (section.uninterruptible) text += " uninterruptible";
      if (section.isFinal) text += " final";
      if (section.instant) text += " instant";
      if (section.cooldown != kNone) text += " cooldown " + Frames(section.cooldown);
      text += '\n';
      for (const auto& [call, action] : section.actions) {
        if (section.pausesActions && call != Call::Stay) text += "once ";
        text += call == Call::Enter ? "on enter " : call == Call::Stay ? "on stay " : "on exit ";
        text += ActionText(action) + '\n';
      }
      for (const Rule& rule : section.rules) text += Text(rule) + '\n';
    }
    return text;
  }

  int count;
  std::vector<int> parents;
  std::vector<Section> sections;  ///< In the order of the file.
  std::map<std::pair<int, Call>, Binding> bindings;
  bool triggerReadsContext = false;
  bool hasEveryConstruct = false;

 private:
  Rule MakeRule(Dice& dice) const {
    Rule rule{{}, {{dice.OneIn(5) ? kDefault - dice.Roll(2) : dice.Roll(count)}}};
    do {
      const auto kind = static_cast<Kind>(dice.Roll(5));
      const bool negated = dice.OneIn(8);
      const bool hasNumber = kind == Kind::Chance || kind == Kind::After;
      rule.terms.push_back({kind, negated,
                            kind == Kind::Event ? dice.Roll(kEvents)
                            : hasNumber         ? 1 + dice.Roll(6)
                                                : 0});
    } while (dice.OneIn(3));
    return rule;
  }

  void VaryTargets(Dice& dice, Rule& rule) const {
    if (dice.OneIn(3)) rule.action = 1 + dice.Roll(9);
    if (rule.action != 0 && dice.OneIn(2)) return rule.options.clear();
    rule.forces = dice.OneIn(6);
    rule.resets = dice.OneIn(6);
    rule.pushes = dice.OneIn(3);
    if (dice.OneIn(4)) rule.options[0].target = dice.OneIn(3) ? kStay : kResume;
    if (!dice.OneIn(4)) return;
    for (int more = 1 + dice.Roll(2); more > 0; --more) rule.options.push_back({dice.Roll(count)});
    for (Option& option : rule.options) {
      option.weight = dice.Roll(6) - 1;
      option.most = dice.Roll(3);
    }
  }

  void VaryTerms(Dice& dice, Rule& rule) const {
    std::vector<Term> terms;
    bool hasEvent = false;
    for (Term term : rule.terms) {
      if (dice.OneIn(3)) {
        term.kind = static_cast<Kind>(static_cast<int>(Kind::Compare) + dice.Roll(6));
        term.number = term.kind == Kind::Every ? 1 + dice.Roll(6)
                                               : dice.Roll(term.kind == Kind::In ? count : 6);
        if (term.kind == Kind::EveryRange) term.number = 1 + dice.Roll(5);
        if (term.kind >= Kind::Every) term.negated = false;
        if (term.kind == Kind::EveryTick) term.number = 0;
      }
      terms.push_back(term);
      hasEvent = hasEvent || (term.kind == Kind::Event && !term.negated);
      if (!hasEvent && terms.size() < 5 && dice.OneIn(5))
        terms.push_back({Kind::For, false, dice.Roll(4)});
    }
    rule.once = dice.OneIn(5);
    rule.terms = rule.once || !dice.OneIn(12) ? terms : std::vector<Term>{};
  }

  static std::string Frames(int frames) { return std::to_string(frames) + " frames"; }
  static std::string ActionText(int action) { return "Act(" + std::to_string(action) + ", \"#\")"; }

  static std::string Text(const Term& term) {
    const std::string number = std::to_string(term.number);
    const std::string forms[] = {"OneIn(" + number + ')',
                                 "OneIn(Sides)",
                                 EventName(term.number),
                                 "after " + std::to_string(term.number * 50) + "ms",
                                 "after Delay",
                                 "Mood > " + number,
                                 "in " + StateName(term.number),
                                 "after " + Frames(term.number) + "..Spread",
                                 "every " + Frames(term.number),
                                 "every " + Frames(term.number) + "..Spread",
                                 "every tick",
                                 "for " + Frames(term.number)};
    return (term.negated ? "!" : "") + forms[static_cast<int>(term.kind)];
  }

  static std::string Text(const Rule& rule) {
    std::string text = rule.once ? "once " : "";
    for (const Term& term : rule.terms) {
      text += (&term == rule.terms.data() ? "" : term.kind == Kind::For ? " " : " & ") + Text(term);
    }
    if (!rule.options.empty()) {
      text += std::string{" -> "} + (rule.pushes ? "push " : "") + (rule.forces ? "force " : "") +
              (rule.resets ? "reset " : "");
    }
    for (const Option& option : rule.options) {
      if (&option != rule.options.data()) text += " | ";
      text += option.target == kDefault  ? "Default"
              : option.target == kBack   ? "Back"
              : option.target == kResume ? "Resume"
              : option.target == kStay   ? "Stay"
                                         : StateName(option.target);
      if (rule.options.size() == 1) continue;
      text += ": " + (option.weight < 0 ? "Mood" : std::to_string(option.weight));
      if (option.most != 0) text += " max " + std::to_string(option.most);
    }
    return rule.action != 0 ? text + " do " + ActionText(rule.action) : text;
  }
};

}  // namespace test
