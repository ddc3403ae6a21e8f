#include "compiler/importers/heideltime/template.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <vector>

#include "runtime/base/error.h"

namespace timesmith {
namespace {

constexpr int kMaxDepth = 16;

class TemplateTranslator {
 public:
  TemplateTranslator(std::string_view text, const TranslatedRegex& extraction,
                     std::set<std::string>& tables)
      : rest_(text.data(), text.size()), extraction_(extraction), tables_(tables) {}

  // Reads up to one of `stops`, or to the end.
  std::string TranslateSequence(std::string_view stops, int depth) {
    static const RE2 kGroup(R"(group\((\d{1,6})\))");
    static const RE2 kCall(R"(%([A-Za-z0-9]+%?)\()");
    if (depth > kMaxDepth)
      throw Error(ErrorCode::kLimitExceeded,
                  "function calls exceed the maximum nesting depth of {}", kMaxDepth);
    std::vector<std::string> parts;
    while (!rest_.empty() && !stops.contains(rest_[0])) {
      uint32_t group = 0;
      std::string name;
      if (RE2::Consume(&rest_, kGroup, &group)) {
        RequireGroup(group, extraction_);
        parts.push_back(fmt::format("group({})", group));
      } else if (RE2::Consume(&rest_, kCall, &name)) {
        parts.push_back(TranslateCall(name, depth + 1));
      } else {
        AddLiteral(parts);
      }
    }
    return parts.empty() ? "''" : fmt::format("{}", fmt::join(parts, " ~ "));
  }

 private:
  void AddLiteral(std::vector<std::string>& parts) {
    if (rest_[0] == '%' || rest_.starts_with("group"))
      throw Error(ErrorCode::kInvalidRules, "expected a function call or group(n) at `{}`",
                  std::string(rest_));
    if (parts.empty() || !parts.back().starts_with('\'')) parts.emplace_back("''");
    parts.back().insert(parts.back().size() - 1, rest_[0] == '\'' ? 2 : 1, rest_[0]);
    rest_.remove_prefix(1);
  }

  void Expect(char c, const std::string& name) {
    if (rest_.empty() || rest_[0] != c)
      throw Error(ErrorCode::kInvalidRules, "the call of %{} is missing `{}`", name, c);
    rest_.remove_prefix(1);
  }

  std::string TranslateArguments(const std::string& name, int depth) {
    static const RE2 kBounds(R"(,(\d{1,6}),(\d{1,6}))");
    const bool has_more = name == "SUBSTRING%" || name == "SUM%";
    std::string arguments = TranslateSequence(has_more ? ",)" : ")", depth);
    if (name == "SUM%") {
      Expect(',', name);
      arguments += ", " + TranslateSequence(")", depth);
    } else if (int from = 0, to = 0; has_more) {
      if (!RE2::Consume(&rest_, kBounds, &from, &to))
        throw Error(ErrorCode::kInvalidRules,
                    "%SUBSTRING% needs a begin and an end index after its text argument");
      arguments += fmt::format(", {}, {}", from, to);
    }
    Expect(')', name);
    return arguments;
  }

  std::string TranslateCall(const std::string& name, int depth) {
    const std::string arguments = TranslateArguments(name, depth);
    if (name == "SUBSTRING%") return fmt::format("substring({})", arguments);
    if (name == "SUM%") return fmt::format("sum({})", arguments);
    if (name == "LOWERCASE%") return fmt::format("lower({})", arguments);
    if (name == "UPPERCASE%") return fmt::format("upper({})", arguments);
    if (name == "CHINESENUMBERS%") {
      return fmt::format(
          "translate({}, '零一二三四五六七八九０１２３４５６７８９', '01234567890123456789')",
          arguments);
    }
    if (name.ends_with('%')) throw Error(ErrorCode::kInvalidRules, "unknown function %{}", name);
    tables_.insert(name);
    return fmt::format("{}({})", GetTableFunctionName(name), arguments);
  }

  re2::StringPiece rest_;
  const TranslatedRegex& extraction_;
  std::set<std::string>& tables_;
};

}  // namespace

std::string TranslateTemplate(std::string_view text, const TranslatedRegex& extraction,
                              std::set<std::string>& tables) {
  return TemplateTranslator(text, extraction, tables).TranslateSequence("", 0);
}

void RequireGroup(uint32_t number, const TranslatedRegex& extraction) {
  if (number > extraction.group_count) {
    throw Error(ErrorCode::kInvalidRules,
                "group {} does not exist: the group count of EXTRACTION is {}", number,
                extraction.group_count);
  }
  if (extraction.groups_in_lookaround.contains(number)) {
    throw Error(ErrorCode::kInvalidRules,
                "group {} is inside a lookaround, where nothing is captured", number);
  }
}

std::string GetTableFunctionName(const std::string& name) {
  return name.starts_with("norm") ? name : "table_" + name;
}

}  // namespace timesmith
