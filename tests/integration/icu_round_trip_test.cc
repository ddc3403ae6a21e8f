// Every written language reads back the dates, times, intervals, durations and relative times that
// ICU formats for it. icu_cases.h generates the texts and their expected values.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "tests/integration/icu_cases.h"
#include "tests/support.h"

namespace timesmith {
namespace {

constexpr uint32_t kIcuCaseSeed = 1;
constexpr size_t kMaxReportedIcuFailures = 20;

// No annotation has a wrong value, and each expected value is present unless the text is ambiguous.
bool IsRoundTrip(const icu_cases::Case& test_case, const std::vector<std::string>& actual_values) {
  const auto is_correct = [&](const std::string& value) {
    return test_case.allowed.contains(value) ||
           std::ranges::any_of(test_case.expected, [&](const auto& alternatives) {
             return alternatives.contains(value);
           });
  };
  const auto is_found = [&](const icu_cases::Alternatives& alternatives) {
    return std::ranges::any_of(
        actual_values, [&](const std::string& value) { return alternatives.contains(value); });
  };
  return std::ranges::all_of(actual_values, is_correct) &&
         (test_case.is_ambiguous || std::ranges::all_of(test_case.expected, is_found));
}

class IcuRoundTrip : public testing::TestWithParam<std::string> {
 protected:
  static void ExpectRoundTrips(const std::vector<icu_cases::Case>& cases) {
    ASSERT_FALSE(cases.empty());
    Tagger tagger(MakeVmEngine(GetTestInstallation().LoadLanguage(GetParam())));
    size_t failure_count = 0;
    for (const icu_cases::Case& test_case : cases) {
      Document document = MakeNewsDocument(test_case.text, test_case.creation_time);
      document.domain = test_case.domain;
      const TaggingResult result = tagger.Tag(document);
      std::vector<std::string> actual_values;
      actual_values.reserve(result.annotations.size());
      for (const Annotation& annotation : result.annotations)
        actual_values.push_back(annotation.value);
      if (IsRoundTrip(test_case, actual_values) || ++failure_count > kMaxReportedIcuFailures)
        continue;
      ADD_FAILURE() << fmt::format("{}: \"{}\" at {}\n  expected {}\n  actual   {}",
                                   test_case.format, test_case.text, test_case.creation_time,
                                   test_case.expected, Describe(document, result));
    }
    EXPECT_EQ(failure_count, 0) << "of " << cases.size() << " cases";
  }

  icu_cases::CaseGenerator generator_{GetParam(), kIcuCaseSeed};
};

TEST_P(IcuRoundTrip, DateAndTimeStyles) { ExpectRoundTrips(generator_.GenerateStyles()); }

TEST_P(IcuRoundTrip, Skeletons) { ExpectRoundTrips(generator_.GenerateSkeletons()); }

TEST_P(IcuRoundTrip, Intervals) { ExpectRoundTrips(generator_.GenerateIntervals()); }

TEST_P(IcuRoundTrip, Durations) { ExpectRoundTrips(generator_.GenerateDurations()); }

TEST_P(IcuRoundTrip, RelativeTimes) { ExpectRoundTrips(generator_.GenerateRelativeTimes()); }

INSTANTIATE_TEST_SUITE_P(Each, IcuRoundTrip,
                         testing::ValuesIn(GetTestInstallation().ListLanguages()),
                         [](const auto& param_info) { return MakeTestName(param_info.param); });

// Generated packs miss a few formats in most languages, and none in these.
INSTANTIATE_TEST_SUITE_P(Generated, IcuRoundTrip,
                         testing::Values("af", "bn", "ca", "km", "ml", "ro"),
                         [](const auto& param_info) { return param_info.param; });

}  // namespace
}  // namespace timesmith
