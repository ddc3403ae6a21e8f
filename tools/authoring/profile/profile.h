// What each rule and pattern of a pack costs on some text.
//
// Times come from one engine, running as it ordinarily does. Steps come from a run of their own
// through a counting interpreter, so they do not disturb the times, and are the same on every
// machine. A step is one instruction of a matcher, or one byte that the scanner reads while the
// rule can still match.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "runtime/engine/stage_profiler.h"
#include "tools/batch/tag_job.h"

namespace timesmith {

struct CompilationUnit;

// The stages of a profile are the phases, and then the token scan: the tokenization, labelling and
// tests that find the candidates of rules that start with a token pattern.
inline constexpr size_t kTokenStage = kPhaseNames.size();
inline constexpr size_t kProfileStageCount = kTokenStage + 1;

inline std::string GetProfileStageName(size_t stage) {
  return std::string(stage == kTokenStage ? "tokens" : kPhaseNames[stage]);
}

// Of a rule or a named pattern, with the patterns that it calls.
struct Cost {
  std::string name;
  // "file:line"
  std::string location;
  double seconds = 0;
  // Where the scanner named the rule, or how often the pattern was called.
  uint64_t candidates = 0;
  uint64_t matches = 0;
  // The annotations or links that reached the output under the rule's name.
  uint64_t annotations = 0;
  uint64_t steps = 0;
  uint64_t backtracks = 0;
  // The states of the scanner in which the rule is alive, or those of the pattern's own automaton.
  uint64_t states = 0;
  // The text at the start of the attempt that took most steps.
  std::string worst_input;
  uint64_t worst_steps = 0;
  // Why it is costly and how to write it otherwise. Empty if no cause was identified.
  std::string cause;
  std::string advice;
};

// Stages hold rules, and rules hold the patterns that they call, which share the time by steps.
struct Flame {
  std::string name;
  double seconds = 0;
  std::vector<Flame> parts;
};

struct Profile {
  std::string engine;
  uint64_t documents = 0;
  uint64_t bytes = 0;
  uint64_t annotations = 0;
  // Hashes, by which two profiles are known to have had the same input and output.
  std::string text_key;
  std::string annotations_key;
  // The time that the clocks add, as a share of the time without them.
  double overhead = 0;
  std::array<double, kProfileStageCount> stage_seconds{};
  std::vector<Cost> rules;
  std::vector<Cost> patterns;
  Flame flame;

  double seconds() const;
  double ComputeStepsPerKilobyte(const Cost& cost) const;
};

// Tags the documents several times with the pack in `sources`. kAuto is the JIT if its code is
// cached. Throws an Error if the pack has errors or there is no text. Rules and patterns come in
// the pack's order, and the stage of reading has no time. `layer_names` is as for SelectLayers.
Profile ProfileSources(const SourceProvider& sources, std::span<const Document> documents,
                       EngineKind engine = EngineKind::kVm, const Cache& cache = {},
                       std::span<const std::string> layer_names = {});

// The same for a compiled unit without errors, with the interpreter. `on_progress` gets the
// completed fraction. Throws Cancelled on `stop`.
Profile ProfileUnit(const CompilationUnit& unit, std::span<const Document> documents,
                    const std::stop_token& stop, const std::function<void(double)>& on_progress);

// The same for the inputs of a tagging job, all with its one pack or language.
Profile RunProfileJob(const Installation& installation, const TagJob& job,
                      const FailureHandler& on_failure, const NoteHandler& on_note);

enum class CostOrder : uint8_t {
  kTime,
  kSteps,
  kCandidates,
  kMatches,
  kAnnotations,
  kBacktracks,
  kStates,
};
inline constexpr Names<7> kCostOrderNames = {"time",        "steps",      "candidates", "matches",
                                             "annotations", "backtracks", "states"};

// Puts the greatest rule and pattern first.
void SortCosts(Profile& profile, CostOrder order);

// A message for each rule that takes more steps than this for a kilobyte of text.
std::vector<std::string> ListRulesOverBudget(const Profile& profile, double steps_per_kilobyte);

}  // namespace timesmith
