// Token tests that the pack's model can never satisfy, and token patterns in the wrong brackets.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "compiler/explain/token_details.h"
#include "compiler/lint/lint_context.h"
#include "runtime/tokens/pack_model.h"

namespace timesmith {
namespace {

class TokenPatternChecker {
 public:
  explicit TokenPatternChecker(LintContext& context)
      : context_(context),
        vocabulary_(ReadModelVocabulary(context.tables)),
        tags_(ListTags(context.unit)) {}

  void CheckRegex(const RegexSyntax& regex) {
    CheckAngleBrackets(regex.at);
    CheckNode(regex);
  }

  // `lemma(name)`, `pos(name)`, `tag(name)` and `feature(name, 'Tense')`.
  void CheckValue(uint32_t index) {
    const ValueNode& node = context_.tables.values[index];
    if (node.kind != ValueNode::Kind::kCapturedToken &&
        node.kind != ValueNode::Kind::kReferencedToken)
      return;
    CheckField({std::string(context_.tables.String(node.items)),
                context_.unit.program.GetValueSource(index)});
  }

 private:
  void CheckNode(const RegexSyntax& node) {
    for (const RegexSyntax& child : node.children) CheckNode(child);
    for (const TokenTestSyntax& test : node.token_tests) {
      const std::optional<std::vector<std::string>> valid_values = CheckField(test.field);
      for (const Lexeme& value : test.values) {
        if (valid_values && !std::ranges::contains(*valid_values, value.text))
          ReportUnknownValue(test.field.text, value, *valid_values);
        CheckIsOneToken(test.field.text, value);
      }
    }
  }

  void CheckIsOneToken(const std::string& field_name, const Lexeme& value) {
    static const RE2 kWordWithPunctuation(R"(\pL[-.,;&/]|[-.,;&/]\pL)");
    const auto field = FromName<TokenField>(kTokenFieldNames, field_name);
    if (!field || field > TokenField::kLemma ||
        !RE2::PartialMatch(value.text, kWordWithPunctuation))
      return;
    context_.Report(
        DiagnosticCode::kUnknownFeature, value.at,
        {.message = fmt::format("`{}` is several tokens, unless the input supplies its own tokens",
                                value.text),
         .hint = "write it as plain text outside the braces; separate tests with a space, not a "
                 "comma"});
  }

  // Returns the values that the field can have, if they are known.
  std::optional<std::vector<std::string>> CheckField(const Lexeme& name) {
    const TokenField field =
        FromName<TokenField>(kTokenFieldNames, name.text).value_or(TokenField::kFeature);
    if (field < TokenField::kLemma) return std::nullopt;
    // A pack that declares its tag set expects tagged input.
    if (field == TokenField::kTag && !tags_.empty()) return tags_;
    if (!HasModel(context_.tables)) {
      ReportMissingModel(name, field);
      return std::nullopt;
    }
    const auto to_vector = [](const std::set<std::string>& values) {
      return std::vector(values.begin(), values.end());
    };
    if (field == TokenField::kLemma) return std::nullopt;
    if (field == TokenField::kPartOfSpeech) return to_vector(vocabulary_.parts_of_speech);
    const auto feature = vocabulary_.features.find(name.text);
    if (feature != vocabulary_.features.end()) return to_vector(feature->second);
    const std::vector<std::string> names = ListKeys(vocabulary_.features);
    context_.Report(
        DiagnosticCode::kUnknownFeature, name.at,
        {.message = fmt::format("the pack's model never gives the feature `{}`", name.text),
         .hint = Suggest(name.text, names,
                         fmt::format("its features are {}", fmt::join(names, ", ")))});
    return std::nullopt;
  }

  void ReportMissingModel(const Lexeme& name, TokenField field) {
    context_.Report(
        DiagnosticCode::kMissingModel, name.at,
        {.message =
             fmt::format("the pack has no model, so `{}` is {} unless the input supplies it",
                         name.text, field == TokenField::kLemma ? "the lowercase text" : "empty"),
         .hint = "add `SETTING model`, extend a language that has a model, or test `lower=`"});
  }

  void ReportUnknownValue(const std::string& field, const Lexeme& value,
                          const std::vector<std::string>& valid_values) {
    const bool is_tag = field == kTokenFieldNames[Index(TokenField::kTag)];
    const bool has_tag_set = is_tag && !context_.unit.settings.tag_set.empty();
    context_.Report(
        is_tag ? DiagnosticCode::kUnknownTag : DiagnosticCode::kUnknownFeature, value.at,
        {.message = has_tag_set
                        ? fmt::format("`{}` is not in the pack's `tag_set`", value.text)
                        : fmt::format("the pack's model never gives `{}={}`", field, value.text),
         .hint =
             Suggest(value.text, valid_values,
                     fmt::format("the values of `{}` are {}", field,
                                 QuoteExcerpt(fmt::format("{}", fmt::join(valid_values, ", ")))))});
  }

  void CheckAngleBrackets(Location regex) {
    // The first two alternatives skip escapes and named groups.
    static const RE2 kAngleToken(
        R"(\\.|\(\?<|(<(?:text|lower|lemma|pos|tag|[A-Z][a-z]\w*)!?=[^<>"']+>)|(<>)\{\d)");
    const std::string_view source = context_.unit.sources.GetText(regex);
    re2::StringPiece rest(source.data(), source.size());
    for (re2::StringPiece test, gap; RE2::FindAndConsume(&rest, kAngleToken, &test, &gap);) {
      const re2::StringPiece token = test.empty() ? gap : test;
      if (token.empty()) continue;
      context_.Report(
          DiagnosticCode::kLiteralTokenPattern,
          regex.Part(token.data() - source.data(), token.size()),
          {.message =
               fmt::format("`{}` is literal text, and not a token pattern", std::string(token)),
           .hint = fmt::format(R"(write `{{{}}}` for a token, or `\<` for the character itself)",
                               std::string(token.substr(1, token.size() - 2)))});
    }
  }

  LintContext& context_;
  ModelVocabulary vocabulary_;
  std::vector<std::string> tags_;
};

}  // namespace

void CheckTokenPatterns(LintContext& context) {
  if (context.unit.is_translated) return;
  TokenPatternChecker checker(context);
  for (const RuleSyntax* rule : context.unit.declared.rules) {
    for (const AttributeSyntax& attribute : rule->attributes) {
      if (attribute.regex) checker.CheckRegex(*attribute.regex);
    }
  }
  for (const auto& [name, pattern] : context.unit.declared.patterns) {
    for (const PatternSyntax* part : pattern.parts) {
      for (const AlternativeSyntax& alternative : part->alternatives)
        checker.CheckRegex(alternative.regex);
    }
  }
  for (uint32_t value = 0; value < context.tables.values.size(); ++value) checker.CheckValue(value);
}

}  // namespace timesmith
