// The worker threads also format the rows, so the final step only sorts small keys and copies
// bytes.
#include "tools/batch/timeline/timeline.h"

#include <algorithm>
#include <deque>

#include "runtime/temporal/bounds/time_bounds.h"
#include "runtime/temporal/calendar/timex_string.h"

#include "runtime/pipeline/ordered_pool.h"
#include "runtime/text/code_point_counter.h"
#include "tools/batch/document_reader.h"
#include "tools/batch/timeline/filter.h"
#include "tools/batch/timeline/rows.h"
#include "tools/batch/timeline/sentence.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

// Sorts by start, and of two with one start the longer first.
using TimeKey = std::pair<int64_t, int64_t>;

// "Before 1990" is sorted at 1990.
Instant GetTimelineStart(const Bounds& bounds) {
  return bounds.earliest.is_open() ? bounds.latest : bounds.earliest;
}

TimeKey MakeTimeKey(const Bounds& bounds) {
  return {GetTimelineStart(bounds).utc_seconds(), -bounds.latest.utc_seconds()};
}

struct Entry {
  TimeKey bucket;
  TimeKey time;
  // The bytes of a batch hold each row with the name of its bucket before it.
  uint64_t begin;
  uint32_t batch;
  uint32_t label_size;
  uint64_t size;

  auto order() const { return std::tie(bucket, time, batch, begin); }
};

struct TimelineBatch {
  std::string bytes;
  std::vector<Entry> entries;
  size_t documents = 0;
  std::vector<std::string> failures;
  bool ends_file = false;
  bool has_file_error = false;
};

// A period that is coarser than `unit` is its own bucket. One that spans two buckets is assigned by
// its midpoint, as ISO weeks are, and a range by its start.
CalendarPeriod ComputeBucket(const TimeBounds& time_bounds, Unit unit) {
  Instant instant = GetTimelineStart(time_bounds.bounds());
  if (time_bounds.begin == time_bounds.end && !time_bounds.end.earliest.is_open() &&
      !time_bounds.end.latest.is_open() && time_bounds.granularity > unit)
    instant.seconds += (time_bounds.end.latest.seconds - instant.seconds) / 2;
  const bool is_date =
      time_bounds.begin == time_bounds.end || time_bounds.first != time_bounds.last;
  return GetEnclosingPeriod({instant.seconds},
                            is_date ? std::min(unit, time_bounds.granularity) : unit);
}

class BatchCollector {
 public:
  BatchCollector(TaggerPool& pool, const TimelineJob& job, const WordFilter& words)
      : tagger_(pool), job_(job), words_(words) {}

  TimelineBatch operator()(const Batch& batch) {
    result_ = {.ends_file = batch.is_last, .has_file_error = batch.error.has_value()};
    bytes_.clear();
    reader_.Read(
        batch, [this](Document& document, const DocumentLocator& locate, const ReadStatus& status) {
          if (!status)
            return result_.failures.push_back(PrefixLocation(locate(), status.error().what()));
          TaggingResult tagged = tagger_.Tag(document);
          // Other layers must not move sentence boundaries.
          std::erase_if(tagged.annotations, std::not_fn(HasTimeBounds));
          Collect(document, tagged.annotations);
          ++result_.documents;
          if (!tagged.exhausted_rule.empty())
            result_.failures.push_back(
                PrefixLocation(locate(), FormatIncompleteMessage(tagged.exhausted_rule)));
        });
    // A copy has no spare capacity, which matters since all batches stay in memory.
    result_.bytes = bytes_;
    return std::move(result_);
  }

 private:
  bool IsInPeriod(const Bounds& bounds) const {
    if (!job_.keeps_overlaps) return Covers(job_.period, bounds);
    const Relation relation = Compare(job_.period, bounds);
    return relation != Relation::kBefore && relation != Relation::kAfter;
  }

  void Collect(const Document& document, std::span<const Annotation> annotations) {
    CodePointCounter offsets(document.text);
    row_.id = ValidUtf8Length(document.id) == document.id.size() ? document.id
                                                                 : ReplaceInvalidUtf8(document.id);
    Span sentence;
    for (const TimeBounds& time_bounds : ComputeTimeBounds(document.creation_time, annotations)) {
      row_.bounds = time_bounds.bounds();
      if (!IsInPeriod(row_.bounds) || GetTimelineStart(row_.bounds).is_open()) continue;
      const Annotation& first = annotations[time_bounds.first];
      const Annotation& last = annotations[time_bounds.last];
      const Span span{first.span.begin, last.span.end};
      if (!sentence.Contains(span))
        sentence = SentenceOf(document, annotations, time_bounds.first, time_bounds.last);
      row_.SetSentence(document.text, sentence, span);
      if (!words_.Accepts(row_.sentence)) continue;
      row_.offsets = {offsets.At(span.begin), offsets.At(span.end)};
      row_.value = first.value;
      if (&first != &last) row_.value.append("/").append(last.value);
      row_.mod = &first == &last ? first.attribute("mod") : "";
      row_.granularity = time_bounds.granularity;
      Add(time_bounds);
    }
  }

  void Add(const TimeBounds& time_bounds) {
    Entry entry{.time = MakeTimeKey(row_.bounds), .begin = bytes_.size()};
    if (job_.bucket && job_.format != TimelineFormat::kHtml) {
      const CalendarPeriod bucket = ComputeBucket(time_bounds, *job_.bucket);
      entry.bucket = MakeTimeKey(*ComputeBounds(bucket));
      row_.bucket = ToTimex(bucket);
    }
    bytes_ += row_.bucket;
    entry.label_size = row_.bucket.size();
    if (!job_.counts) AppendRow(bytes_, row_, job_);
    entry.size = bytes_.size() - entry.begin - entry.label_size;
    result_.entries.push_back(entry);
  }

  TaggerPool::Worker tagger_;
  const TimelineJob& job_;
  const WordFilter& words_;
  DocumentReader reader_;
  TimelineRow row_;
  std::string bytes_;
  TimelineBatch result_;
};

void WriteSorted(const TimelineJob& job, std::span<const Entry> entries,
                 const std::deque<std::string>& batches, const Sink& write) {
  constexpr size_t kChunkBytes = 1 << 16;
  const Frame frame = MakeFrame(job);
  std::string out = frame.start;
  std::string_view separator;
  while (!entries.empty()) {
    const Entry& first = entries.front();
    const size_t count =
        std::ranges::upper_bound(entries, first.bucket, {}, &Entry::bucket) - entries.begin();
    const std::string_view label =
        std::string_view(batches[first.batch]).substr(first.begin, first.label_size);
    if (job.counts) out += std::exchange(separator, frame.separator);
    AppendBucket(out, label, count, job);
    for (const Entry& entry : entries.first(job.counts ? 0 : count)) {
      out += std::exchange(separator, frame.separator);
      out.append(batches[entry.batch], entry.begin + entry.label_size, entry.size);
      if (out.size() < kChunkBytes) continue;
      write(out);
      out.clear();
    }
    entries = entries.subspan(count);
  }
  write(out + frame.end);
}

}  // namespace

JobSummary RunTimelineJob(const Installation& installation, const TimelineJob& job,
                          const Sink& write, const FailureHandler& on_failure) {
  if (job.counts && job.format == TimelineFormat::kHtml)
    throw Error(ErrorCode::kInvalidArgument,
                "--counts cannot be combined with --format html, whose histogram shows the counts");
  const WordFilter words(job.words);
  TaggerPool pool(installation, job.text.tagging);
  const std::vector<Input> inputs =
      ListInputs(installation, job.text, pool.default_pack().schema().domains);
  JobSummary summary;
  std::deque<std::string> batches;
  std::vector<Entry> entries;
  uint64_t file_documents = 0;
  RunInOrder(
      job.text.tagging.threads, MakeBatchSource(pool, inputs),
      [&] { return BatchCollector(pool, job, words); },
      [&](TimelineBatch result) {
        for (Entry& entry : result.entries) entry.batch = batches.size();
        entries.append_range(result.entries);
        batches.push_back(std::move(result.bytes));
        std::ranges::for_each(result.failures, on_failure);
        summary.documents += result.documents;
        summary.failures += result.failures.size();
        file_documents = result.has_file_error ? 0 : file_documents + result.documents;
        if (result.ends_file) summary.complete_file_documents += std::exchange(file_documents, 0);
      });
  std::ranges::sort(entries, {}, &Entry::order);
  if (summary.documents > 0 || summary.failures == 0) WriteSorted(job, entries, batches, write);
  summary.warnings = pool.ListWarnings();
  summary.notes = inputs.front().time_resolver->ListNotes();
  if (entries.empty() && summary.documents > 0)
    summary.notes.push_back(fmt::format("no dated sentence to show from {}",
                                        FormatCount(summary.documents, "document")));
  return summary;
}

}  // namespace timesmith
