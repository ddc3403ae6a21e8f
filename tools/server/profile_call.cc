#include "tools/server/profile_call.h"

#include <algorithm>
#include <chrono>

#include "tools/authoring/profile/profile_report.h"
#include "tools/authoring/profile/sample_selection.h"

namespace timesmith {
namespace {

// For one run over the text. A profile makes about ten.
constexpr std::chrono::milliseconds kProfileRunTimeout(750);
// The part of the progress that compiling and choosing the sample stand for.
constexpr double kPreparationShare = 0.2;

}  // namespace

Json HandleProfileCall(EditSession& pack, const Call& call, std::span<const Document> documents) {
  // The quick build finds errors first. The profile needs the full scanner.
  pack.Compile(call.edits())->pack();
  const Build build(pack.OpenSources(call.edits()), {}, {});
  const std::stop_token stop = call.state().stop.get_token();
  call.state().progress = kPreparationShare / 2;

  size_t total_bytes = 0;
  for (const Document& document : documents) total_bytes += document.text.size();
  ProfileSample sample;
  if (!call.GetFlag("unlimited")) {
    sample = SelectProfileSample(build.pack(), documents, kProfileRunTimeout, stop);
    documents = sample.documents;
  }
  const auto is_empty = [](const Document& document) { return document.text.empty(); };
  if (total_bytes > 0 && std::ranges::all_of(documents, is_empty))
    throw Error(ErrorCode::kCancelled, "timed out on the first words; the slowest rule is {}",
                sample.slowest_rule);
  call.state().progress = kPreparationShare;

  const Profile profile = ProfileUnit(build.unit, documents, stop, [&](double fraction) {
    call.state().progress = kPreparationShare + ((1 - kPreparationShare) * fraction);
  });
  Json response = Json::parse(SerializeProfile(profile));
  response.update({{"total_bytes", total_bytes}, {"slowest_rule", sample.slowest_rule}});
  return response;
}

}  // namespace timesmith
