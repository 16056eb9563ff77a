#pragma once

// Random graphs, as data for the model and as text for Stance.

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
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

/// The first two are of V0, and the others of V1. The fifth needs a rule that names E0.
inline constexpr const char* kAssignments[] = {"V0 += 1",
                                               "V0 = 0",
                                               "V1 = V1 * 0.1 + dt / (V0 - 2)",
                                               "V1 = min(abs(V1 - Mood), 3)",
                                               "V1 = E0.Number",
                                               "V1 = random(2, Mood - 4)"};
inline constexpr int kRandomAssignment = 5;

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
    For,
    Variable,  ///< A formula of both.
    Field,
    Percent,  ///< The word `chance`. It is the last term of its rule.
    All,
    Any
  };
  struct Term {
    bool operator==(const Term&) const = default;

    Kind kind;
    bool negated;
    int number;  ///< Sides of the die, the event, the state, frames, or for `After` threes of them.
    std::vector<Term> parts{};  ///< Of a group.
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
    int action = 0;          ///< 0 for none.
    int assignment = kNone;  ///< Among `kAssignments`. It follows the action.
    int sent = kNone;        ///< The event of a `send`, which comes last.
    bool picksBest = false;  ///< Its numbers are then 2 less than its weights.
    bool writesChanceFirst = false;
  };
  struct Section {
    int owner;
    std::vector<Rule> rules;
    bool uninterruptible = false, instant = false, isFinal = false;
    bool pausesActions = false;  ///< Its enter and exit actions have `once`.
    int cooldown = kNone;        ///< In frames.
    std::map<Call, int> actions{};
    bool isParallel = false, hasHistory = false;
    std::map<Call, int> assignments{};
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

  /// Makes a tree in which most states are in regions, or with `isDeep`, a tall one.
  void UseRegions(Dice& dice, bool isDeep) {
    const int regions = 2 + dice.Roll(2);
    for (int state = 0; state < count; ++state) {
      const int parent = state == 0 || (state > regions && dice.OneIn(5)) ? kNone
                         : isDeep           ? state - 1 - (state > 1 ? dice.Roll(5) / 4 : 0)
                         : state <= regions ? 0
                                            : 1 + dice.Roll(dice.OneIn(3) ? state - 1 : regions);
      parents[static_cast<std::size_t>(state)] = Path(parent).size() < 8 ? parent : kNone;
    }
    for (Section& section : sections) {
      if (section.owner == kNone || Children(section.owner).empty()) continue;
      section.isParallel = (section.owner == 0 && !isDeep) || dice.OneIn(5);
      section.hasHistory = !section.isParallel && dice.OneIn(3);
      // Most rules should stay in their regions.
      const std::vector<int> children = Children(section.owner);
      for (Section& child : sections) {
        if (section.isParallel || std::ranges::count(children, child.owner) == 0) continue;
        for (Rule& rule : child.rules) {
          if (!dice.OneIn(3))
            rule.options[0].target =
                children[static_cast<std::size_t>(dice.Roll(static_cast<int>(children.size())))];
        }
      }
    }
  }

  /// Mixes in variables, groups of terms and the data of E0. It follows `UseEveryConstruct`.
  void UseExpressions(Dice& dice) {
    hasExpressions = true;
    for (Section& section : sections) {
      for (const Call call : {Call::Enter, Call::Stay, Call::Exit}) {
        if (section.owner != kNone && dice.OneIn(5)) section.assignments[call] = dice.Roll(4);
      }
      for (Rule& rule : section.rules) {
        bool isSampled = false;
        for (std::size_t i = rule.terms.size(); i-- > 0;) {
          isSampled = isSampled || rule.terms[i].kind == Kind::For;
          const bool endsChain = section.instant && i + 1 == rule.terms.size();
          if (rule.terms[i].kind < Kind::Range && !endsChain)
            VaryTerm(dice, rule.terms[i], isSampled);
        }
        const bool hasData = Wants(rule.terms, 0);
        if (hasData && dice.OneIn(3)) rule.terms.push_back({Kind::Field, false, dice.Roll(5)});
        if (dice.OneIn(3)) rule.assignment = dice.Roll(hasData ? 5 : 4);
      }
    }
  }

  /// Mixes in `chance`, `random`, `best` and `send`. It follows `UseExpressions`.
  void UseDiceAndSend(Dice& dice) {
    for (Section& section : sections) {
      for (Rule& rule : section.rules) {
        const auto has = [&rule](Kind kind) {
          return std::ranges::any_of(
              rule.terms, [kind](const Term& term) { return term.kind == kind && !term.negated; });
        };
        const bool hasOccasion = has(Kind::Event) || has(Kind::Every) || has(Kind::EveryRange);
        if ((hasOccasion || section.instant) && dice.OneIn(2)) {
          rule.terms.push_back({Kind::Percent, dice.OneIn(6), 20 * dice.Roll(6)});
          rule.writesChanceFirst = hasOccasion && !has(Kind::For) && dice.OneIn(2);
        }
        if (dice.OneIn(6)) rule.assignment = kRandomAssignment;
        // An event leads only to later ones, or they would multiply.
        const int sent = dice.Roll(4 * kEvents);
        bool mayBeSent = sent < kEvents;
        for (int event = sent; event < kEvents; ++event)
          mayBeSent = mayBeSent && !Wants(rule.terms, event);
        if (mayBeSent) rule.sent = sent;
        if (rule.options.size() == 1 && dice.OneIn(5))
          rule.options.push_back({dice.Roll(count), -1});
        rule.picksBest = rule.options.size() > 1 && !dice.OneIn(3);
      }
    }
  }

  /// Whether any of the terms or their parts passes `test`, which is told too if `!` turns it
  /// around.
  template <class TTest>
  static bool HasTerm(std::span<const Term> terms, TTest test, bool isTurned = false) {
    return std::ranges::any_of(terms, [&](const Term& term) {
      return test(term, isTurned != term.negated) ||
             (!term.parts.empty() && HasTerm(term.parts, test, isTurned != term.negated));
    });
  }

  static bool Wants(std::span<const Term> terms, int event) {
    return HasTerm(terms, [event](const Term& term, bool isTurned) {
      return term.kind == Kind::Event && term.number == event && !isTurned;
    });
  }

  /// In the order of the file.
  [[nodiscard]] std::vector<int> Children(int state) const {
    std::vector<int> children;
    for (const Section& section : sections) {
      if (section.owner != kNone && Parent(section.owner) == state)
        children.push_back(section.owner);
    }
    return children;
  }

  /// The innermost that it is in, which may be itself. `kNone` if there is none.
  [[nodiscard]] int RegionOf(int state) const {
    while (state != kNone && !SectionOf(Parent(state)).isParallel) state = Parent(state);
    return state;
  }

  /// Mixes in the constructs of a flat or a nested graph.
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
    // A plain loop, as the model asks this all the time in a debug build.
    const Section* section = sections.data();
    while (section->owner != state) ++section;
    return *section;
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
  [[nodiscard]] int Outermost(int state) const {
    return Parent(state) == kNone ? state : Outermost(Parent(state));
  }
  [[nodiscard]] int Parent(int state) const { return parents.at(static_cast<std::size_t>(state)); }

  [[nodiscard]] std::string FullName(int state) const {
    std::string name;
    for (const int level : Path(state)) name += (name.empty() ? "" : ".") + StateName(level);
    return name;
  }

  [[nodiscard]] std::string Text() const {
    std::string text = hasEveryConstruct ? "rate 60\nSpread = 5 frames\n" : "";
    if (hasExpressions) text += "var V0 = 1\nvar V1 = 0.5\nSum = V0 + V1 * 2\n";
    for (const Section& section : sections) {
      text += '[' + (section.owner == kNone ? "AnyState" : FullName(section.owner)) + ']';
      if (section.uninterruptible) text += " uninterruptible";
      if (section.isFinal) text += " final";
      if (section.isParallel) text += " parallel";
      if (section.hasHistory) text += " history";
      if (section.instant) text += " instant";
      if (section.cooldown != kNone) text += " cooldown " + Frames(section.cooldown);
      text += '\n';
      for (const auto& [call, action] : section.actions) {
        if (section.pausesActions && call != Call::Stay) text += "once ";
        text += MomentText(call) + ActionText(action) + '\n';
      }
      for (const auto& [call, assignment] : section.assignments)
        text += MomentText(call) + kAssignments[assignment] + '\n';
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
  bool hasExpressions = false;
  std::string editedText;  ///< Unless it is empty, it is loaded in place of `Text()`.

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

  /// An event can't stand before a `for`.
  void VaryTerm(Dice& dice, Term& term, bool isSampled) const {
    if (dice.OneIn(5)) term = {Kind::Variable, dice.OneIn(4), dice.Roll(5)};
    if (!dice.OneIn(3)) return;
    Term other = MakeRule(dice).terms[0];
    if (other.kind == Kind::Event && isSampled) other.negated = true;
    VaryTerm(dice, other, isSampled);
    const bool negated = !isSampled && dice.OneIn(5);
    std::vector<Term> parts{term, other};
    if (dice.OneIn(2)) std::swap(parts[0], parts[1]);
    // A plain chain in a chain is no group, so one is always turned around or in an `or`.
    if (!isSampled && dice.OneIn(4))
      parts[0] = {Kind::All, false, 0, {parts[0], MakeRule(dice).terms[0]}};
    term = {negated && parts[0].kind != Kind::All && dice.OneIn(2) ? Kind::All : Kind::Any, negated,
            0, parts};
  }

  static std::string MomentText(Call call) {
    return call == Call::Enter ? "on enter " : call == Call::Stay ? "on stay " : "on exit ";
  }
  static std::string Frames(int frames) { return std::to_string(frames) + " frames"; }
  static std::string ActionText(int action) { return "Act(" + std::to_string(action) + ", \"#\")"; }

  static std::string Text(const Term& term) {
    const std::string number = std::to_string(term.number);
    if (term.kind >= Kind::All) {
      return (term.negated ? "!(" : "(") + Text(term.parts[0]) +
             (term.kind == Kind::All ? " & " : " or ") + Text(term.parts[1]) + ')';
    }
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
                                 "for " + Frames(term.number),
                                 "Sum > " + number,
                                 "E0.Number > " + number,
                                 "chance " + number + '%'};
    return (term.negated ? "!" : "") + forms[static_cast<int>(term.kind)];
  }

  static std::string Text(const Rule& rule) {
    std::string text = rule.once ? "once " : "";
    std::vector<Term> terms = rule.terms;
    if (rule.writesChanceFirst) std::ranges::rotate(terms, terms.end() - 1);
    for (const Term& term : terms) {
      text += (&term == terms.data() ? "" : term.kind == Kind::For ? " " : " & ") + Text(term);
    }
    if (!rule.options.empty()) {
      text += std::string{" -> "} + (rule.pushes ? "push " : "") + (rule.forces ? "force " : "") +
              (rule.resets ? "reset " : "") + (rule.picksBest ? "best " : "");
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
      if (rule.picksBest) text += " - 2";
      if (option.most != 0) text += " max " + std::to_string(option.most);
    }
    std::string actions = rule.action != 0 ? ", " + ActionText(rule.action) : "";
    if (rule.assignment != kNone) actions += std::string{", "} + kAssignments[rule.assignment];
    if (rule.sent != kNone) actions += ", send " + EventName(rule.sent);
    return actions.empty() ? text : text + " do" + actions.substr(1);
  }
};

}  // namespace test
