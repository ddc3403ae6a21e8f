#include "tools/authoring/suggestions.h"

#include <fmt/format.h>
#include <unicode/brkiter.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <ranges>

#include "compiler/importers/cldr/spelling.h"
#include "eval/scorers/report_entry.h"
#include "eval/scorers/shapes.h"
#include "runtime/text/unicode.h"
#include "tools/authoring/diff_job.h"
#include "tools/authoring/harness.h"
#include "tools/authoring/hook_advice.h"
#include "tools/authoring/lexicon.h"

namespace timesmith {
namespace {

struct Token {
  // A whole annotation of the pack is one kAnnotation. A kValueWord has a value in the pack, and
  // was not tagged here.
  enum class Kind : uint8_t { kAnnotation, kNumber, kValueWord, kWord, kMark };

  Kind kind;
  Span span;
  // Folded, lowercase; for a kAnnotation, its type.
  std::string text;
  // How a shape shows it.
  std::string label;
  // False for a token that is outside every gold annotation.
  bool counts = true;

  bool is_anchor() const { return kind <= Kind::kValueWord; }
  bool is_separator() const { return kind == Kind::kMark && text != "\n"; }
};

using TokenKind = Token::Kind;

// The first of `annotations` that overlaps `span`, or null. Their starts and their ends ascend.
const Annotation* FindOverlapping(const std::vector<const Annotation*>& annotations, Span span) {
  const auto next = std::ranges::partition_point(annotations, [&](const Annotation* annotation) {
    return annotation->span.end <= span.begin;
  });
  return next != annotations.end() && (*next)->span.Overlaps(span) ? *next : nullptr;
}

// A subset of `annotations` without overlaps, in text order. It prefers timexes and then short
// annotations, so that a clause-sized zone does not hide the words in it.
std::vector<const Annotation*> SelectInnermost(std::span<const Annotation> annotations) {
  std::vector<const Annotation*> candidates;
  for (const Annotation& annotation : annotations) candidates.push_back(&annotation);
  std::ranges::stable_sort(candidates, {}, [](const Annotation* annotation) {
    return std::pair(!annotation->is_timex, annotation->span.size());
  });
  std::map<uint32_t, const Annotation*> by_end;
  for (const Annotation* annotation : candidates) {
    const auto next = by_end.upper_bound(annotation->span.begin);
    if (next == by_end.end() || !next->second->span.Overlaps(annotation->span))
      by_end.emplace(annotation->span.end, annotation);
  }
  return by_end | std::views::values | std::ranges::to<std::vector>();
}

// The gold annotations that are scored, without those that lie inside an earlier one.
std::vector<const Annotation*> SelectOutermostGold(const ScoredDocument& document) {
  std::vector<const Annotation*> outermost;
  for (const Annotation& annotation : document.gold->annotations) {
    if (document.plan->catalog.FindType(annotation) != nullptr &&
        (outermost.empty() || outermost.back()->span.end < annotation.span.end))
      outermost.push_back(&annotation);
  }
  return outermost;
}

class Tokenizer {
 public:
  explicit Tokenizer(const Pack& pack) : lexicon_(pack) {
    UErrorCode status = U_ZERO_ERROR;
    breaks_.reset(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    if (!breaks_)
      throw Error(ErrorCode::kUnsupported, "ICU cannot divide text into words: {}",
                  u_errorName(status));
  }

  const Lexicon& lexicon() const { return lexicon_; }

  std::vector<Token> Tokenize(const ScoredDocument& document, bool has_gold) {
    const std::string_view text = document.text();
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUTextPointer view(
        utext_openUTF8(nullptr, text.data(), static_cast<int64_t>(text.size()), &status));
    breaks_->setText(view.getAlias(), status);
    const std::vector<const Annotation*> output = SelectInnermost(document.system.annotations);
    const std::vector<const Annotation*> gold = SelectOutermostGold(document);
    std::vector<Token> tokens;
    for (int32_t begin = breaks_->first(), end = breaks_->next(); end != icu::BreakIterator::DONE;
         begin = end, end = breaks_->next()) {
      const Span span{static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
      if (const Annotation* annotation = FindOverlapping(output, span)) {
        if (tokens.empty() || tokens.back().span != annotation->span)
          tokens.push_back(
              {TokenKind::kAnnotation, annotation->span, annotation->type, annotation->type});
      } else if (!IsSpace(CodePointAt(text, span.begin)) || text[span.begin] == '\n') {
        tokens.push_back(ClassifyToken(span, text));
        tokens.back().counts = !has_gold || FindOverlapping(gold, span) != nullptr;
      }
    }
    return tokens;
  }

 private:
  Token ClassifyToken(Span span, std::string_view text) const {
    std::string word;
    icu::UnicodeString::fromUTF8(FoldText(span.In(text), Folding::kTypography))
        .foldCase()
        .toUTF8String(word);
    if (HasDigit(word)) {
      std::ranges::replace_if(word, IsAsciiDigit, '9');
      return {TokenKind::kNumber, span, word, word};
    }
    const Lexicon::Entry* entry = lexicon_.Find(word);
    // Shorter ones are mostly abbreviations, which are other words as well.
    if (entry != nullptr && entry->names_value && (CountCodePoints(word) > 3 || IsUnspaced(word)))
      return {TokenKind::kValueWord, span, word, '%' + entry->pattern};
    return {HasLetter(word) ? TokenKind::kWord : TokenKind::kMark, span, word, word};
  }

  Lexicon lexicon_;
  std::unique_ptr<icu::BreakIterator> breaks_;
};

// The labels of the tokens, with a space where the text has one.
std::string FormatTokenShape(std::span<const Token> tokens) {
  std::string shape;
  for (const Token& token : tokens) {
    if (!shape.empty() && (&token - 1)->span.end < token.span.begin) shape += ' ';
    shape += token.label;
  }
  return shape;
}

class Ranking {
 public:
  void Count(const std::string& text, const std::string& note, Span span,
             std::string_view document_text, const std::string& hook = "") {
    Suggestion& suggestion = suggestions_[text];
    if (suggestion.count++ > 0) return;
    suggestion = {text, 1, note, FormatInContext(span, document_text),
                  hook.empty() ? SuggestHooks(text) : std::vector{hook}};
  }

  template <class Score>
  std::vector<Suggestion> SelectTop(size_t top, Score score) const {
    std::vector<Suggestion> best;
    best.reserve(suggestions_.size());
    for (const auto& [text, suggestion] : suggestions_) best.push_back(suggestion);
    std::ranges::stable_sort(best, std::greater(), score);
    best.resize(std::min(best.size(), top));
    return best;
  }

 private:
  std::map<std::string, Suggestion> suggestions_;
};

class Collector {
 public:
  explicit Collector(bool has_gold) : has_gold_(has_gold) {}

  void Add(const std::vector<Token>& tokens, std::string_view text, const Lexicon& lexicon) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (token.kind != TokenKind::kWord && token.kind != TokenKind::kValueWord) continue;
      ++occurrences_[token.text];
      if (!token.counts || token.kind != TokenKind::kWord) continue;
      if (AddNeighbour(tokens, i, text) || has_gold_) ++anchored_counts_[token.text];
      if (lexicon.Find(token.text) != nullptr) continue;
      if (const std::string relative = lexicon.FindRelatedWord(token.text); !relative.empty()) {
        const std::string& hook = lexicon.Find(relative)->pattern;
        forms_.Count(token.text, fmt::format("like \"{}\" in {}", relative, hook), token.span, text,
                     hook);
      }
    }
    for (size_t i = 0; i < tokens.size();) i = AddShape(tokens, i, text);
  }

  // Counts the fragment together with the numbers and time words beside it.
  void AddFragment(std::span<const Token> tokens, Span fragment, std::string_view text) {
    constexpr int kMaxNeighbourCount = 4;
    const auto find_last_before = [&](uint32_t position) {
      const auto starts_before = [&](const Token& token) { return token.span.begin < position; };
      return std::ranges::partition_point(tokens, starts_before) - tokens.begin() - 1;
    };
    const auto extend = [&](ptrdiff_t edge, int step) {
      for (int count = 0; count < kMaxNeighbourCount; ++count) {
        const auto is_at = [&](int distance, auto test) {
          const ptrdiff_t index = edge + ptrdiff_t{distance} * step;
          return index >= 0 && index < std::ssize(tokens) && std::invoke(test, tokens[index]);
        };
        const bool is_adjacent = is_at(1, &Token::is_anchor);
        if (!is_adjacent && !(is_at(1, &Token::is_separator) && is_at(2, &Token::is_anchor))) break;
        edge += is_adjacent ? step : 2 * step;
      }
      return edge;
    };
    const ptrdiff_t first =
        extend(std::max<ptrdiff_t>(find_last_before(fragment.begin + 1), 0), -1);
    const ptrdiff_t last = extend(find_last_before(fragment.end), 1);
    const std::span run = tokens.subspan(first, last - first + 1);
    fragments_.Count(FormatTokenShape(run), "", {run.front().span.begin, run.back().span.end},
                     text);
  }

  Suggestions SelectTop(size_t top) const {
    // A word that is seldom seen anywhere else is more informative than "and".
    const auto compute_specificity = [this](uint64_t count, const std::string& word) {
      return static_cast<double>(count * count) / static_cast<double>(occurrences_.at(word) + 1);
    };
    const auto score_form = [&](const Suggestion& suggestion) {
      const auto near = anchored_counts_.find(suggestion.text);
      return std::pair(
          compute_specificity(near == anchored_counts_.end() ? 0 : near->second, suggestion.text),
          suggestion.count);
    };
    const auto score_pair = [&](const Suggestion& suggestion) {
      return compute_specificity(suggestion.count, word_by_pair_.at(suggestion.text));
    };
    return {fragments_.SelectTop(top, &Suggestion::count), forms_.SelectTop(top, score_form),
            neighbours_.SelectTop(top, score_pair), shapes_.SelectTop(top, &Suggestion::count)};
  }

 private:
  // Returns whether the word has a number or a time beside it.
  bool AddNeighbour(const std::vector<Token>& tokens, size_t index, std::string_view text) {
    bool has_any = false;
    for (const int side : {-1, 1}) {
      size_t other = index + side;
      const bool is_hyphenated = other < tokens.size() && tokens[other].text == "-";
      if (is_hyphenated) other += side;
      if (other >= tokens.size() || !tokens[other].is_anchor()) continue;
      const Token& first = tokens[std::min(index, other)];
      const Token& last = tokens[std::max(index, other)];
      const std::string pair = first.label + (is_hyphenated ? '-' : ' ') + last.label;
      neighbours_.Count(pair, "", {first.span.begin, last.span.end}, text);
      word_by_pair_.try_emplace(pair, tokens[index].text);
      has_any = true;
    }
    return has_any;
  }

  // A run of numbers and time words, with at most one other token between two, of which the pack
  // left some untagged. Returns where the next may start.
  size_t AddShape(const std::vector<Token>& tokens, size_t first, std::string_view text) {
    constexpr size_t kMaxShapeLength = 6;
    if (!tokens[first].is_anchor()) return first + 1;
    size_t last = first;
    for (size_t next = first + 1;
         next < tokens.size() && next <= last + 2 && next < first + kMaxShapeLength; ++next) {
      if (tokens[next].text == "\n" || tokens[next].text == ".") break;
      if (tokens[next].is_anchor()) last = next;
    }
    const std::span run = std::span(tokens).subspan(first, last - first + 1);
    const auto has = [&](TokenKind kind) { return std::ranges::contains(run, kind, &Token::kind); };
    if (run.size() > 1 &&
        (has(TokenKind::kValueWord) || (has(TokenKind::kAnnotation) && has(TokenKind::kNumber)))) {
      shapes_.Count(FormatTokenShape(run), "", {run.front().span.begin, run.back().span.end}, text);
    }
    return last + 1;
  }

  bool has_gold_;
  Ranking fragments_;
  Ranking forms_;
  Ranking neighbours_;
  Ranking shapes_;
  std::map<std::string, uint64_t> occurrences_;
  // Those of them inside a gold annotation or, without gold, beside a number or a time.
  std::map<std::string, uint64_t> anchored_counts_;
  // Of each pair in `neighbours_`.
  std::map<std::string, std::string> word_by_pair_;
};

// Such as "MONEY currency=EUR", most frequent first.
std::vector<Suggestion> RankMissedAttributes(const Run& run, size_t top) {
  Ranking ranking;
  for (const ScoredDocument& document : run.documents) {
    for (const AlignedPair& pair : document.aligned_pairs) {
      if (pair.type->is_timex()) continue;
      for (const ScoredAttribute* attribute : pair.wrong_attributes) {
        const Attribute* expected = FindAttribute(
            pair.is_link() ? pair.gold_link->attributes : pair.gold->attributes, attribute->name);
        if (expected == nullptr || attribute->type == ValueType::kAnnotation) continue;
        ranking.Count(fmt::format("{} {}={}", pair.type->name, attribute->name, expected->value),
                      fmt::format("rule {}", pair.GetRule()), pair.span, document.text());
      }
    }
  }
  return ranking.SelectTop(top, &Suggestion::count);
}

// Reads the paths as `eval` does. Returns nothing if they turn out to be unannotated input.
std::optional<std::vector<GoldDocument>> TryLoadGold(const SuggestJob& job,
                                                     const FailureHandler& on_failure,
                                                     Omissions& omissions) {
  if (job.gold.options.format) return LoadGold(job.gold, on_failure, &omissions);
  // A pipe can be read only once.
  const bool may_be_gold =
      std::ranges::all_of(job.gold.paths, [&](const std::filesystem::path& path) {
        return (is_regular_file(path) || is_directory(path)) &&
               HasGoldFiles(path, job.gold.options);
      });
  const InputFormat format = job.text.input_format.value_or(InputFormat::kTimeMl);
  if (!may_be_gold || (format != InputFormat::kTimeMl && format != InputFormat::kJsonLines))
    return std::nullopt;
  std::vector<std::string> failures;
  Omissions skipped;
  std::vector<GoldDocument> gold = LoadGold(
      job.gold, [&](const std::string& message) { failures.push_back(message); }, &skipped);
  const bool is_annotated = std::ranges::any_of(
      gold, [](const GoldDocument& document) { return !document.annotations.empty(); });
  if (!is_annotated && (!failures.empty() || !skipped.empty())) return std::nullopt;
  std::ranges::for_each(failures, on_failure);
  omissions = std::move(skipped);
  return gold;
}

}  // namespace

Suggestions FindSuggestions(const Installation& installation, SuggestJob job,
                            const FailureHandler& on_failure, const NoteHandler& on_note) {
  job.gold.paths = job.text.paths;
  job.gold.options.encoding = job.text.reading.encoding;
  TaggerPool pool(installation, job.text.tagging);
  job.gold.declared_domains = pool.default_pack().schema().domains;
  Omissions omissions;
  std::optional<std::vector<GoldDocument>> gold = TryLoadGold(job, on_failure, omissions);
  std::vector<GoldDocument> documents =
      gold ? std::move(*gold) : ReadTexts(installation, job.text, on_failure, on_note);
  const std::optional<std::string> drafts_warning = RemoveDrafts(documents);
  std::erase_if(documents, [](const GoldDocument& document) { return document.held_out; });

  const Run run = Harness(documents, ValueMatch::kExact, on_failure).RunPack(pool);
  const bool has_gold = std::ranges::any_of(run.documents, [](const ScoredDocument& document) {
    return std::ranges::any_of(document.aligned_pairs, &AlignedPair::has_gold);
  });
  CountUnscoredItems(run, omissions);
  omissions.Erase(Omission::kOtherAttribute);
  omissions.Erase(Omission::kUnannotatedOutput);
  TaggerPool::Worker worker(pool);
  std::map<const Tagger*, Tokenizer> tokenizers;
  Collector collector(has_gold);
  for (const ScoredDocument& document : run.documents) {
    const Tagger& tagger = worker.GetDocumentTagger(document.gold->document);
    Tokenizer& tokenizer = tokenizers.try_emplace(&tagger, tagger.pack()).first->second;
    const std::vector<Token> tokens = tokenizer.Tokenize(document, has_gold);
    collector.Add(tokens, document.text(), tokenizer.lexicon());
    for (const Span fragment : document.fragments)
      collector.AddFragment(tokens, fragment, document.text());
  }
  Suggestions suggestions = collector.SelectTop(job.top);
  suggestions.warnings = omissions.FormatWarnings();
  if (drafts_warning) suggestions.warnings.push_back(*drafts_warning);
  if (!has_gold) return suggestions;
  suggestions.shapes.clear();
  for (const MissedShape& shape : ClusterMisses(run) | std::views::take(job.top))
    suggestions.shapes.push_back(
        {shape.shape, shape.count, "", shape.example, SuggestHooks(shape.shape)});
  if (!run.ListOtherTypes().empty()) suggestions.attributes = RankMissedAttributes(run, job.top);
  return suggestions;
}

}  // namespace timesmith
