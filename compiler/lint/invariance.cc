// Rules whose results change when a text is typed in uppercase or without accents. Matching is
// invariant by default, so the cause is a `(?-i:…)` group, a test for a capitalized word, or a
// value that compares matched text.
#include <fmt/format.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>

#include <algorithm>

#include "compiler/check/letter_forms.h"
#include "compiler/lint/lint_context.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

std::string ToUppercaseText(const std::string& text, const Settings& settings) {
  std::string uppercase;
  return icu::UnicodeString::fromUTF8(text)
      .toUpper(icu::Locale(settings.language.c_str()))
      .toUTF8String(uppercase);
}

// Only those that the pack's setting makes optional.
std::string RemoveOptionalAccents(const std::string& text, const Settings& settings) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2& decomposer = *icu::Normalizer2::getNFDInstance(status);
  std::string result;
  for (uint32_t position = 0; position < text.size();) {
    char32_t c = NextCodePoint(text, position);
    if (icu::UnicodeString parts;
        decomposer.getDecomposition(static_cast<UChar32>(c), parts) != 0) {
      const std::u32string base(1, parts[0]);
      if (std::ranges::contains(
              ListLetterForms(c, LetterCase::kSmart, settings.accents, settings.language), base))
        c = base[0];
    }
    AppendUtf8(result, c);
  }
  return result;
}

struct Retyping {
  std::string (*transform)(const std::string&, const Settings&);
  std::string_view description;
  std::string_view hint;
};

constexpr std::array<Retyping, 2> kRetypings = {{
    {ToUppercaseText, "in uppercase",
     "write `(?=\\p{Ll})word` instead of `(?-i:word)` to exclude only the capitalized form, and "
     "compare `lower(text)` in a value"},
    {RemoveOptionalAccents, "without accents",
     "list the unaccented form of an ending or of a word of up to two letters, and do not compare "
     "matched "
     "text in a value"},
}};

// The first result of the example's rule that the retyped text no longer has.
void CheckRetypedExample(LintContext& context, const Example& example, uint32_t rule,
                         const Retyping& retyping) {
  Document retyped = example.document;
  retyped.text = retyping.transform(retyped.text, context.unit.settings);
  if (retyped.text == example.document.text) return;
  Tagger& tagger = context.prober.tagger();
  const TaggingResult actual = tagger.Tag(retyped);
  for (const Annotation& expected : tagger.Tag(example.document).annotations) {
    // A value of type Text may be the matched text itself.
    const auto is_same = [&](const Annotation& annotation) {
      return annotation.type == expected.type &&
             (annotation.value == expected.value || expected.value_type == ValueType::kText);
    };
    if (expected.rule != example.rule || std::ranges::any_of(actual.annotations, is_same)) continue;
    context.Report(
        DiagnosticCode::kNotInvariant, context.GetRuleLocation(rule),
        {.message = fmt::format(
             "{} loses the value {} of {} if its example is typed {}", example.rule, expected.value,
             QuoteExcerpt(expected.span.In(example.document.text)), retyping.description),
         .hint = std::string(retyping.hint),
         .rule = example.rule,
         .example = MakeWitness(TraceMatches(tagger, std::move(retyped)))});
    return;
  }
}

}  // namespace

void CheckInvariance(LintContext& context) {
  if (context.unit.settings.letter_case == LetterCase::kExact) return;
  std::map<std::string_view, uint32_t> rules_by_name;
  for (const uint32_t rule : context.rules()) rules_by_name[context.pack.RuleName(rule)] = rule;
  for (const Example& example : context.unit.result.examples) {
    const auto rule = rules_by_name.find(example.rule);
    // Tags belong to byte offsets, which retyping moves.
    if (rule == rules_by_name.end() || !example.document.tokenization.tags.empty()) continue;
    for (const Retyping& retyping : kRetypings) {
      if (context.ShouldReport(DiagnosticCode::kNotInvariant,
                               context.GetRuleLocation(rule->second)))
        CheckRetypedExample(context, example, rule->second, retyping);
    }
  }
}

}  // namespace timesmith
