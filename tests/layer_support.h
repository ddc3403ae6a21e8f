#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "compiler/jit/jit_engine.h"
#include "runtime/base/error.h"
#include "tests/support.h"

namespace timesmith {

// A line for each annotation and link of the layers in `layers`: "[text] TYPE value name=value",
// and "TYPE(role=text) name=value".
inline std::vector<std::string> DescribeLayers(const Document& document,
                                               const TaggingResult& result,
                                               LayerSet layers = ~LayerSet()) {
  std::vector<std::string> lines;
  const auto add_line = [&](std::string line, const std::vector<Attribute>& attributes) {
    for (const Attribute& attribute : attributes)
      line += fmt::format(" {}={}", attribute.name, attribute.value);
    lines.push_back(std::move(line));
  };
  for (const Annotation& annotation : result.annotations) {
    if ((layers & GetBit(annotation.layer)) == 0) continue;
    add_line(fmt::format("[{}] {} {}", annotation.span.In(document.text), annotation.type,
                         annotation.value),
             annotation.attributes);
  }
  for (const Link& link : result.links) {
    if ((layers & GetBit(link.layer)) == 0) continue;
    std::vector<std::string> arguments;
    arguments.reserve(link.arguments.size());
    for (const LinkArgument& argument : link.arguments) {
      arguments.push_back(
          fmt::format("{}={}", argument.role,
                      result.GetAnnotation(argument.annotation).span.In(document.text)));
    }
    add_line(fmt::format("{}({})", link.type, fmt::join(arguments, ", ")), link.attributes);
  }
  return lines;
}

// A pack with a tagger for each engine.
class LayeredPack {
 public:
  explicit LayeredPack(const Files& files) : pack_(CompileTestPack(files)) {
    taggers_.emplace_back(MakeVmEngine(pack_));
    // The other two take seconds to prepare for a whole language.
    if (pack_.tables().rules.size() > kMaxRuleCount) return;
    taggers_.emplace_back(MakeJitEngine(pack_, {}));
    taggers_.emplace_back(MakeReferenceEngine(pack_));
  }
  explicit LayeredPack(const std::string& rules) : LayeredPack(Files{{"main.rules", rules}}) {}

  const Schema& schema() const { return pack_.schema(); }

  void SelectLayers(const std::vector<std::string>& names) {
    for (Tagger& tagger : taggers_)
      tagger.SetLayers(timesmith::SelectLayers(schema(), names).layers);
  }

  // Throws an Error if the engines differ.
  TaggingResult Run(const Document& document) {
    TaggingResult result = taggers_[0].Tag(document);
    for (Tagger& other : std::span(taggers_).subspan(1)) {
      if (other.Tag(document) != result)
        throw Error(ErrorCode::kInternal, "the engines differ on '{}'", document.text);
    }
    return result;
  }

  // As DescribeLayers, joined by "; ".
  std::string Tag(const Document& document) {
    return fmt::format("{}", fmt::join(DescribeLayers(document, Run(document)), "; "));
  }
  std::string Tag(const std::string& text) { return Tag(MakeNewsDocument(text)); }

 private:
  static constexpr size_t kMaxRuleCount = 40;

  Pack pack_;
  std::vector<Tagger> taggers_;
};

// The messages of the errors in these rules, joined by "; ".
inline std::string ListCompileErrors(const std::string& rules) {
  std::vector<std::string> messages;
  for (const Diagnostic& diagnostic : CompileFiles({{"main.rules", rules}}).diagnostics)
    messages.push_back(diagnostic.message);
  return fmt::format("{}", fmt::join(messages, "; "));
}

// A small layer `timex`.
inline constexpr const char* kSmallTimexRules = R"rules(
  RULENAME="year", EXTRACTION="(?<y>\d{4})", NORM_VALUE="year(number(y))"
  RULENAME="day", EXTRACTION="(?<d>\d\d?) May", NORM_VALUE="month(5) & day(number(d))"
  RULENAME="days", EXTRACTION="(?<n>\d+) days", NORM_VALUE="number(n) * day"
)rules";

}  // namespace timesmith
