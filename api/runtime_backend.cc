// One compiled pack and the interpreter: nothing of the compiler.
#include "api/backend.h"
#include "api/conversions.h"
#include "runtime/domain_detection.h"

namespace timesmith::api {
namespace {

enum class RuntimeEngine : uint8_t { kAuto, kVm, kReference };
constexpr Names<3> kRuntimeEngineNames = {"auto", "vm", "reference"};

class RuntimeWorker : public Backend::Worker {
 public:
  RuntimeWorker(std::shared_ptr<const Engine> engine, LayerSet layers)
      : tagger_(std::move(engine)) {
    tagger_.SetLayers(layers);
  }

  TaggingResult Tag(timesmith::Document& document) override {
    return document.domain == kAutoDetect ? TagInDetectedDomain(tagger_, document)
                                          : tagger_.Tag(document);
  }

  const Pack& SelectPack(timesmith::Document& /*document*/) override { return tagger_.pack(); }

 private:
  timesmith::Tagger tagger_;
};

class RuntimeBackend : public Backend {
 public:
  RuntimeBackend(const Pack& pack, const Options& options)
      : engine_(ParseChoice<RuntimeEngine>("engine", kRuntimeEngineNames, options.engine) ==
                        RuntimeEngine::kReference
                    ? MakeReferenceEngine(pack)
                    : MakeVmEngine(pack)),
        layers_(SelectLayers(pack.schema(), options.layers).layers) {}

  const Pack& pack() const override { return engine_->pack(); }

  std::unique_ptr<Worker> MakeWorker() override {
    return std::make_unique<RuntimeWorker>(engine_, layers_);
  }

 private:
  std::shared_ptr<const Engine> engine_;
  LayerSet layers_;
};

}  // namespace

std::unique_ptr<Backend> OpenBackend(const Options& options, std::optional<Pack> pack) {
  if (!pack && !std::filesystem::is_regular_file(options.pack)) {
    throw timesmith::Error(ErrorCode::kNotFound, "pack '{}' is not a file", options.pack)
        .WithHint("the runtime library needs a pack from `timesmith compile`");
  }
  return std::make_unique<RuntimeBackend>(pack ? *std::move(pack) : Pack::Load(options.pack),
                                          options);
}

}  // namespace timesmith::api
