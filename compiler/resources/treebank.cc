#include "compiler/resources/treebank.h"

#include <fmt/format.h>
#include <unicode/uchar.h>

#include <map>

#include "runtime/base/error.h"
#include "runtime/pack/model_tables.h"
#include "runtime/text/unicode.h"
#include "runtime/tokens/labels.h"
#include "runtime/tokens/words.h"

namespace timesmith {
namespace {

// A lemma that is an auxiliary less often than this is treated as an annotation error.
constexpr int kMinAuxiliaryUses = 5;

bool IsVerb(std::string_view tag) {
  return GetCategory(tag) == "VERB" || GetCategory(tag) == "AUX";
}

// A comma, colon or semicolon, in any script.
bool IsClauseSeparator(std::string_view tag) {
  const std::string_view lemma = GetFeature(tag, "Lemma");
  if (GetCategory(tag) != "PUNCT" || lemma.empty()) return false;
  const auto mark = static_cast<UChar32>(CodePointAt(lemma, 0));
  return u_hasBinaryProperty(mark, UCHAR_TERMINAL_PUNCTUATION) != 0 &&
         u_hasBinaryProperty(mark, UCHAR_S_TERM) == 0;
}

class LabelFormatter {
 public:
  LabelFormatter(const Tokenization& tokenization, std::span<const std::string> features)
      : features_(features) {
    for (const std::string& tag : tokenization.tags) {
      if (GetCategory(tag) == "AUX") ++auxiliary_uses_[GetFeature(tag, "Lemma")];
    }
  }

  std::string FormatLabel(std::string_view tag) const {
    std::string label(GetCategory(tag));
    if (!FromName<size_t>(kCategories, label)) {
      throw Error(ErrorCode::kInvalidInput, "UPOS value '{}' is not a universal part of speech",
                  label)
          .WithHint(fmt::format("use one of {}", fmt::join(kCategories, ", ")));
    }
    const auto keep = [&](std::string_view name) {
      if (const std::string_view value = GetFeature(tag, name); !value.empty())
        label += fmt::format(" {}={}", name, value);
    };
    for (const std::string& name : features_) {
      if (name != "XPOS") keep(name);
    }
    const auto uses = auxiliary_uses_.find(GetFeature(tag, "Lemma"));
    const bool can_be_auxiliary =
        IsVerb(tag) && uses != auxiliary_uses_.end() && uses->second >= kMinAuxiliaryUses;
    if (can_be_auxiliary || IsClauseSeparator(tag)) keep("Lemma");
    if (std::ranges::contains(features_, "XPOS")) keep("XPOS");
    return label;
  }

 private:
  std::span<const std::string> features_;
  std::map<std::string_view, int> auxiliary_uses_;
};

// The index of the token in which the word starts, or of the verb if the word is a verb with
// clitics.
size_t FindHeadToken(const Tokenization& tokenization, Span word) {
  const size_t first = std::ranges::upper_bound(tokenization.tokens, word.begin, {}, &Span::end) -
                       tokenization.tokens.begin();
  for (size_t i = first; i < tokenization.tokens.size() && tokenization.tokens[i].Overlaps(word);
       ++i) {
    if (IsVerb(tokenization.tags[i])) return i;
  }
  return first;
}

// Whether no other word starts in the token.
bool IsOnlyWord(std::string_view text, Span word, Span token) {
  const Span previous = FindWordBefore(text, word.begin);
  return (previous.empty() || previous.begin < token.begin) &&
         !FindWordAfter(text, word.end).Overlaps(token);
}

}  // namespace

Document JoinDocuments(std::span<const Document> documents) {
  Document joined;
  for (const Document& document : documents) {
    const Tokenization& tokenization = document.tokenization;
    if (tokenization.tags.empty()) continue;
    size_t i = 0;
    for (const Span sentence : tokenization.sentences) {
      const auto shift = static_cast<uint32_t>(joined.text.size()) - sentence.begin;
      for (; i < tokenization.tokens.size() && sentence.Contains(tokenization.tokens[i]); ++i) {
        const Span token = tokenization.tokens[i];
        joined.tokenization.tokens.push_back({token.begin + shift, token.end + shift});
        joined.tokenization.tags.push_back(tokenization.tags[i]);
        joined.tokenization.lemmas.push_back(tokenization.lemmas.empty() ? ""
                                                                         : tokenization.lemmas[i]);
      }
      joined.tokenization.sentences.push_back({sentence.begin + shift, sentence.end + shift});
      joined.text += sentence.In(document.text);
      joined.text += IsWordCharacter(CodePointBefore(document.text, sentence.end)) ? "\n\n" : " ";
    }
  }
  return joined;
}

Treebank MakeTreebank(const Document& joined, std::span<const std::string> features) {
  const LabelFormatter formatter(joined.tokenization, features);
  std::map<std::string, std::vector<size_t>> words_by_label;
  Treebank treebank{.text = joined.text, .sentences = joined.tokenization.sentences};
  uint32_t position = 0;
  for (const Span token : joined.tokenization.tokens) {
    for (position = std::max(position, token.begin); position < token.end;) {
      const Span word = FindWordAfter(joined.text, position);
      if (word.empty() || word.begin >= token.end) break;
      position = word.end;
      const size_t head = FindHeadToken(joined.tokenization, word);
      const std::string_view tag = joined.tokenization.tags[head];
      if (GetCategory(tag).empty()) continue;
      words_by_label[formatter.FormatLabel(tag)].push_back(treebank.words.size());
      treebank.words.push_back({word});
      if (IsOnlyWord(joined.text, word, joined.tokenization.tokens[head]))
        treebank.words.back().lemma = joined.tokenization.lemmas[head];
    }
  }
  if (treebank.words.empty())
    throw Error(ErrorCode::kInvalidInput, "no word has a value in the UPOS column");
  if (words_by_label.size() > kMaxLabels) {
    throw Error(ErrorCode::kLimitExceeded,
                "--features produces {} labels, which exceeds the limit of {}",
                words_by_label.size(), kMaxLabels)
        .WithHint("list fewer features");
  }
  treebank.labels = ListKeys(words_by_label);
  std::ranges::stable_sort(treebank.labels, std::greater(),
                           [&](const std::string& label) { return words_by_label[label].size(); });
  for (size_t label = 0; label < treebank.labels.size(); ++label) {
    for (const size_t word : words_by_label[treebank.labels[label]])
      treebank.words[word].label = static_cast<uint16_t>(label);
  }
  return treebank;
}

}  // namespace timesmith
