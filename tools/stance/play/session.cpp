// Answers the play pane. tools/playground/src/pane/protocol.ts describes each request.

#include "session.hpp"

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
    if (trace_) reply["view"] = ViewOf(*trace_, cursor_, window);
    return reply;
  }

 private:
  static std::string PathIn(const Json& request) { return lsp::PathOf(TextOf(At(request, "uri"))); }

  /// Returns why it couldn't, or nothing. So do the functions that it calls.
  std::string Do(const std::string& verb, const Json& request, Json& reply) {
    if (verb == "read") return Read(request, reply);
    if (verb == "trace") return OpenTrace(request, reply);
    if (verb == "open" || verb == "edit") return Load(request, verb == "open", reply);
    if (verb == "seek") return Seek(request);
    return player_ && verb != "look" ? Play(verb, request, reply) : "";
  }

  static std::string Read(const Json& request, Json& reply) {
    const DecodedText decoded = DecodeText(lsp::ReadDisk(PathIn(request)).value_or(""));
    reply["text"] = decoded.text;
    return decoded.error;
  }

  std::string OpenTrace(const Json& request, Json& reply) {
    const std::optional<std::string> bytes = lsp::ReadDisk(PathIn(request));
    if (!bytes) return "the file can't be read";
    const std::string name = "traced.fsm";
    auto trace = std::make_unique<Trace>(*bytes, name);
    if (!trace->error.empty()) return trace->error;
    reply["chart"] = trace->chart->ToJson();
    reply["files"] = Json::array();
    if (!trace->graph.empty()) reply["files"].push_back({{"name", name}, {"text", trace->graph}});
    trace_ = std::move(trace);
    player_.reset();
    cursor_ = 0;
    return "";
  }

  /// A file with errors leaves the last good version of it running.
  std::string Load(const Json& request, bool isNew, Json& reply) {
    const Json& setup = At(request, "setup");
    if (isNew || trace_) player_.reset(), trace_.reset();
    NameKinds kinds;
    for (const auto& [name, kind] : At(setup, "kinds").items()) kinds[name] = TextOf(kind);
    lsp::Analysis analysis = workspace_.Analyse(PathIn(request));
    if (std::string error = FirstError(analysis.script); !error.empty()) return error;
    if (std::string error = CheckControls(analysis.Source()); !error.empty()) return error;
    auto version = std::make_shared<const Version>(
        std::move(analysis.script), kinds,
        [this](const std::string& path) { return workspace_.UriFor(path); });
    if (std::string error = FirstError(version->script); !error.empty()) return error;

    reply["chart"] = version->chart.ToJson();
    reply["conditions"] = version->conditions;
    const std::string file = FileName(PathIn(request));
    usage_ = "stance run " + file +
             (analysis.namesPath.empty() ? "" : " --names " + FileName(analysis.namesPath)) +
             " < " + file.substr(0, file.rfind('.')) + ".test";
    if (player_ && player_->End().tick != 0) {
      player_->Reload(std::move(version));
    } else {
      Restart(std::move(version), setup);
    }
    return "";
  }

  static std::string FirstError(const Script& script) {
    const auto loaded = script.Build();
    for (const stance::Diagnostic& diagnostic : loaded.Diagnostics()) {
      if (diagnostic.severity != stance::Severity::Error) continue;
      return FileName(diagnostic.file) + ", line " + std::to_string(diagnostic.line) + ": " +
             diagnostic.message;
    }
    return "";
  }

  /// The switches stay as they are.
  void Restart(std::shared_ptr<const Version> version, const Json& setup) {
    const Switches on = player_ ? player_->SwitchesOn() : Switches{};
    const auto seed = static_cast<std::uint64_t>(NumberOr(At(setup, "seed"), 1, 0, 1e15));
    const Json& rate = At(setup, "rate");
    player_ = std::make_unique<Player>(
        std::move(version), seed,
        rate.is_number() ? std::optional{std::round(NumberOr(rate, 0, 1, kMostRate))}
                         : std::nullopt);
    player_->SetSwitches(on);
    for (const Word& word : player_->Latest()->values) {
      const std::string& name = word.name;
      if (const Json& value = At(At(setup, "values"), name.c_str()); value.is_number())
        player_->Command("set " + name + ' ' + ScriptNumber(value));
    }
  }

  std::string Seek(const Json& request) {
    const Json& time = At(request, "time");
    const auto tick = static_cast<long long>(NumberOr(At(request, "tick"), 0, 0, 1e15));
    if (player_) player_->Seek(time.is_number() ? player_->TickNearest(time.get<double>()) : tick);
    if (trace_) {
      const long long entry = time.is_number() ? trace_->TickNearest(time.get<double>()) : tick;
      cursor_ = std::min(static_cast<std::size_t>(entry), trace_->entries.size() - 1);
    }
    return "";
  }

  std::string Play(const std::string& verb, const Json& request, Json& reply) {
    const std::string name = TextOf(At(request, "name"));
    if (verb == "tick")
      return player_->Tick(std::llround(NumberOr(At(request, "count"), 1, 1, 10'000)));
    if (verb == "set")
      return player_->Command("set " + name + ' ' + ScriptNumber(At(request, "value")));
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
      Restart(player_->Latest(), At(request, "setup"));
    } else if (verb == "script") {
      reply["text"] = TestScript{*player_, usage_}.text;
    } else {
      return "there is no request " + Quoted(verb);
    }
    return "";
  }

  const lsp::Workspace& workspace_;
  std::unique_ptr<Player> player_;  ///< Null unless a file is being played.
  std::unique_ptr<Trace> trace_;    ///< Null unless a trace is being shown.
  std::size_t cursor_ = 0;          ///< Among the trace's entries.
  std::string usage_;               ///< The command that runs the player's script.
};

}  // namespace

Answer StartSession(const lsp::Workspace& workspace) {
  return [session = std::make_shared<Session>(workspace)](const Json& request) {
    return session->Answer(request);
  };
}

}  // namespace tool::play
