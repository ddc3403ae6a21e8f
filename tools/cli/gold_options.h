// Options of the commands that read gold.
#pragma once

#include "eval/corpus/gold.h"
#include "tools/cli/shared_options.h"

namespace timesmith {

// --gold-format, --annotator and --time-label.
void AddGoldSelectionOptions(Options& options, GoldOptions& gold);
// Those, and the encoding.
void AddGoldOptions(Options& options, GoldOptions& gold);
// After parsing: passes on the language, domain and creation time from the command line, and makes
// `gold` skip nested output.
void ApplyTaggingOptionsToGold(const Options& options, const TaggingOptions& tagging,
                               GoldRequest& gold);

// --dct-order and --dct-from. Returns what ConfigureGoldDating takes.
const ReadingOptions& AddGoldDatingOptions(Options& options);
// After parsing and ApplyTaggingOptionsToGold: makes `gold` parse and find creation times as
// `reading` says.
void ConfigureGoldDating(const Installation& installation, const ReadingOptions& reading,
                         GoldRequest& gold);

}  // namespace timesmith
