#include "compiler/check/token_checker.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/pack/model_tables.h"
#include "runtime/text/letter_case.h"

namespace timesmith {
namespace {

std::optional<TokenField> CheckTokenField(const Lexeme& name, SourceSet& sources) {
  const std::optional<TokenField> field = FromName<TokenField>(kTokenFieldNames, name.text);
  const bool is_miscased =
      FromName<TokenField>(kTokenFieldNames, ToUnicodeLowercase(name.text)).has_value();
  if (field || (name.text[0] >= 'A' && name.text[0] <= 'Z' && !is_miscased))
    return field.value_or(TokenField::kFeature);
  const std::vector<std::string> names(kTokenFieldNames.begin(), kTokenFieldNames.end());
  sources.Report(
      DiagnosticCode::kBadPattern, name.at, fmt::format("a token has no field `{}`", name.text),
      Suggest(
          name.text, names,
          fmt::format("the fields are {}, and features such as `Tense`", fmt::join(names, ", "))));
  return std::nullopt;
}

void CheckPartOfSpeech(const Lexeme& value, SourceSet& sources) {
  if (std::ranges::contains(kCategories, value.text)) return;
  const std::vector<std::string> names(kCategories.begin(), kCategories.end());
  sources.Report(DiagnosticCode::kBadPattern, value.at,
                 fmt::format("`{}` is not a universal part of speech", value.text),
                 Suggest(value.text, names,
                         fmt::format("write one of {}; `tag=` takes the pack's own tags",
                                     fmt::join(names, ", "))));
}

}  // namespace

TokenTest MakeTokenTest(Program& program, TokenField field, std::vector<std::string> values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  std::vector<StringRef> refs(values.size());
  std::ranges::transform(values, refs.begin(), std::bind_front(&Program::Intern, &program));
  return {.field = field, .values = Append(program.tables().token_values, refs)};
}

Slice CheckTokenTests(const CheckContext& context, const RegexSyntax& token) {
  std::vector<TokenTest> tests;
  for (const TokenTestSyntax& syntax : token.token_tests) {
    const std::optional<TokenField> field = CheckTokenField(syntax.field, context.sources);
    if (!field) continue;
    std::vector<std::string> values;
    for (const Lexeme& value : syntax.values) {
      if (field == TokenField::kPartOfSpeech) CheckPartOfSpeech(value, context.sources);
      const std::string text =
          field <= TokenField::kLemma ? FoldText(value.text, context.settings.folding) : value.text;
      const bool ignores_case = field == TokenField::kLowercase || field == TokenField::kLemma;
      values.push_back(ignores_case ? ToUnicodeLowercase(text) : text);
    }
    TokenTest& test = tests.emplace_back(MakeTokenTest(context.program, *field, std::move(values)));
    test.is_negated = syntax.is_negated ? 1 : 0;
    if (field == TokenField::kFeature) test.feature = context.program.Intern(syntax.field.text);
  }
  // The fields are numbered from the cheapest to compute.
  std::ranges::stable_sort(tests, {}, &TokenTest::field);
  return Append(context.program.tables().token_tests, tests);
}

}  // namespace timesmith
