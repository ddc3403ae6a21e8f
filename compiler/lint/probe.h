// Turns a sample of a rule's pattern into a document on which that rule can match: in one of
// its domains, with phrases for the annotations that it composes, and with the tags that it needs.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/explain/match_trace.h"
#include "compiler/lint/sampler.h"

namespace timesmith {

// What SETTING tag_set lists, or else what the pack's model can give. Empty if there is neither.
std::vector<std::string> ListTags(const CompilationUnit& unit);

// While it lives, each Prober that this thread creates runs `engine` instead of the interpreter.
// That lets a caller of CheckPack interrupt it. The engine must run the pack that is checked.
class ScopedProbeEngine {
 public:
  explicit ScopedProbeEngine(std::shared_ptr<const Engine> engine);
  ScopedProbeEngine(const ScopedProbeEngine&) = delete;
  ScopedProbeEngine& operator=(const ScopedProbeEngine&) = delete;
  ~ScopedProbeEngine();

 private:
  std::shared_ptr<const Engine> previous_;
};

class Prober {
 public:
  // The unit must have a pack. All of its layers run.
  explicit Prober(const CompilationUnit& unit);

  struct Probe {
    MatchTrace trace;
    // Where the sample lies in the folded text.
    Span span;

    // The rule's longest match from the start of the sample, or null.
    const TriedMatch* FindMatch(uint32_t rule) const;
  };

  // Nothing if the sample has an annotation of a type that no known phrase gives.
  std::optional<Probe> Try(uint32_t rule, const Sample& sample);

  Tagger& tagger() { return tagger_; }
  PackRegexes& regexes() { return regexes_; }

 private:
  void CollectPhrases(LayerId layer, Sampler& sampler);
  void AddPhrases(const Document& document);
  std::optional<std::string> ExpandPlaceholders(std::string_view text);
  bool AssignTags(const TriedMatch& match, Document& document);

  const CompilationUnit& unit_;
  const PackTables& tables_;
  Tagger tagger_;
  PackRegexes regexes_;
  std::vector<std::string> tag_set_;
  // By annotation type: texts that a rule of the first pass makes into one.
  std::vector<std::vector<std::string>> phrases_;
  size_t phrases_used_ = 0;
};

Witness MakeWitness(const MatchTrace& trace);

}  // namespace timesmith
