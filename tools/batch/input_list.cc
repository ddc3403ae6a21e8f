// Lists the input files of a job.
#include <algorithm>
#include <map>

#include "runtime/base/error.h"
#include "runtime/text/unicode.h"
#include "tools/batch/output_file.h"
#include "tools/batch/tag_job.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

bool IsRegularFile(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

// The output files of this job and of earlier ones that are inside an input directory.
class JobResults {
 public:
  JobResults(fs::path directory, fs::path out)
      : directory_(std::move(directory)), out_(std::move(out)) {}

  bool Contains(const InputFile& file) {
    std::error_code unreadable;
    if (prints_to_file_ && fs::equivalent(file.path, kStandardOutput, unreadable)) return true;
    if (is_out_file_ && fs::equivalent(file.path, out_, unreadable)) return true;
    for (fs::path parent = file.relative; !(parent = parent.parent_path()).empty();) {
      const Subdirectory& subdirectory = GetSubdirectory(parent);
      if (subdirectory.is_out ||
          (subdirectory.output && subdirectory.output->IsOwnOutput(file.path)))
        return true;
    }
    return false;
  }

 private:
  static constexpr const char* kStandardOutput = "/dev/stdout";

  struct Subdirectory {
    bool is_out = false;
    std::optional<OutputDirectory> output;
  };

  const Subdirectory& GetSubdirectory(const fs::path& relative) {
    const auto [entry, is_new] = subdirectories_.try_emplace(relative);
    Subdirectory& subdirectory = entry->second;
    if (!is_new) return subdirectory;
    const fs::path path = directory_ / relative;
    std::error_code unreadable;
    subdirectory.is_out = fs::equivalent(path, out_, unreadable);
    if (OutputDirectory::HasSignatureList(path)) subdirectory.output.emplace(path, "tag");
    return subdirectory;
  }

  fs::path directory_;
  fs::path out_;
  bool is_out_file_ = IsRegularFile(out_);
  bool prints_to_file_ = IsRegularFile(kStandardOutput);
  std::map<fs::path, Subdirectory> subdirectories_;
};

// A document may be named baseline.txt, so such a file must also have the header.
bool IsBaselineOrPack(const fs::path& path) {
  constexpr std::string_view kBaselineHeader = "timesmith baseline ";
  const std::string extension = ToLowercase(path.extension().native());
  if (extension == ".baseline" || extension == ".tspack") return true;
  if (!ToLowercase(path.filename().native()).contains("baseline") || !IsRegularFile(path))
    return false;
  std::string start;
  ReadSome(OpenForReading(path).get(), path.native(), kBaselineHeader.size(), start);
  return start == kBaselineHeader;
}

// Returns why a file in an input directory is not a document, or nothing if it is one.
std::optional<std::string> FindReasonToSkip(const fs::path& path) {
  if (IsBaselineOrPack(path)) return "baseline or compiled pack";
  const bool is_beside_text = (path.extension() == ".ann" || path.extension() == ".meta") &&
                              IsRegularFile(fs::path(path).replace_extension(".txt"));
  if (is_beside_text || path.filename() == "annotation.conf") return "brat annotations";
  return std::nullopt;
}

InputFormat ChooseFormat(const TagJob& job, const fs::path& path) {
  const InputFormat format = GetInputFormatByExtension(path);
  const bool is_table = job.reading.delimiter || job.reading.skipped_row_count;
  return job.input_format.value_or(format == InputFormat::kText && is_table ? InputFormat::kCsv
                                                                            : format);
}

}  // namespace

std::vector<Input> ListInputs(const Installation& installation, const TagJob& job) {
  const TaggingOptions& options = job.tagging;
  if (options.pack.empty()) return ListInputs(installation, job, {});
  return ListInputs(installation, job,
                    installation.LoadPack(options.pack, options.resources).schema().domains);
}

std::vector<Input> ListInputs(const Installation& installation, const TagJob& job,
                              const std::vector<std::string>& domains) {
  ReadingOptions reading = job.reading;
  reading.fields.declared_domains = domains;
  reading.has_explicit_creation_time = job.tagging.creation_time.has_value();
  const auto time_resolver =
      std::make_shared<CreationTimeResolver>(installation, reading, job.tagging.language);
  std::vector<Input> inputs;
  for (const fs::path& path : job.paths) {
    const size_t previous_count = inputs.size();
    JobResults results(path, job.out);
    std::vector<fs::path> special_files;
    for (InputFile& file : ListFiles(path, &special_files)) {
      if (file.path != path && (results.Contains(file) || time_resolver->IsManifest(file.path)))
        continue;
      if (const auto reason = file.path == path ? std::nullopt : FindReasonToSkip(file.path)) {
        time_resolver->notes().AddSkippedFile(*reason, file.path);
        continue;
      }
      const InputFormat format = ChooseFormat(job, file.path);
      inputs.push_back({std::move(file), format, time_resolver, job.input_format.has_value()});
    }
    for (const fs::path& file : special_files)
      time_resolver->notes().AddSkippedFile("FIFO, socket or device", file);
    if (inputs.size() == previous_count)
      throw Error(ErrorCode::kNotFound, "directory '{}' has no files to tag", path.native());
  }
  const bool names_fields =
      reading.fields.text != RecordFields().text || !reading.ListRequiredFields().empty();
  if (names_fields && !job.input_format && std::ranges::none_of(inputs, &Input::has_records))
    throw Error(ErrorCode::kInvalidArgument, "the field options need a table or JSON Lines")
        .WithHint("pass --input csv, tsv or jsonl");
  if (!job.reading.url.empty() && inputs.size() > 1)
    throw Error(ErrorCode::kInvalidArgument, "--url applies to one page, but there are {} inputs",
                inputs.size());
  return inputs;
}

}  // namespace timesmith
