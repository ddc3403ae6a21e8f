#pragma once

#include "compiler/check/rule_attributes.h"

namespace timesmith {

// Checks what a link rule gives to the roles of `type`, and returns RuleRecord::roles. `link` is
// the location of the rule's LINK. A negative rule needs only one role.
Slice CheckRoles(const CheckContext& context, const RuleSyntax& rule, Location link,
                 const LinkTypeSchema& type, RuleAttributes& attributes, Captures& captures);

}  // namespace timesmith
