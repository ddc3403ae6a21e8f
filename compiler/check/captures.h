#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/check/pattern_table.h"

namespace timesmith {

// The names by which values and attributes can refer to the parts of one regex. A part gets a slot,
// and so costs time in the matcher, only once something asks for it.
//
// `(?<name>…)` is named as written, %Pattern and @TYPE after themselves, and each by its number. A
// named group that holds only references, as alternatives, takes over their values and their names.
class Captures {
 public:
  Captures(const CheckContext& context, const RegexSyntax& regex);

  bool Has(const std::string& name) const { return named_.contains(name); }
  std::vector<std::string> Names() const;

  // These report a name that is unknown or ambiguous, and then return nothing.
  std::optional<uint32_t> SpanSlot(const std::string& name, Location use);
  // The references that may give `name` its value; none if it is plain text.
  std::optional<std::vector<const RegexSyntax*>> ListReferences(const std::string& name,
                                                                Location use);

  // The same for a name that it has, without any check or report.
  std::vector<const RegexSyntax*> PeekReferences(const std::string& name) const;

  // The slot for the result of one reference.
  uint32_t ValueSlot(const RegexSyntax& reference);

  std::vector<uint32_t> SpanSlotsAt(const RegexSyntax& node) const;
  uint32_t ValueSlotAt(const RegexSyntax& node) const;

  // Whether `name` is one group that has ended before `position`.
  bool EndsBefore(const std::string& name, uint32_t position) const;

 private:
  struct Named {
    std::vector<const RegexSyntax*> nodes;
    bool in_lookaround = false;
    bool in_loop = false;
    uint32_t slot = kNoIndex;
  };
  struct Surroundings {
    bool lookaround = false;
    bool loop = false;
    bool renamed = false;
  };

  void Collect(const RegexSyntax& node, Surroundings surroundings);
  Named* Find(const std::string& name, Location use);

  const CheckContext& context_;
  const RegexSyntax& regex_;
  std::map<std::string, Named> named_;
  std::map<const RegexSyntax*, std::vector<uint32_t>> span_slots_;
  std::map<const RegexSyntax*, uint32_t> value_slots_;
  uint32_t slot_count_ = 0;
};

// The capture that `name` or `group(n)` stands for, if `value` has one of those forms.
std::optional<std::string> GetCaptureName(const ValueSyntax& value);

}  // namespace timesmith
