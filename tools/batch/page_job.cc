#include "tools/batch/page_job.h"

#include <algorithm>

#include "runtime/pipeline/ordered_pool.h"
#include "runtime/text/unicode.h"
#include "tools/batch/document_reader.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

struct PageInput {
  Input input;
  std::string url;
};

void DatePages(const Installation& installation, std::span<const PageInput> pages,
               const TaggingOptions& options,
               const std::function<void(const DatedPage&)>& deliver) {
  // Rejects an unknown --lang, which would otherwise fall back to English.
  installation.OpenLanguageSources(options.language);
  const auto time_resolver =
      std::make_shared<CreationTimeResolver>(installation, ReadingOptions(), options.language);
  auto next = pages.begin();
  RunInOrder(
      options.threads, [&] { return next == pages.end() ? std::nullopt : std::optional(&*next++); },
      [&] {
        return [&, dater = std::make_unique<CreationTimeResolver::Dater>(time_resolver)](
                   const PageInput* page) {
          DatedPage result{page->input.name()};
          // The errors of ReadWhole name the file themselves.
          std::string location;
          try {
            const std::string bytes = page->input.ReadWhole();
            location = result.id;
            const Page parsed = ReadPage(bytes);
            if (parsed.is_encoding_unknown && parsed.encoding_error)
              result.warning = parsed.encoding_error->At(location).what();
            result.dates = dater->DatePage(parsed, page->url, options.creation_time);
          } catch (const Error& error) {
            result.error = PrefixLocation(location, error.what());
          }
          return result;
        };
      },
      deliver);
}

}  // namespace

std::vector<std::string> RunPageJob(const Installation& installation, const TagJob& job,
                                    const std::function<void(const DatedPage&)>& deliver) {
  std::vector<PageInput> pages;
  for (Input& input : ListInputs(installation, job)) {
    if (input.format != InputFormat::kHtml && !std::ranges::contains(job.paths, input.path)) {
      input.time_resolver->notes().AddSkippedFile(
          "not named .html, .htm or .xhtml; --input html reads any name", input.path);
      continue;
    }
    input.format = InputFormat::kHtml;
    pages.push_back({std::move(input), job.reading.url});
  }
  if (pages.empty())
    throw Error(ErrorCode::kNotFound, "found no .html, .htm or .xhtml file")
        .WithHint("pass --input html to read files of any name");
  DatePages(installation, pages, job.tagging, deliver);
  return pages.front().input.time_resolver->ListNotes();
}

bool LabelledPage::is_exact() const {
  const std::optional<Evidence>& published = dated_page.dates.published;
  return published &&
         WithGranularity(published->date, Unit::kDay) == WithGranularity(label, Unit::kDay);
}

std::optional<fs::path> FindPageLabels(const fs::path& path) {
  constexpr std::string_view kName = "labels.jsonl";
  constexpr size_t kStartBytes = 4096;
  const fs::path labels = path.filename() == kName ? path : path / kName;
  if (!fs::is_regular_file(labels)) return std::nullopt;
  std::string start;
  ReadSome(OpenForReading(labels).get(), labels.native(), kStartBytes, start);
  const bool lists_files = start.contains(R"("file")") && !start.contains(R"("text")");
  return lists_files ? std::optional(labels) : std::nullopt;
}

std::vector<LabelledPage> DateLabelledPages(const Installation& installation,
                                            const fs::path& labels, const TaggingOptions& options) {
  const std::vector<ManifestEntry> entries = ReadManifest(installation, labels);
  std::vector<PageInput> pages;
  for (const ManifestEntry& entry : entries) {
    if (!entry.date)
      throw Error(ErrorCode::kInvalidInput, "'{}' has no date for '{}'", labels.native(),
                  entry.file.native());
    pages.push_back(
        {{{labels.parent_path() / entry.file, entry.file}, InputFormat::kHtml}, entry.url});
  }
  std::vector<LabelledPage> results;
  DatePages(installation, pages, options, [&](const DatedPage& page) {
    results.push_back({page, *entries[results.size()].date});
  });
  return results;
}

}  // namespace timesmith
