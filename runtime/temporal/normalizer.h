#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/temporal/nearby_antecedents.h"
#include "runtime/temporal/value_formatter.h"

namespace timesmith {

// Resolves the TemplateValues of one document after another.
class TemplateEvaluator {
 public:
  TemplateEvaluator() = default;
  TemplateEvaluator(const TemplateEvaluator&) = delete;
  TemplateEvaluator& operator=(const TemplateEvaluator&) = delete;
  virtual ~TemplateEvaluator() = default;

  // `resolver` lives until the last Resolve of the document.
  virtual void StartDocument(Resolver& resolver, std::string_view domain) = 0;
  // Sets the value of `annotation`, and may change its attributes. Fails for a malformed template.
  virtual bool Resolve(std::string_view text, const RuleRecord& rule,
                       const std::function<Tense()>& find_tense, Annotation& annotation) = 0;
};

// Gives the winning matches of the layer `timex` their values, in text order.
class TemporalNormalizer {
 public:
  // All must outlive it.
  TemporalNormalizer(Matcher& matcher, const TemporalValues& values, TenseProvider& tenses,
                     TemplateEvaluator& templates);

  // Removes the matches that only mark plain text, and keeps them for the next Normalize.
  void TakeMarks(std::vector<RuleMatch>& matches);

  struct Result {
    bool needs_creation_time = false;
    // The first rule whose template was malformed, or kNoIndex.
    uint32_t invalid_value_rule = kNoIndex;
    // As in TaggingResult.
    std::vector<Span> fragments;
  };

  // Appends to `annotations`. They overlap only if the matches do.
  Result Normalize(const ValueFormatter::Context& context, std::string_view domain,
                   std::span<const RuleMatch> matches, std::vector<Annotation>& annotations);

 private:
  void AnchorDuration(const Resolver& resolver, Span span, Annotation& annotation);
  Tense FindTense(const MatchInput& input, Span span);
  bool ResolveTime(const MatchInput& input, Resolver& resolver, const RuleMatch& match,
                   const TimeExpression& time, Annotation& annotation);
  bool Resolve(const MatchInput& input, Resolver& resolver, const RuleMatch& match,
               Annotation& annotation);

  Matcher& matcher_;
  const PackTables& tables_;
  const TemporalValues& values_;
  TenseProvider& tenses_;
  TemplateEvaluator& templates_;

  // Where the time points zero that are still to come start, the last first.
  std::vector<uint32_t> new_zeros_;
  // Likewise, the spans that tie a duration to `now`, each with a TimexDetails::direction.
  std::vector<std::pair<Span, int8_t>> directions_;
  NearbyAntecedents antecedents_;
  uint32_t invalid_value_rule_ = kNoIndex;
};

// An annotation with all but the value and the attributes of `match`.
Annotation MakeAnnotation(const Pack& pack, const RewrittenText& folded, const RuleMatch& match);

}  // namespace timesmith
