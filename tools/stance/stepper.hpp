#pragma once

// `stance run`: steps one agent through a graph, a line of input at a time.

#include <cmath>
#include <cstdio>
#include <initializer_list>

#include "arguments.hpp"
#include "expectations.hpp"
#include "stats.hpp"
#include "transcript.hpp"

namespace tool {

inline constexpr const char* kStepperHelp =
    R"(Each line is one tick. Name the triggers that are true in it, and the events to send.
An event that the file declares as a 'press' is buffered for 200ms:
  SawTarget HealthBelow(25)   Without its arguments, a trigger is true for any.
Or give a command. Put ':' before it if the graph has a trigger of that name.
  wait 2s [NAME...]      Tick for that long, with those triggers true
  step 350ms [NAME...]   One tick of that length
  send EVENT [Damage=30] Send an event, without a tick. The next two take its data too
  buffer EVENT 200ms     The event waits until it is used, or for that long
  dispatch EVENT [NAME...]  Handle the event now, with those triggers true
  set NAME 1.5           Set a variable or a value. An undeclared value is 1 at first
  event NAME             Say what a name is. So do 'trigger NAME' and 'state event NAME'
  rate 30                Ticks a second, from now on
  seed 7                 Begin afresh, with that seed. The values stay as they are set
  refuse [exit] STATE    Make the state's guard refuse entry, or exit
  allow [exit] STATE     Undo that
  start STATE            Start again, with that state as Default
  force STATE            Change state without a rule
  expect [not] STATE     Fail unless the agent is in that state, or unless it isn't
  expect Health > 0      Fail unless that holds, of variables and values
  expect ACTION 3 times  Fail unless it has run that often. Its arguments may be given too
  expect 4 changes       Fail unless there have been that many in all. So does 'expect 9 actions'
  why                    What the last tick did with each rule
  stats                  Entries and time for each state, and the rules that never fired
  save, load             Export the agent, and import it again
  reload                 Read the file again, and carry on
  show, help, quit
)";

struct StepperSettings {
  std::function<Script()> read;  ///< At first, and for each `reload`.
  std::function<void(std::string_view)> print;
  std::optional<double> rate{};  ///< Ticks a second. With none, it follows the file's.
  std::uint64_t seed = 1;
  std::map<std::string, float> values{};  ///< They are set before the start.
  /// Hears each change as it is made, and each action with the state that it is written in.
  std::function<void(const stance::GraphChangeReport&)> onChange{};
  std::function<void(const std::string& action, std::string_view state)> onAction{};
};

class Stepper : public Expectations {
 public:
  explicit Stepper(StepperSettings settings)
      : Expectations{settings.print}, settings_{std::move(settings)} {
    now_.rate = settings_.rate;
    now_.puppet.seed = settings_.seed;
    now_.puppet.values = settings_.values;
    recorder_.Follow({now_.graph, now_.puppet});
    Follow(now_.graph, stats_);
    now_.puppet.onAction = [this](const std::string& name, const std::string& arguments,
                                  std::string_view state) {
      CountAction(name, arguments);
      transcript_.SayRepeatable(now_.tick, "does " + name + arguments);
      if (settings_.onAction) settings_.onAction(name + arguments, state);
    };
  }
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  /// With no name, in the first state. False after printing why not.
  bool Begin(const std::string& state) {
    firstState_ = state;
    const bool begun = Use(settings_.read()) && Start();
    Flush();
    return begun;
  }

  [[nodiscard]] Snapshot& Now() { return now_; }
  [[nodiscard]] const stance::TickRecorder& Recorder() const { return recorder_; }

  /// Goes back to a copy of this same stepper's `Now()`.
  void Restore(const Snapshot& snapshot) {
    now_ = snapshot;
    recorder_.Follow({now_.graph, now_.puppet});
  }

  /// False if the line was at fault. It then had no effect.
  bool Step(std::string_view line, int number) {
    lineNumber_ = number;
    if (line.size() > stance::kMaxLineBytes)
      return Fail("the line is longer than the limit of " + std::to_string(stance::kMaxLineBytes) +
                  " bytes");
    LineReader in{line};
    const bool isSound = (in.AtEnd() && !in.Comment().empty()) || RunLine(in);
    Flush();
    return isSound;
  }

  [[nodiscard]] bool IsFinished() const { return finished_; }

 private:
  bool RunLine(LineReader& in) {
    const bool marked = in.Take(":");
    LineReader rest = in;
    const std::string word{rest.TakeName()};
    // A trigger named `step` is followed by other names, and the command by a time.
    const bool isStep = word == "step" && rest.SkipNumber() != 0;
    if (!marked && !isStep && now_.script->Find(word, kConditions) != nullptr)
      return Tick(in, 1, 1 / Rate());
    if (word == "wait" || word == "step") {
      const auto seconds = ReadTime(rest);
      if (!seconds || word == "step") return seconds && Tick(rest, 1, *seconds);
      if (*seconds > 9 * 3600)
        return Fail("a wait is up to 9 hours of ticks; for longer, use 'step'");
      return Tick(rest, std::llround(std::ceil(*seconds * Rate() - 1e-6)), 1 / Rate());
    }
    if (word == "send" || word == "buffer" || word == "dispatch") return GiveEvent(word, rest);
    if (word == "set") return SetValue(rest);
    if (word == "trigger" || word == "event" || word == "state") return SayWhatNameIs(in);
    if (word == "rate") return SetRate(rest);
    if (word == "seed") return SetSeed(rest);
    if (word == "refuse" || word == "allow") return SetGuard(rest, word == "refuse");
    if (word == "expect") return Expect(rest);
    if (word == "start" || word == "force") {
      const std::string state = rest.TakePath();
      if (!AtEnd(rest) || !HasState(state)) return false;
      return word == "start" ? now_.graph.Start(now_.puppet, state)
                             : now_.graph.ForceSetState(now_.puppet, state);
    }
    if (word == "why") return AtEnd(rest) && Why();
    if (word == "stats") return AtEnd(rest) && (Print(stats_->Text(now_.script->Source())), true);
    if (word == "save") return AtEnd(rest) && (saved_ = now_.graph.ExportText(now_.puppet), Show());
    if (word == "show") return AtEnd(rest) && Show();
    if (word == "load") return AtEnd(rest) && Load();
    if (word == "reload") return AtEnd(rest) && Reload();
    if (word == "help") return Print(kStepperHelp), true;
    if (word == "quit") return finished_ = true;
    return marked ? Fail("unknown command " + Quoted(word) + "; try 'help'")
                  : Tick(in, 1, 1 / Rate());
  }

  void Flush() { transcript_.Flush(settings_.print); }

  bool Use(Script script) {
    for (const Word& event : events_) {
      if (script.Source().FindDeclaration(event.name) == nullptr) Declare(script.vocabulary, event);
    }
    for (const auto& [kind, state] : guards_) script.vocabulary.words.push_back({kind, state});
    auto loaded = script.Build();
    Flush();
    if (loaded.Report() != report_ || !loaded) Print(loaded.Report());
    report_ = loaded.Report();
    if (!loaded) return false;
    const stance::Graph<Puppet> old = std::exchange(now_.graph, *loaded);
    now_.graph.SetObserver(
        [this](Puppet&, const stance::GraphChangeReport& report) { Hear(report); });
    now_.script = std::make_shared<const Script>(std::move(script));
    return !old || now_.graph.Adopt(now_.puppet, old);
  }

  void Hear(const stance::GraphChangeReport& report) {
    std::string text = std::string{report.previousName} + " -> " + std::string{report.nextName};
    if (report.previousName.empty()) text = "starts in " + Where();
    if (!report.rule.empty())
      text += ", by line " + std::to_string(report.line) + now_.script->IncludedFileOf(report) +
              ": " + std::string{report.rule};
    if (report.result != stance::ChangeResult::Allowed) {
      text += ", is refused by " + std::string{report.refusedBy};
      return transcript_.SayRepeatable(now_.tick, text);
    }
    Say(text);
    changed_ = true;
    if (!report.previousName.empty()) CountChange();
    if (settings_.onChange) settings_.onChange(report);
  }

  bool Tick(LineReader& in, long long ticks, double seconds) {
    const auto truths = ReadTruths(in);
    if (!truths) return false;
    for (const Puppet::Truth& truth : *truths) {
      if (now_.script->Find(truth.name, kConditions)->isPress) {
        now_.graph.Buffer(now_.puppet, truth.name, kPressSeconds);
      } else if (now_.graph.FindEvent(truth.name)) {
        now_.graph.Send(now_.puppet, truth.name);
      }
    }
    now_.puppet.truths = *truths;
    for (changed_ = false; ticks > 0; --ticks) {
      ++now_.tick;
      changed_ = false;
      stats_->CountTick(now_.graph.ActiveNames(now_.puppet));
      // As a game would work it out, so that N frames are N ticks.
      now_.graph.Update(now_.puppet, seconds == 1 / Rate() ? 1.0f / static_cast<float>(Rate())
                                                           : static_cast<float>(seconds));
      stats_->CountRules(recorder_.LastTick());
    }
    if (!changed_) Say("stays in " + Where());
    return true;
  }

  /// `how` is "send", "buffer" or "dispatch".
  bool GiveEvent(const std::string& how, LineReader& in) {
    // Only a list of names says what is an event. Without one, sending a name makes it so.
    const std::string_view typed = in.TakeName();
    const Word* word = now_.script->vocabulary.isGuessed ? Require(typed, kConditions, "event")
                                                         : Require(typed, {Kind::Event}, "event");
    if (word == nullptr) return false;
    Fields fields;
    if (!ReadFields(in, *word, fields)) return false;
    const auto seconds = how == "buffer" ? ReadTime(in) : 0.0;
    if (!seconds || !ReadFields(in, *word, fields)) return false;
    const auto truths = how == "dispatch" ? ReadTruths(in) : std::vector<Puppet::Truth>{};
    if (!truths || !AtEnd(in)) return false;
    if (!word->parameters.empty())
      return Fail(Quoted(word->name) + " takes arguments, so it is no event");
    const std::string name = word->name;
    const std::size_t dataBytes = fields.empty() ? 0 : word->dataBytes;
    const auto found = std::ranges::find(GivenFields(), fields);
    const StandInData data{static_cast<std::uint32_t>(found - GivenFields().begin())};
    if (dataBytes != 0 && dataBytes < 4 && data.number >> 8 * dataBytes != 0)
      return Fail("the script has given more different data than " + Quoted(name) + " can hold");
    if (found == GivenFields().end()) GivenFields().push_back(fields);
    if (word->kind != Kind::Event && !MakeEvent({Kind::Event, name})) return false;
    now_.puppet.truths = *truths;
    const auto give = [&](const auto&... anyData) {
      return how == "send" ? now_.graph.Send(now_.puppet, name, anyData...)
             : how == "buffer"
                 ? now_.graph.Buffer(now_.puppet, name, anyData..., static_cast<float>(*seconds))
                 : SayResult(name, now_.graph.Dispatch(now_.puppet, name, anyData...));
    };
    return dataBytes != 0 ? give(data) : give();
  }

  bool MakeEvent(const Word& event) {
    events_.push_back(event);
    return Use(*now_.script) || (events_.pop_back(), false);
  }

  /// `trigger Sees`, `event Hit` or `state event Done`, as in a list of names.
  bool SayWhatNameIs(LineReader& in) {
    Word said = TakeKind(in);
    if (said.kind != Kind::Trigger && said.kind != Kind::Event)
      return Fail("expected a name, as in 'trigger Sees', 'event Hit' or 'state event Done'");
    const Word* const word = Require(in.TakeName(), kConditions, "trigger or event");
    if (word == nullptr || !AtEnd(in)) return false;
    said.name = word->name;
    if (said.kind == word->kind && said.isStateEvent == word->isStateEvent) return true;
    if (said.kind == Kind::Event && word->parameters.empty() && now_.script->vocabulary.isGuessed &&
        now_.script->Source().FindDeclaration(said.name) == nullptr)
      return MakeEvent(said);
    return Fail(Quoted(said.name) + " is " +
                (word->kind == Kind::Trigger ? "a trigger"
                 : word->isStateEvent        ? "a state event"
                                             : "an event"));
  }

  bool SetRate(LineReader& in) {
    const auto rate = in.TakeNumber();
    if (!rate || rate->nearest < kLeastRate || rate->nearest > kMostRate)
      return Fail("expected ticks a second, from " + NumberText(kLeastRate) + " to " +
                  NumberText(kMostRate));
    return AtEnd(in) && (now_.rate = rate->nearest, true);
  }

  bool SetSeed(LineReader& in) {
    const auto seed = in.TakeNumber();
    if (!seed || seed->nearest < 0 || seed->nearest >= 0x1p53 ||
        std::floor(seed->nearest) != seed->nearest)
      return Fail("expected a whole number of up to 15 digits");
    if (!AtEnd(in)) return false;
    now_.puppet.brain = {};
    now_.puppet.truths.clear();
    now_.puppet.seed = static_cast<std::uint64_t>(seed->nearest);
    now_.tick = 0;
    ForgetCounts();
    return Start();
  }

  bool SayResult(const std::string& event, stance::DispatchResult result) {
    using Result = stance::DispatchResult;
    stats_->CountRules(recorder_.LastTick());
    return Say(event + (result == Result::Fired     ? " fired a rule"
                        : result == Result::Refused ? " was refused"
                        : result == Result::NoRule  ? " is named by no active rule"
                                                    : " found no rule whose condition holds"));
  }

  bool SetGuard(LineReader& in, bool refuses) {
    const bool isExit = !TakeWords(in, {"enter"}, true) && TakeWords(in, {"exit"}, true);
    const Kind kind = isExit ? Kind::ExitGuard : Kind::EnterGuard;
    const std::string typed = in.TakePath();
    if (!AtEnd(in) || !HasState(typed)) return false;
    for (const std::string& state : now_.script->definition.StateNames()) {
      if (now_.graph.FindState(state) != now_.graph.FindState(typed)) continue;
      now_.puppet.refusals.erase({kind, state});
      if (refuses) now_.puppet.refusals.emplace(kind, state);
      return !guards_.emplace(kind, state).second || Use(*now_.script);
    }
    return Fail(Quoted(typed) + " has no guard of its own");
  }

  bool Why() {
    const stance::TickRecord& record = recorder_.LastTick();
    if (record.state.empty()) return Say("no rule has been tried yet");
    Say((record.dispatched.empty() ? "began in " : record.dispatched + " came in ") + record.state +
        (record.rules.empty() ? ", with no rule to try" : ""));
    Flush();
    Print(ToString(recorder_));
    return true;
  }

  bool SetValue(LineReader& in) {
    const std::string_view name = in.TakeName();
    const WrittenConstant* const constant = now_.script->FindConstant(name);
    if (constant != nullptr && !constant->isVariable)
      return Fail(Quoted(name) + " is a constant; to set it, write 'var' before it in the file");
    const Word* word =
        constant == nullptr ? Require(name, {Kind::Value}, "variable or value") : nullptr;
    if (constant == nullptr && word == nullptr) return false;
    const auto number = in.TakeNumber();
    if (!number) return Fail("expected a number, but found " + in.Describe());
    if (!AtEnd(in)) return false;
    if (word == nullptr) return now_.graph.SetVariable(now_.puppet, name, number->nearest);
    now_.puppet.values[word->name] = static_cast<float>(number->nearest);
    return true;
  }

  bool Start() {
    return firstState_.empty()
               ? now_.graph.Start(now_.puppet)
               : HasState(firstState_) && now_.graph.Start(now_.puppet, firstState_);
  }

  bool Reload() {
    if (!Use(settings_.read())) return Fail("the file has errors, so the old graph keeps running");
    return Say("reloaded, and is in " + Where());
  }

  bool Load() {
    if (!saved_) return Fail("there is nothing to load; 'save' first");
    const stance::ImportResult result = now_.graph.ImportText(now_.puppet, *saved_);
    if (result) Flush(), Print(result.Report());
    return result ? Show() : Fail(result.Report());
  }

  bool Show() {
    const AgentSummary agent = SummaryOf(now_.graph, now_.puppet);
    const auto inMs = [](float seconds) {
      return std::to_string(std::llround(seconds * 1000.0)) + "ms";
    };
    std::string text = "is in " + Where() + " for " + inMs(agent.current.seconds) +
                       "; Default is " + agent.defaultState;
    if (!agent.backState.empty()) text += "; Back is " + agent.backState;
    for (const auto& [name, value] : agent.variables)
      text += "; " + name + " is " + ShortNumber{value}.Text();
    for (const std::string& event : agent.events) text += "; " + event + " is sent";
    for (const auto& press : agent.presses) text += "; " + press.name + " is buffered";
    for (const auto& place : agent.places) text += "; remembers " + place.name;
    for (const auto& [state, left] : agent.cooldowns) {
      if (left > 0) text += "; " + state + " cools down for " + inMs(left);
    }
    return Say(text);
  }

  bool Say(const std::string& text) { return transcript_.Say(now_.tick, text), true; }

  StepperSettings settings_;
  std::string firstState_;                         ///< Empty for the file's first.
  std::vector<Word> events_;                       ///< Names that turned out to be events.
  std::string report_;                             ///< The warnings last printed.
  std::set<std::pair<Kind, std::string>> guards_;  ///< Those that `refuse` has added.

  stance::TickRecorder recorder_;
  std::shared_ptr<Stats> stats_ = std::make_shared<Stats>();

  std::optional<std::string> saved_;
  Transcript transcript_;

  bool changed_ = false;
  bool finished_ = false;
};

}  // namespace tool
