#include "tools/authoring/diff_job.h"

#include <algorithm>

#include "eval/baseline/comparison.h"
#include "runtime/base/error.h"
#include "tools/authoring/harness.h"
#include "tools/batch/document_reader.h"
#include "tools/project/revision.h"

namespace timesmith {

std::vector<GoldDocument> ReadTexts(const Installation& installation, const TagJob& job,
                                    const FailureHandler& on_failure, const NoteHandler& on_note) {
  const std::vector<Input> inputs = ListInputs(installation, job);
  std::vector<GoldDocument> texts;
  BatchReader batches(inputs);
  DocumentReader reader;
  size_t index = 0;
  while (const std::optional<Batch> batch = batches.Next()) {
    reader.Read(*batch,
                [&](Document& document, const DocumentLocator& locate, const ReadStatus& status) {
                  if (status)
                    texts.push_back({.name = locate(),
                                     .relative = batch->input->relative,
                                     .index = index,
                                     .document = document});
                  if (!status) on_failure(PrefixLocation(locate(), status.error().what()));
                  ++index;
                });
    if (batch->is_last) index = 0;
  }
  std::ranges::for_each(inputs.front().time_resolver->ListNotes(), on_note);
  return texts;
}

namespace {

Run RunSide(const Installation& installation, TaggingOptions options, const DiffSide& side,
            const Harness& harness) {
  if (!side.output.empty()) return harness.RunSaved(side.output, {});
  if (!side.pack.empty()) options.pack = side.pack;
  if (side.revision.empty()) {
    TaggerPool pool(installation, options);
    return harness.RunPack(pool);
  }
  const Revision earlier(installation, options, side.revision);
  TaggerPool pool(earlier.installation(), earlier.options());
  Run run = harness.RunPack(pool);
  // They are in a temporary copy of the revision.
  run.rule_locations.clear();
  return run;
}

}  // namespace

std::vector<ReportEntry> RunDiffJob(const Installation& installation, const DiffJob& job,
                                    const FailureHandler& on_failure, const NoteHandler& on_note) {
  if (job.before == job.after)
    throw Error(ErrorCode::kInvalidArgument, "both sides of the comparison are the same")
        .WithHint("pass --before-pack, --before-rev or --before-output");
  std::vector<GoldDocument> texts = ReadTexts(installation, job.text, on_failure, on_note);
  const Harness harness(texts, ValueMatch::kExact, on_failure);
  const Run before = RunSide(installation, job.text.tagging, job.before, harness);
  Run after = RunSide(installation, job.text.tagging, job.after, harness);
  // Every type and attribute of either side is compared, with the first side as the gold.
  const auto plan = std::make_shared<ScoringPlan>(after.catalog);
  for (const ScoredType& type : before.catalog.types()) plan->catalog.AddType(type);
  for (size_t i = 0; i < texts.size(); ++i) {
    static_cast<AnnotationStore&>(texts[i]) = before.documents[i].system;
    after.documents[i] = ScoredDocument(texts[i], std::move(after.documents[i].system), plan);
  }
  after.rule_locations.insert(before.rule_locations.begin(), before.rule_locations.end());
  return ListDifferences(after);
}

}  // namespace timesmith
