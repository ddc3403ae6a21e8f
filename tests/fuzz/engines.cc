// The engines against each other: on whole packs, and on rules from the input.
#include "compiler/jit/jit_engine.h"
#include "runtime/text/unicode.h"
#include "tests/fuzz/targets.h"
#include "tests/support.h"

namespace timesmith::fuzz {
namespace {

struct EngineSet {
  explicit EngineSet(const Pack& pack)
      : vm(MakeVmEngine(pack)), reference(MakeReferenceEngine(pack)) {
    // Making machine code for a whole language would take much of a run.
    if (IsJitCached(pack, GetTestInstallation().cache()))
      jit.emplace(MakeJitEngine(pack, GetTestInstallation().cache()));
  }

  Tagger vm;
  Tagger reference;
  std::optional<Tagger> jit;
};

// Under the sanitizers the reference engine runs out of memory on all the languages, so English
// stands for them.
void OnBuiltInPack(Input& input) {
  static std::array<EngineSet, 2> all = {EngineSet(GetTestInstallation().LoadLanguage("en")),
                                         EngineSet(GetPack(CountPacks() - 1))};
  EngineSet& engines = all[input.Choice(all.size())];
  const Document document = input.TakeDocument();
  RequireAgreement(engines.vm, engines.reference, document);
  if (engines.jit) Require(engines.jit->Tag(document) == engines.vm.Tag(document), "jit is as vm");
}

// Values spell out what was captured, so any difference in the parse shows.
void OnGivenPatterns(Input& input, bool with_machine_code) {
  const bool is_first_match = input.Choice(2) == 1;
  const CompileOptions options{.max_scanner_states = input.Choice(2) == 0 ? size_t{2000} : 40};
  std::string rules = "TYPE A\nWORDS W FROM \"words\"\nPATTERN P";
  for (const int value : {1, 2})
    rules += fmt::format("\n  \"{}\" = '{}' + text", input.Part(), value);
  for (const int number : {1, 2, 3}) {
    rules += fmt::format(
        "\nRULENAME=\"r{}\", EXTRACTION=\"{}\", TYPE=\"A\", NORM_VALUE=\"'<' ~ x ~ '>'\"", number,
        input.Part());
  }
  if (is_first_match) rules += "\nIMPORT \"stdlib/heideltime\"";
  const Files files = {{"main.rules", rules}, {"words", std::string(input.Part())}};
  std::optional<Pack> pack;
  IgnoreErrors([&] { pack = CompileFiles(files, options).pack; });
  if (!pack) return;
  const Document document{.text = ReplaceInvalidUtf8(input.Rest())};
  Tagger fast(with_machine_code ? MakeJitEngine(*pack, {}) : MakeVmEngine(*pack));
  Tagger reference(MakeReferenceEngine(*pack));
  RequireAgreement(fast, reference, document);
}

}  // namespace

void Engines(Input input) {
  const size_t mode = input.Choice(3);
  if (mode == 0) return OnBuiltInPack(input);
  OnGivenPatterns(input, mode == 2);
}

}  // namespace timesmith::fuzz
