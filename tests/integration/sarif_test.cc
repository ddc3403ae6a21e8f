#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tools/authoring/diagnostic_reports.h"

namespace timesmith {
namespace {

TEST(Sarif, DoublesTheBracesOfEveryMessage) {
  Diagnostic diagnostic;
  diagnostic.position.file = "a.rules";
  diagnostic.message = R"(\d{0} matches nothing)";
  diagnostic.hint = "write {1,2}";
  diagnostic.label = "in %{Day}";
  diagnostic.related.push_back({diagnostic.position, "unclosed {"});
  const nlohmann::json result =
      nlohmann::json::parse(SerializeSarif({&diagnostic, 1}))["runs"][0]["results"][0];
  EXPECT_EQ(result["message"]["text"], "\\d{{0}} matches nothing\nHint: write {{1,2}}");
  EXPECT_EQ(result["locations"][0]["message"]["text"], "in %{{Day}}");
  EXPECT_EQ(result["relatedLocations"][0]["message"]["text"], "unclosed {{");
}

}  // namespace
}  // namespace timesmith
