// One thread serves the editor. It compiles whenever no message is pending. After kDebounceDelay
// without input it also runs the lint analyses and the examples.
#include "tools/lsp/server.h"

#include <utility>

#include "compiler/formatter/highlight.h"
#include "compiler/lint/check_pack.h"
#include "runtime/base/error.h"
#include "tools/authoring/examples.h"
#include "tools/lsp/requests.h"

namespace timesmith {
namespace lsp {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kDebounceDelay(250);

// JSON-RPC and LSP error codes.
constexpr int kParseError = -32700;
constexpr int kInvalidRequest = -32600;
constexpr int kMethodNotFound = -32601;
constexpr int kInvalidParams = -32602;
constexpr int kServerNotInitialized = -32002;
constexpr int kRequestFailed = -32803;

Json MakeCapabilities() {
  constexpr int kFullSync = 1;
  return {{"textDocumentSync", {{"openClose", true}, {"change", kFullSync}, {"save", true}}},
          {"completionProvider", {{"triggerCharacters", {"%", "@", "\"", "{"}}}},
          {"hoverProvider", true},
          {"definitionProvider", true},
          {"referencesProvider", true},
          {"renameProvider", {{"prepareProvider", true}}},
          {"documentSymbolProvider", true},
          {"documentFormattingProvider", true},
          {"codeActionProvider", true},
          {"inlayHintProvider", true},
          {"semanticTokensProvider",
           {{"legend", {{"tokenTypes", kHighlightKindNames}, {"tokenModifiers", Json::array()}}},
            {"full", true}}}};
}

class Server {
 public:
  explicit Server(const Installation& installation) : workspace_(installation) {}

  bool Run() {
    while (const std::optional<std::string> bytes = channel_.Read()) {
      const Json message = Json::parse(*bytes, nullptr, false);
      if (message.is_object() && message.contains("method") && message["method"] == "exit") break;
      Handle(message);
      for (auto& [directory, project] : workspace_.projects()) UpdateProject(directory, project);
    }
    return state_ == State::kShutDown;
  }

 private:
  enum class State : uint8_t { kUninitialized, kRunning, kShutDown };

  static void SendError(const Json& id, int code, std::string_view text) {
    Channel::Write({{"id", id}, {"error", {{"code", code}, {"message", text}}}});
  }

  static void Notify(std::string_view method, Json params) {
    Channel::Write({{"method", method}, {"params", std::move(params)}});
  }
  static void Log(std::string_view text) {
    Notify("window/logMessage", {{"type", 1}, {"message", text}});
  }

  void Handle(const Json& message) {
    if (message.is_discarded())
      return SendError(nullptr, kParseError, "the message is not valid JSON");
    if (!message.is_object())
      return SendError(nullptr, kInvalidRequest, "the message is not a JSON object");
    // The response to a request of the server.
    if (message.contains("result") || message.contains("error")) return;
    const Json id = message.value("id", Json());
    if (!message.value("method", Json()).is_string())
      return SendError(id, kInvalidRequest, R"(the message has no string "method")");
    const std::string method = message["method"];
    const Json params = message.value("params", Json());
    try {
      if (message.contains("id")) return HandleRequest(id, method, params);
      if (state_ == State::kRunning) HandleNotification(method, params);
    } catch (const std::exception& error) {
      if (!message.contains("id")) return Log(error.what());
      const bool has_invalid_params = dynamic_cast<const Json::exception*>(&error) != nullptr;
      SendError(id, has_invalid_params ? kInvalidParams : kRequestFailed, error.what());
    }
  }

  void HandleRequest(const Json& id, const std::string& method, const Json& params) {
    if (state_ == State::kShutDown)
      return SendError(id, kInvalidRequest, "received " + method + " after shutdown");
    if (state_ == State::kUninitialized && method != "initialize")
      return SendError(id, kServerNotInitialized, "received " + method + " before initialize");
    if (state_ == State::kRunning && method == "initialize")
      return SendError(id, kInvalidRequest, "received initialize twice");
    const std::optional<Json> result = Dispatch(method, params);
    if (!result) return SendError(id, kMethodNotFound, "unknown method " + method);
    Channel::Write({{"id", id}, {"result", *result}});
  }

  void Close(const std::string& uri) {
    workspace_.Close(uri);
    if (std::optional<Project> project = workspace_.RemoveVirtualProject(uri)) {
      project->diagnostics.clear();
      Publish(*project);
    }
  }

  void HandleNotification(const std::string& method, const Json& params) {
    const auto uri = [&] { return params.at("textDocument").at("uri").get<std::string>(); };
    if (method == "textDocument/didOpen")
      workspace_.Edit(uri(), params.at("textDocument").at("text").get<std::string>());
    if (method == "textDocument/didChange") {
      for (const Json& change : params.at("contentChanges"))
        workspace_.Edit(uri(), change.at("text").get<std::string>());
    }
    if (method == "textDocument/didClose") Close(uri());
    if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles")
      workspace_.Invalidate();
  }

  std::optional<Json> Dispatch(const std::string& method, const Json& params) {
    static const std::map<std::string, Json (*)(const Request&)> kHandlers = {
        {"textDocument/codeAction", HandleCodeAction},
        {"textDocument/completion", HandleCompletion},
        {"textDocument/definition", HandleDefinition},
        {"textDocument/documentSymbol", HandleDocumentSymbol},
        {"textDocument/formatting", HandleFormatting},
        {"textDocument/hover", HandleHover},
        {"textDocument/inlayHint", HandleInlayHint},
        {"textDocument/prepareRename", HandlePrepareRename},
        {"textDocument/references", HandleReferences},
        {"textDocument/rename", HandleRename},
        {"textDocument/semanticTokens/full", HandleSemanticTokens}};
    if (method == "initialize") {
      const auto refresh_support = "/capabilities/workspace/inlayHint/refreshSupport"_json_pointer;
      supports_hint_refresh_ = params.contains(refresh_support) && params[refresh_support] == true;
      state_ = State::kRunning;
      return std::optional<Json>(std::in_place, Json{{"capabilities", MakeCapabilities()},
                                                     {"serverInfo", {{"name", "timesmith"}}}});
    }
    if (method == "shutdown") {
      state_ = State::kShutDown;
      return std::optional<Json>(std::in_place);
    }
    const auto handler = kHandlers.find(method);
    if (handler == kHandlers.end()) return std::nullopt;
    const fs::path file =
        workspace_.ResolveUri(params.at("textDocument").at("uri").get<std::string>());
    const std::string& text = workspace_.GetText(file);
    Project& project = workspace_.GetProject(file);
    // A quick fix must apply to the current text.
    if (handler->second == HandleCodeAction) Check(project);
    return std::optional<Json>(std::in_place,
                               handler->second({workspace_, project, file, text, params}));
  }

  void UpdateProject(const fs::path& directory, Project& project) {
    if (state_ != State::kRunning || channel_.WaitForInput({})) return;
    try {
      workspace_.Refresh(directory, project);
      if (!project.is_checked &&
          (!project.unit().result.pack || !channel_.WaitForInput(kDebounceDelay)))
        Check(project);
    } catch (const std::exception& error) {
      project.diagnostics.clear();
      Publish(project);
      Log(error.what());
    }
  }

  void Check(Project& project) {
    if (std::exchange(project.is_checked, true)) return;
    project.diagnostics = CheckPack(project.unit());
    if (project.unit().result.pack)
      Append(project.diagnostics, RunExamples(project.unit()).failures);
    Publish(project);
    if (supports_hint_refresh_)
      Channel::Write({{"id", ++last_request_id_}, {"method", "workspace/inlayHint/refresh"}});
  }

  void Publish(Project& project) const {
    std::map<fs::path, Json> lists;
    for (const fs::path& file : std::exchange(project.published_files, {}))
      lists[file] = Json::array();
    for (const Diagnostic& diagnostic : project.diagnostics)
      lists[*project.published_files.insert(Canonical(diagnostic.position.file)).first].push_back(
          SerializeDiagnostic(workspace_, diagnostic));
    for (const auto& [file, list] : lists)
      Notify("textDocument/publishDiagnostics",
             {{"uri", workspace_.GetUri(file)}, {"diagnostics", list}});
  }

  Channel channel_;
  Workspace workspace_;
  bool supports_hint_refresh_ = false;
  State state_ = State::kUninitialized;
  int last_request_id_ = 0;
};

}  // namespace
}  // namespace lsp

bool RunLanguageServer(const Installation& installation) { return lsp::Server(installation).Run(); }

}  // namespace timesmith
