#include "tools/server/tag_api.h"

#include <fmt/ranges.h>

#include <deque>
#include <map>
#include <ranges>
#include <vector>

#include "compiler/importers/cldr/locales.h"
#include "runtime/document/schema_json.h"
#include "runtime/io/json_lines.h"
#include "runtime/text/unicode.h"
#include "tools/batch/request_time_parser.h"
#include "tools/server/json_list.h"

namespace timesmith {
namespace {

constexpr std::string_view kJsonLinesType = "application/x-ndjson";

// A server runs long enough for cached machine code to pay, but must not stall to generate any.
constexpr uint64_t kExpectedBytes = uint64_t{64} << 20;

std::string GetParameter(const Request& request, const std::string& name) {
  const auto parameter = request.parameters.find(name);
  return parameter == request.parameters.end() ? "" : parameter->second;
}

// `lines` must end with a JSON object that has a member.
void AddMemberToLastObject(std::string& lines, std::string_view key, std::string_view value) {
  std::string member = fmt::format(R"(, "{}": )", key);
  AppendJsonString(member, value);
  lines.insert(lines.rfind('}'), member);
}

// What one thread needs for a request.
class RequestWorker {
 public:
  explicit RequestWorker(TaggerPool& pool) : pool_(pool), worker_(pool) {}

  // `names` has the syntax of `--layers`; empty selects the layers of the options. Throws an Error
  // for an unknown layer.
  void SetLayers(std::string_view names) {
    layers_.clear();
    for (const auto name : std::views::split(names, ','))
      layers_.emplace_back(Trim(std::string_view(name)));
    if (layers_.empty()) layers_ = pool_.options().layers;
    SelectLayers(pool_.default_pack().schema(), layers_);
  }

  const Schema& GetSchema(const std::string& language) {
    Document document;
    if (pool_.options().pack.empty() && !language.empty() && !IsUndeterminedLanguage(language)) {
      document.language = ResolveLanguage(language);
      if (document.language.empty())
        throw HttpError(Status::kNotFound, "no pack exists for the language '{}'", language);
    }
    return worker_.GetDocumentTagger(document).pack().schema();
  }

  std::string TagDocument(std::string_view json) {
    std::string out;
    AppendResult(json, 1, out);
    return out;
  }

  std::string TagList(std::string_view json) {
    std::string out = "[";
    for (size_t number = 1; const std::string_view element : SplitJsonList(json)) {
      if (number > 1) out.insert(out.size() - 1, ",");
      if (element.starts_with('{')) {
        AppendResultOrError(element, number, out);
      } else {
        document_ = {};
        AppendError(
            Error(ErrorCode::kInvalidInput, "element {} of the list is not a JSON object", number),
            number, out);
      }
      ++number;
    }
    return out + "]\n";
  }

  std::string TagLines(std::string_view lines) {
    std::string out;
    for (size_t number = 1; !lines.empty(); ++number) {
      if (const std::string_view line = TakeLine(lines); !Trim(line).empty())
        AppendResultOrError(line, number, out);
    }
    return out;
  }

 private:
  void SetDefaultId(size_t number) {
    if (!document_.id.empty()) return;
    document_.id = std::to_string(number);
    document_.id_is_number = true;
  }

  // The pool caches an entry for each code that it sees, and clients can send any number of codes.
  // So it sees only supported languages. Returns an empty string for any other.
  std::string ResolveLanguage(const std::string& code) {
    constexpr size_t kMaxCodeCount = 256;
    constexpr size_t kMaxCodeLength = 64;
    if (code.size() > kMaxCodeLength)
      throw Error(ErrorCode::kInvalidInput, R"("lang" has {} bytes; the maximum is {})",
                  code.size(), kMaxCodeLength);
    if (languages_.size() > kMaxCodeCount) languages_.clear();
    const auto [cached, is_new] = languages_.try_emplace(code);
    if (is_new) cached->second = pool_.installation().FindLanguage(code).value_or("");
    return cached->second;
  }

  void AppendResult(std::string_view json, size_t number, std::string& out) {
    reader_.Read(json, fields_, parse_time_, document_);
    SetDefaultId(number);
    const std::string requested_language = pool_.options().pack.empty() ? document_.language : "";
    bool is_unsupported = false;
    if (!requested_language.empty() && requested_language != kAutoDetect) {
      document_.language = ResolveLanguage(requested_language);
      is_unsupported = document_.language.empty() && !IsUndeterminedLanguage(requested_language);
    }
    if (is_unsupported) document_.language = pool_.options().language;
    worker_.DetectLanguage(document_);
    Tagger& tagger = worker_.GetDocumentTagger(document_);
    const LayerSelection selection = SelectLayers(tagger.pack().schema(), layers_);
    tagger.SetLayers(selection.layers);
    WriteJsonLine(document_, worker_.Tag(document_), out);

    std::vector<std::string> warnings;
    if (is_unsupported) {
      warnings.push_back(fmt::format("no pack for {}: tagged as {}", requested_language,
                                     pool_.options().language));
    }
    for (const std::string& layer : selection.missing_layers)
      warnings.push_back(fmt::format("layer '{}' is empty: the pack has no rules for it", layer));
    if (!warnings.empty())
      AddMemberToLastObject(out, "warning", fmt::format("{}", fmt::join(warnings, "; ")));
  }

  void AppendResultOrError(std::string_view json, size_t number, std::string& out) {
    try {
      AppendResult(json, number, out);
    } catch (const Error& error) {
      AppendError(error, number, out);
    }
  }

  void AppendError(const Error& error, size_t number, std::string& out) {
    SetDefaultId(number);
    WriteJsonError(document_, error.what(), out);
    AddMemberToLastObject(out, "code", kErrorCodeNames[Index(error.code())]);
  }

  TaggerPool& pool_;
  TaggerPool::Worker worker_;
  const RecordFields fields_{.declared_domains = pool_.default_pack().schema().domains};
  JsonLineReader reader_;
  Document document_;
  std::vector<std::string> layers_;
  std::map<std::string, std::string> languages_;
  TimeParser parse_time_ =
      [this, parse = MakeRequestTimeParser(pool_.installation(), pool_.options().language)](
          std::string_view value, const std::string& language) {
        return parse(value, language.empty() ? language : ResolveLanguage(language));
      };
};

}  // namespace

class TagApi::WorkerPool {
 public:
  WorkerPool(const Installation& installation, const TaggingOptions& options)
      : pool_(installation, options) {
    pool_.ExpectBytes(kExpectedBytes);
  }

  // The worker returns to the pool when the pointer is destroyed.
  std::shared_ptr<RequestWorker> LeaseWorker() {
    const std::scoped_lock lock(mutex_);
    if (idle_workers_.empty()) idle_workers_.push_back(&workers_.emplace_back(pool_));
    RequestWorker* worker = idle_workers_.back();
    idle_workers_.pop_back();
    return {worker, [this](RequestWorker* released) {
              const std::scoped_lock release_lock(mutex_);
              idle_workers_.push_back(released);
            }};
  }

 private:
  TaggerPool pool_;
  std::mutex mutex_;
  std::deque<RequestWorker> workers_;
  std::vector<RequestWorker*> idle_workers_;
};

void TagApi::Load() {
  auto loaded = std::make_shared<WorkerPool>(installation_, options_);
  const std::scoped_lock lock(mutex_);
  worker_pool_ = std::move(loaded);
}

std::shared_ptr<TagApi::WorkerPool> TagApi::GetWorkerPool() {
  const std::scoped_lock lock(mutex_);
  if (!worker_pool_) {
    throw HttpError(
        Status::kConflict,
        Error(ErrorCode::kInvalidRules, "the pack has errors").WithHint("fix them and save"));
  }
  return worker_pool_;
}

Response TagApi::GetSchema(const Request& request) {
  const std::shared_ptr<WorkerPool> pool = GetWorkerPool();
  const std::shared_ptr<RequestWorker> worker = pool->LeaseWorker();
  return {FormatSchemaJson(worker->GetSchema(GetParameter(request, "lang"))) + '\n'};
}

Response TagApi::Tag(const Request& request) {
  const std::shared_ptr<WorkerPool> pool = GetWorkerPool();
  const std::shared_ptr<RequestWorker> worker = pool->LeaseWorker();
  worker->SetLayers(GetParameter(request, "layers"));
  if (request.type == kJsonLinesType) return {worker->TagLines(request.body), kJsonLinesType};
  const std::string_view body = Trim(request.body);
  if (body.starts_with('[')) return {worker->TagList(body)};
  if (!body.starts_with('{') || !body.ends_with('}'))
    throw Error(ErrorCode::kInvalidInput,
                R"(the request body must be a JSON object with a "text", or a list of those)");
  return {worker->TagDocument(body)};
}

}  // namespace timesmith
