#include "compiler/importers/cldr/extractor.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/text/unicode.h"

namespace timesmith {

void CldrExtractor::AddJoiner(const std::string& hook, const std::string& text,
                              const std::string& value) {
  const std::string word(Trim(text));
  const std::string lowercase = data.ToLower(text);
  const bool has_optional_spaces = is_unspaced || HasHangul(text);
  std::string pattern = has_optional_spaces ? MakeJoinedPattern(lowercase) : MakePattern(lowercase);
  if (text.empty() || (is_unspaced && word.empty())) pattern = " ?";
  words.Add(hook, {pattern, value, text});
}

void CldrExtractor::AddPhrase(const std::string& hook, const std::string& phrase,
                              const std::string& value) {
  if (!phrase.empty()) words.Add(hook, {MakeJoinedPattern(phrase), value, phrase});
}

std::string CldrExtractor::GetFieldLabel(const std::string& key) const {
  return data.ToLower(data.GetText(fmt::format("fields/{}/dn", key)));
}

bool CldrExtractor::IsInflectedForm(const std::string& key, std::string_view word) const {
  const auto entry = forms.find(key);
  return entry != forms.end() && std::ranges::any_of(entry->second, [&](const std::string& form) {
           const size_t length = CountCodePoints(form);
           return word.starts_with(GetFirstLetters(form, std::max<size_t>(length, 5) - 2));
         });
}

std::string ExcludeUnaccented(const LocaleData& data, const std::string& word) {
  const std::string plain = RemoveAccents(word);
  if (plain == word) return "";
  const std::string title = data.ToTitle(plain);
  return fmt::format("(?!(?-i:{}{}))", MakePattern(plain),
                     title == plain ? "" : '|' + MakePattern(title));
}

}  // namespace timesmith
