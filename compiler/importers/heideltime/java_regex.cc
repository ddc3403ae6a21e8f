#include "compiler/importers/heideltime/java_regex.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <ranges>
#include <utility>
#include <vector>

#include "runtime/base/text_cursor.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr std::string_view kAtStart = R"((?<![\s\S]))";
constexpr std::string_view kAtEnd = R"((?![\s\S]))";

bool IsAlphanumeric(char c) { return IsAsciiWord(c) && c != '_'; }

class RegexTranslator {
 public:
  explicit RegexTranslator(std::string_view java) : in_{java} {}

  TranslatedRegex Run() {
    while (!in_.rest.empty()) {
      if (in_.rest.starts_with("%re")) {
        TranslateReference();
      } else if (!TranslatePatternChoice()) {
        TranslateCharacter(Take());
      }
    }
    return std::move(result_);
  }

 private:
  char Take() {
    const char c = in_.rest[0];
    in_.rest.remove_prefix(1);
    return c;
  }

  void CountGroup() {
    ++result_.group_count;
    if (std::ranges::contains(open_groups_, true))
      result_.groups_in_lookaround.insert(result_.group_count);
  }

  void TranslateReference() {
    Take();
    std::string name;
    while (!in_.rest.empty() && IsAlphanumeric(in_.rest[0])) name += Take();
    CountGroup();
    out_ += in_.rest.starts_with('_') ? fmt::format("%{{{}}}", name) : '%' + name;
    result_.references.insert(std::move(name));
  }

  // Returns false if the input does not continue with %(reA|reB).
  bool TranslatePatternChoice() {
    static const RE2 kChoice(R"(%\((re[[:alnum:]]+(?:\|re[[:alnum:]]+)*)\))");
    re2::StringPiece rest(in_.rest.data(), in_.rest.size());
    std::string list;
    if (!in_.rest.starts_with('%') || !RE2::Consume(&rest, kChoice, &list)) return false;
    in_.rest = {rest.data(), rest.size()};
    const auto members = std::views::split(list, '|') | std::ranges::to<std::vector<std::string>>();
    // No pattern file has an underscore in its name.
    const std::string name = fmt::format("{}", fmt::join(members, "_or_"));
    CountGroup();
    out_ += fmt::format("%{{{}}}", name);
    result_.references.insert_range(members);
    if (members.size() > 1) result_.pattern_choices[name] = members;
    return true;
  }

  // A space in our patterns matches a run of white space, so it needs no quantifier.
  void TranslateSpace() {
    if (in_.rest.starts_with(' ')) {
      out_ += "\\h";
      return;
    }
    out_ += ' ';
    if (in_.Skip("*")) out_ += '?';
    in_.Skip("+");
  }

  void TranslateGroupStart() {
    const bool is_lookaround = in_.rest.starts_with("?=") || in_.rest.starts_with("?!") ||
                               in_.rest.starts_with("?<=") || in_.rest.starts_with("?<!");
    if (!is_lookaround && (!in_.rest.starts_with('?') || in_.rest.starts_with("?<"))) CountGroup();
    open_groups_.push_back(is_lookaround);
    out_ += '(';
  }

  void TranslateEscape(bool in_class) {
    if (in_.rest.empty()) {
      out_ += "\\\\";
    } else if (in_.Skip("w")) {
      out_ += in_class ? "_a-zA-Z\\d" : "[a-zA-Z0-9_]";
    } else if (in_.Skip("W")) {
      out_ += in_class ? R"(\x{0}-/:-\@\[-\^`{-\x{10FFFF})" : "[^a-zA-Z0-9_]";
    } else if (in_.Skip("A")) {
      out_ += kAtStart;
    } else if (in_.Skip("Z") || in_.Skip("z")) {
      out_ += kAtEnd;
    } else if (in_.rest.starts_with('x') && in_.rest.size() >= 3 && in_.rest[1] != '{') {
      out_ += fmt::format("\\x{{{}}}", in_.rest.substr(1, 2));
      in_.rest.remove_prefix(3);
    } else {
      out_ += '\\';
      const bool braced =
          in_.rest.starts_with("p{") || in_.rest.starts_with("P{") || in_.rest.starts_with("x{");
      out_ += Take();
      while (braced && !in_.rest.empty() && !out_.ends_with('}')) out_ += Take();
    }
  }

  // Whether the class that has just been opened has `&&` or a negated class inside it.
  bool HasSetOperation() const {
    int depth = 1;
    for (size_t i = 0; depth > 0 && i < in_.rest.size(); ++i) {
      const std::string_view rest = in_.rest.substr(i);
      if (rest.starts_with("&&") || rest.starts_with("[^")) return true;
      depth += static_cast<int>(rest[0] == '[') - static_cast<int>(rest[0] == ']');
      if (rest[0] == '\\') ++i;
    }
    return false;
  }

  // Takes the members of a class up to the next bracket or `&&`.
  std::string_view TakeClassMembers() {
    size_t length = 0;
    while (length < in_.rest.size() && in_.rest[length] != '[' && in_.rest[length] != ']' &&
           !in_.rest.substr(length).starts_with("&&"))
      length += in_.rest[length] == '\\' ? 2 : 1;
    const std::string_view members = in_.rest.substr(0, length);
    in_.rest.remove_prefix(members.size());
    return members;
  }

  // Each operand of an intersection becomes a lookahead.
  void TranslateSetOperations(int depth) {
    constexpr int kMaxClassDepth = 16;
    const bool is_negated = in_.Skip("^");
    out_ += is_negated ? "(?:(?!(?=" : "(?:(?:(?=";
    for (std::string_view separator; !in_.rest.empty() && depth < kMaxClassDepth;) {
      if (in_.Skip("]")) {
        out_ += R"())[\s\S]))";
        return;
      }
      if (in_.Skip("&&")) {
        out_ += std::exchange(separator, "").empty() ? "" : ")(?=";
        continue;
      }
      out_ += std::exchange(separator, "|");
      if (in_.Skip("[")) {
        TranslateSetOperations(depth + 1);
        continue;
      }
      const std::string_view members = TakeClassMembers();
      const std::string plain =
          fmt::format("[{}{}]", members.starts_with('^') ? "\\" : "", members);
      out_ += RegexTranslator(plain).Run().text;
    }
  }

  // A class inside a class adds to it.
  void TranslateClass() {
    if (HasSetOperation()) return TranslateSetOperations(0);
    out_ += in_.Skip("^") ? "[^" : "[";
    if (in_.Skip("]")) out_ += "\\]";
    for (int depth = 1; depth > 0 && !in_.rest.empty();) {
      const char c = Take();
      depth += static_cast<int>(c == '[') - static_cast<int>(c == ']');
      if (c == '\\') {
        TranslateEscape(true);
      } else if (c == ' ' || c == '"') {
        out_ += c == ' ' ? "\\h" : "\\\"";
      } else if (c == '-' && (out_.ends_with("\\h") || out_.ends_with("\\s") ||
                              out_.ends_with("\\d") || in_.rest.starts_with(' '))) {
        out_ += "\\-";
      } else if (depth == 0 || (c != '[' && c != ']')) {
        out_ += c;
      }
    }
  }

  void TranslateRepeatCount() {
    out_ += '{';
    while (!in_.rest.empty() && !out_.ends_with('}') && in_.rest[0] != '"' && in_.rest[0] != '\\')
      out_ += Take();
  }

  void TranslateCharacter(char c) {
    switch (c) {
      case ' ':
        return TranslateSpace();
      case '(':
        return TranslateGroupStart();
      case '[':
        return TranslateClass();
      case '{':
        return TranslateRepeatCount();
      case '\\':
        return TranslateEscape(false);
      case '^':
      case '$':
        out_ += c == '^' ? kAtStart : kAtEnd;
        return;
      case '\t':
        out_ += "\\t";
        return;
      case ')':
        if (!open_groups_.empty()) open_groups_.pop_back();
        break;
      case ']':
      case '}':
      case '"':
      case '%':
      case '@':
        out_ += '\\';
        break;
      default:
        break;
    }
    out_ += c;
  }

  TextCursor in_;
  TranslatedRegex result_;
  std::string& out_ = result_.text;
  // For each open group, whether it is a lookaround.
  std::vector<bool> open_groups_;
};

}  // namespace

std::string NormalizeEscapes(std::string_view java) {
  static const std::map<std::string_view, std::string_view> kEscapes = {
      {"_", "_"},         {"e", R"(\x{1B})"}, {"f", R"(\x{C})"}, {"R", R"((?:\r\n|[\n\r]))"},
      {"pL", R"(\p{L})"}, {"pN", R"(\p{N})"}, {"pP", R"(\p{P})"}};
  static const std::map<std::string_view, std::string_view> kAsciiClasses = {
      {"p{Alpha}", "a-zA-Z"}, {"p{Alnum}", "a-zA-Z0-9"}, {"p{Digit}", "0-9"},
      {"p{Lower}", "a-z"},    {"p{Upper}", "A-Z"},       {"p{Space}", R"(\s)"}};
  static const RE2 kPiece(
      R"(\\u([dD][89abAB]\w\w)\\u([dD][c-fC-F]\w\w)|\\u([[:xdigit:]]{4})|\\([pP]\{\w+\}|p.|.)|(.))");
  if (!java.contains('\\')) return std::string(java);
  const auto number = [](const std::string& hex) {
    return static_cast<uint32_t>(std::strtoul(hex.c_str(), nullptr, 16));
  };
  std::string common;
  int class_depth = 0;
  std::array<std::string, 5> parts;
  auto& [high, low, code, escape, plain] = parts;
  for (re2::StringPiece rest(java.data(), java.size());
       RE2::Consume(&rest, kPiece, &high, &low, &code, &escape, &plain);) {
    class_depth =
        std::max(0, class_depth + static_cast<int>(plain == "[") - static_cast<int>(plain == "]"));
    if (!high.empty() || !code.empty()) {
      common += fmt::format("\\x{{{:X}}}", high.empty() ? number(code)
                                                        : 0x10000 + (number(high) % 0x400) * 0x400 +
                                                              number(low) % 0x400);
    } else if (kAsciiClasses.contains(escape)) {
      common +=
          fmt::format(fmt::runtime(class_depth > 0 ? "{}" : "[{}]"), kAsciiClasses.at(escape));
    } else if (kEscapes.contains(escape)) {
      common += kEscapes.at(escape);
    } else {
      RE2::Replace(&escape, R"(^([pP]\{)Is)", R"(\1)");
      RE2::Replace(&escape, R"(^([pP]\{)In([A-Z]))", R"(\1Block=\2)");
      common += escape.empty() ? plain : '\\' + escape;
    }
  }
  return common;
}

TranslatedRegex TranslateRegex(std::string_view java) {
  const std::string common = NormalizeEscapes(java);
  return RegexTranslator(common).Run();
}

size_t EstimateLength(std::string_view line) {
  static const RE2 kSpace(" ");
  static const RE2 kClass(R"(\[[^\]]*\])");
  static const RE2 kEscape(R"(\\.(\{[^}]*\})?)");
  if (line.find_first_of(" [?\\") == std::string_view::npos) return CountUtf16Units(line);
  std::string text(line);
  RE2::GlobalReplace(&text, kSpace, "[s]+");
  RE2::GlobalReplace(&text, kClass, "X");
  std::erase(text, '?');
  size_t counts = 0;
  re2::StringPiece count;
  for (re2::StringPiece rest = text; RE2::FindAndConsume(&rest, kEscape, &count);)
    counts += count.empty() ? 0 : 1;
  RE2::GlobalReplace(&text, kEscape, "X");
  return CountUtf16Units(text) + counts;
}

std::optional<std::string> ToLiteralPhrase(std::string_view line) {
  std::string phrase;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '\\' && i + 1 < line.size() && !IsAsciiWord(line[i + 1])) {
      phrase += line[++i];
    } else if (std::string_view("\\|?*+[{^$\t").contains(line[i])) {
      return std::nullopt;
    } else if (line[i] != '(' && line[i] != ')') {
      phrase += line[i];
    }
  }
  return phrase == Trim(phrase) && !phrase.empty() ? std::optional(phrase) : std::nullopt;
}

}  // namespace timesmith
