// Compares our results for HeidelTime's packs with HeidelTime's own, on its sentences, tokens and
// tags. docs/heideltime.md describes the inputs.
#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "runtime/base/error.h"
#include "runtime/io/gzip.h"
#include "runtime/io/inputs.h"
#include "runtime/io/json_lines.h"
#include "runtime/io/timeml.h"
#include "runtime/text/unicode.h"
#include "tests/support.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// In percent, just under the measured figures of docs/heideltime.md.
constexpr double kMinExtentsAndTypes = 99.97;
constexpr double kMinValues = 98.65;
constexpr double kMinValuesWithTags = 99.89;
constexpr int kSkippedStatus = 77;

std::string GetResourceDirectory(const std::string& language, const std::string& domain) {
  static const std::map<std::string, std::string> kDirectories = {{"en colloquial", "englishcoll"},
                                                                  {"en scientific", "englishsci"},
                                                                  {"en", "english"},
                                                                  {"de", "german"},
                                                                  {"el", "auto-greek"},
                                                                  {"es", "spanish"},
                                                                  {"et", "estonian"},
                                                                  {"eu", "auto-basque"},
                                                                  {"fr", "french"},
                                                                  {"it", "italian"},
                                                                  {"pt", "portuguese"},
                                                                  {"uk", "auto-ukrainian"},
                                                                  {"zh", "chinese"}};
  const auto special = kDirectories.find(language + ' ' + domain);
  return special != kDirectories.end() ? special->second : kDirectories.at(language);
}

// Of the annotations that either side has.
struct Agreement {
  size_t annotation_count = 0;
  size_t extent_and_type = 0;
  size_t value = 0;
  size_t all_attributes = 0;

  void Add(const Agreement& other) {
    annotation_count += other.annotation_count;
    extent_and_type += other.extent_and_type;
    value += other.value;
    all_attributes += other.all_attributes;
  }

  double ComputePercentage(size_t count) const {
    return 100.0 * static_cast<double>(count) /
           static_cast<double>(std::max<size_t>(annotation_count, 1));
  }

  void Print(std::string_view label) const {
    fmt::print("{:<36}{:>8}{:>14.2f}{:>10.2f}{:>18.2f}\n", label, annotation_count,
               ComputePercentage(extent_and_type), ComputePercentage(value),
               ComputePercentage(all_attributes));
  }
};

// By span and type.
using Sides = std::map<std::tuple<int, int, std::string>, std::array<json, 2>>;

Sides PairBothSides(const json& reference, const Document& document, const TaggingResult& result) {
  std::string line;
  WriteJsonLine(document, result, line);
  const std::array timexes = {reference["timexes"], json::parse(line)["timexes"]};
  Sides sides;
  for (size_t side = 0; side < timexes.size(); ++side) {
    for (const json& timex : timexes[side])
      sides[{timex["begin"], timex["end"], timex["type"]}][side] = timex;
  }
  return sides;
}

Agreement CompareSides(const Sides& sides, const std::string& document_name,
                       bool lists_differences) {
  Agreement agreement{.annotation_count = sides.size()};
  for (const auto& [key, pair] : sides) {
    const auto is_same = [&](std::string_view name) {
      return pair[0].value(name, "") == pair[1].value(name, "");
    };
    const bool in_both = !pair[0].is_null() && !pair[1].is_null();
    const bool same_value = in_both && is_same("value");
    const bool same_attributes = same_value && std::ranges::all_of(kTimex3AttributeNames, is_same);
    agreement.extent_and_type += in_both ? 1 : 0;
    agreement.value += same_value ? 1 : 0;
    agreement.all_attributes += same_attributes ? 1 : 0;
    if (lists_differences && !same_attributes)
      fmt::print("{}\n",
                 json{{"document", document_name}, {"heideltime", pair[0]}, {"timesmith", pair[1]}}
                     .dump());
  }
  return agreement;
}

// The file is named LANGUAGE-DOMAIN-CORPUS[.pos].jsonl.gz.
Agreement CompareFile(const fs::path& file, const fs::path& resources, const fs::path& corpora,
                      bool lists_differences) {
  const std::string name = file.filename();
  std::istringstream parts(name.substr(0, name.find('.')));
  std::string language;
  std::string domain;
  std::string corpus;
  std::getline(std::getline(std::getline(parts, language, '-'), domain, '-'), corpus);
  Tagger tagger(MakeVmEngine(
      GetTestInstallation().LoadPack(resources / GetResourceDirectory(language, domain))));
  JsonLineReader reader;
  Agreement agreement;
  std::istringstream lines(ReadDecompressed(file));
  for (std::string line; std::getline(lines, line);) {
    json reference = json::parse(line);
    const fs::path gold =
        corpora / language / domain / corpus / (reference["id"].get<std::string>() + ".tml");
    reference["text"] = ReadTimeMl(ReadFile(gold)).at(0).document.text;
    reference["domain"] = domain;
    Document document;
    reader.Read(reference.dump(), {}, ParseIsoField, document);
    if (CountCodePoints(document.text) != reference["length"])
      throw Error(ErrorCode::kInvalidInput, "{} is not the text that was tagged", gold.native());
    agreement.Add(CompareSides(PairBothSides(reference, document, tagger.Tag(document)),
                               name + ':' + document.id, lists_differences));
  }
  return agreement;
}

int Run(bool lists_differences) {
  const auto resources = GetDirectoryFromEnvironment("HEIDELTIME_RESOURCES");
  const auto references = GetDirectoryFromEnvironment("HEIDELTIME_REFERENCE");
  const auto corpora = GetDirectoryFromEnvironment("TIMESMITH_CORPORA");
  if (!resources || !references || !corpora) {
    fmt::print(
        "Skipped: this needs HEIDELTIME_RESOURCES, HEIDELTIME_REFERENCE and TIMESMITH_CORPORA.\n");
    return kSkippedStatus;
  }
  fmt::print("{:<36}{:>8}{:>14}{:>10}{:>18}\n", "% that agree in", "of", "extent, type", "+ value",
             "+ mod quant freq");
  Agreement all;
  Agreement with_tags;
  for (const InputFile& file : ListFiles(*references)) {
    const std::string name = file.relative;
    const Agreement agreement = CompareFile(file.path, *resources, *corpora, lists_differences);
    agreement.Print(name.substr(0, name.find(".jsonl")));
    all.Add(agreement);
    if (name.contains(".pos.")) with_tags.Add(agreement);
  }
  with_tags.Print("with tags");
  all.Print("all");
  const bool conforms = all.ComputePercentage(all.extent_and_type) >= kMinExtentsAndTypes &&
                        all.ComputePercentage(all.value) >= kMinValues &&
                        with_tags.ComputePercentage(with_tags.value) >= kMinValuesWithTags;
  return conforms ? 0 : 1;
}

}  // namespace
}  // namespace timesmith

int main(int argc, char** argv) {
  try {
    return timesmith::Run(argc > 1 && std::string_view(argv[1]) == "--list");
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
