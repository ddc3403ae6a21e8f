#include <set>

#include "compiler/explain/stages.h"
#include "runtime/base/error.h"
#include "runtime/domain_detection.h"
#include "runtime/io/inputs.h"
#include "runtime/text/unicode.h"
#include "tools/authoring/explanation_reports.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"
#include "tools/project/compiled_project.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

struct ExplainRequest {
  TaggingOptions tagging;
  std::string text;
  std::string encoding;
  std::string why_not;
  bool shows_stages = false;
};

std::string DescribeRuleStages(const CompilationUnit& unit, const Explanation& explanation) {
  std::set<std::string> rules;
  for (const ExplainedMatch& match : explanation.matches) {
    if (match.annotation || match.is_composed) rules.insert(match.derivation.name);
  }
  for (const ExplainedLink& link : explanation.links) {
    if (link.is_made) rules.emplace(link.link.rule);
  }
  if (explanation.why_not) rules = {explanation.why_not->rule};
  std::string text;
  for (const std::string& rule : rules)
    text += '\n' + DescribeStages(unit, FindRule(unit.result.pack.value(), rule));
  return text;
}

// The layers of the --why-not rule run too.
void EnableLayers(Tagger& tagger, std::vector<std::string> names, std::optional<uint32_t> why_not) {
  const Schema& schema = tagger.pack().schema();
  if (names.empty()) names.emplace_back(kTimexLayerName);
  for (size_t i = 0; why_not && i < schema.layers.size(); ++i) {
    if ((tagger.pack().tables().rules[*why_not].layers & GetBit(i)) != 0)
      names.push_back(schema.layers[i].name);
  }
  const LayerSelection selection = SelectLayers(schema, names);
  for (const std::string& name : selection.missing_layers)
    PrintWarning(fmt::format("the pack has no rules for the layer '{}'", name));
  tagger.SetLayers(selection.layers);
}

int RunExplain(const Installation& installation, const ExplainRequest& request, bool json) {
  const TaggingOptions& tagging = request.tagging;
  const std::string bytes = request.text == kStandardInput
                                ? DecodeFile(ReadAll(stdin, "standard input"), request.encoding)
                                : request.text;
  if (bytes.size() > kMaxExplainedBytes)
    throw Error(ErrorCode::kLimitExceeded, "TEXT has {} bytes, and the limit of explain is {}",
                bytes.size(), kMaxExplainedBytes)
        .WithHint("pass only the relevant excerpt");
  if (const std::optional<Error> error = FindUtf8Error(bytes)) throw Error(*error);
  Document document{.text = std::string(StripByteOrderMark(bytes)),
                    .creation_time = tagging.creation_time,
                    .language = tagging.language,
                    .domain = tagging.domain};
  if (tagging.detects_language && tagging.pack.empty())
    document.language = DetectLanguage(installation, document.text);
  const CompiledProject pack(tagging.pack.empty()
                                 ? installation.OpenLanguageSources(document.language)
                                 : installation.OpenSources(tagging.pack, tagging.resources));
  const CompilationUnit& unit = pack.GetValidUnit();
  Tagger tagger(MakeVmEngine(unit.result.pack.value()));
  if (tagging.detects_domain) TagInDetectedDomain(tagger, document);
  if (document.language != tagging.language)
    PrintError(fmt::format("detected the language '{}'; --lang overrides it", document.language));
  if (document.domain != tagging.domain)
    PrintError(fmt::format("detected the domain '{}'; --domain overrides it", document.domain));
  std::optional<uint32_t> why_not;
  if (!request.why_not.empty()) why_not = FindRule(tagger.pack(), request.why_not);
  EnableLayers(tagger, tagging.layers, why_not);
  const Explanation explanation = Explain(unit, tagger, document, why_not);
  Print((json ? SerializeExplanation : FormatExplanation)(explanation, document.text));
  if (request.shows_stages) Print(DescribeRuleStages(unit, explanation));
  if (explanation.result.needs_creation_time)
    PrintWarning("some values are unspecified without a creation time; pass --dct");
  if (!explanation.result.exhausted_rule.empty())
    PrintWarning(FormatIncompleteMessage(explanation.result.exhausted_rule));
  return kSuccess;
}

}  // namespace

Action DeclareExplain(Options& options) {
  auto& request = options.Make<ExplainRequest>();
  options.Text("TEXT", "", request.text, "Text to explain, or '-' for standard input").Required();
  AddPackAndContextOptions(options, request.tagging);
  AddEncodingOption(options, request.encoding);
  options
      .Text("--why-not", "RULE", request.why_not,
            "Report how much of this rule matches, and why it gives no result")
      .NotEmpty();
  const bool& json = AddJsonFlag(options);
  options
      .Flag("--ir", request.shows_stages,
            "Also print the compiler stages of the winning rules, or of the --why-not rule")
      .Excludes("--json");
  options.Footer("Example:\n  timesmith explain 'It shut last Tuesday.' --dct 2021-03-10");
  return [&](const Installation& installation) { return RunExplain(installation, request, json); };
}

}  // namespace timesmith
