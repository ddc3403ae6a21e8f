#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/engine/annotation_index.h"
#include "runtime/engine/match_input.h"
#include "runtime/engine/match_state.h"
#include "runtime/engine/rule_match.h"
#include "runtime/engine/values/value_system.h"
#include "runtime/pack/pack_regexes.h"

namespace timesmith {

// The annotation of each role of a link, by the role's index.
using RoleBindings = std::array<std::optional<AnnotationId>, kMaxRoleCount>;

// Computes the value expressions of a rule over one of its matches.
class Evaluator {
 public:
  // `earlier` are the annotations that the input's placeholders stand for.
  Evaluator(const MatchState& state, PackRegexes& regexes, ValueSystem& values,
            const MatchInput& input, std::span<const RuleMatch> earlier)
      : state_(state),
        tables_(*state.tables),
        regexes_(regexes),
        values_(values),
        input_(input),
        earlier_(earlier) {}

  // `match` is a result of a routine with the text that it covers, in window positions.
  Value Evaluate(uint32_t node, const Capture& match) const;

  // Whether Evaluate gives true. It stops at the first operand of `and` that does not.
  bool IsTrue(uint32_t index, const Capture& match) const;

  // The value that the routine gives to the alternative that matched.
  Value EvaluateRoutine(uint32_t routine, const Capture& match) const;

  // The annotations that the value of a role gives: several for Selector::kAll, else at most one.
  std::vector<AnnotationId> EvaluateRole(uint32_t node, const Capture& match) const;

  // Values can read the roles, and selectors skip their annotations. `roles` may be null.
  void set_roles(const RoleBindings* roles) { roles_ = roles; }
  const RoleBindings* roles() const { return roles_; }

  const MatchState& state() const { return state_; }

  Span ToInputSpan(Span in_window) const {
    const auto origin = static_cast<uint32_t>(state_.text - input_.text().data());
    return {origin + in_window.begin, origin + in_window.end};
  }

 private:
  Value EvaluateCall(const ValueNode& node, const Capture& match) const;
  Value EvaluateLookup(const ValueNode& node, const Capture& match) const;
  Value EvaluateCapture(const ValueNode& node, const Capture& capture) const;
  Value EvaluateReference(const ValueNode& node, const Capture& match) const;
  Value GetTokenField(StringRef name, Span folded_span) const;
  std::vector<AnnotationId> Select(const ValueNode& node, const Capture& match) const;

  const MatchState& state_;
  const PackTables& tables_;
  PackRegexes& regexes_;
  ValueSystem& values_;
  const MatchInput& input_;
  std::span<const RuleMatch> earlier_;
  const RoleBindings* roles_ = nullptr;
};

}  // namespace timesmith
