#include "tools/server/serve.h"

#include <algorithm>
#include <array>

#include "runtime/io/json_lines.h"
#include "tools/project/embedded.h"
#include "tools/server/guards.h"
#include "tools/server/workbench.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCallPrefix = "/workbench/";

// Each tab may have six slow calls in progress, and the call that cancels one needs a thread too.
constexpr unsigned kMinWorkbenchThreads = 20;

struct PageFile {
  std::string_view path;
  std::string_view file;
  std::string_view type;
};

constexpr auto kPageFiles = std::to_array<PageFile>({
    {"/", "index.html", "text/html; charset=utf-8"},
    {"/main.js", "main.js", "text/javascript; charset=utf-8"},
    {"/main.css", "main.css", "text/css; charset=utf-8"},
});

Response MakeErrorResponse(Status status, const Error& error) {
  std::string body = R"({"error": )";
  AppendJsonString(body, error.what());
  body += fmt::format(R"(, "code": "{}")", kErrorCodeNames[Index(error.code())]);
  return {.body = body + "}\n", .status = status};
}

template <class Handler>
Response RequireMethod(const Request& request, std::string_view method, Handler handler) {
  if (request.method == method) return handler();
  Response response =
      MakeErrorResponse(Status::kMethodNotAllowed,
                        Error(ErrorCode::kInvalidInput, "path '{}' accepts only the method {}",
                              request.path, method));
  response.allowed_method = method;
  return response;
}

class Router {
 public:
  Router(const Installation& installation, const ServeJob& job)
      : job_(job),
        page_directory_(installation.data_directory() / "workbench"),
        api_(installation, job.tagging) {
    if (job.api_only) {
      api_.Load();
    } else {
      workbench_.emplace(installation, job, api_);
    }
  }

  const std::string& token() const { return token_; }

  Response HandleRequest(const Request& request) {
    try {
      RequireSameOrigin(request, job_.host_names);
      return Route(request);
    } catch (const HttpError& error) {
      return MakeErrorResponse(error.status(), error);
    } catch (const Error& error) {
      const bool is_internal = error.code() == ErrorCode::kInternal;
      return MakeErrorResponse(is_internal ? Status::kInternalServerError : Status::kBadRequest,
                               error);
    } catch (const fs::filesystem_error& error) {
      return MakeErrorResponse(
          Status::kBadRequest,
          Error(ErrorCode::kIo, "cannot access the requested path: {}", error.code().message()));
    } catch (const std::exception& error) {
      return MakeErrorResponse(Status::kInternalServerError,
                               Error(ErrorCode::kInternal, "{}", error.what()));
    }
  }

 private:
  Response Route(const Request& request) {
    if (request.path == "/v1/tag")
      return RequireMethod(request, "POST", [&] { return GetCurrentApi().Tag(request); });
    if (request.path == "/v1/schema")
      return RequireMethod(request, "GET", [&] { return GetCurrentApi().GetSchema(request); });
    if (request.path == "/v1/openapi.json")
      return RequireMethod(request, "GET", [] {
        return Response{std::string(GetEmbeddedFile("api/openapi.json"))};
      });
    if (workbench_ && request.path.starts_with(kCallPrefix))
      return RequireMethod(request, "POST", [&] { return HandleWorkbenchCall(request); });
    const auto* file = std::ranges::find(kPageFiles, request.path, &PageFile::path);
    if (workbench_ && file != kPageFiles.end())
      return RequireMethod(request, "GET", [&] { return ReadPageFile(*file); });
    throw HttpError(Status::kNotFound, "unknown path '{}'; /v1/openapi.json describes the API",
                    request.path);
  }

  TagApi& GetCurrentApi() {
    if (workbench_) workbench_->RefreshApi();
    return api_;
  }

  Response HandleWorkbenchCall(const Request& request) {
    RequireToken(request, token_);
    // No form can send this type.
    if (request.type != kJsonType)
      throw HttpError(Status::kUnsupportedMediaType, "Content-Type is '{}'; expected {}",
                      request.type, kJsonType);
    return {workbench_->HandleCall(request.path.substr(kCallPrefix.size()), request.body)};
  }

  Response ReadPageFile(const PageFile& file) const {
    if (!fs::exists(page_directory_ / file.file))
      throw HttpError(
          Status::kNotFound,
          "the workbench's page was not built; install Node.js and npm, and build again");
    return {ReadFile(page_directory_ / file.file), file.type};
  }

  const ServeJob& job_;
  const std::string token_ = GenerateToken();
  fs::path page_directory_;
  TagApi api_;
  std::optional<Workbench> workbench_;
};

}  // namespace

void Serve(const Installation& installation, const ServeJob& job,
           const std::function<void(const std::string&)>& on_ready) {
  ListenOptions listening = job.listening;
  const std::string& host = listening.host;
  if (!job.api_only && !IsLoopback(host))
    throw Error(ErrorCode::kInvalidArgument,
                "--host '{}' is not a loopback address, and needs --api-only: the workbench writes "
                "files and has no TLS",
                host);
  listening.threads = std::max(job.tagging.threads, job.api_only ? 1 : kMinWorkbenchThreads);
  Router router(installation, job);
  ServeHttp(
      listening, [&](const Request& request) { return router.HandleRequest(request); },
      [&](uint16_t port) {
        const bool needs_brackets = host.contains(':');
        on_ready(fmt::format("http://{}:{}/{}", needs_brackets ? '[' + host + ']' : host, port,
                             job.api_only ? "" : "?token=" + router.token()));
      });
}

}  // namespace timesmith
