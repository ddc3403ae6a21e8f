#include "tools/cli/shared_options.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"
#include "tools/cli/console.h"

namespace timesmith {
namespace {

char ParseDelimiter(const std::string& value) {
  if (value == "tab" || value == "\\t") return '\t';
  if (value.size() != 1 || !IsAscii(value[0]) ||
      value.find_first_of("\"\r\n") != std::string::npos) {
    throw Error(ErrorCode::kInvalidArgument,
                "--delimiter must be 'tab' or one ASCII character other than a quote, not '{}'",
                value);
  }
  return value[0];
}

}  // namespace

Option AddPackArgument(Options& options, PackChoice& pack) {
  AddTemponymsFlag(options, pack.resources);
  return options.Text("PACK", "", pack.name, "Rule directory, compiled pack or language code");
}

void AddTemponymsFlag(Options& options, ResourceOptions& resources) {
  options.Flag("--temponyms", resources.runs[kTemponymRules],
               "Also run the temponym (event name) rules of a HeidelTime directory");
}

void AddTimeOption(Options& options, TaggingOptions& tagging, const std::string& help) {
  const auto set_time = [&tagging](const std::string& text) {
    tagging.creation_time =
        text == "today" ? Today()
                        : MakeFieldTimeParser(Installation::FindForThisProgram(), {})(text, "");
  };
  options.Value("--dct", "TIME", set_time,
                help + ": a date or date-time, such as 2021-03-10, or 'today'");
}

void AddThreadsOption(Options& options, TaggingOptions& tagging) {
  constexpr double kMaxThreads = 1024;
  tagging.threads = std::max(std::thread::hardware_concurrency(), 1U);
  options
      .Count("--threads", tagging.threads,
             "Number of worker threads (default: the number of cores)")
      .Within(1, kMaxThreads);
}

void AddEncodingOption(Options& options, std::string& encoding) {
  const auto set = [&encoding](const std::string& name) {
    // Rejects an unknown name once, and not for each document.
    const Decoder decoder(name);
    encoding = name;
  };
  options
      .Value("--encoding", "NAME", set,
             "Encoding of files without a byte-order mark (default: the XML or HTML declaration, "
             "else UTF-8)")
      .NotEmpty();
}

void AddDateOrderOption(Options& options, ReadingOptions& reading) {
  options.Choice<DateOrder>("--dct-order", kDateOrderNames, reading.date_order,
                            "Order of day and month in a creation time such as 03/04/2021");
}

void AddUrlOption(Options& options, ReadingOptions& reading) {
  options.Text("--url", "URL", reading.url, "URL of the HTML input (default: its canonical link)");
}

void AddForceFlag(Options& options, bool& force) {
  options.Flag("--force", force,
               "Overwrite output files that this command did not write, or that were modified");
}

void AddPackAndContextOptions(Options& options, TaggingOptions& tagging, bool* has_language) {
  tagging.detects_language = tagging.detects_domain = true;
  const auto set_language = [&tagging, has_language](const std::string& code) {
    tagging.SetLanguage(ToLowercase(code) == kAutoDetect ? std::string(kAutoDetect) : code);
    if (has_language != nullptr) *has_language = !tagging.detects_language;
  };
  options.Value("--lang", "CODE", set_language,
                "Language of documents without a language field, and of web pages (default: auto, "
                "which detects it)");
  options
      .Text("--pack", "PACK", tagging.pack,
            "Rule directory, compiled pack or language code to use for every document")
      .NotEmpty();
  AddTemponymsFlag(options, tagging.resources);
  const auto set_domain = [&tagging](const std::string& name) {
    const std::string lowercase = ToLowercase(name);
    const bool is_built_in = lowercase == kAutoDetect || !FindBuiltInDomain(lowercase).empty();
    tagging.SetDomain(is_built_in ? lowercase : name);
  };
  options
      .Value("--domain", "NAME", set_domain,
             fmt::format("Domain of documents that have none: {}, or one that the pack declares "
                         "(default: auto, which detects it)",
                         fmt::join(kBuiltInDomainNames, ", ")))
      .NotEmpty();
  std::vector<std::string> domain_names(kBuiltInDomainNames.begin(), kBuiltInDomainNames.end());
  domain_names.emplace_back(kAutoDetect);
  options.SetCompletions("--domain", domain_names);
  std::vector<std::string> layer_names(kBuiltInLayerNames.begin(), kBuiltInLayerNames.end());
  layer_names.emplace_back(kAllLayers);
  options.SetCompletions("--layers", layer_names);
  options
      .List("--layers", "NAME", tagging.layers,
            fmt::format("Comma-separated layers to run: {}, or one that the pack declares "
                        "(default: timex). A pack's own layers run unless they are ON_DEMAND",
                        fmt::join(layer_names, ", ")))
      .NotEmpty();
  AddTimeOption(options, tagging, "Creation time of documents that have none");
}

void AddTaggingOptions(Options& options, TaggingOptions& tagging, bool* has_language) {
  AddPackAndContextOptions(options, tagging, has_language);
  AddThreadsOption(options, tagging);
  options.Choice<EngineKind>("--engine", kEngineNames, tagging.engine,
                             "Matching engine; all give the same output (default: auto)");
}

Option AddTextOptions(Options& options, TagJob& job) {
  AddTaggingOptions(options, job.tagging, &job.reading.has_explicit_language);
  options.Choice<InputFormat>("--input", kInputFormatNames, job.input_format,
                              "Input format (default: by file extension, else text)");
  AddEncodingOption(options, job.reading.encoding);
  RecordFields& fields = job.reading.fields;
  options
      .Text("--text-field", "NAME", fields.text,
            "Column or JSON key that holds the text (default: text)")
      .NotEmpty();
  options
      .Text("--id-field", "NAME", fields.id,
            "Column or JSON key that holds the document id (default: id)")
      .NotEmpty();
  options
      .Text("--dct-field", "NAME", fields.creation_time,
            "Column or JSON key that holds the creation time (default: dct)")
      .NotEmpty();
  options
      .Text("--lang-field", "NAME", fields.language,
            "Column or JSON key that holds the language (default: lang)")
      .NotEmpty();
  options
      .Text("--dct-from", "SOURCE", job.reading.time_source,
            "Source of each file's creation time: 'name', 'dateline', or the path of a manifest")
      .NotEmpty();
  AddDateOrderOption(options, job.reading);
  options.Value(
      "--delimiter", "CHAR",
      [&job](const std::string& value) { job.reading.delimiter = ParseDelimiter(value); },
      "Character between the cells of a table, or 'tab' (default: detected from the header)");
  options.Count(
      "--skip-rows", [&job](uint64_t count) { job.reading.skipped_row_count = count; },
      "Number of rows above the header of a table (default: detected)");
  options.Flag("--no-quoting", job.reading.are_quotes_text,
               "Treat quotes in a table as text, so that every line is a row");
  AddUrlOption(options, job.reading);
  return options.Paths("PATH", job.paths, "Files and directories; '-' for standard input");
}

bool DefaultToStandardInput(TagJob& job) {
  if (!job.paths.empty()) return true;
  job.paths = {kStandardInput};
  struct stat input{};
  return fstat(STDIN_FILENO, &input) == 0 && !S_ISCHR(input.st_mode);
}

int ReportJob(const TagJob& job, const JobSummary& summary) {
  std::ranges::for_each(summary.notes, PrintError);
  std::ranges::for_each(summary.warnings, PrintWarning);
  if (summary.failures == 0) return kSuccess;
  const bool had_input = std::ranges::any_of(job.paths, [](const std::filesystem::path& path) {
    return path == kStandardInput || exists(path);
  });
  return had_input ? kFoundErrors : kCouldNotRun;
}

const bool& AddJsonFlag(Options& options) {
  bool& json = options.Make<bool>();
  options.Flag("--json", json, "Print the result as JSON");
  return json;
}

}  // namespace timesmith
