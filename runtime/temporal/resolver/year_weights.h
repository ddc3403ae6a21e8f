// The weights with which narrative.h ranks years. A score is a sum of log-odds.
//
// They were fitted by maximum likelihood, as a linear-chain conditional random field, to:
//  - WikiWars (Mazur and Dale 2010), WikiWarsDE (Strötgen and Gertz 2011) and WikiWarsEL
//    (Kapernaros 2020), each under CC BY-SA 3.0;
//  - dates with their year removed, in the Wikipedia text (CC BY-SA) of TimeQA (Chen, Wang and Wang
//    2021; BSD 3-Clause) and of the Situation Entities corpus (Friedrich, Palmer and Pinkal 2016;
//    Apache 2.0). The labels of these two were not used.
// The weights are under CC BY-SA 3.0 (https://creativecommons.org/licenses/by-sa/3.0/), and not the
// project's licence; so is their copy inside a compiled program. docs/values.md has the evaluation.
#pragma once

namespace timesmith::year_weights {

// The weights of a step from one date to the next one in the text.
struct StepWeights {
  float same_year = 0;
  // These multiply ln(1 + days / 30), for the days that the step moves in that direction.
  float forward = 0;
  float backward = 0;
};

// Steps to a date without a year. A bare year is often incidental, so after one the step from the
// last precise date counts too.
inline constexpr StepWeights kFromDate = {1.93F, -0.68F, -1.60F};
inline constexpr StepWeights kFromBareYear = {1.60F, -0.57F, -1.02F};
inline constexpr StepWeights kFromDateBeforeBareYear = {0, -0.36F, -0.88F};
inline constexpr StepWeights kFromOtherParagraph = {0, 0, 0.38F};

// Steps to a date that states its year.
inline constexpr StepWeights kToDate = {0, -0.38F, -1.25F};
inline constexpr StepWeights kToBareYear = {0, 0, -0.62F};
inline constexpr StepWeights kToOtherParagraph = {0, -0.05F, 0.29F};

// The next four are divided by the number of consecutive dates without a year, which all share
// this evidence. The first two apply to each stated date that is out of chronological order.
inline constexpr float kPrecedingDateIsLater = -0.42F;
inline constexpr float kFollowingDateIsEarlier = -0.52F;
// Offsets part of `same_year` directly after a stated year.
inline constexpr float kLastStatedYear = -0.90F;
inline constexpr float kYearOfHeading = 1.25F;

// The document has the same month and day with this year.
inline constexpr float kSameDayStated = 1.98F;
// Not fitted, since the data has too few dates with a weekday.
inline constexpr float kWeekdayAgrees = 4;

}  // namespace timesmith::year_weights
