#include "tools/cli/gold_options.h"

#include <functional>
#include <memory>

#include "tools/batch/creation_time_resolver.h"
#include "tools/batch/output_file.h"

namespace timesmith {

void AddGoldSelectionOptions(Options& options, GoldOptions& gold) {
  options.Choice<GoldFormat>("--gold-format", kGoldFormatNames, gold.format,
                             "Format of the gold files (default: detected for each file)");
  options
      .Text("--annotator", "NAME", gold.annotator,
            "Read this annotator's Anafora or WebAnno files (default: the adjudicated ones)")
      .NotEmpty();
  options.List("--time-label", "LABEL", gold.time_labels,
               "Additional labels that mark time expressions in brat, Anafora, WebAnno or i2b2");
}

void AddGoldOptions(Options& options, GoldOptions& gold) {
  AddGoldSelectionOptions(options, gold);
  AddEncodingOption(options, gold.encoding);
}

void ApplyTaggingOptionsToGold(const Options& options, const TaggingOptions& tagging,
                               GoldRequest& gold) {
  gold.options.list_nested_output = ListNestedOutput;
  if (options.Has("--lang") && !tagging.detects_language) gold.language = tagging.language;
  if (options.Has("--domain") && !tagging.detects_domain) gold.domain = tagging.domain;
  gold.ignores_path_language = options.Has("--lang");
  gold.ignores_path_domain = options.Has("--domain");
  gold.creation_time = tagging.creation_time;
}

const ReadingOptions& AddGoldDatingOptions(Options& options) {
  auto& reading = options.Make<ReadingOptions>();
  AddDateOrderOption(options, reading);
  options
      .Text("--dct-from", "SOURCE", reading.time_source,
            "Source of missing creation times: 'name', 'dateline', or a manifest file")
      .NotEmpty();
  return reading;
}

void ConfigureGoldDating(const Installation& installation, const ReadingOptions& reading,
                         GoldRequest& gold) {
  gold.options.parse_time = MakeFieldTimeParser(installation, reading);
  if (reading.time_source.empty()) return;
  const auto time_resolver =
      std::make_shared<CreationTimeResolver>(installation, reading, gold.language.value_or("en"));
  gold.options.is_excluded = std::bind_front(&CreationTimeResolver::IsManifest, time_resolver);
  gold.find_creation_time = [dater = std::make_shared<CreationTimeResolver::Dater>(time_resolver)](
                                const InputFile& file, Document& document) {
    dater->Complete(file, nullptr, document);
  };
}

}  // namespace timesmith
