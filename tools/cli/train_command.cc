#include "compiler/resources/model_accuracy.h"
#include "compiler/resources/training.h"
#include "eval/corpus/source.h"
#include "runtime/base/error.h"
#include "runtime/io/conllu.h"
#include "tools/batch/overwriting.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

struct TrainJob {
  std::vector<std::filesystem::path> treebanks;
  std::vector<std::filesystem::path> tests;
  std::filesystem::path out;
  std::vector<std::string> features = {"Aspect", "Mood", "PronType", "Tense", "VerbForm"};
  std::string credit;
  bool force = false;
  std::string encoding;
};

namespace fs = std::filesystem;

Document ReadTreebanks(std::span<const fs::path> paths, const std::string& encoding) {
  std::vector<Document> documents;
  for (const fs::path& path : paths) {
    const std::string bytes = ReadSource(path, encoding);
    try {
      bool has_tags = false;
      for (AnnotatedDocument& annotated : ReadConllu(bytes)) {
        if (!annotated.error.empty()) throw Error(ErrorCode::kInvalidInput, "{}", annotated.error);
        has_tags = has_tags || !annotated.document.tokenization.tags.empty();
        documents.push_back(std::move(annotated.document));
      }
      if (!has_tags)
        throw Error(ErrorCode::kInvalidInput, "no word has a value in the UPOS column");
    } catch (const Error& error) {
      throw error.At(path.native());
    }
  }
  return JoinDocuments(documents);
}

void PrintAccuracy(std::string_view measure, Accuracy accuracy, std::string_view noun) {
  if (accuracy.total_count == 0) return;
  Print(fmt::format("{}: {:.2f}% of {}\n", measure,
                    100.0 * static_cast<double>(accuracy.correct_count) /
                        static_cast<double>(accuracy.total_count),
                    FormatCount(accuracy.total_count, noun)));
}

int RunTrainCommand(const TrainJob& job) {
  if (job.out.empty() && job.tests.empty()) {
    throw Error(ErrorCode::kInvalidArgument, "neither --out nor --test is set")
        .WithHint("pass --out FILE to write the model, or --test FILE to measure its accuracy");
  }
  RejectOverwrite(job.treebanks, job.out, "--out");
  RejectOverwrite(job.tests, job.out, "--out");
  if (!job.force) RequireReplaceable(job.out, "\x89ts-model", "--out");
  const Document test = ReadTreebanks(job.tests, job.encoding);
  const Treebank treebank = MakeTreebank(ReadTreebanks(job.treebanks, job.encoding), job.features);
  const std::string bytes = TrainModel(treebank, job.credit);
  if (!job.out.empty()) {
    WriteFile(job.out, bytes);
    PrintToStderr(fmt::format("wrote {}: {} from {}, in {} KB\n", job.out.native(),
                              FormatCount(treebank.labels.size(), "label"),
                              FormatCount(treebank.words.size(), "word"),
                              (bytes.size() + 999) / 1000));
  }
  const ModelAccuracy accuracy = MeasureModelAccuracy(bytes, test);
  PrintAccuracy("part of speech", accuracy.part_of_speech, "token");
  PrintAccuracy("tense", accuracy.tense, "finite verb");
  PrintAccuracy("part of speech in token rules", accuracy.token_part_of_speech, "token");
  PrintAccuracy("lemma", accuracy.token_lemma, "token");
  PrintAccuracy("sentence break precision", accuracy.sentence_break_precision, "predicted break");
  PrintAccuracy("sentence break recall", accuracy.sentence_break_recall, "gold break");
  return kSuccess;
}

}  // namespace

Action DeclareTrain(Options& options) {
  auto& job = options.Make<TrainJob>();
  options.Paths("TREEBANK", job.treebanks, "CoNLL-U training files, plain or gzipped").Required();
  AddEncodingOption(options, job.encoding);
  options.Text("-o,--out", "FILE", job.out, "Write the model to FILE");
  AddForceFlag(options, job.force);
  options.Paths("--test", job.tests, "CoNLL-U files on which to measure the accuracy of the model");
  options.List("--features", "NAME", job.features,
               "Morphological features to include in labels; XPOS is the treebank's tag (default: "
               "Aspect,Mood,PronType,Tense,VerbForm)");
  options.Text("--credit", "TEXT", job.credit, "Treebank name and licence to store in the model");
  return [&](const Installation& /*installation*/) { return RunTrainCommand(job); };
}

}  // namespace timesmith
