#include "tools/project/tagger_pool.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/importers/cldr/built_in_language.h"
#include "compiler/importers/cldr/locales.h"
#include "compiler/jit/jit_engine.h"
#include "runtime/base/names.h"
#include "runtime/domain_detection.h"
#include "runtime/pack/pack_regexes.h"
#include "runtime/text/sample.h"
#include "runtime/text/unicode.h"
#include "runtime/tokens/pack_model.h"
#include "tools/project/count_format.h"
#include "tools/project/skipped_files.h"

namespace timesmith {
namespace {

// The input sizes at which loading cached machine code, and generating it, become faster than the
// VM.
constexpr uint64_t kBytesToLoadCode = uint64_t{4} << 20;
constexpr uint64_t kBytesToGenerateCode = uint64_t{512} << 20;

size_t CountRulesNeedingTags(const PackTables& tables) {
  PackRegexes regexes(tables);
  const auto needs_tag = [&](const TagConstraint& constraint) {
    return !regexes.Matches(constraint.pattern, "");
  };
  return std::ranges::count_if(tables.rules, [&](const RuleRecord& rule) {
    return std::ranges::any_of(Part(tables.constraints, rule.constraints), needs_tag);
  });
}

// Digits and punctuation are no evidence for a language.
size_t CountTimexLetterBytes(Tagger& tagger, const Document& document) {
  const auto is_in_letter = [](char byte) {
    return !IsAscii(byte) || (IsAsciiWord(byte) && !IsAsciiDigit(byte));
  };
  size_t byte_count = 0;
  for (const Annotation& annotation : tagger.TagWithDefaultLayers(document).annotations) {
    if (annotation.is_timex)
      byte_count += std::ranges::count_if(annotation.span.In(document.text), is_in_letter);
  }
  return byte_count;
}

}  // namespace

TaggerPool::TaggerPool(const Installation& installation, const TaggingOptions& options)
    : TaggerPool(installation, options,
                 options.pack.empty() ? installation.LoadLanguage(options.language)
                                      : installation.LoadPack(options.pack, options.resources)) {}

TaggerPool::TaggerPool(const Installation& installation, TaggingOptions options, Pack pack)
    : installation_(installation), options_(std::move(options)), default_pack_(std::move(pack)) {
  SelectLayers(default_pack_.schema(), options_.layers);
  default_pack_.schema().GetDomainIndex(options_.domain);
}

Tagger TaggerPool::MakeTagger(std::shared_ptr<const Engine> engine, const std::string& language) {
  Tagger tagger(std::move(engine));
  if (options_.layers.empty()) return tagger;
  const Schema& schema = tagger.pack().schema();
  const bool is_default_pack = tagger.pack().bytes().data() == default_pack_.bytes().data();
  const std::string pack_name =
      options_.pack.empty()
          ? fmt::format("language '{}'",
                        *installation_.FindLanguage(is_default_pack ? options_.language : language))
          : fmt::format("pack '{}'", options_.pack);
  const LayerSelection selection = SelectLayers(schema, options_.layers);
  tagger.SetLayers(selection.layers);
  const std::scoped_lock lock(mutex_);
  for (const std::string& layer : selection.missing_layers)
    missing_layers_[layer].insert(pack_name);
  return tagger;
}

bool TaggerPool::is_large() const {
  return options_.engine == EngineKind::kAuto && expected_bytes_ >= kBytesToLoadCode;
}

std::shared_ptr<const Engine> TaggerPool::MakeEngine(const Pack& pack, bool is_large_job) const {
  if (options_.engine == EngineKind::kReference) return MakeReferenceEngine(pack);
  const bool prefers_jit = is_large_job && (expected_bytes_ >= kBytesToGenerateCode ||
                                            IsJitCached(pack, installation_.cache()));
  if (options_.engine == EngineKind::kJit || prefers_jit)
    return MakeJitEngine(pack, installation_.cache());
  return MakeVmEngine(pack);
}

std::shared_ptr<const Engine> TaggerPool::GetEngine(const std::string& language,
                                                    bool is_large_job) {
  std::optional<std::string> code = "";
  if (!language.empty() && !IsUndeterminedLanguage(language))
    code = installation_.FindLanguage(language);
  if (!code) return nullptr;
  if (!code->empty() && code == installation_.FindLanguage(options_.language)) code = "";
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Engine>& engine = engines_[{*code, is_large_job}];
  std::mutex& loading_mutex = loading_mutexes_[*code];
  lock.unlock();
  const std::scoped_lock loading_lock(loading_mutex);
  if (engine) return engine;
  auto loaded =
      MakeEngine(code->empty() ? default_pack_ : installation_.LoadLanguage(*code), is_large_job);
  lock.lock();
  return engine = std::move(loaded);
}

Tagger* TaggerPool::Worker::GetTagger(const std::string& language) {
  const std::pair key(language, pool_.is_large());
  auto cached = taggers_.find(key);
  if (cached == taggers_.end()) {
    std::optional<Tagger> tagger;
    if (auto engine = pool_.GetEngine(language, key.second))
      tagger = pool_.MakeTagger(std::move(engine), language);
    cached = taggers_.emplace(key, std::move(tagger)).first;
  }
  return cached->second ? &*cached->second : nullptr;
}

Tagger& TaggerPool::Worker::GetDocumentTagger(const Document& document) {
  Tagger* tagger = GetTagger(pool_.options_.pack.empty() ? document.language : "");
  return tagger != nullptr ? *tagger : *GetTagger("");
}

const std::string& TaggerPool::Worker::FindCandidatePack(const LanguageCandidate& candidate) {
  const auto [cached, is_new] =
      candidate_packs_.try_emplace({candidate.code, candidate.needs_written_pack});
  if (!is_new) return cached->second;
  const Installation& installation = pool_.installation_;
  const std::string code = installation.FindLanguage(candidate.code).value_or("");
  if (!candidate.needs_written_pack || std::ranges::contains(installation.ListLanguages(), code))
    cached->second =
        code.starts_with(kGeneratedPrefix) ? code.substr(kGeneratedPrefix.size()) : code;
  return cached->second;
}

void TaggerPool::Worker::DetectLanguage(Document& document) {
  const TaggingOptions& options = pool_.options_;
  const bool is_requested = document.language == kAutoDetect;
  if (is_requested) document.language.clear();
  const bool is_missing = document.language.empty() || IsUndeterminedLanguage(document.language);
  if (!options.pack.empty() || !is_missing || (!is_requested && !options.detects_language)) return;

  std::vector<std::string> codes;
  for (const LanguageCandidate& candidate : ListLanguageCandidates(document.text)) {
    const std::string& code = FindCandidatePack(candidate);
    if (!code.empty() && !std::ranges::contains(codes, code)) codes.push_back(code);
  }
  document.language = codes.empty() ? options.language : codes[0];
  if (codes.size() <= 1) return;
  constexpr size_t kPartCount = 6;
  constexpr size_t kPartBytes = 512;
  const Document sample{.text = SampleText(document.text, kPartCount, kPartBytes)};
  size_t max_byte_count = 0;
  for (const std::string& code : codes) {
    const size_t byte_count = CountTimexLetterBytes(*GetTagger(code), sample);
    if (byte_count <= max_byte_count) continue;
    max_byte_count = byte_count;
    document.language = code;
  }
}

TaggingResult TaggerPool::Worker::Tag(Document& document, Observer* observer) {
  const TaggingOptions& options = pool_.options_;
  DetectLanguage(document);
  if (options.pack.empty() && !document.language.empty() &&
      GetTagger(document.language) == nullptr) {
    const std::scoped_lock lock(pool_.mutex_);
    ++pool_.missing_languages_[document.language];
  }
  Tagger& tagger = GetDocumentTagger(document);
  // A record's domain may be one that only another pack declares.
  const bool has_domain = std::ranges::contains(tagger.pack().schema().domains, document.domain);
  const bool detects_domain =
      !has_domain && (options.detects_domain || document.domain == kAutoDetect);
  if (!has_domain) document.domain.clear();
  options.ApplyDefaults(document);
  TaggingResult result = detects_domain ? TagInDetectedDomain(tagger, document, observer)
                                        : tagger.Tag(document, observer);
  if (options.reports_context()) document.reported_language = tagger.pack().language();
  if (result.needs_creation_time) ++pool_.undated_count_;
  const bool uses_model = HasModel(tagger.pack().tables()) && document.tokenization.tokens.empty();
  const bool is_default_pack = tagger.pack().bytes().data() == pool_.default_pack_.bytes().data();
  if (is_default_pack && !uses_model && document.tokenization.tags.empty() && !pool_.needs_tags_)
    pool_.needs_tags_ = true;
  if (!result.invalid_value_rule.empty()) {
    const std::scoped_lock lock(pool_.mutex_);
    pool_.invalid_value_rules_.insert(result.invalid_value_rule);
  }
  return result;
}

std::vector<std::pair<std::string, Pack>> TaggerPool::ListPacks() const {
  const std::string name =
      options_.pack.empty()
          ? installation_.GetLanguagePackName(*installation_.FindLanguage(options_.language))
          : options_.pack;
  std::vector<std::pair<std::string, Pack>> packs = {{name, default_pack_}};
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, engine] : engines_) {
    if (!key.first.empty() && engine)
      packs.emplace_back(installation_.GetLanguagePackName(key.first), engine->pack());
  }
  return packs;
}

std::vector<std::string> TaggerPool::ListWarnings() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> warnings;
  if (const uint32_t count = default_pack_.settings().warnings; count > 0) {
    warnings.push_back(fmt::format("the pack has {0}; `timesmith check {1}` lists them",
                                   FormatCount(count, "warning"), options_.pack));
  }
  if (const auto message = DescribeSkippedRuleFiles(options_.pack, default_pack_.tables()))
    warnings.push_back(*message);
  if (const size_t count = needs_tags_ ? CountRulesNeedingTags(default_pack_.tables()) : 0;
      count > 0) {
    warnings.push_back(
        fmt::format("{} cannot match without part-of-speech tags", FormatCount(count, "rule")));
  }
  if (!invalid_value_rules_.empty()) {
    warnings.push_back(
        fmt::format("matches were dropped for a missing table key, an absent OFFSET group or a "
                    "malformed value, in rules that include {}",
                    fmt::join(invalid_value_rules_, ", ")));
  }
  if (!missing_languages_.empty()) {
    uint64_t count = 0;
    for (const auto& [language, documents] : missing_languages_) count += documents;
    warnings.push_back(fmt::format("no pack for {}: tagged {} as {}",
                                   fmt::join(ListKeys(missing_languages_), ", "),
                                   FormatCount(count, "document"), options_.language));
  }
  for (const auto& [layer, pack_names] : missing_layers_) {
    warnings.push_back(fmt::format("layer '{}' is empty: there are no rules for it in {}", layer,
                                   fmt::join(pack_names, ", ")));
  }
  if (undated_count_ > 0) {
    warnings.push_back(
        fmt::format("no creation time for {}, so dates that depend on it are unspecified "
                    "(XXXX-XX-XX); set one with --dct",
                    FormatCount(undated_count_, "document")));
  }
  return warnings;
}

std::string DetectLanguage(const Installation& installation, std::string_view text) {
  TaggerPool pool(installation, {.detects_language = true});
  Document document{.text = std::string(text)};
  TaggerPool::Worker(pool).DetectLanguage(document);
  return document.language;
}

}  // namespace timesmith
