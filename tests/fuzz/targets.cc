#include "tests/fuzz/targets.h"

#include <map>
#include <utility>

#include "runtime/io/csv_writer.h"
#include "runtime/io/json_lines.h"
#include "runtime/io/timeml.h"
#include "runtime/temporal/bounds/time_bounds.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"
#include "tests/support.h"

namespace timesmith::fuzz {
namespace {

const std::vector<std::string>& GetPackNames() {
  static const std::vector<std::string> kNames = [] {
    std::vector<std::string> names = GetTestInstallation().ListLanguages();
    names.push_back(GetSourceDirectory() / "tests/heideltime/tidal");
    return names;
  }();
  return kNames;
}

}  // namespace

size_t Input::Choice(size_t count) {
  if (rest_.empty()) return 0;
  const auto byte = static_cast<uint8_t>(rest_.front() - '0');
  rest_.remove_prefix(1);
  return byte % count;
}

std::string_view Input::Part() {
  const std::string_view part = rest_.substr(0, rest_.find('\f'));
  rest_.remove_prefix(std::min(rest_.size(), part.size() + 1));
  return part;
}

std::string_view Input::Rest() { return std::exchange(rest_, {}); }

Document Input::TakeDocument() {
  Document document{.domain = std::string(kBuiltInDomainNames[Choice(kBuiltInDomainNames.size())])};
  IgnoreErrors([&] { document.creation_time = ParseCreationTime(Part()); });
  document.text = ReplaceInvalidUtf8(Rest());
  return document;
}

TaggingResult TagAndWrite(Tagger& tagger, const Document& document) {
  const TaggingResult result = tagger.Tag(document);
  uint32_t end = 0;
  for (const Annotation& annotation : result.annotations) {
    Require(end <= annotation.span.begin && annotation.span.begin < annotation.span.end &&
                annotation.span.end <= document.text.size(),
            "annotations lie in the text, in order");
    Require(ValidUtf8Length(annotation.span.In(document.text)) == annotation.span.size(),
            "annotations hold whole characters");
    end = annotation.span.end;
  }
  std::vector<Annotation> bounded = result.annotations;
  AddBounds(document.creation_time, bounded);
  std::string out;
  WriteTimeMl(document, {bounded, result.links}, out,
              tagger.Intervals(document, result.annotations));
  WriteTimeMl(document, {bounded, result.links}, out,
              ListIntervals(document.creation_time, result.annotations));
  WriteJsonLine(document, {{bounded, result.links}}, out);
  std::set<std::string> omitted_names;
  AnnotationCsvWriter(tagger.pack().schema(), ~LayerSet{0})
      .WriteRows(document, result, out, omitted_names);
  Require(ValidUtf8Length(out) == out.size(), "output is UTF-8");
  return result;
}

void RequireAgreement(Tagger& fast, Tagger& reference, const Document& document) {
  const TaggingResult actual = TagAndWrite(fast, document);
  if (!actual.exhausted_rule.empty()) return;
  const TaggingResult expected = reference.Tag(document);
  Require(actual == expected,
          fmt::format("the reference engine gives {}, and another {}", Describe(document, expected),
                      Describe(document, actual)));
}

size_t CountPacks() { return GetPackNames().size(); }

const Pack& GetPack(size_t number) {
  static std::map<size_t, Pack> packs;
  if (!packs.contains(number))
    packs.emplace(number, GetTestInstallation().LoadPack(GetPackNames()[number]));
  return packs.at(number);
}

}  // namespace timesmith::fuzz
