// The built-in languages, the compiler and the JIT, as the command has them.
#include <set>

#include "api/backend.h"
#include "api/conversions.h"
#include "compiler/importers/cldr/locales.h"
#include "tools/batch/request_time_parser.h"
#include "tools/project/tagger_pool.h"

namespace timesmith::api {
namespace {

class PoolWorker : public Backend::Worker {
 public:
  explicit PoolWorker(TaggerPool& pool) : pool_(pool), worker_(pool) {}

  TaggingResult Tag(timesmith::Document& document) override {
    if (!document.language.empty() && pool_.options().pack.empty())
      RequireLanguage(document.language);
    return worker_.Tag(document);
  }

  const Pack& SelectPack(timesmith::Document& document) override {
    worker_.DetectLanguage(document);
    return worker_.GetDocumentTagger(document).pack();
  }

 private:
  // The pool would fall back on its own language, with a warning that no caller of a library sees.
  void RequireLanguage(const std::string& language) {
    if (checked_languages_.contains(language)) return;
    if (!IsUndeterminedLanguage(language) && !pool_.installation().FindLanguage(language))
      throw timesmith::Error(ErrorCode::kNotFound, "no pack exists for the language '{}'",
                             language);
    checked_languages_.insert(language);
  }

  const TaggerPool& pool_;
  TaggerPool::Worker worker_;
  std::set<std::string> checked_languages_;
};

class FullBackend : public Backend {
 public:
  FullBackend(const TaggingOptions& options, std::optional<Pack> pack)
      : pool_(pack ? TaggerPool(installation_, options, *std::move(pack))
                   : TaggerPool(installation_, options)) {}

  const Pack& pack() const override { return pool_.default_pack(); }

  std::unique_ptr<Worker> MakeWorker() override { return std::make_unique<PoolWorker>(pool_); }

  TimeParser MakeTimeParser() const override {
    return MakeRequestTimeParser(installation_, pool_.options().language);
  }

  void ExpectBytes(uint64_t total) override { pool_.ExpectBytes(total); }

 private:
  const Installation installation_ = Installation::FindForThisProgram();
  TaggerPool pool_;
};

}  // namespace

std::unique_ptr<Backend> OpenBackend(const Options& options, std::optional<Pack> pack) {
  TaggingOptions tagging{.pack = pack ? "in memory" : options.pack,
                         .engine = ParseChoice<EngineKind>("engine", kEngineNames, options.engine)};
  tagging.SetLanguage(options.language);
  tagging.layers = options.layers;
  return std::make_unique<FullBackend>(tagging, std::move(pack));
}

}  // namespace timesmith::api
