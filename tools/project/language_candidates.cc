#include "tools/project/language_candidates.h"

// CLD2's headers use FILE without including it.
// clang-format off
#include <cstdio>
#include <cld2/public/compact_lang_det.h>
#include <cld2/public/encodings.h>
// clang-format on
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <utility>

#include "runtime/text/sample.h"
#include "runtime/text/script.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr std::string_view kFallbackLanguage = "en";
constexpr size_t kSamplePartBytes = 128;
constexpr size_t kSmallSamplePartCount = 3;
constexpr size_t kLargeSamplePartCount = 16;
// CLD2 reports some short English texts as reliably another language. With fewer bytes of letters
// than the first, English is the preferred candidate. With fewer than the second, it is a
// candidate.
constexpr int kMinPreferredLetterBytes = 20;
constexpr int kMinDecisiveLetterBytes = 200;

// CLD2 often reports the first language of a pair for a text in the second.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kConfusedLanguages = {
    {{"af", "nl"},
     {"az", "tr"},
     {"bg", "ru"},
     {"bs", "hr"},
     {"gl", "es"},
     {"gl", "pt"},
     {"ms", "id"},
     {"sr-Latn", "hr"},
     {"sr", "ru"}}};

struct Identification {
  CLD2::Language language = CLD2::UNKNOWN_LANGUAGE;
  // The share of the letters that are in English.
  int english_percent = 0;
  int letter_bytes = 0;
  bool is_reliable = false;
};

Identification IdentifyLanguage(std::string_view text, int flags = 0) {
  const CLD2::CLDHints hints{nullptr, nullptr, CLD2::UNKNOWN_ENCODING, CLD2::UNKNOWN_LANGUAGE};
  std::array<CLD2::Language, 3> languages{};
  std::array<int, 3> percents{};
  std::array<double, 3> scores{};
  Identification result;
  CLD2::ExtDetectLanguageSummary(text.data(), static_cast<int>(text.size()), true, &hints, flags,
                                 languages.data(), percents.data(), scores.data(), nullptr,
                                 &result.letter_bytes, &result.is_reliable);
  result.language = languages[0];
  for (size_t i = 0; i < languages.size(); ++i) {
    if (languages[i] == CLD2::ENGLISH) result.english_percent = percents[i];
  }
  result.is_reliable = result.is_reliable && result.language != CLD2::UNKNOWN_LANGUAGE;
  return result;
}

// Names and addresses are often in another language than the text, and they are capitalized. The
// first word stays, since any text capitalizes it.
std::string RemoveCapitalizedWords(std::string_view text) {
  std::string kept;
  for (const auto part : std::views::split(text, ' ')) {
    const std::string_view word(part);
    if (word.empty()) continue;
    uint32_t position = 0;
    const bool is_capitalized =
        u_isupper(static_cast<UChar32>(NextCodePoint(word, position))) != 0 &&
        position < word.size() && u_islower(static_cast<UChar32>(CodePointAt(word, position))) != 0;
    if (!is_capitalized || kept.empty()) kept.append(word) += ' ';
  }
  return kept;
}

// The script that most letters have. Any kana makes Han text Japanese.
UScriptCode FindMainScript(std::string_view text) {
  std::map<UScriptCode, size_t> byte_counts = {{USCRIPT_LATIN, 0}};
  for (uint32_t position = 0; position < text.size();) {
    const uint32_t begin = position;
    const UScriptCode script = GetScript(NextCodePoint(text, position));
    if (script > USCRIPT_INHERITED) byte_counts[script] += position - begin;
  }
  const UScriptCode script = std::ranges::max_element(byte_counts, {}, [](const auto& entry) {
                               return entry.second;
                             })->first;
  const bool has_kana =
      byte_counts.contains(USCRIPT_HIRAGANA) || byte_counts.contains(USCRIPT_KATAKANA);
  return script == USCRIPT_HAN && has_kana ? USCRIPT_HIRAGANA : script;
}

// Adds `language` and those that CLD2 confuses with it.
void AddCandidates(CLD2::Language language, std::string_view sample, bool needs_written_pack,
                   std::vector<LanguageCandidate>& candidates) {
  if (language == CLD2::UNKNOWN_LANGUAGE) return;
  const bool is_latin_serbian =
      language == CLD2::SERBIAN && FindMainScript(sample) == USCRIPT_LATIN;
  const std::string code = is_latin_serbian ? "sr-Latn" : CLD2::LanguageCode(language);
  candidates.push_back({code, needs_written_pack});
  for (const auto& [reported, actual] : kConfusedLanguages) {
    if (reported == code) candidates.push_back({std::string(actual), true});
  }
}

// For a text that CLD2 is not sure of. `identified` is its result for `without_names`.
std::vector<LanguageCandidate> ListWeakCandidates(std::string_view sample,
                                                  std::string_view without_names,
                                                  const Identification& identified) {
  const UScriptCode script = FindMainScript(sample);
  if (script == USCRIPT_HIRAGANA) return {{GetLikelyLanguage(script)}};
  const bool prefers_fallback =
      FindMainScript(without_names) == USCRIPT_LATIN &&
      (!identified.is_reliable || identified.letter_bytes < kMinPreferredLetterBytes);
  std::vector<LanguageCandidate> candidates;
  if (prefers_fallback) candidates.push_back({std::string(kFallbackLanguage)});
  if (identified.is_reliable) AddCandidates(identified.language, sample, false, candidates);
  if (!identified.is_reliable || identified.letter_bytes < kMinPreferredLetterBytes ||
      identified.language == CLD2::ENGLISH)
    AddCandidates(IdentifyLanguage(sample, CLD2::kCLDFlagBestEffort).language, sample, true,
                  candidates);
  if (script != USCRIPT_LATIN && (script == USCRIPT_HAN || !identified.is_reliable))
    candidates.push_back({GetLikelyLanguage(script), true});
  if (script == USCRIPT_HAN && identified.letter_bytes < kMinPreferredLetterBytes)
    candidates.push_back({GetLikelyLanguage(USCRIPT_HIRAGANA), true});
  candidates.push_back({std::string(kFallbackLanguage)});
  return candidates;
}

}  // namespace

std::vector<LanguageCandidate> ListLanguageCandidates(std::string_view text) {
  constexpr int kMinUniformPercent = 90;
  constexpr int kMinCandidatePercent = 20;
  const Identification first =
      IdentifyLanguage(SampleText(text, kSmallSamplePartCount, kSamplePartBytes));
  if (first.is_reliable && first.english_percent >= kMinUniformPercent)
    return {{std::string(kFallbackLanguage)}};

  const std::string sample = SampleText(text, kLargeSamplePartCount, kSamplePartBytes);
  const std::string without_names = RemoveCapitalizedWords(sample);
  const Identification identified = IdentifyLanguage(without_names);
  if (!identified.is_reliable || identified.letter_bytes < kMinDecisiveLetterBytes)
    return ListWeakCandidates(sample, without_names, identified);
  std::vector<LanguageCandidate> candidates;
  AddCandidates(identified.language, sample, false, candidates);
  if (identified.english_percent >= kMinCandidatePercent)
    candidates.push_back({std::string(kFallbackLanguage)});
  if (first.is_reliable && identified.language == CLD2::ENGLISH)
    AddCandidates(first.language, sample, true, candidates);
  return candidates;
}

}  // namespace timesmith
