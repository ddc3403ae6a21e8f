#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/gold_options.h"
#include "tools/server/serve.h"

namespace timesmith {

Action DeclareServe(Options& options) {
  auto& job = options.Make<ServeJob>();
  options
      .Text("PACK", "", job.tagging.pack,
            "Rule directory to edit, or any other pack to try (default: the built-in languages)")
      .NotEmpty();
  AddTaggingOptions(options, job.tagging);
  options.Group("Server");
  options.Count("--port", job.listening.port, "TCP port (default: 8420; 0 picks a free one)")
      .Within(0, UINT16_MAX);
  options.Text("--host", "ADDRESS", job.listening.host, "Address to listen on (default: 127.0.0.1)")
      .NotEmpty();
  options.List("--allow-host", "NAME", job.host_names,
               "Host header values to accept, besides localhost and IP addresses");
  options
      .Count("--max-request", job.listening.max_request_bytes,
             "Maximum size of a request body in bytes (default: 8388608)")
      .Within(1, kMaxDocumentBytes);
  options.Flag("--api-only", job.api_only, "Serve only the tagging API, without file access");
  options.Group("Gold");
  options
      .Value(
          "--gold", "DIR", [&](const std::string& directory) { job.gold.paths = {directory}; },
          "Gold directory to score against and to annotate; .txt files are drafts")
      .Excludes("--api-only")
      .NotEmpty();
  options
      .Text("--baseline", "FILE", job.baseline,
            "Baseline to compare with (default: timesmith.baseline in the gold directory)")
      .Needs("--gold")
      .NotEmpty();
  options
      .Flag("--holdout", job.gold.marks_holdout,
            "Hold out every fifth document: score it, but do not display it")
      .Needs("--gold");
  const ReadingOptions& reading = AddGoldDatingOptions(options);
  options.Footer(
      "The printed URL has the access token of the workbench. /v1/tag needs no "
      "token.\n\nExample:\n  timesmith serve languages/en --gold samples/en");
  return [&](const Installation& installation) {
    ApplyTaggingOptionsToGold(options, job.tagging, job.gold);
    ConfigureGoldDating(installation, reading, job.gold);
    Serve(installation, job, [&](const std::string& url) {
      Print(job.api_only ? fmt::format("The API is at {}v1/tag\n", url)
                         : fmt::format("The workbench is at {}\n", url));
      static_cast<void>(std::fflush(stdout));
    });
    return kSuccess;
  };
}

}  // namespace timesmith
