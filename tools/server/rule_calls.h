// The workbench's calls about rules and a text.
#pragma once

#include "tools/server/call.h"

namespace timesmith {

Json HandleOpenCall(EditSession& pack, const Call& call);
// With errors in the rules, it tags with the last ones that had none.
Json HandleTagCall(EditSession& pack, const Call& call);
// The analyses and the examples, which are too slow for each keystroke.
Json HandleCheckCall(EditSession& pack, const Call& call);
Json HandleExplainCall(EditSession& pack, const Call& call);
Json HandleWhyNotCall(EditSession& pack, const Call& call);
Json HandleExampleCall(EditSession& pack, const Call& call);
Json HandleFormatCall(EditSession& pack, const Call& call);

}  // namespace timesmith
