// `stance lsp`: takes each message of the Language Server Protocol to what answers it.

#include <stance/inspect/diagrams.hpp>

#include "../play/session.hpp"
#include "completion.hpp"
#include "serve.hpp"

namespace tool::lsp {
namespace {

enum class ErrorCode {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  RequestFailed = -32803,
};

Json Result(Json result) { return {{"result", std::move(result)}}; }
Json Error(ErrorCode code, const std::string& message) {
  return {{"error", {{"code", static_cast<int>(code)}, {"message", message}}}};
}

class Server {
 public:
  explicit Server(std::function<void(const std::string&)> send) : send_{std::move(send)} {}

  /// Returns the exit code, once there is one.
  std::optional<int> Take(const std::string& body) {
    const Json message = ParseMessage(body);
    const std::string method = TextOf(At(message, "method"));
    const Json& id = At(message, "id");
    if (method == "exit") return phase_ == Phase::ShutDown ? 0 : 1;
    if (message.is_discarded()) {
      Reply(nullptr, Error(ErrorCode::ParseError, "the message is not JSON"));
    } else if (method.empty()) {
      const bool isResponse = message.contains("result") || message.contains("error");
      if (!isResponse) Reply(id, Error(ErrorCode::InvalidRequest, "the message has no method"));
    } else if (message.contains("id")) {
      Reply(id, Answer(method, At(message, "params")));
    } else if (phase_ == Phase::Running) {
      Notice(method, At(message, "params"));
    }
    return std::nullopt;
  }

 private:
  enum class Phase { New, Running, ShutDown };

  void WriteMessage(Json message) const {
    message["jsonrpc"] = "2.0";
    send_(message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  void Reply(const Json& id, Json reply) const {
    reply["id"] = id;
    WriteMessage(std::move(reply));
  }

  static std::string PathIn(const Json& params) {
    return PathOf(TextOf(At(At(params, "textDocument"), "uri")));
  }

  static std::string RootOf(const Json& folder) { return PathOf(TextOf(At(folder, "uri")) + '/'); }

  /// What the client said of itself there, or null.
  [[nodiscard]] const Json& Client(std::initializer_list<const char*> keys) const {
    const Json* found = &client_;
    for (const char* const key : keys) found = &At(*found, key);
    return *found;
  }

  /// So that a base or a list of names that changes on disk is noticed.
  void RegisterWatchers() const {
    if (Client({"workspace", "didChangeWatchedFiles", "dynamicRegistration"}) != true) return;
    const Json watchers =
        Json::array({{{"globPattern", "**/*.fsm"}}, {{"globPattern", "**/*.names"}}});
    const Json registration{{"id", "files"},
                            {"method", "workspace/didChangeWatchedFiles"},
                            {"registerOptions", {{"watchers", watchers}}}};
    WriteMessage({{"id", "watch"},
                  {"method", "client/registerCapability"},
                  {"params", {{"registrations", Json::array({registration})}}}});
  }

  Json Initialize(const Json& params) {
    phase_ = Phase::Running;
    client_ = At(params, "capabilities");
    workspace_.hasDisk = At(At(params, "initializationOptions"), "hasDisk") != false;
    for (const Json& folder : At(params, "workspaceFolders"))
      workspace_.roots.insert(RootOf(folder));
    if (const std::string root = TextOf(At(params, "rootUri"));
        workspace_.roots.empty() && !root.empty())
      workspace_.roots.insert(RootOf({{"uri", root}}));
    constexpr int kWholeText = 1;
    // Not after `>`, as a space follows it. VS Code would filter that answer by the space and the
    // next letters, if they were typed before it came, and would then not ask again.
    const Json triggers = Json::array({".", "[", "("});
    const Json capabilities{
        {"positionEncoding", "utf-16"},
        {"textDocumentSync", {{"openClose", true}, {"change", kWholeText}, {"save", true}}},
        {"completionProvider", {{"triggerCharacters", triggers}}},
        {"codeActionProvider",
         TakesQuickFixes() ? Json{{"codeActionKinds", Json::array({"quickfix"})}} : Json(false)},
        {"renameProvider", Client({"textDocument", "rename", "prepareSupport"}) == true
                               ? Json{{"prepareProvider", true}}
                               : Json(true)},
        {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}},
        {"definitionProvider", true},
        {"referencesProvider", true},
        {"hoverProvider", true},
        {"documentSymbolProvider", true}};
    return Result({{"capabilities", capabilities}, {"serverInfo", {{"name", "stance"}}}});
  }

  [[nodiscard]] bool TakesQuickFixes() const {
    return Client({"textDocument", "codeAction", "codeActionLiteralSupport"}).is_object();
  }

  /// A tree, or for a client that takes none, a list.
  [[nodiscard]] Json Outline(const Analysis& analysis, const Json& uri) const {
    Json tree = DocumentOutline(analysis);
    if (Client({"textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport"}) == true)
      return tree;
    Json list = Json::array();
    const auto add = [&](const auto& self, const Json& symbols, const Json& container) -> void {
      for (const Json& symbol : symbols) {
        list.push_back({{"name", symbol["name"]},
                        {"kind", symbol["kind"]},
                        {"containerName", container},
                        {"location", {{"uri", uri}, {"range", symbol["range"]}}}});
        self(self, symbol["children"], symbol["name"]);
      }
    };
    add(add, tree, "");
    return list;
  }

  Json Answer(const std::string& method, const Json& params) {
    if (phase_ == Phase::New) {
      return method == "initialize"
                 ? Initialize(params)
                 : Error(ErrorCode::ServerNotInitialized, "send 'initialize' first");
    }
    if (phase_ == Phase::ShutDown || method == "initialize")
      return Error(ErrorCode::InvalidRequest, Quoted(method) + " comes too late");
    if (method == "shutdown") {
      phase_ = Phase::ShutDown;
      return Result(nullptr);
    }
    if (method == "stance/play") return Result(play_(params));
    const std::string feature = method.starts_with("textDocument/") ? method.substr(13) : "";
    const std::set<std::string> features{"completion", "codeAction", "rename", "prepareRename",
                                         "definition", "references", "hover",  "documentSymbol"};
    if (!features.contains(feature) && method != "stance/diagram")
      return Error(ErrorCode::MethodNotFound, "there is no method " + Quoted(method));
    if (PathIn(params).empty()) return Error(ErrorCode::InvalidParams, "name a document");

    const Analysis analysis = workspace_.Analyse(PathIn(params));
    if (method == "stance/diagram")
      return Result({{"dot", stance::ToDot(analysis.script.definition)}});
    if (feature == "documentSymbol")
      return Result(Outline(analysis, workspace_.UriFor(PathIn(params))));
    const Lines& lines = analysis.LinesOf(0);
    const auto place = lines.SpanAt(feature == "codeAction" ? At(At(params, "range"), "start")
                                                            : At(params, "position"));
    if (!place) return Error(ErrorCode::InvalidParams, "give a position");
    if (feature == "completion") return Result(Complete(workspace_, analysis, *place));
    if (feature == "codeAction") {
      const Json& only = At(At(params, "context"), "only");
      const auto isOurs = [](const Json& kind) { return kind == "quickfix" || kind == ""; };
      if (only.is_array() && std::none_of(only.begin(), only.end(), isOurs))
        return Result(Json::array());
      return Result(QuickFixes(analysis, workspace_, place->line,
                               lines.SpanAt(At(At(params, "range"), "end")).value_or(*place).line));
    }
    return AnswerOfSymbol(feature, params, analysis, *place);
  }

  [[nodiscard]] Json AnswerOfSymbol(const std::string& feature, const Json& params,
                                    const Analysis& analysis, Span place) const {
    const Symbols symbols{analysis};
    const Symbol* const symbol = symbols.At(place);
    if (symbol == nullptr) return Result(nullptr);
    const Json range = analysis.LinesOf(0).Range(symbol->span);
    if (feature == "definition") return Result(Definition(*symbol, symbols, analysis, workspace_));
    if (feature == "hover") {
      const Json& formats = Client({"textDocument", "hover", "contentFormat"});
      const bool isMarkdown = std::count(formats.begin(), formats.end(), "markdown") != 0;
      return Result({{"contents",
                      {{"kind", isMarkdown ? "markdown" : "plaintext"},
                       {"value", HoverText(*symbol, analysis, isMarkdown)}}},
                     {"range", range}});
    }
    if (feature == "references") {
      const bool withDefinitions = At(At(params, "context"), "includeDeclaration") != false;
      return Result(FindUses(*symbol, PathIn(params), workspace_, withDefinitions).locations);
    }
    if (symbol->IsOfGame())
      return Error(ErrorCode::RequestFailed,
                   Quoted(symbol->name) + " is the game's name, so a programmer must rename it");
    return feature == "prepareRename"
               ? Result(range)
               : Rename(*symbol, PathIn(params), TextOf(At(params, "newName")));
  }

  [[nodiscard]] Json Rename(const Symbol& symbol, const std::string& path,
                            const std::string& name) const {
    const bool isConstant =
        symbol.kind == Symbol::Kind::Constant || symbol.kind == Symbol::Kind::Parameter;
    if (!IsName(name, false) || name.size() > stance::kMaxNameBytes ||
        (isConstant && LineReader{name}.TakeNumber())) {
      return Error(ErrorCode::InvalidParams, "a name is one word of letters, digits and '_'");
    }
    if (!isConstant && (Lowered(name) == "anystate" || FindBuiltInTarget(name))) {
      return Error(ErrorCode::InvalidParams, Quoted(name) + " has a meaning already");
    }
    const Uses uses = FindUses(symbol, path, workspace_, true, name);
    if (!uses.obstacle.empty()) return Error(ErrorCode::RequestFailed, uses.obstacle);
    Json changes = Json::object();
    for (const Json& location : uses.locations) {
      changes[TextOf(location["uri"])].push_back({{"range", location["range"]}, {"newText", name}});
    }
    return Result({{"changes", changes}});
  }

  void Notice(const std::string& method, const Json& params) {
    const std::string path = PathIn(params);
    const std::string uri = TextOf(At(At(params, "textDocument"), "uri"));
    if (method == "initialized") return RegisterWatchers();
    if (method == "workspace/didChangeWorkspaceFolders") {
      for (const Json& folder : At(At(params, "event"), "removed"))
        workspace_.roots.erase(RootOf(folder));
      for (const Json& folder : At(At(params, "event"), "added"))
        workspace_.roots.insert(RootOf(folder));
    } else if (method == "textDocument/didOpen" && !path.empty()) {
      workspace_.open[path] = {
          uri, std::make_shared<const std::string>(TextOf(At(At(params, "textDocument"), "text")))};
    } else if (method == "textDocument/didChange" && workspace_.open.contains(path)) {
      for (const Json& change : At(params, "contentChanges")) {
        if (At(change, "text").is_string())
          workspace_.open[path].Replace(At(change, "range"), TextOf(change["text"]));
      }
    } else if (method == "textDocument/didClose" && workspace_.open.erase(path) != 0) {
      Publish(uri, Json::array());
    } else if (method != "textDocument/didSave" && method != "workspace/didChangeWatchedFiles") {
      return;
    }
    // Any other open file may extend or include that one. The changed one comes first.
    if (workspace_.open.contains(path)) Check(path);
    for (const auto& [other, file] : workspace_.open) {
      if (other != path && (path.empty() || HasAnyOf(*file.text, {"extends", "include"})))
        Check(other);
    }
  }

  void Check(const std::string& path) const {
    Json diagnostics = Json::array();
    const Analysis analysis = workspace_.Analyse(path);
    // Away from the disk, a base or an included file can't be found, and every message would be
    // wrong.
    if (IsOnDisk(path) || (!analysis.Source().base && analysis.Source().includes.empty())) {
      for (Problem& problem : FindProblems(analysis, workspace_)) {
        if (Client({"textDocument", "publishDiagnostics", "relatedInformation"}) != true)
          problem.diagnostic.erase("relatedInformation");
        diagnostics.push_back(std::move(problem.diagnostic));
      }
    }
    Publish(workspace_.UriFor(path), diagnostics);
  }

  void Publish(const std::string& uri, const Json& diagnostics) const {
    WriteMessage({{"method", "textDocument/publishDiagnostics"},
                  {"params", {{"uri", uri}, {"diagnostics", diagnostics}}}});
  }

  std::function<void(const std::string&)> send_;
  Workspace workspace_;
  play::Answer play_ = play::StartSession(workspace_);
  Json client_;  ///< Its capabilities.
  Phase phase_ = Phase::New;
};

}  // namespace

Receive StartServer(std::function<void(const std::string&)> send) {
  return [server = std::make_shared<Server>(std::move(send))](const std::string& body) {
    return server->Take(body);
  };
}

}  // namespace tool::lsp
