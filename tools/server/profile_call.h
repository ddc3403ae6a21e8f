#pragma once

#include <span>

#include "tools/server/call.h"

namespace timesmith {

// Profiles the call's rules on as much of `documents` as fits into the timeout, or on all of them
// if the call sets "unlimited".
Json HandleProfileCall(EditSession& pack, const Call& call, std::span<const Document> documents);

}  // namespace timesmith
