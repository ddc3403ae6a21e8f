// TIMEX3 values and their algebra, the value language, and the resolver behind all three notations.
#include <fmt/format.h>

#include <map>

#include "runtime/engine/values/builtins.h"
#include "runtime/temporal/bounds/timex_value.h"
#include "runtime/temporal/bounds/value_parser.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/temporal/values/temporal_values.h"
#include "runtime/text/unicode.h"
#include "tests/fuzz/targets.h"
#include "tests/support.h"

namespace timesmith::fuzz {
namespace {

TimexValue TakeValue(Input& input) {
  const auto mod = static_cast<Mod>(input.Choice(kModNames.size()));
  const std::string_view text = input.Part();
  IgnoreErrors([&] { ToTimex(ParseCreationTime(text)); });
  if (const auto leading = ParseLeadingPeriod(text)) ToTimex(leading->period);
  TimexValue value(text, mod);
  if (value.period() != nullptr) ToTimex(*value.period());
  if (value.duration() != nullptr) ToTimex(*value.duration());
  value.granularity();
  const std::optional<Bounds> bounds = value.bounds();
  Require(bounds.has_value() != value.unplaced().has_value(),
          "a value has either bounds or a reason for having none");
  if (!bounds) return value;
  ToTimex(bounds->earliest);
  ToTimex(bounds->latest);
  Require(bounds->earliest.seconds <= bounds->latest.seconds, "bounds are in order");
  if (const auto parent = value.parent())
    Require(parent->bounds() && Covers(*parent->bounds(), *bounds), "a parent covers its child");
  return value;
}

void Algebra(Input& input) {
  const TimexValue a = TakeValue(input);
  const TimexValue b = TakeValue(input);
  if (const auto relation = Allen(a, b))
    Require(Allen(b, a) == Converse(*relation), "relations have their converses");
  Compare(a, b);
  Meet(a, b, kFullHierarchy);
  if (a.duration() == nullptr || b.period() == nullptr) return;
  for (const int direction : {-1, 1}) ComputeAnchoredBounds(a, *b.period(), direction);
}

std::string TakeNumber(Input& input) {
  constexpr std::array kEdges = {
      "0.5",  "1.25",  "365",        "1900",       "2020",
      "9999", "86400", "2147483647", "4294967296", "9223372036854775808"};
  const size_t choice = input.Choice(64 + kEdges.size());
  return choice < 64 ? std::to_string(choice) : kEdges[choice - 64];
}

// Random text is seldom well typed, so the input chooses among the builtins that fit.
std::string TakeExpression(Input& input, ValueType type, int depth) {
  std::vector<const Builtin*> fitting;
  for (const Builtin& builtin : GetBuiltins()) {
    const bool fits = builtin.result == type || builtin.result == ValueType::kAny;
    if (fits && (depth > 0 || builtin.parameter_count == 0)) fitting.push_back(&builtin);
  }
  if (type == ValueType::kNumber && input.Choice(4) < 3) return TakeNumber(input);
  if (type == ValueType::kText && input.Choice(2) == 0) return "text";
  const Builtin& builtin = *fitting[input.Choice(fitting.size())];
  const ValueType any = builtin.result == ValueType::kAny ? type : ValueType::kTime;
  std::vector<std::string> arguments;
  for (const ValueType parameter : std::span(builtin.parameters).first(builtin.parameter_count))
    arguments.push_back(
        TakeExpression(input, parameter == ValueType::kAny ? any : parameter, depth - 1));
  const std::string_view name = builtin.name;
  if (arguments.empty()) return std::string(name);
  const bool is_operator = !IsAsciiWord(name[0]) || name == "and" || name == "or";
  if (is_operator && arguments.size() == 2)
    return fmt::format("({} {} {})", arguments[0], name, arguments[1]);
  return fmt::format("({}({}))", name, fmt::join(arguments, ", "));
}

// A word that starts with "a" has the first value, and so on.
void Expressions(Input& input) {
  constexpr std::array kTypes = {ValueType::kTime, ValueType::kTime, ValueType::kDuration,
                                 ValueType::kSet};
  std::string rules = R"(RULENAME="was", EXTRACTION="was", TENSE="past"
                         RULENAME="will", EXTRACTION="will", TENSE="future")";
  for (const char letter : std::string_view("abcdef")) {
    Input choices(input.Part());
    rules += fmt::format("\nRULENAME=\"{0}\", EXTRACTION=\"{0}\\w*\", NORM_VALUE=\"{1}\"", letter,
                         TakeExpression(choices, kTypes[choices.Choice(kTypes.size())], 5));
  }
  const std::optional<Pack> pack = CompileFiles({{"main.rules", rules}}).pack;
  if (!pack) return;
  Tagger tagger(MakeVmEngine(*pack));
  TagAndWrite(tagger, input.TakeDocument());
}

// Each value in HeidelTime's notation stands in the text, in brackets.
void Templates(Input& input) {
  static Tagger tagger(MakeVmEngine(CompileTestPack(R"-(IMPORT "stdlib/heideltime"
    RULENAME="date", EXTRACTION="<(?<v>[^>]+)>", TYPE="DATE", NORM_VALUE="timex(v)"
    RULENAME="length", EXTRACTION="\[(?<v>[^\]]+)\]", TYPE="DURATION", NORM_VALUE="timex(v)")-")));
  TagAndWrite(tagger, input.TakeDocument());
}

void Language(Input& input) {
  static std::map<size_t, Tagger> taggers;
  const size_t number = input.Choice(CountPacks());
  if (!taggers.contains(number)) taggers.emplace(number, MakeVmEngine(GetPack(number)));
  TagAndWrite(taggers.at(number), input.TakeDocument());
}

}  // namespace

void Resolver(Input input) {
  constexpr std::array kModes = {Language, Algebra, Expressions, Templates};
  kModes[input.Choice(kModes.size())](input);
}

}  // namespace timesmith::fuzz
