#include "compiler/explain/value_text.h"

#include <fmt/format.h>

#include <vector>

#include "runtime/engine/values/builtins.h"
#include "runtime/temporal/calendar/other_calendars.h"
#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {
namespace {

std::string_view DescribeAnchor(Anchor anchor) {
  switch (anchor) {
    case Anchor::kNone:
      return "";
    case Anchor::kNow:
      return "now";
    case Anchor::kThen:
      return "then";
    case Anchor::kCreation:
      return "the creation time";
    case Anchor::kLatest:
      return "the latest mention";
    case Anchor::kReported:
      return "the reported period";
    case Anchor::kFixed:
      return "the value of an annotation";
    case Anchor::kZero:
      return "time point zero";
    case Anchor::kPast:
      return "PAST_REF";
    case Anchor::kPresent:
      return "PRESENT_REF";
    case Anchor::kFuture:
      return "FUTURE_REF";
  }
  return "";
}

std::string DescribeStep(const Step& step) {
  constexpr Names<6> kPicks = {"the one that the context suggests",
                               "the one in the same cycle",
                               "the one before",
                               "the one after",
                               "the one on or before",
                               "the one on or after"};
  const std::string_view unit = kUnitNames[Index(step.unit)];
  switch (step.op) {
    case Step::Op::kOpen:
      return step.weekday == 0
                 ? fmt::format("in some {}", unit)
                 : fmt::format("in some {} that gives weekday {}", unit, step.weekday);
    case Step::Op::kPick:
      return std::string(kPicks.at(step.number));
    case Step::Op::kGranularity:
      return fmt::format("its {}", unit);
    case Step::Op::kShift:
      return fmt::format("{:+} {}", step.number, unit);
    case Step::Op::kYear:
      return step.unit == Unit::kYear ? fmt::format("year {}", step.number)
                                      : fmt::format("the {} of year {}", unit, step.number);
    case Step::Op::kYearOfEra:
      return fmt::format("year {} of the era", step.number);
    case Step::Op::kField:
      return fmt::format("{} {}", unit, step.number);
    case Step::Op::kWeekday:
      return fmt::format("weekday {}", step.number);
    case Step::Op::kNth:
      return fmt::format("{} number {}", unit, step.number);
    case Step::Op::kNthWeekday:
      return fmt::format("weekday {}, number {}", step.weekday, step.number);
    case Step::Op::kEaster:
      return step.number == 0 ? "Easter" : "Orthodox Easter";
    case Step::Op::kCalendarDay:
      return fmt::format("the next day {} of {} in the {} calendar", step.number % 100,
                         step.number < 100 ? "a month" : fmt::format("month {}", step.number / 100),
                         kOtherCalendarNames[step.weekday]);
    case Step::Op::kBusinessDays:
      return fmt::format("{:+} business day", step.number);
    case Step::Op::kZone:
      return fmt::format("UTC{:+} minutes", step.number);
    case Step::Op::kFiscal:
      return "fiscal";
    case Step::Op::kDigitOrder:
      return step.number == 1 ? "written day first" : "written month first";
  }
  return "";
}

struct Describer {
  std::string operator()(Absent /*value*/) const { return "none"; }
  std::string operator()(Invalid /*value*/) const { return "invalid"; }
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(Number value) const { return value.ToString(); }
  std::string operator()(const Coordinate& value) const { return *FormatBasicValue(value); }
  std::string operator()(AnnotationId /*value*/) const { return "an annotation"; }
  std::string operator()(const ExtensionValue& value) const {
    if (const auto* unit = value.GetIf<Unit>()) return (*this)(*unit);
    if (const auto* duration = value.GetIf<Duration>()) return (*this)(*duration);
    if (const auto* recurrence = value.GetIf<Recurrence>()) return (*this)(*recurrence);
    return (*this)(*value.GetIf<TimeExpression>());
  }
  std::string operator()(const std::string& value) const { return '\'' + value + '\''; }
  std::string operator()(Unit value) const { return std::string(kUnitNames[Index(value)]); }
  std::string operator()(const Duration& value) const { return ToTimex(value); }
  std::string operator()(const TemplateValue& value) const { return value.text; }
  std::string operator()(const Recurrence& value) const {
    return "every " + std::visit(*this, value.every);
  }
  std::string operator()(const TimeExpression& value) const {
    const bool hides_anchor = value.is_open() && value.anchor() == Anchor::kNow;
    const std::string_view anchor = hides_anchor ? "" : DescribeAnchor(value.anchor());
    return fmt::format("{}{}{}", anchor, anchor.empty() || value.steps().empty() ? "" : ", ",
                       DescribeSteps(value.steps()));
  }
};

}  // namespace

std::string DescribeSteps(std::span<const Step> steps) {
  std::vector<std::string> parts;
  for (const Step& step : steps) parts.push_back(DescribeStep(step));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string DescribeValue(const Value& value) { return std::visit(Describer(), value); }

}  // namespace timesmith
