#include "tools/authoring/profile/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compiler/jit/jit_engine.h"
#include "compiler/lower/dfa.h"
#include "runtime/base/hash.h"
#include "runtime/engine/token_scanner.h"
#include "runtime/io/json_lines.h"
#include "tools/authoring/profile/causes.h"
#include "tools/batch/document_reader.h"
#include "tools/project/cancellation.h"

namespace timesmith {
namespace {

// Small texts get more rounds, since they are quick and their times uneven.
constexpr int kMinRounds = 3;
constexpr int kMaxRounds = 20;
constexpr std::chrono::milliseconds kTimeForRounds(300);

double ToSeconds(StageProfiler::Clock::duration time) {
  return std::chrono::duration<double>(time).count();
}

uint32_t GetTokenAccount(const PackTables& tables) {
  return static_cast<uint32_t>(tables.rules.size());
}

StageProfiler MakeStageProfiler(const PackTables& tables) {
  return StageProfiler(GetTokenAccount(tables) + 1);
}

// Charges the time of the DFA to the scanner's account, and that of the token gates to the account
// after those of the rules.
class ProfiledEngine : public Engine {
 public:
  ProfiledEngine(const Engine& engine, StageProfiler& profiler)
      : Engine(engine.pack()), engine_(engine), profiler_(profiler) {}

  void Scan(const MatchInput& input, ScannerId scanner, Span starts,
            std::vector<Candidate>& candidates) const override {
    const StageProfiler::Scope scope(&profiler_, profiler_.scanner());
    const PackTables& tables = pack().tables();
    const Slice gates = GetScanner(scanner).record().token_gates;
    if (gates.count == 0) return engine_.Scan(input, scanner, starts, candidates);
    MatchInput without_tokens = input;
    without_tokens.SetLayers(nullptr, input.annotations());
    const size_t first = candidates.size();
    engine_.Scan(without_tokens, scanner, starts, candidates);
    const StageProfiler::Scope token_scope(&profiler_, GetTokenAccount(tables));
    const size_t middle = candidates.size();
    ScanTokens(Part(tables.token_gates, gates), input, starts, candidates);
    MergeCandidates(candidates, first, middle);
  }
  uint32_t Match(uint32_t rule, Span max_span, MatchState& state) const override {
    return engine_.Match(rule, max_span, state);
  }

 private:
  const Engine& engine_;
  StageProfiler& profiler_;
};

StageProfiler::Clock::duration MeasureTagging(Tagger& tagger, std::span<const Document> documents,
                                              StageProfiler* profiler) {
  std::string line;
  const StageProfiler::Clock::time_point start = StageProfiler::Clock::now();
  for (const Document& document : documents) {
    const TaggingResult result = tagger.Tag(document);
    const StageProfiler::Scope scope(profiler, Phase::kWrite);
    WriteJsonLine(document, result, line.erase());
  }
  return StageProfiler::Clock::now() - start;
}

// Merges parts of one name, and puts the widest first.
void AddPart(Flame& whole, Flame part) {
  if (part.seconds <= 0) return;
  auto existing = std::ranges::find(whole.parts, part.name, &Flame::name);
  if (existing == whole.parts.end()) {
    existing = whole.parts.insert(existing, std::move(part));
  } else {
    existing->seconds += part.seconds;
    for (Flame& inner : part.parts) AddPart(*existing, std::move(inner));
  }
  for (; existing != whole.parts.begin() && existing[-1].seconds < existing->seconds; --existing)
    std::swap(existing[-1], *existing);
}

class Profiler {
 public:
  Profiler(const CompilationUnit& unit, std::span<const Document> documents,
           std::span<const std::string> layer_names, const std::stop_token& stop = {},
           std::function<void(double)> on_progress = {})
      : unit_(unit),
        pack_(*unit.result.pack),
        tables_(pack_.tables()),
        documents_(documents),
        on_progress_(std::move(on_progress)),
        layers_(SelectLayers(pack_.schema(), layer_names).layers),
        counts_(CountSteps(pack_, documents, layers_, stop)),
        profiler_(MakeStageProfiler(tables_)) {}

  Profile Run(const std::shared_ptr<const Engine>& engine) {
    Tagger plain(engine);
    plain.SetLayers(layers_);
    ReportProgress(0);
    Summarise(plain);
    if (profile_.bytes == 0)
      throw Error(ErrorCode::kInvalidInput, "the input has no text to profile");
    Measure(plain, *engine);
    for (size_t phase = 0; phase < kPhaseNames.size(); ++phase) {
      for (uint32_t account = 0; account <= profiler_.nobody(); ++account)
        profile_.stage_seconds[account == GetTokenAccount(tables_) ? kTokenStage : phase] +=
            ToSeconds(profiler_.TimesOf(account)[phase]);
    }
    for (size_t stage = 0; stage < stages_.size(); ++stage)
      stages_[stage] = {GetProfileStageName(stage), profile_.stage_seconds[stage]};
    for (uint32_t routine = 0; routine < tables_.routines.size(); ++routine) {
      if (!GetPatternName(tables_, routine).empty())
        patterns_[routine] = ComputePatternCost(routine);
    }
    for (uint32_t rule = 0; rule < tables_.rules.size(); ++rule) {
      if (tables_.rules[rule].kind != RuleKind::kCheck)
        profile_.rules.push_back(ComputeRuleCost(rule));
    }
    for (auto& [routine, cost] : patterns_) profile_.patterns.push_back(std::move(cost));
    profile_.flame = {"all", profile_.seconds(), {stages_.begin(), stages_.end()}};
    return std::move(profile_);
  }

 private:
  // Counting steps takes about as long as the two runs of one round.
  void ReportProgress(int completed_rounds) const {
    if (on_progress_) on_progress_(std::min(1.0, (1.0 + completed_rounds) / (1 + kMinRounds)));
  }

  // The names of rules are excluded from the key, so that renaming one changes nothing.
  void Summarise(Tagger& tagger) {
    for (const Document& document : documents_) {
      TaggingResult result = tagger.Tag(document);
      for (Annotation& annotation : result.annotations)
        ++annotations_[std::exchange(annotation.rule, {})];
      for (Link& link : result.links) ++annotations_[std::exchange(link.rule, {})];
      result.exhausted_rule = {};
      std::string line;
      WriteJsonLine({.text = document.text, .creation_time = document.creation_time}, result, line);
      profile_.text_key = ContentKey(profile_.text_key + document.text);
      profile_.annotations_key = ContentKey(profile_.annotations_key + line);
      profile_.annotations += result.annotations.size();
      profile_.bytes += document.text.size();
      ++profile_.documents;
    }
  }

  void Measure(Tagger& plain, const Engine& engine) {
    StageProfiler profiler = MakeStageProfiler(tables_);
    Tagger profiled(std::make_shared<ProfiledEngine>(engine, profiler));
    profiled.SetLayers(layers_);
    profiled.SetProfiler(&profiler);
    auto min_plain_time = StageProfiler::Clock::duration::max();
    auto min_profiled_time = min_plain_time;
    const StageProfiler::Clock::time_point end = StageProfiler::Clock::now() + kTimeForRounds;
    for (int round = 0; round < (StageProfiler::Clock::now() < end ? kMaxRounds : kMinRounds);
         ++round) {
      profiler = MakeStageProfiler(tables_);
      min_plain_time = std::min(min_plain_time, MeasureTagging(plain, documents_, nullptr));
      min_profiled_time =
          std::min(min_profiled_time, MeasureTagging(profiled, documents_, &profiler));
      if (round == 0) profiler_ = profiler;
      profiler_.KeepMinimum(profiler);
      ReportProgress(round + 1);
    }
    profile_.overhead = std::max(0.0, ToSeconds(min_profiled_time) / ToSeconds(min_plain_time) - 1);
  }

  Cost MakeCost(std::string_view name, uint32_t routine) const {
    const SourcePosition at = unit_.sources.GetPosition(unit_.program.GetRoutineSource(routine));
    return {.name = std::string(name),
            .location = fmt::format("{}:{}", at.file, at.line),
            .worst_input = counts_.worst[routine].input,
            .worst_steps = counts_.worst[routine].steps};
  }

  Cost ComputePatternCost(uint32_t routine) const {
    Cost cost = MakeCost(GetPatternName(tables_, routine), routine);
    if (tables_.routines[routine].word_trie != kNoIndex) return cost;
    std::vector<NumberedPattern> alternatives;
    for (const AlternativeRecord& alternative :
         Part(tables_.alternatives, tables_.routines[routine].alternatives))
      alternatives.push_back({0, alternative.pattern});
    cost.states =
        Determinise(BuildNfa(unit_.program, alternatives), kDefaultScannerStates).rows.size() - 1;
    return cost;
  }

  void ChargeCallees(const CallCount& caller, double seconds_per_step, Flame& flame) {
    for (const auto& [routine, count] : caller.callees) {
      const auto pattern = patterns_.find(routine);
      if (pattern == patterns_.end()) {
        ChargeCallees(count, seconds_per_step, flame);
        continue;
      }
      Cost& cost = pattern->second;
      Flame part{'%' + cost.name, seconds_per_step * static_cast<double>(count.steps)};
      cost.seconds += part.seconds;
      cost.candidates += count.calls;
      cost.matches += count.matches;
      cost.steps += count.steps;
      cost.backtracks += count.backtracks;
      ChargeCallees(count, seconds_per_step, part);
      AddPart(flame, std::move(part));
    }
  }

  // With those of its FAST_CHECK.
  std::vector<const CallCount*> ListCalls(uint32_t rule) const {
    std::vector<const CallCount*> calls;
    for (; rule != kNoIndex; rule = tables_.rules[rule].check) {
      const auto entry = counts_.root.callees.find(tables_.rules[rule].routine);
      if (entry != counts_.root.callees.end()) calls.push_back(&entry->second);
    }
    return calls;
  }

  Cost ComputeRuleCost(uint32_t rule) {
    const RuleRecord& record = tables_.rules[rule];
    const ScanCount& scan = counts_.scans[rule];
    Cost cost = MakeCost(pack_.RuleName(rule), record.routine);
    cost.candidates = scan.candidates;
    cost.matches = profiler_.MatchesOf(rule);
    cost.annotations = annotations_[pack_.RuleName(rule)];
    cost.states = scan.states;
    const std::vector<const CallCount*> calls = ListCalls(rule);
    for (const CallCount* count : calls) {
      cost.steps += count->steps;
      cost.backtracks += count->backtracks;
    }
    const Phase scan_phase = GetScanPhase(GetScannerKind(record).value_or(ScannerKind::kText));
    const Phase text_phase = IsLinkRule(record) ? Phase::kLink : Phase::kMatch;
    const Phase match_phase = scan_phase == Phase::kScan ? text_phase : scan_phase;
    cost.seconds = scan.token_share * profile_.stage_seconds[kTokenStage];
    AddPart(stages_[kTokenStage], {cost.name, cost.seconds});
    for (size_t phase = 0; phase < kPhaseNames.size(); ++phase) {
      Flame flame{cost.name, ToSeconds(profiler_.TimesOf(rule)[phase])};
      if (phase == Index(match_phase)) {
        for (const CallCount* count : calls)
          ChargeCallees(*count, flame.seconds / static_cast<double>(cost.steps), flame);
      }
      if (phase == Index(scan_phase))
        flame.seconds += scan.share * ToSeconds(profiler_.TimesOf(profiler_.scanner())[phase]);
      cost.seconds += flame.seconds;
      AddPart(stages_[phase], std::move(flame));
    }
    cost.steps += scan.steps;
    FindCause(unit_, counts_, rule, profile_.bytes, cost);
    return cost;
  }

  const CompilationUnit& unit_;
  const Pack& pack_;
  const PackTables& tables_;
  std::span<const Document> documents_;
  std::function<void(double)> on_progress_;
  LayerSet layers_;
  StepCounts counts_;
  StageProfiler profiler_;
  std::map<std::string_view, uint64_t> annotations_;
  // By routine.
  std::map<uint32_t, Cost> patterns_;
  std::array<Flame, kProfileStageCount> stages_;
  Profile profile_;
};

}  // namespace

double Profile::seconds() const { return std::reduce(stage_seconds.begin(), stage_seconds.end()); }

double Profile::ComputeStepsPerKilobyte(const Cost& cost) const {
  return 1000 * static_cast<double>(cost.steps) / static_cast<double>(bytes);
}

Profile ProfileSources(const SourceProvider& sources, std::span<const Document> documents,
                       EngineKind engine, const Cache& cache,
                       std::span<const std::string> layer_names) {
  if (engine == EngineKind::kReference)
    throw Error(ErrorCode::kUnsupported, "--engine reference cannot be profiled")
        .WithHint("use --engine vm or --engine jit");
  const CompilationUnit unit(sources);
  if (!unit.result.pack)
    throw Error(ErrorCode::kInvalidRules, "the pack has errors\n\n{}",
                Render(unit.result.diagnostics));
  const Pack& pack = *unit.result.pack;
  if (engine == EngineKind::kAuto)
    engine = IsJitCached(pack, cache) ? EngineKind::kJit : EngineKind::kVm;
  Profile profile =
      Profiler(unit, documents, layer_names)
          .Run(engine == EngineKind::kJit ? MakeJitEngine(pack, cache) : MakeVmEngine(pack));
  profile.engine = kEngineNames[Index(engine)];
  return profile;
}

Profile ProfileUnit(const CompilationUnit& unit, std::span<const Document> documents,
                    const std::stop_token& stop, const std::function<void(double)>& on_progress) {
  Profile profile = Profiler(unit, documents, {}, stop, on_progress)
                        .Run(MakeCancellable(MakeVmEngine(unit.result.pack.value()), stop));
  profile.engine = kEngineNames[Index(EngineKind::kVm)];
  return profile;
}

Profile RunProfileJob(const Installation& installation, const TagJob& job,
                      const FailureHandler& on_failure, const NoteHandler& on_note) {
  const TaggingOptions& options = job.tagging;
  const std::vector<Input> inputs = ListInputs(installation, job);
  std::vector<Document> documents;
  StageProfiler profiler(0);
  {
    const StageProfiler::Scope reading(&profiler, Phase::kRead);
    BatchReader batches(inputs);
    DocumentReader reader;
    while (const std::optional<Batch> batch = batches.Next()) {
      reader.Read(*batch,
                  [&](Document& document, const DocumentLocator& locate, const ReadStatus& status) {
                    const StageProfiler::Scope keeping(&profiler, Phase::kWrite);
                    if (!status) return on_failure(PrefixLocation(locate(), status.error().what()));
                    options.ApplyDefaults(documents.emplace_back(document));
                  });
    }
  }
  std::ranges::for_each(inputs.front().time_resolver->ListNotes(), on_note);
  // A profile is of one pack, and the largest document chooses it.
  const auto largest = std::ranges::max_element(
      documents, {}, [](const Document& document) { return document.text.size(); });
  const bool detects_language =
      options.detects_language && options.pack.empty() && largest != documents.end();
  const std::unique_ptr<SourceProvider> sources =
      options.pack.empty()
          ? installation.OpenLanguageSources(
                detects_language ? DetectLanguage(installation, largest->text) : options.language)
          : installation.OpenSources(options.pack, options.resources);
  Profile profile =
      ProfileSources(*sources, documents, options.engine, installation.cache(), options.layers);
  constexpr size_t kRead = Index(Phase::kRead);
  profile.stage_seconds[kRead] = ToSeconds(profiler.TimesOf(profiler.nobody())[kRead]);
  profile.flame.parts[kRead].seconds = profile.stage_seconds[kRead];
  profile.flame.seconds = profile.seconds();
  return profile;
}

void SortCosts(Profile& profile, CostOrder order) {
  const auto key = [order](const Cost& cost) {
    const std::array<uint64_t, kCostOrderNames.size()> counts = {
        0,          cost.steps, cost.candidates, cost.matches, cost.annotations, cost.backtracks,
        cost.states};
    return std::pair(counts[Index(order)], order == CostOrder::kTime ? cost.seconds : 0);
  };
  std::ranges::stable_sort(profile.rules, std::greater(), key);
  std::ranges::stable_sort(profile.patterns, std::greater(), key);
}

std::vector<std::string> ListRulesOverBudget(const Profile& profile, double steps_per_kilobyte) {
  std::vector<std::string> messages;
  for (const Cost& rule : profile.rules) {
    if (profile.ComputeStepsPerKilobyte(rule) <= steps_per_kilobyte) continue;
    messages.push_back(fmt::format(
        "{}: {} takes {:.0f} steps per kilobyte, which exceeds --budget {}", rule.location,
        rule.name, std::ceil(profile.ComputeStepsPerKilobyte(rule)), steps_per_kilobyte));
  }
  return messages;
}

}  // namespace timesmith
