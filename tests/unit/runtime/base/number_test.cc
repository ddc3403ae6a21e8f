#include "runtime/base/number.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

namespace timesmith {
namespace {

Number ParseValidNumber(std::string_view text) { return Number::Parse(text).value(); }

TEST(Number, DecimalArithmeticIsExact) {
  EXPECT_EQ(ParseValidNumber("8.2").Multiply(Number(1'000'000'000))->ToString(), "8200000000");
  EXPECT_EQ(ParseValidNumber("0.1").Add(ParseValidNumber("0.2"))->ToString(), "0.3");
  EXPECT_EQ(ParseValidNumber("9007199254740993").Add(Number(2))->ToString(), "9007199254740995");
  EXPECT_EQ(Number(1).Divide(Number(3))->Multiply(Number(3))->ToString(), "1");
  EXPECT_EQ(Number(1).Divide(Number(-8))->ToString(), "-0.125");
  EXPECT_EQ(Number(1).Divide(Number(3))->ToString(), "0.3333333333333333");
  EXPECT_EQ(ParseValidNumber("-2.5").Floor().ToString(), "-3");
  EXPECT_EQ(Number::FromDouble(0.1), ParseValidNumber("0.10"));
  EXPECT_LT(ParseValidNumber("0.3"), *Number(1).Divide(Number(3)));
}

TEST(Number, ParsesJsonSyntaxOnly) {
  EXPECT_EQ(ParseValidNumber("8.2e9").ToString(), "8200000000");
  EXPECT_EQ(ParseValidNumber("-007.50E-2").ToString(), "-0.075");
  EXPECT_EQ(ParseValidNumber("-0.0").ToString(), "0");
  for (const char* text : {"", "-", "1.", ".5", "1,5", "1e", "1.2.3", "+1", "X", "1e99999"})
    EXPECT_FALSE(Number::Parse(text)) << text;
}

TEST(Number, FailsOrRoundsBeyondItsPrecision) {
  const std::string largest(38, '9');
  EXPECT_EQ(ParseValidNumber(largest).ToString(), largest);
  EXPECT_FALSE(Number::Parse(largest + "9"));
  EXPECT_FALSE(ParseValidNumber(largest).Multiply(Number(2)));
  EXPECT_FALSE(Number(1).Divide(Number(0)));
  const Number fraction = ParseValidNumber("0." + std::string(50, '3'));
  EXPECT_EQ(fraction.Multiply(fraction)->ToString(), "0.111111111111111111");
}

TEST(Number, VaguenessSpreads) {
  const Number vague = Number::MakeVague();
  EXPECT_EQ(vague.Add(Number(1))->ToString(), "X");
  EXPECT_EQ(Number(1).Divide(vague)->ToString(), "X");
  EXPECT_FALSE(vague == vague || vague < Number(1) || vague >= Number(1));
}

TEST(Number, RandomDecimalsRoundTripAndObeyTheFieldLaws) {
  std::mt19937_64 random(1);
  const auto make_decimal = [&] {
    const uint64_t integer = random() % 1'000'000'000;
    return fmt::format("{}.{:03}1", integer, random() % 1000);
  };
  for (int i = 0; i < 2000; ++i) {
    const std::string text = make_decimal();
    const Number a = ParseValidNumber(text);
    const Number b = ParseValidNumber(make_decimal()).Negate();
    ASSERT_EQ(a.ToString(), text);
    ASSERT_EQ(a.Add(b)->Subtract(b), a);
    ASSERT_EQ(a.Multiply(b)->Divide(b), a);
  }
}

}  // namespace
}  // namespace timesmith
