// The reading options of a job, and the sources of its creation times.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "runtime/io/inputs.h"
#include "runtime/pipeline/record_fields.h"
#include "tools/batch/input_notes.h"
#include "tools/batch/manifest.h"
#include "tools/page_date/page_date.h"
#include "tools/project/tagger_pool.h"

namespace timesmith {

inline constexpr std::string_view kFromName = "name";
inline constexpr std::string_view kFromDateline = "dateline";

struct ReadingOptions {
  // For files without a byte-order mark. Empty means the XML or HTML declaration, else UTF-8.
  std::string encoding;
  RecordFields fields;
  bool are_fields_optional = false;
  // For tables: --no-quoting.
  bool are_quotes_text = false;
  // For tables. Each is detected from the header unless it is set.
  std::optional<char> delimiter;
  std::optional<uint64_t> skipped_row_count;
  // For dates such as 03/04/2021 in fields and file names, which are otherwise rejected.
  std::optional<DateOrder> date_order;
  // kFromName, kFromDateline, the path of a manifest, or empty.
  std::string time_source;
  // The URL of an HTML input, which overrides its canonical link.
  std::string url;
  // The user has given --lang or --dct, which override what is guessed from a page.
  bool has_explicit_language = false;
  bool has_explicit_creation_time = false;

  bool has_manifest() const {
    return !time_source.empty() && time_source != kFromName && time_source != kFromDateline;
  }
  // The fields other than the text whose names differ from the defaults.
  std::vector<std::string> ListRequiredFields() const;
};

// Thread-safe. It loads no pack until a date needs one.
class CreationTimeResolver {
 public:
  // `language` is for documents that name none.
  CreationTimeResolver(const Installation& installation, ReadingOptions options,
                       std::string language);

  const ReadingOptions& options() const { return options_; }

  // The manifest may be in an input directory.
  bool IsManifest(const std::filesystem::path& path) const;

  // Messages that count the inferred and the missing creation times, followed by those of notes().
  std::vector<std::string> ListNotes() const;

  // `declared` is the language in a page's markup, which is often the default of its template.
  std::string ChoosePageLanguage(const std::string& declared) const;

  InputNotes& notes() { return notes_; }

  // Not thread-safe.
  class Dater {
   public:
    explicit Dater(std::shared_ptr<CreationTimeResolver> time_resolver)
        : time_resolver_(std::move(time_resolver)) {}
    Dater(const Dater&) = delete;
    Dater& operator=(const Dater&) = delete;

    // A TimeParser.
    CalendarPeriod ParseField(std::string_view value, const std::string& language);
    PageDates DatePage(const Page& page, const std::string& url,
                       const std::optional<CalendarPeriod>& fetched);
    // Sets a missing creation time from --dct-from, or else from `page` if that is not null. Throws
    // an Error for an ambiguous date.
    void Complete(const InputFile& file, const Page* page, Document& document);

   private:
    DateReader& reader();
    CalendarPeriod ResolveDateOrder(const WrittenDate& date, std::string_view text) const;
    std::optional<CalendarPeriod> FindDateInName(const InputFile& file,
                                                 const std::string& language);
    std::optional<CalendarPeriod> FindDateInDateline(const Document& document,
                                                     const std::string& language);
    // In the name or the dateline. Tries the default language, and then the detected one.
    std::optional<CalendarPeriod> FindWrittenCreationTime(const InputFile& file,
                                                          const Document& document);

    std::shared_ptr<CreationTimeResolver> time_resolver_;
    std::optional<TaggerPool::Worker> languages_;
    std::optional<DateReader> reader_;
  };

 private:
  const Installation& installation_;
  const ReadingOptions options_;
  const std::string language_;
  std::optional<ManifestIndex> manifest_;
  InputNotes notes_;

  std::once_flag loaded_;
  std::shared_ptr<const Engine> web_;
  // The built-in packs, whatever pack the job tags with.
  std::optional<TaggerPool> languages_;
  std::vector<std::string> written_languages_;

  std::atomic<uint64_t> dated_pages_ = 0;
  std::atomic<uint64_t> undated_count_ = 0;
};

// Returns Dater::ParseField of a new Dater. The parser is not thread-safe.
TimeParser MakeFieldTimeParser(const Installation& installation, const ReadingOptions& reading);

}  // namespace timesmith
