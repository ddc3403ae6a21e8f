// Each command's file declares its options, and returns what to do once they are parsed.
#pragma once

#include <span>

#include "tools/cli/options.h"

namespace timesmith {

Action DeclareAgreement(Options& options);
Action DeclareCheck(Options& options);
Action DeclareCompile(Options& options);
Action DeclareConvert(Options& options);
Action DeclareDiff(Options& options);
Action DeclareEval(Options& options);
Action DeclareExplain(Options& options);
Action DeclareFmt(Options& options);
Action DeclareImport(Options& options);
Action DeclareLanguages(Options& options);
Action DeclareLsp(Options& options);
Action DeclareNew(Options& options);
Action DeclarePagedate(Options& options);
Action DeclareProfile(Options& options);
Action DeclareServe(Options& options);
Action DeclareSuggest(Options& options);
Action DeclareTag(Options& options);
Action DeclareTest(Options& options);
Action DeclareTimeline(Options& options);
Action DeclareTrain(Options& options);

// Takes HeidelTime's own flags, and gives its exit statuses. It does not throw.
int HeidelTimeCommand(std::span<char*> arguments);

}  // namespace timesmith
