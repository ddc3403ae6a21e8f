#include "tools/batch/output_writer.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/paths.h"
#include "runtime/io/timeml.h"
#include "tools/batch/overwriting.h"
#include "tools/batch/tag_job.h"

namespace timesmith {

namespace fs = std::filesystem;

OutputWriter::OutputWriter(const Installation& installation, const TagJob& job,
                           std::span<const Input> inputs, std::string csv_header)
    : output_path_(job.out),
      format_(job.output_format),
      has_many_inputs_(inputs.size() > 1),
      csv_header_(std::move(csv_header)) {
  if (!output_path_.empty()) {
    // The directory may be a link that leads out of the input.
    const fs::path parent =
        fs::absolute(output_path_ / "").lexically_normal().parent_path().parent_path();
    const auto contains_output = [&](const fs::path& path) {
      return fs::is_directory(path) && (IsInside(path, output_path_) || IsInside(path, parent));
    };
    directory_.emplace(output_path_, "tag", job.force);
    if (std::ranges::any_of(job.paths, contains_output)) directory_->AlwaysListSignatures();
    RejectOverwrite(installation, job, inputs);
  } else if (!format_ && isatty(STDOUT_FILENO) != 0) {
    format_ = OutputFormat::kHighlight;
  } else if (!format_) {
    const bool all_json =
        std::ranges::count(inputs, InputFormat::kJsonLines, &Input::format) == std::ssize(inputs);
    format_ = all_json ? OutputFormat::kJsonLines : OutputFormat::kTimeMl;
  }
}

OutputFormat OutputWriter::GetFormat(const Input& input) const {
  return format_.value_or(input.format == InputFormat::kJsonLines ? OutputFormat::kJsonLines
                                                                  : OutputFormat::kTimeMl);
}

fs::path OutputWriter::GetOutputPath(const Input& input) const {
  constexpr Names<4> kStandardNames = {"stdin.tml", "stdin.jsonl", "stdin.txt", "stdin.csv"};
  return output_path_ / (input.is_standard() ? kStandardNames[Index(GetFormat(input))]
                                             : StripGzipExtension(input.relative));
}

void OutputWriter::RejectOverwrite(const Installation& installation, const TagJob& job,
                                   std::span<const Input> inputs) const {
  if (fs::exists(output_path_) && !fs::is_directory(output_path_))
    throw Error(ErrorCode::kInvalidArgument, "--out needs a directory, but '{}' is a file",
                output_path_.native());
  bool would_replace = false;
  std::map<fs::path, const Input*> outputs;
  for (const Input& input : inputs) {
    const auto [output, is_new] = outputs.emplace(Canonical(GetOutputPath(input)), &input);
    if (!is_new) {
      throw Error(ErrorCode::kConflict, "'{}' and '{}' would both be written to '{}'",
                  output->second->name(), input.name(), GetOutputPath(input).native())
          .WithHint("tag them separately, or pass a directory that contains both");
    }
    would_replace = would_replace || fs::exists(output->first);
  }
  if (!would_replace) return;
  const auto protect = [&](const fs::path& path, const std::string& name) {
    if (std::error_code missing; outputs.contains(fs::canonical(path, missing)))
      throw Error(ErrorCode::kConflict, "--out would overwrite the input '{}'", name)
          .WithHint("choose another directory");
  };
  for (const Input& input : inputs)
    protect(input.is_standard() ? "/dev/stdin" : input.path, input.name());
  for (const fs::path& file : ListSupportingFiles(installation, job)) protect(file, file);
  for (const auto& [output, input] : outputs)
    directory_->RequireReplaceable(GetOutputPath(*input), "--out");
}

void OutputWriter::Emit(std::string_view bytes) {
  if (file_) {
    file_->Write(bytes);
  } else {
    WriteAll(stdout, "the output", bytes);
  }
}

std::optional<std::string> OutputWriter::Write(const Input& input, const BatchOutput& batch) {
  const bool shares_stream = output_path_.empty() && has_many_inputs_;
  if (!started_ && batch.ends_input && batch.has_errors && batch.bytes.empty() && !shares_stream)
    return std::nullopt;
  document_count_ = batch.has_file_error ? 0 : document_count_ + batch.document_count;
  has_errors_ = has_errors_ || batch.has_errors;
  if (!std::exchange(started_, true)) {
    if (!output_path_.empty()) file_.emplace(*directory_, GetOutputPath(input));
    const bool is_xml = GetFormat(input) == OutputFormat::kTimeMl;
    in_collection_ = is_xml && (shares_stream || input.has_records() || batch.document_count != 1);
    if (is_xml) Emit(kXmlDeclaration);
    if (in_collection_) Emit(kCollectionStart);
    if (GetFormat(input) == OutputFormat::kCsv) Emit(csv_header_);
  }
  Emit(batch.bytes);
  if (!batch.ends_input || !file_) return std::nullopt;
  const bool keeps_earlier =
      has_errors_ && directory_->HasMoreDocuments(GetOutputPath(input), document_count_);
  if (keeps_earlier) {
    file_.reset();
    in_collection_ = false;
  }
  Finish();
  return keeps_earlier ? std::optional(DescribeKeptOutput(GetOutputPath(input))) : std::nullopt;
}

void OutputWriter::Finish() {
  if (std::exchange(in_collection_, false)) Emit(kCollectionEnd);
  if (file_) file_->Commit(document_count_);
  file_.reset();
  started_ = has_errors_ = false;
  document_count_ = 0;
}

}  // namespace timesmith
