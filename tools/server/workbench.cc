#include "tools/server/workbench.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <utility>

#include "compiler/importers/cldr/locales.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "tools/authoring/eval_session.h"
#include "tools/server/gold_calls.h"
#include "tools/server/guards.h"
#include "tools/server/profile_call.h"
#include "tools/server/rule_calls.h"

namespace timesmith {

namespace fs = std::filesystem;

class Workbench::Session {
 public:
  Session(const Installation& installation, const ServeJob& job, TagApi& api)
      : installation_(installation), job_(job), api_(api) {
    const TaggingOptions& tagging = job.tagging;
    if (!job.gold.paths.empty()) {
      gold_.emplace(
          gold_directory_.emplace(job.gold),
          job.baseline.empty() ? job.gold.paths[0] / "timesmith.baseline" : job.baseline,
          FormatOptionsLine(ValueMatch::kExact, tagging.resources),
          [this](const std::string& language) { return GetGoldPack(language); },
          [this]() -> EditSession& { return GetLanguagePack(job_.tagging.language); });
    }
    if (!tagging.pack.empty()) own_.emplace(installation, tagging.pack, tagging.resources, true);
    if (own_) api_version_ = own_->ComputeDiskVersion({});
    LoadApi();
  }

  Json HandleCall(std::string_view name, std::string_view body) {
    using RuleCall = Json (*)(EditSession&, const Call&);
    using GoldCall = Json (*)(GoldContext&, const Call&);
    static const std::map<std::string_view, RuleCall> kRuleCalls = {
        {"open", HandleOpenCall},      {"tag", HandleTagCall},
        {"check", HandleCheckCall},    {"explain", HandleExplainCall},
        {"why-not", HandleWhyNotCall}, {"example", HandleExampleCall},
        {"format", HandleFormatCall}};
    static const std::map<std::string_view, GoldCall> kGoldCalls = {
        {"documents", HandleListDocumentsCall},
        {"score", HandleScoreCall},
        {"accept", HandleAcceptCall},
        {"align", HandleAlignCall},
        {"save-document", HandleSaveDocumentCall},
        {"add-document", HandleAddDocumentCall}};
    const Call call(body, running_, job_.tagging.layers);
    if (name == "session") return DescribeSession();
    if (name == "versions") return GetDiskVersions(GetPack(call), call);
    if (name == "progress") return {{"fraction", running_.GetProgress(call.GetString("call"))}};
    if (name == "cancel") {
      running_.Cancel(call.GetString("call"));
      return Json::object();
    }
    if (name == "save") return Save(GetPack(call), call);
    if (name == "profile") return Profile(GetPack(call), call);
    if (kRuleCalls.contains(name)) return kRuleCalls.at(name)(GetPack(call), call);
    if (kGoldCalls.contains(name)) return kGoldCalls.at(name)(GetGoldContext(), call);
    throw HttpError(Status::kNotFound, "unknown workbench call '{}'", name);
  }

  void RefreshApi() {
    const std::unique_lock lock(api_mutex_, std::try_to_lock);
    const auto now = std::chrono::steady_clock::now();
    if (!own_ || !lock || now < next_api_check_) return;
    next_api_check_ = now + std::chrono::seconds(1);
    const std::string version = own_->ComputeDiskVersion({});
    if (std::exchange(api_version_, version) != version) LoadApi();
  }

 private:
  GoldContext& GetGoldContext() {
    if (!gold_) throw HttpError(Status::kNotFound, "the server was started without --gold");
    if (const std::shared_ptr<const Build> build = own_ ? own_->CompileOrFallBack({}, {}) : nullptr)
      gold_->directory.SetDeclaredDomains(build->pack().schema().domains);
    return *gold_;
  }

  // The built-in pack that "lang" names, or else the server's own pack.
  EditSession& GetPack(const Call& call) {
    const std::string code = call.GetStringOrEmpty("lang");
    if (code.empty() && own_) return *own_;
    return GetLanguagePack(code.empty() ? job_.tagging.language : code);
  }

  EditSession& GetLanguagePack(const std::string& code) {
    const std::optional<std::string> language = installation_.FindLanguage(code);
    if (!language) throw HttpError(Status::kNotFound, "unknown language '{}'", code);
    return GetBuiltInPack(*language);
  }

  // Chooses as `eval` does: the server's pack, or else that of the language or of --lang.
  GoldPack GetGoldPack(const std::string& code) {
    if (own_) return {*own_, ""};
    std::optional<std::string> language =
        code.empty() ? std::nullopt : installation_.FindLanguage(code);
    if (!language) language = installation_.FindLanguage(job_.tagging.language);
    const std::string& name = language.value();
    // The page lists "cldr:pl" as "pl".
    return {GetBuiltInPack(name), name.substr(name.find(':') + 1)};
  }

  EditSession& GetBuiltInPack(const std::string& language) {
    const std::scoped_lock lock(mutex_);
    return built_in_
        .try_emplace(language, installation_, installation_.GetLanguagePackName(language),
                     ResourceOptions(), false)
        .first->second;
  }

  void LoadApi() {
    if (!own_ || own_->Compile({})->unit.result.pack) api_.Load();
  }

  Json DescribeSession() const {
    const TaggingOptions& tagging = job_.tagging;
    const std::vector<std::string> written = installation_.ListLanguages();
    std::set<std::string> codes(written.begin(), written.end());
    for (std::string& code : ListCldrLanguages()) codes.insert(std::move(code));
    if (!own_) codes.insert(tagging.language);
    Json languages = Json::array();
    for (const std::string& code : codes) {
      languages.push_back({{"code", code},
                           {"name", GetEnglishName(code)},
                           {"written", std::ranges::contains(written, code)}});
    }
    const auto canonicalize = [](const fs::path& path) {
      return fs::exists(path) ? fs::canonical(path).native() : path.native();
    };
    return {{"pack", own_ ? canonicalize(tagging.pack) : ""},
            {"gold", gold_ ? canonicalize(job_.gold.paths[0]) : ""},
            {"lang", own_ ? "" : tagging.language},
            {"domain", tagging.domain},
            {"dct", tagging.creation_time ? ToTimex(*tagging.creation_time) : ""},
            {"domains", kBuiltInDomainNames},
            {"languages", std::move(languages)}};
  }

  Json Save(EditSession& pack, const Call& call) {
    const std::string version =
        pack.Save(call.GetString("path"), call.GetString("version"), call.GetString("text"));
    LoadApi();
    return {{"version", version}};
  }

  // The page polls this, and refreshes whatever has a new version.
  Json GetDiskVersions(EditSession& pack, const Call& call) {
    std::string gold_version;
    if (gold_)
      gold_version =
          GetGoldContext().directory.Read()->version + ComputeFileVersion(gold_->baseline);
    // The scores depend on the server's pack, even while the page shows another.
    if (gold_ && own_ && &pack != &*own_) gold_version += own_->ComputeDiskVersion({});
    return {{"rules", pack.ComputeDiskVersion(call.edits())}, {"gold", gold_version}};
  }

  Json Profile(EditSession& pack, const Call& call) {
    if (!call.GetFlag("gold"))
      return HandleProfileCall(pack, call, std::vector{call.ReadDocument()});
    const std::shared_ptr<const GoldSnapshot> snapshot = GetGoldContext().directory.Read();
    std::vector<Document> documents;
    std::vector<Document> other_documents;
    for (const auto* list : {&snapshot->reviewed, &snapshot->drafts}) {
      for (const GoldDocument& document : *list) {
        if (document.held_out) continue;
        const bool is_served = &GetGoldPack(document.document.language).pack == &pack;
        (is_served ? documents : other_documents).push_back(document.document);
      }
    }
    // Text in other languages is used only if the pack has none of its own.
    if (documents.empty()) documents = std::move(other_documents);
    return HandleProfileCall(pack, call, documents);
  }

  const Installation& installation_;
  const ServeJob& job_;
  TagApi& api_;
  std::optional<EditSession> own_;
  std::optional<GoldDirectory> gold_directory_;
  std::optional<GoldContext> gold_;
  RunningCalls running_;
  std::mutex api_mutex_;
  std::chrono::steady_clock::time_point next_api_check_;
  // The disk version of the pack when the API last loaded it.
  std::string api_version_;
  std::mutex mutex_;
  std::map<std::string, EditSession> built_in_;
};

Workbench::Workbench(const Installation& installation, const ServeJob& job, TagApi& api)
    : session_(std::make_unique<Session>(installation, job, api)) {}

Workbench::~Workbench() = default;

void Workbench::RefreshApi() { session_->RefreshApi(); }

std::string Workbench::HandleCall(std::string_view name, std::string_view body) {
  return session_->HandleCall(name, body).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace timesmith
