// Answers the play pane. tools/playground/src/pane/protocol.ts describes each request.

#include "session.hpp"

#include "declaring.hpp"
#include "exact_text.hpp"
#include "test_script.hpp"
#include "view.hpp"

namespace tool::play {
namespace {

using lsp::At;
using lsp::TextOf;

double NumberOr(const Json& number, double otherwise, double least, double most) {
  return number.is_number() ? std::clamp(number.get<double>(), least, most) : otherwise;
}

/// For a line of a script.
std::string ScriptNumber(const Json& number) {
  return NumberText(NumberOr(number, 0, -1e30, 1e30));
}

std::string FileName(const std::string& path) { return path.substr(path.rfind('/') + 1); }

Setup SetupOf(const Json& given) {
  Setup setup;
  setup.seed = static_cast<std::uint64_t>(NumberOr(At(given, "seed"), 1, 0, 1e15));
  if (const Json& rate = At(given, "rate"); rate.is_number())
    setup.rate = std::round(NumberOr(rate, 0, 1, kMostRate));
  for (const auto& [name, value] : At(given, "values").items()) {
    if (value.is_number()) setup.values[name] = static_cast<float>(NumberOr(value, 0, -1e30, 1e30));
  }
  return setup;
}

class Session {
 public:
  explicit Session(const lsp::Workspace& workspace) : workspace_{workspace} {}

  Json Answer(const Json& request) {
    const std::string verb = TextOf(At(request, "do"));
    Json reply = Json::object();
    const std::string error = Do(verb, request, reply);
    if (!error.empty()) reply["error"] = error;
    const Window window{NumberOr(At(request, "from"), 0, 0, 1e15),
                        NumberOr(At(request, "span"), 10, 0.01, 1e6)};
    if (player_) reply["view"] = ViewOf(*player_, window);
    if (reader_) reply["view"] = ViewOf(*reader_, window);
    if (reader_ && std::exchange(charted_, reader_->Shown()) != reader_->Shown()) {
      reply["chart"] = charted_->chart->ToJson();
      reply["files"] = Json::array();
      if (!charted_->graph.empty())
        reply["files"].push_back({{"name", Trace::kGraphName}, {"text", charted_->graph}});
    }
    return reply;
  }

 private:
  static std::string PathIn(const Json& request) { return lsp::PathOf(TextOf(At(request, "uri"))); }

  /// Returns why it couldn't, or nothing. So do the functions that it calls.
  std::string Do(const std::string& verb, const Json& request, Json& reply) {
    if (verb == "read") return Read(request, reply);
    if (verb == "trace") return OpenTrace(request);
    if (verb == "open" || verb == "close") Close();
    if (verb == "open" || verb == "edit") return Load(request, reply);
    if (verb == "declare") return DeclareName(request, reply);
    if (verb == "seek") return Seek(request);
    return player_ && verb != "look" ? Play(verb, request, reply) : "";
  }

  void Close() {
    player_.reset();
    reader_.reset();
    charted_.reset();
  }

  static std::string Read(const Json& request, Json& reply) {
    const ExactText exact = DecodeExactly(lsp::ReadDisk(PathIn(request)).value_or(""));
    reply["text"] = exact.text;
    if (!exact.encoding.empty()) reply["encoding"] = exact.encoding;
    return exact.error;
  }

  /// A trace that is read again may be missing or half written, while the game replaces it.
  std::string OpenTrace(const Json& request) {
    const bool isAgain = reader_ && At(request, "isAgain") == true;
    const std::optional<std::string> bytes = lsp::ReadDisk(PathIn(request));
    if (!bytes) return isAgain ? "" : "the file can't be read";
    const auto trace = std::make_shared<const Trace>(*bytes);
    if (!trace->error.empty()) return isAgain && trace->mayBeHalfWritten ? "" : trace->error;
    if (isAgain) {
      reader_->TakeNewer(trace);
    } else {
      Close();
      reader_.emplace(trace);
    }
    return "";
  }

  /// Gives the edits, if the file would load with them.
  std::string DeclareName(const Json& request, Json& reply) const {
    const std::string name = TextOf(At(request, "name")), kind = TextOf(At(request, "kind"));
    const lsp::Analysis analysis = workspace_.Analyse(PathIn(request));
    if (!FirstError(analysis.script).empty()) return "Fix the file first, as this is to edit it.";
    lsp::Workspace edited = workspace_;
    Json changes = Json::object();
    for (auto& [path, edits] : EditsToDeclare(analysis, name, kind)) {
      lsp::Workspace::OpenFile& file = edited.open[path];
      if (!file.text) file.Replace({}, DecodeText(workspace_.Read(path).value_or("")).text);
      // The later of two goes first, so that the other's place still holds.
      const auto placeOf = [](const Json& edit) {
        const Json& end = edit["range"]["end"];
        return std::tuple{end["line"], end["character"], edit["range"]["start"]["character"]};
      };
      if (edits.size() == 2 && placeOf(edits[0]) < placeOf(edits[1])) std::swap(edits[0], edits[1]);
      for (const Json& edit : edits) file.Replace(edit["range"], TextOf(edit["newText"]));
      changes[workspace_.UriFor(path)] = edits;
    }
    const std::string error = FirstError(edited.Analyse(PathIn(request)).script, false);
    if (!error.empty()) return Quoted(name) + " stays as it is: " + error;
    reply["changes"] = std::move(changes);
    return "";
  }

  /// A file with errors leaves the last good version of it running.
  std::string Load(const Json& request, Json& reply) {
    const Json& setup = At(request, "setup");
    if (reader_) Close();
    NameKinds kinds;
    for (const auto& [name, kind] : At(setup, "kinds").items()) kinds[name] = TextOf(kind);
    lsp::Analysis analysis = workspace_.Analyse(PathIn(request));
    if (std::string error = FirstError(analysis.script); !error.empty()) return error;
    if (std::string error = CheckControls(analysis.Source()); !error.empty()) return error;
    auto version = std::make_shared<const Version>(
        std::move(analysis.script), kinds,
        [this](const std::string& path) { return workspace_.UriFor(path); });

    reply["chart"] = version->chart.ToJson();
    reply["conditions"] = version->conditions;
    const std::string file = FileName(PathIn(request));
    usage_ = "stance run " + file +
             (analysis.namesPath.empty() ? "" : " --names " + FileName(analysis.namesPath)) +
             " < " + file.substr(0, file.rfind('.')) + ".test";
    if (player_ && player_->End().tick != 0) {
      player_->Reload(std::move(version));
    } else {
      Restart(std::move(version), SetupOf(setup));
    }
    return "";
  }

  [[nodiscard]] std::string FirstError(const Script& script, bool saysWhere = true) const {
    const auto loaded = script.Build();
    for (const stance::Diagnostic& diagnostic : loaded.Diagnostics()) {
      if (diagnostic.severity != stance::Severity::Error) continue;
      const std::string where =
          FileName(diagnostic.file) + ", line " + std::to_string(diagnostic.line) + ": ";
      return (saysWhere ? where : "") + workspace_.Reworded(diagnostic.message);
    }
    return "";
  }

  /// The switches stay as they are.
  void Restart(std::shared_ptr<const Version> version, Setup setup) {
    const Switches on = player_ ? player_->SwitchesOn() : Switches{};
    player_ = std::make_unique<Player>(std::move(version), std::move(setup));
    player_->SetSwitches(on);
  }

  /// Before the first tick, a value is one that the start reads.
  std::string Set(const std::string& name, const Json& number) {
    const std::shared_ptr<const Version> version = player_->Latest();
    if (player_->Now().tick != 0 || std::ranges::count(version->values, name, &Word::name) == 0)
      return player_->Command("set " + name + ' ' + ScriptNumber(number));
    Setup setup = player_->FirstSetup();
    setup.values[name] = static_cast<float>(NumberOr(number, 0, -1e30, 1e30));
    const std::vector<Step> steps{player_->Steps().begin(), player_->Steps().end()};
    Restart(version, std::move(setup));
    for (const Step& step : steps) {
      if (step.kind == Step::Kind::Command) player_->Command(*step.line);
    }
    return "";
  }

  std::string Seek(const Json& request) {
    const Json& time = At(request, "time");
    const double tick = NumberOr(At(request, "tick"), 0, 0, 1e9);
    if (player_) {
      player_->Seek(time.is_number() ? player_->TickNearest(time.get<double>())
                                     : static_cast<long long>(tick));
    } else if (reader_ && time.is_number()) {
      reader_->GoToTime(time.get<double>());
    } else if (reader_) {
      reader_->GoToEntry(static_cast<std::size_t>(tick));
    }
    return "";
  }

  std::string Play(const std::string& verb, const Json& request, Json& reply) {
    const std::string name = TextOf(At(request, "name"));
    if (verb == "tick")
      return player_->Tick(std::llround(NumberOr(At(request, "count"), 1, 1, 10'000)));
    if (verb == "set") return Set(name, At(request, "value"));
    if (verb == "rate") return player_->Command("rate " + ScriptNumber(At(request, "value")));
    if (verb == "send" || verb == "buffer") {
      std::string line = verb + ' ' + name;
      for (const auto& [field, value] : At(request, "data").items())
        line += ' ' + field + '=' + ScriptNumber(value);
      return player_->Command(
          verb == "buffer" ? line + ' ' + NumberText(kPressSeconds * 1000) + "ms" : line);
    }
    if (verb == "switch") {
      Switches on = player_->SwitchesOn();
      on.erase(name);
      if (At(request, "on") == true) on.insert(name);
      player_->SetSwitches(std::move(on));
    } else if (verb == "restart") {
      Restart(player_->Latest(), SetupOf(At(request, "setup")));
    } else if (verb == "forget") {
      player_->PlayOnFromHere();
    } else if (verb == "script") {
      const TestScript script{*player_, usage_};
      if (script.text.size() > stance::kMaxGraphBytes)
        return "The test would be larger than a script's limit of 16 MiB. Wind the run back first.";
      reply["text"] = script.text;
    } else {
      return "there is no request " + Quoted(verb);
    }
    return "";
  }

  const lsp::Workspace& workspace_;
  std::unique_ptr<Player> player_;        ///< Null unless a file is being played.
  std::optional<TraceReader> reader_;     ///< Empty unless a trace is being shown.
  std::shared_ptr<const Trace> charted_;  ///< The one whose chart the pane has.
  std::string usage_;                     ///< The command that runs the player's script.
};

}  // namespace

Answer StartSession(const lsp::Workspace& workspace) {
  return [session = std::make_shared<Session>(workspace)](const Json& request) {
    return session->Answer(request);
  };
}

}  // namespace tool::play
