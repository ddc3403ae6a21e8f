// A small pack with a second layer, typed attributes, token patterns and links, for the tests of
// the authoring tools. It passes `check`, `test` and `fmt --check`.
#pragma once

#include <string_view>

namespace timesmith {

inline constexpr std::string_view kDealsRules = R"-(IMPORT "stdlib/models/en"

RULENAME="year",
  EXTRACTION="(?<n>20\d\d)",
  NORM_VALUE="year(number(n))",
  EXAMPLE="It cost $[2020]." = 2020

DOMAIN legal
LAYER deals USES timex
TYPE MONEY -> Number (currency, near: DATE)
LINK PAYMENT (amount: MONEY, time: DATE|TIME?, verb: Text)

RULENAME="dollars",
  EXTRACTION="\$(?<n>\d{1,9})",
  TYPE="MONEY",
  NORM_VALUE="number(n)",
  NORM_CURRENCY="'USD'",
  EXAMPLE="It cost [$[2020]]." IN legal = MONEY 2.02e3 currency=USD; 2020

RULENAME="euros_of_year",
  EXTRACTION="(?<n>\d{1,9}) euros of @DATE",
  TYPE="MONEY",
  NORM_VALUE="number(n)",
  NORM_NEAR="DATE",
  EXAMPLE="[7 euros of [2019]]" = MONEY 7 near=2; 2019

RULENAME="payment",
  EXTRACTION="(?<verb>{lemma=pay|spend pos=VERB}) {}{0,4} @MONEY",
  LINK="PAYMENT",
  NORM_AMOUNT="MONEY",
  NORM_TIME="nearest(DATE or TIME, sentence)",
  NORM_VERB="lemma(verb)",
  WHERE="amount > 0",
  EXAMPLE="We paid [$5] in [2021]."
    = MONEY 5 currency=USD; 2021; PAYMENT(amount=1, time=2) verb=pay,
  COUNTEREXAMPLE="They owe $5."

RULENAME="refusal",
  EXTRACTION="never {} (?<amount>@MONEY)",
  LINK="PAYMENT",
  NORM_VALUE="REMOVE",
  EXAMPLE="We never paid [$5]." = MONEY 5 currency=USD
)-";

}  // namespace timesmith
