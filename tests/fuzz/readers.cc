// Documents, gold and web pages.
#include "eval/corpus/readers.h"

#include "eval/corpus/gold_reviser.h"
#include "runtime/io/conllu.h"
#include "runtime/io/csv.h"
#include "runtime/io/json_lines.h"
#include "runtime/io/type_filter.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"
#include "tests/fuzz/targets.h"
#include "tests/support.h"
#include "tools/batch/creation_time_resolver.h"
#include "tools/project/properties.h"

namespace timesmith::fuzz {
namespace {

CreationTimeResolver::Dater& SharedDater() {
  static CreationTimeResolver::Dater dater(
      std::make_shared<CreationTimeResolver>(GetTestInstallation(), ReadingOptions(), "en"));
  return dater;
}

CalendarPeriod ParseTimeField(std::string_view value, const std::string& /*language*/) {
  return SharedDater().ParseField(value, "");
}

void RequireUsable(const AnnotatedDocument& read) {
  if (!read.error.empty()) return;
  const std::string& text = read.document.text;
  Require(ValidUtf8Length(text) == text.size(), "a document is UTF-8");
  const auto require_inside = [&](Span span) {
    Require(span.begin <= span.end && span.end <= text.size(), "spans lie in the text");
    Require(ValidUtf8Length(span.In(text)) == span.size(), "spans hold whole characters");
  };
  for (const Annotation& annotation : read.annotations) require_inside(annotation.span);
  std::ranges::for_each(read.document.tokenization.tokens, require_inside);
  std::ranges::for_each(read.document.tokenization.sentences, require_inside);
  if (read.document.tokenization.tokens.empty()) return;
  static Tagger tagger(MakeVmEngine(GetPack(CountPacks() - 1)));
  TagAndWrite(tagger, read.document);
}

// Each file takes a part. The first is the one to read.
void Gold(GoldFormat format, std::initializer_list<std::string> names, Input& input) {
  static const TestDirectory kDirectory;
  const std::string_view first = input.Part();
  for (const std::string& name : names)
    kDirectory.Write(name, name == *names.begin() ? first : input.Part());
  const std::filesystem::path file = kDirectory.path() / *names.begin();
  const std::vector<AnnotatedDocument> documents = ReadGoldFile(file, {.format = format});
  std::ranges::for_each(documents, RequireUsable);
  if (documents.empty() || !documents[0].error.empty()) return;
  for (const GoldFormat other : {GoldFormat::kTimeMl, GoldFormat::kJsonLines, GoldFormat::kTimex2,
                                 GoldFormat::kTempEval2, GoldFormat::kBrat})
    IgnoreErrors([&] { WriteGoldFiles(std::span(documents).first(1), other); });
  AnnotationStore store = documents[0];
  std::vector<bool> is_kept(store.annotations.size() / 2);
  is_kept.resize(store.annotations.size(), true);
  FilterAnnotations(store, is_kept);
  ReviseGoldFile(file, first, {0, std::move(store), true, true, Today()});
}

void Table(std::string_view text) {
  RequireUtf8(text);
  const CsvHeader header(text, {}, {});
  CsvRecord record;
  while (!text.empty() && TakeCsvRecord(text, header.dialect(), true, record)) {
    if (!header.HasDocument(record)) continue;
    AnnotatedDocument read;
    header.Read(record, ParseTimeField, read.document);
    RequireUsable(read);
  }
}

void JsonLine(std::string_view line) {
  AnnotatedDocument read;
  JsonLineReader().Read(line, {}, ParseTimeField, read.document);
  RequireUsable(read);
}

void WebPage(Input& input) {
  const std::string url = ReplaceInvalidUtf8(input.Part());
  Page page = ReadPage(input.Rest());
  RequireUsable({.document = {.text = page.text}});
  // Any other language would have its pack generated and compiled.
  page.language = page.language.starts_with("de") ? "de" : "en";
  SharedDater().DatePage(page, url, ParseCreationTime("2022-05-18"));
}

void ReadInMode(Input& input) {
  switch (input.Choice(18)) {
    case 0:
      return Gold(GoldFormat::kTimeMl, {"a.tml"}, input);
    case 1:
      return Gold(GoldFormat::kJsonLines, {"a.jsonl"}, input);
    case 2:
      return Gold(GoldFormat::kTimex2, {"a.sgm"}, input);
    case 3:
      return Gold(GoldFormat::kTempEval2,
                  {"base-segmentation.tab", "timex-extents.tab", "timex-attributes.tab", "dct.txt"},
                  input);
    case 4:
      return Gold(GoldFormat::kApf, {"b.apf.xml", "b.sgm"}, input);
    case 5:
      return Gold(GoldFormat::kCat, {"a.xml"}, input);
    case 6:
      return Gold(GoldFormat::kXmi, {"a.xmi"}, input);
    case 7:
      return Gold(GoldFormat::kBio, {"a.bio"}, input);
    case 8:
      return static_cast<void>(std::ranges::for_each(ReadConllu(input.Rest()), RequireUsable));
    case 9:
      return Table(input.Rest());
    case 10:
      return JsonLine(input.Rest());
    case 11:
      return WebPage(input);
    case 13:
      return Gold(GoldFormat::kBrat, {"c.ann", "c.txt", "c.meta"}, input);
    case 14:
      return Gold(GoldFormat::kAnafora, {"d.TimeML.gold.completed.xml", "d"}, input);
    case 15:
      return Gold(GoldFormat::kWebAnno, {"a.tsv"}, input);
    case 16:
      return Gold(GoldFormat::kI2b2, {"a.xml"}, input);
    case 17:
      return Gold(GoldFormat::kTei, {"a.xml"}, input);
    default:
      ParseProperties(ReplaceInvalidUtf8(input.Rest()));
  }
}

}  // namespace

void Readers(Input input) {
  IgnoreErrors([&] { ReadInMode(input); });
}

}  // namespace timesmith::fuzz
