#include "tools/batch/tag_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runtime/base/error.h"
#include "runtime/base/name_list.h"
#include "runtime/io/csv_writer.h"
#include "runtime/io/highlight.h"
#include "runtime/io/json_lines.h"
#include "runtime/io/timeml.h"
#include "runtime/io/type_filter.h"
#include "runtime/pipeline/ordered_pool.h"
#include "runtime/temporal/bounds/time_bounds.h"
#include "runtime/text/unicode.h"
#include "tools/batch/document_reader.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

struct BatchResult {
  const Input* input;
  bool is_last;
  uint64_t stored_bytes;
  bool has_file_error;
  std::string output;
  size_t documents = 0;
  std::vector<std::string> failures;
  // The attributes and link types that the output format could not hold.
  std::set<std::string> omitted_names;
};

// The names of --types as the schema spells them.
std::vector<std::string> ResolveTypeNames(std::span<const std::string> names,
                                          const Schema& schema) {
  std::vector<std::string> declared_names;
  declared_names.reserve(schema.types.size() + schema.link_types.size());
  for (const TypeSchema& type : schema.types) declared_names.push_back(type.name);
  for (const LinkTypeSchema& type : schema.link_types) declared_names.push_back(type.name);
  std::vector<std::string> resolved_names;
  for (const std::string& name : names) {
    auto match = std::ranges::find(declared_names, Trim(name));
    if (match == declared_names.end())
      match = std::ranges::find(declared_names, ToLowercase(Trim(name)), ToLowercase);
    if (match == declared_names.end()) {
      throw Error(ErrorCode::kInvalidArgument, "unknown type '{}'", name)
          .At("--types")
          .WithHint(fmt::format("the pack declares {}", fmt::join(declared_names, ", ")));
    }
    resolved_names.push_back(*match);
  }
  return resolved_names;
}

AnnotationCsvWriter MakeCsvWriter(const TagJob& job, const Schema& schema) {
  const LayerSet layers = SelectLayers(schema, job.tagging.layers).layers;
  AnnotationCsvWriter writer = job.adds_schema_columns || NeedsSchemaColumns(schema, layers)
                                   ? AnnotationCsvWriter(schema, layers)
                                   : AnnotationCsvWriter();
  if (job.tagging.reports_context()) writer.AddContextColumns();
  return writer;
}

void AddNonStandardTimexAttributes(std::span<const Annotation> annotations,
                                   std::set<std::string>& names) {
  for (const Annotation& annotation : annotations) {
    for (const Attribute& attribute : annotation.attributes) {
      if (annotation.is_timex && !std::ranges::contains(kTimex3AttributeNames, attribute.name))
        names.insert(attribute.name);
    }
  }
}

std::optional<std::string> DescribeOmittedNames(const std::set<std::string>& omitted_names,
                                                const TagJob& job) {
  std::vector<std::string> names;
  // HeidelTime does not write these attributes of its packs either.
  std::ranges::copy_if(omitted_names, std::back_inserter(names), [](const std::string& name) {
    return name != kEmptyValueName && !std::ranges::contains(kBoundNames, name);
  });
  if (names.empty()) return std::nullopt;
  if (job.output_format != OutputFormat::kCsv) {
    return fmt::format(
        "TimeML output omits these attributes of TIMEX3: {}; --format jsonl has them",
        FormatNameList(names));
  }
  return fmt::format("CSV output has no column for: {}; pass {}", FormatNameList(names),
                     job.adds_schema_columns ? "--format jsonl" : "--all-columns");
}

// What the threads of a job share.
struct TagJobContext {
  const TagJob& job;
  const OutputWriter& output_writer;
  const AnnotationCsvWriter& csv_writer;
  std::vector<std::string> types;
  bool has_many_inputs;
};

class BatchTagger {
 public:
  BatchTagger(TaggerPool& pool, const TagJobContext& context) : worker_(pool), context_(context) {}

  BatchResult operator()(const Batch& batch) {
    const Input& input = *batch.input;
    result_ = {&input, batch.is_last, batch.stored_bytes, batch.error.has_value()};
    result_.output.reserve(batch.lines.size());
    format_ = context_.output_writer.GetFormat(input);
    has_headings_ = context_.has_many_inputs || input.has_records();
    reader_.Read(
        batch, [this](Document& document, const DocumentLocator& locate, const ReadStatus& status) {
          if (status) return Tag(document, locate);
          if (format_ == OutputFormat::kJsonLines)
            WriteJsonError(document, status.error().what(), result_.output);
          result_.failures.push_back(PrefixLocation(locate(), status.error().what()));
        });
    return std::move(result_);
  }

 private:
  // A HeidelTime pack has its own interval rules.
  std::vector<Interval> FindTimeIntervals(const Document& document,
                                          std::span<const Annotation> annotations) {
    if (!context_.job.adds_intervals) return {};
    std::vector<Annotation> timexes;
    if (!std::ranges::all_of(annotations, HasTimeBounds)) {
      std::ranges::copy_if(annotations, std::back_inserter(timexes), HasTimeBounds);
      annotations = timexes;
    }
    Tagger& tagger = worker_.GetDocumentTagger(document);
    return tagger.pack().settings().matching == Matching::kFirst
               ? tagger.Intervals(document, annotations)
               : ListIntervals(document.creation_time, annotations);
  }

  void Tag(Document& document, const DocumentLocator& locate) {
    TaggingResult tagged = worker_.Tag(document);
    if (format_ == OutputFormat::kCsv ||
        (context_.job.adds_bounds && format_ != OutputFormat::kTimeMl))
      AddBounds(document.creation_time, tagged.annotations);
    if (!context_.types.empty()) KeepTypes(tagged, context_.types);
    if (format_ == OutputFormat::kJsonLines) {
      WriteJsonLine(document, tagged, result_.output);
    } else if (format_ == OutputFormat::kTimeMl) {
      WriteTimeMl(document, tagged, result_.output,
                  FindTimeIntervals(document, tagged.annotations));
      AddNonStandardTimexAttributes(tagged.annotations, result_.omitted_names);
    } else if (format_ == OutputFormat::kCsv) {
      context_.csv_writer.WriteRows(document, tagged, result_.output, result_.omitted_names);
    } else {
      WriteHighlighted(document, tagged, has_headings_, result_.output);
    }
    ++result_.documents;
    if (!tagged.exhausted_rule.empty())
      result_.failures.push_back(
          PrefixLocation(locate(), FormatIncompleteMessage(tagged.exhausted_rule)));
  }

  TaggerPool::Worker worker_;
  const TagJobContext& context_;
  DocumentReader reader_;
  OutputFormat format_ = OutputFormat::kTimeMl;
  bool has_headings_ = false;
  BatchResult result_{};
};

// Returns nullopt if an input is a pipe.
std::optional<uint64_t> SumInputBytes(std::span<const Input> inputs) {
  uint64_t total = 0;
  for (const Input& input : inputs) {
    const std::optional<uint64_t> size = input.size();
    if (!size) return std::nullopt;
    total += *size;
  }
  return total;
}

}  // namespace

std::function<std::optional<Batch>()> MakeBatchSource(TaggerPool& pool,
                                                      std::span<const Input> inputs) {
  pool.ExpectBytes(SumInputBytes(inputs).value_or(0));
  return
      [&pool, reader = std::make_shared<BatchReader>(inputs), bytes_read = uint64_t{0}]() mutable {
        std::optional<Batch> batch = reader->Next();
        if (batch) bytes_read += batch->lines.empty() ? batch->stored_bytes : batch->lines.size();
        pool.ExpectBytes(bytes_read);
        return batch;
      };
}

JobSummary RunTagJob(const Installation& installation, const TagJob& job,
                     const FailureHandler& on_failure, const ProgressHandler& on_progress) {
  TaggerPool pool(installation, job.tagging);
  const Schema& schema = pool.default_pack().schema();
  std::vector<std::string> types = ResolveTypeNames(job.types, schema);
  const std::vector<Input> inputs = ListInputs(installation, job, schema.domains);
  const AnnotationCsvWriter csv_writer = MakeCsvWriter(job, schema);
  OutputWriter output_writer(installation, job, inputs, csv_writer.FormatHeader());
  const TagJobContext context{job, output_writer, csv_writer, std::move(types), inputs.size() > 1};
  std::set<std::string> omitted_names;
  Progress progress{.total_bytes = SumInputBytes(inputs)};
  JobSummary summary;
  RunInOrder(
      job.tagging.threads, MakeBatchSource(pool, inputs),
      [&] { return BatchTagger(pool, context); },
      [&](const BatchResult& result) {
        const std::optional<std::string> kept_output = output_writer.Write(
            *result.input, {result.output, result.documents, !result.failures.empty(),
                            result.has_file_error, result.is_last});
        for (const std::string& message : result.failures) on_failure(message);
        if (kept_output) on_failure(*kept_output);
        omitted_names.insert_range(result.omitted_names);
        summary.documents += result.documents;
        summary.failures += result.failures.size();
        progress.documents = summary.documents;
        progress.bytes += result.stored_bytes;
        if (on_progress) on_progress(progress);
      });
  output_writer.Finish();
  summary.warnings = pool.ListWarnings();
  if (const auto warning = DescribeOmittedNames(omitted_names, job))
    summary.warnings.push_back(*warning);
  summary.notes = inputs.front().time_resolver->ListNotes();
  return summary;
}

}  // namespace timesmith
