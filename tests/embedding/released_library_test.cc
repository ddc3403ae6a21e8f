// A compiled pack of version 0.1 in both libraries. tests/released/README.md describes the files.
#include <gtest/gtest.h>
#include <timesmith/tagger.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

namespace timesmith::api {
namespace {

using Json = nlohmann::json;

std::vector<Json> ReadReleasedLines(const std::string& name) {
  std::vector<Json> lines;
  std::ifstream file(TIMESMITH_RELEASED_DIRECTORY "/" + name);
  for (std::string line; std::getline(file, line);) lines.push_back(Json::parse(line));
  return lines;
}

// Returns both arrays of a line of `tag` in text order, with only the keys that a Timex has.
std::vector<Json> MergeSpans(const Json& line) {
  std::vector<Json> spans = line.at("timexes");
  for (const Json& annotation : line.value("annotations", Json::array()))
    spans.push_back(annotation);
  for (Json& span : spans) {
    for (const char* key : {"reference", "guess", "range_start", "range_end"}) span.erase(key);
  }
  std::ranges::sort(spans, {}, [](const Json& span) { return span.at("begin").get<size_t>(); });
  return spans;
}

Json SerializeTimex(const Timex& timex) {
  Json span = {{"begin", timex.code_points.begin},
               {"end", timex.code_points.end},
               {"text", timex.text},
               {"type", timex.type},
               {"value", timex.value},
               {"rule", timex.rule}};
  for (const auto& [name, value] : timex.attributes) span[name] = value;
  if (!timex.alternative.empty()) span["alternative"] = timex.alternative;
  return span;
}

TEST(ReleasedCompiledPack, ListsItsOwnTypesAmongTheTimexes) {
  const std::vector<Json> documents = ReadReleasedLines("documents.jsonl");
  const std::vector<Json> expected_lines = ReadReleasedLines("expected/tag.jsonl");
  ASSERT_EQ(documents.size(), 5);
  const Tagger tagger({.pack = TIMESMITH_RELEASED_PACK});
  for (size_t i = 0; i < documents.size(); ++i) {
    const Result result = tagger.Tag({.text = documents[i].value("text", ""),
                                      .creation_time = documents[i].value("dct", ""),
                                      .domain = documents[i].value("domain", "")});
    std::vector<Json> actual;
    std::ranges::transform(result.timexes, std::back_inserter(actual), SerializeTimex);
    EXPECT_EQ(actual, MergeSpans(expected_lines.at(i)));
    EXPECT_EQ(result.annotations.size(), expected_lines[i].at("annotations").size());
  }
}

}  // namespace
}  // namespace timesmith::api
