// The loaders of compiled packs and models. They must detect corruption, a forged pack must be safe
// to rebuild, and a forged pack or model must be rejected or safe to run.
#include <cstring>

#include "compiler/resources/training.h"
#include "runtime/base/hash.h"
#include "runtime/io/conllu.h"
#include "runtime/pack/model_file.h"
#include "tests/fuzz/targets.h"
#include "tests/support.h"

namespace timesmith::fuzz {
namespace {

// A header ends with the checksum of all that follows it.
std::string FixChecksum(std::string_view bytes, size_t header_size) {
  std::string forged(bytes);
  if (forged.size() < header_size) return forged;
  const uint64_t checksum = Checksum(bytes.substr(header_size));
  std::memcpy(&forged[header_size - sizeof checksum], &checksum, sizeof checksum);
  return forged;
}

void RunIfLoaded(const std::function<std::optional<Pack>()>& load) {
  std::optional<Pack> pack;
  IgnoreErrors([&] { pack = load(); });
  if (!pack) return;
  Tagger tagger(MakeVmEngine(*pack));
  TagAndWrite(tagger, MakeNewsDocument("It was two fortnights ago, and she will go on Friday."));
}

void ThrowCorrupt(std::string_view bytes) {
  RunIfLoaded([&] { return Pack(Share(std::string(bytes))); });
}

void Forged(std::string_view bytes) {
  constexpr size_t kHeaderSize = 32;
  const SharedBytes forged = Share(FixChecksum(bytes, kHeaderSize));
  RunIfLoaded([&] { return Pack(forged); });
  RunIfLoaded([&] { return Compile(MemorySources(ReadEmbeddedSources(forged.view))).pack; });
}

// Trains on the first part. Of each three bytes after it, two give an offset and one is written
// there.
void ForgedModel(std::string_view bytes) {
  constexpr size_t kHeaderSize = 24;
  Input input(bytes);
  std::string model;
  IgnoreErrors([&] {
    std::vector<Document> documents;
    for (const AnnotatedDocument& document : ReadConllu(input.Part())) {
      if (document.error.empty()) documents.push_back(document.document);
    }
    model = TrainModel(MakeTreebank(JoinDocuments(documents), {}), "");
  });
  if (model.empty()) return;
  CheckModel(model);
  for (std::string_view edits = input.Rest(); edits.size() >= 3; edits.remove_prefix(3))
    model[(static_cast<uint8_t>(edits[0]) << 8 | static_cast<uint8_t>(edits[1])) % model.size()] =
        edits[2];
  const std::optional<Pack> pack = CompileFiles({{"a.model", FixChecksum(model, kHeaderSize)},
                                                 {"main.rules", R"-(SETTING model = a.model
                       RULENAME="a", EXTRACTION="(?<w>\w+)", POS_CONSTRAINT="w:X:", NORM_VALUE="now")-"}})
                                       .pack;
  if (!pack) return;
  // A long text brings in the fast scorer.
  std::string text;
  for (int i = 0; i < 210; ++i) text += "We go and Zed went. ";
  Tagger(MakeVmEngine(*pack)).Tag(MakeNewsDocument(text));
}

}  // namespace

void Packs(Input input) {
  constexpr std::array kModes = {ThrowCorrupt, Forged, ForgedModel};
  const size_t mode = input.Choice(kModes.size());
  kModes[mode](input.Rest());
}

}  // namespace timesmith::fuzz
