#include "tools/batch/creation_time_resolver.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/encoding.h"
#include "runtime/text/unicode.h"
#include "tools/page_date/dateline.h"
#include "tools/page_date/numeric_time.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

// A document is not created in the future, so "10.03.49" means 1949.
CalendarPeriod ResolveCentury(CalendarPeriod period, std::string_view text) {
  if (!text.contains(std::to_string(period.year)) && period.year > Today().year + 1)
    period.year -= 100;
  return period;
}

bool HasDigit(std::string_view text) { return std::ranges::any_of(text, IsAsciiDigit); }

}  // namespace

std::vector<std::string> ReadingOptions::ListRequiredFields() const {
  std::vector<std::string> names;
  for (const auto field :
       {&RecordFields::id, &RecordFields::creation_time, &RecordFields::language}) {
    if (!are_fields_optional && fields.*field != RecordFields().*field)
      names.push_back(fields.*field);
  }
  return names;
}

CreationTimeResolver::CreationTimeResolver(const Installation& installation, ReadingOptions options,
                                           std::string language)
    : installation_(installation), options_(std::move(options)), language_(std::move(language)) {
  const std::string& source = options_.time_source;
  if (!options_.has_manifest()) return;
  if (!fs::exists(source))
    throw Error(ErrorCode::kNotFound,
                "--dct-from must be 'name', 'dateline' or a manifest, but file '{}' does not exist",
                source);
  manifest_.emplace(source, ReadManifest(installation, source, options_.date_order));
}

bool CreationTimeResolver::IsManifest(const fs::path& path) const {
  std::error_code missing;
  return manifest_ && fs::equivalent(path, options_.time_source, missing);
}

std::vector<std::string> CreationTimeResolver::ListNotes() const {
  std::vector<std::string> notes;
  if (undated_count_ > 0) {
    notes.push_back(fmt::format("--dct-from {} found no date for {}", options_.time_source,
                                FormatCount(undated_count_, "document")));
  }
  if (dated_pages_ > 0) {
    notes.push_back(
        fmt::format("used the publication date as the creation time of {}; `timesmith pagedate` "
                    "shows the evidence",
                    FormatCount(dated_pages_, "page")));
  }
  notes.append_range(notes_.Format());
  return notes;
}

std::string CreationTimeResolver::ChoosePageLanguage(const std::string& declared) const {
  const bool adds_region = ToLowercase(declared).starts_with(ToLowercase(language_) + '-');
  return options_.has_explicit_language && !adds_region ? language_ : declared;
}

DateReader& CreationTimeResolver::Dater::reader() {
  if (reader_) return *reader_;
  CreationTimeResolver& shared = *time_resolver_;
  std::call_once(shared.loaded_, [&] {
    const Installation& installation = shared.installation_;
    shared.web_ = MakeVmEngine(installation.LoadPack(installation.data_directory() / "stdlib/web"));
    // With --pack, the language need not be a built-in one.
    TaggingOptions options{.engine = EngineKind::kVm};
    if (installation.FindLanguage(shared.language_)) options.language = shared.language_;
    shared.languages_.emplace(installation, options);
    shared.written_languages_ = installation.ListLanguages();
  });
  languages_.emplace(*shared.languages_);
  return reader_.emplace(Tagger(shared.web_), [this](const std::string& code) -> Tagger& {
    return languages_->GetDocumentTagger({.language = code});
  });
}

CalendarPeriod CreationTimeResolver::Dater::ResolveDateOrder(const WrittenDate& date,
                                                             std::string_view text) const {
  const std::optional<DateOrder> order = time_resolver_->options_.date_order;
  if (order) {
    if (const std::optional<CalendarPeriod> period = date.ApplyOrder(*order))
      return ResolveCentury(*period, text);
    throw Error(ErrorCode::kInvalidInput, "the date in '{}' does not match --dct-order {}", text,
                kDateOrderNames[Index(*order)]);
  }
  if (date.may_start_with_year) {
    throw Error(ErrorCode::kInvalidInput,
                "the date in '{}' is ambiguous: the year may be first or last", text)
        .WithHint("pass --dct-order dmy or mdy, or write the year in full");
  }
  if (date.is_ambiguous) {
    throw Error(ErrorCode::kInvalidInput,
                "the date in '{}' is ambiguous: the day or the month may be first", text)
        .WithHint("pass --dct-order dmy or mdy");
  }
  return ResolveCentury(date.period, text);
}

CalendarPeriod CreationTimeResolver::Dater::ParseField(std::string_view value,
                                                       const std::string& language) {
  if (const std::optional<CalendarPeriod> period = ParseNumericTime(value)) return *period;
  try {
    return ParseCreationTime(value);
  } catch (const Error&) {
    const std::optional<WrittenDate> date = reader().FindFieldDate(value, language);
    if (!date || HasDigit(value.substr(0, date->span.begin)) ||
        HasDigit(value.substr(date->span.end))) {
      // The ISO parser's message names the impossible field.
      static const RE2 kIsoDate(R"(^\d{4}-(W\d|\d\d?-\d|\d\d$))");
      if (RE2::PartialMatch({value.data(), value.size()}, kIsoDate)) throw;
      throw Error(ErrorCode::kInvalidInput,
                  "the creation time '{}' is not an existing date in ISO form, such as "
                  "2021-03-10T14:30, or in language '{}'",
                  value, language.empty() ? time_resolver_->language_ : language);
    }
    return ResolveDateOrder(*date, value);
  }
}

PageDates CreationTimeResolver::Dater::DatePage(const Page& page, const std::string& url,
                                                const std::optional<CalendarPeriod>& fetched) {
  DateReader& dates = reader();
  return FindPageDates(
      page, {url, fetched, time_resolver_->language_, time_resolver_->written_languages_}, dates);
}

std::optional<CalendarPeriod> CreationTimeResolver::Dater::FindDateInName(
    const InputFile& file, const std::string& language) {
  std::string words = ReplaceInvalidUtf8(StripGzipExtension(file.path).stem().native());
  std::optional<WrittenDate> date = reader().FindUrlDate(words);
  std::ranges::replace_if(words, [](char c) { return c == '_' || c == '-'; }, ' ');
  if (!date) {
    const std::vector<WrittenDate> dates = reader().FindTextDates(words, language);
    if (!dates.empty()) date = dates[0];
  }
  if (!date) date = reader().FindUrlDate(("/" / file.relative).native());
  return date ? std::optional(ResolveDateOrder(*date, file.relative.native())) : std::nullopt;
}

std::optional<CalendarPeriod> CreationTimeResolver::Dater::FindDateInDateline(
    const Document& document, const std::string& language) {
  const std::optional<WrittenDate> date = FindDateline(document.text, language, reader());
  if (!date) return std::nullopt;
  return ResolveDateOrder(*date, date->span.In(document.text));
}

std::optional<CalendarPeriod> CreationTimeResolver::Dater::FindWrittenCreationTime(
    const InputFile& file, const Document& document) {
  const ReadingOptions& options = time_resolver_->options_;
  const auto find_date = [&](const std::string& language) {
    return options.time_source == kFromName ? FindDateInName(file, language)
                                            : FindDateInDateline(document, language);
  };
  const std::optional<CalendarPeriod> date = find_date(document.language);
  if (date || !document.language.empty() || options.has_explicit_language) return date;
  Document copy{.text = document.text, .language = std::string(kAutoDetect)};
  languages_->DetectLanguage(copy);
  return find_date(copy.language);
}

void CreationTimeResolver::Dater::Complete(const InputFile& file, const Page* page,
                                           Document& document) {
  const ReadingOptions& options = time_resolver_->options_;
  if (document.creation_time) return;
  if (!options.time_source.empty()) {
    std::string_view source = options.time_source;
    if (source == kFromName || source == kFromDateline) {
      document.creation_time = FindWrittenCreationTime(file, document);
    } else {
      document.creation_time = time_resolver_->manifest_->FindDate(file);
      source = "manifest";
    }
    if (document.creation_time) {
      document.creation_time_source = source;
      return;
    }
    ++time_resolver_->undated_count_;
  }
  if (page == nullptr) return;
  const std::optional<Evidence> published = DatePage(*page, options.url, {}).published;
  const auto min_strength = options.has_explicit_creation_time ? Evidence::Strength::kDeclared
                                                               : Evidence::Strength::kInferred;
  if (!published || published->strength < min_strength) return;
  document.creation_time = published->date;
  document.creation_time_source =
      fmt::format("pagedate: {}", kEvidenceNames[Index(published->kind)]);
  ++time_resolver_->dated_pages_;
}

TimeParser MakeFieldTimeParser(const Installation& installation, const ReadingOptions& reading) {
  return std::bind_front(&CreationTimeResolver::Dater::ParseField,
                         std::make_shared<CreationTimeResolver::Dater>(
                             std::make_shared<CreationTimeResolver>(installation, reading, "en")));
}

}  // namespace timesmith
