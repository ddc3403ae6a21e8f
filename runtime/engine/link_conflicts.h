#pragma once

#include <vector>

#include "runtime/engine/link_matcher.h"

namespace timesmith {

// Leaves the positive links that win, in the text order of their matches. Within a link type:
//
//  1. Of links with the same arguments, the higher priority wins, then the longer match, then the
//     first rule, then the first match.
//  2. A negative link removes each link that has all of its arguments and no higher priority.
//  3. A link loses to a remaining one that has all of its arguments and more.
void ResolveLinkConflicts(const PackTables& tables, Observer* observer,
                          std::vector<LinkMatch>& links);

}  // namespace timesmith
