// Chooses the pack and the engine for each document, and loads each only when it is first needed.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/tagger.h"
#include "tools/project/installation.h"
#include "tools/project/language_candidates.h"

namespace timesmith {

enum class EngineKind : uint8_t { kAuto, kJit, kVm, kReference };
inline constexpr Names<4> kEngineNames = {"auto", "jit", "vm", "reference"};

struct TaggingOptions {
  // These three are for documents that do not have their own.
  std::string language = "en";
  std::string domain = "news";
  std::optional<CalendarPeriod> creation_time;
  // If not empty, this pack is used for every language.
  std::string pack;
  ResourceOptions resources;
  // As for SelectLayers; empty means `timex`.
  std::vector<std::string> layers;
  EngineKind engine = EngineKind::kAuto;
  unsigned threads = 1;
  // Detection replaces `language` and `domain` as the defaults of a document.
  bool detects_language = false;
  bool detects_domain = false;

  // These take kAutoDetect too.
  void SetLanguage(const std::string& code) {
    detects_language = code == kAutoDetect;
    language = detects_language ? TaggingOptions().language : code;
  }
  void SetDomain(const std::string& name) {
    detects_domain = name == kAutoDetect;
    domain = detects_domain ? kDefaultDomain : name;
  }

  // Whether output has the language and the domain of each document.
  bool reports_context() const { return (detects_language && pack.empty()) || detects_domain; }

  // Sets the domain and the creation time of a document if they are missing.
  void ApplyDefaults(Document& document) const {
    if (document.domain.empty()) document.domain = domain;
    if (!document.creation_time) document.creation_time = creation_time;
  }
};

// Thread-safe.
class TaggerPool {
 public:
  // Loads the default pack. Throws an Error if it is invalid, or if it declares neither
  // options.domain nor each of options.layers (built-in layers may be missing).
  TaggerPool(const Installation& installation, const TaggingOptions& options);
  // With a pack that is already loaded, for which `options.pack` is only a name.
  TaggerPool(const Installation& installation, TaggingOptions options, Pack pack);

  // The taggers of one thread.
  class Worker {
   public:
    explicit Worker(TaggerPool& pool) : pool_(pool) {}

    // Sets the language, domain and creation time that the document does not have, by default or by
    // detection, and tags it. A domain that the document's pack does not declare counts as missing.
    TaggingResult Tag(Document& document, Observer* observer = nullptr);

    // Sets the language of a document that leaves it to detection. Where CLD2 gives several
    // candidates, the one whose pack annotates the most text wins.
    void DetectLanguage(Document& document);

    // The tagger that Tag uses for this document, after DetectLanguage.
    Tagger& GetDocumentTagger(const Document& document);

   private:
    // Null if there is no pack for the language.
    Tagger* GetTagger(const std::string& language);
    // The code of the pack for a candidate, or an empty string if it has no suitable one.
    const std::string& FindCandidatePack(const LanguageCandidate& candidate);

    TaggerPool& pool_;
    // By document language, and by is_large().
    std::map<std::pair<std::string, bool>, std::optional<Tagger>> taggers_;
    // By the fields of a LanguageCandidate.
    std::map<std::pair<std::string, bool>, std::string> candidate_packs_;
  };

  // Reports that the job has at least `count` bytes, which decides whether to use the JIT. Call it
  // from one thread at a time.
  void ExpectBytes(uint64_t count) {
    if (count > expected_bytes_) expected_bytes_ = count;
  }

  const Installation& installation() const { return installation_; }
  const TaggingOptions& options() const { return options_; }
  const Pack& default_pack() const { return default_pack_; }

  // The packs in use so far, each with the name that Installation::OpenSources takes.
  std::vector<std::pair<std::string, Pack>> ListPacks() const;

  // The warnings of the whole job so far, one for each cause.
  std::vector<std::string> ListWarnings() const;

 private:
  // Returns null if there is no pack for the language.
  std::shared_ptr<const Engine> GetEngine(const std::string& language, bool is_large_job);
  std::shared_ptr<const Engine> MakeEngine(const Pack& pack, bool is_large_job) const;
  bool is_large() const;
  // Records a warning for each requested layer that the pack of `engine` does not have.
  Tagger MakeTagger(std::shared_ptr<const Engine> engine, const std::string& language);

  const Installation& installation_;
  const TaggingOptions options_;
  const Pack default_pack_;
  std::atomic<uint64_t> expected_bytes_ = 0;
  std::atomic<uint64_t> undated_count_ = 0;
  // The default pack has tagged a document without part-of-speech tags.
  std::atomic<bool> needs_tags_ = false;

  mutable std::mutex mutex_;
  std::map<std::pair<std::string, bool>, std::shared_ptr<const Engine>> engines_;
  // By language, so that compiling one pack delays no document of another language.
  std::map<std::string, std::mutex> loading_mutexes_;
  std::map<std::string, uint64_t> missing_languages_;
  // For each requested layer: the languages or packs that have no rules for it.
  std::map<std::string, std::set<std::string>> missing_layers_;
  std::set<std::string_view> invalid_value_rules_;
};

// The code of the built-in pack that a TaggerPool detects for `text`.
std::string DetectLanguage(const Installation& installation, std::string_view text);

}  // namespace timesmith
