// HeidelTime's standalone program. Its flags are words with one dash, which CLI11 cannot read.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>

#include "runtime/base/error.h"
#include "runtime/io/heideltime_output.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/temporal/temponym_intervals.h"
#include "runtime/text/encoding.h"
#include "runtime/text/unicode.h"
#include "tools/batch/tag_job.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/project/count_format.h"
#include "tools/project/properties.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

constexpr int kFailure = 255;
constexpr int kUnknownOutput = 1;

constexpr std::string_view kUsage = R"(Usage: timesmith heideltime FILE [FLAGS]

  -l LANGUAGE   directory in $HEIDELTIME_RESOURCES, . or ./resources, else a built-in pack (default: english)
  -t TYPE       document type: news, narratives (default), colloquial or scientific
  -dct DATE     creation time as YYYY-MM-DD (default: today, for news and colloquial)
  -o FORMAT     output format: timeml (default) or xmi
  -it           add TIMEX3INTERVAL elements
  -e ENCODING   encoding of FILE (default: UTF-8)
  -c FILE       configuration file (default: config.props, if it exists)
  -pos TAGGER   treetagger (default), stanfordpostagger or hunpos for the built-in tagger; no for none
  -locale NAME, -v, -vv   accepted and ignored
  -h            print this help
)";

struct Flags {
  std::map<std::string, std::string> values;
  std::string file;

  bool Has(const std::string& flag) const { return values.contains(flag); }
  std::string Get(const std::string& flag, const std::string& default_value) const {
    return Has(flag) ? values.at(flag) : default_value;
  }
};

Flags ReadFlags(std::span<char*> arguments) {
  constexpr Names<8> kWithValue = {"-l", "-t", "-dct", "-o", "-pos", "-e", "-c", "-locale"};
  constexpr Names<5> kWithoutValue = {"-it", "-v", "-vv", "-h", "--help"};
  Flags flags;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string argument = arguments[i];
    if (!argument.starts_with('-')) {
      flags.file = argument;
    } else if (std::ranges::contains(kWithoutValue, argument)) {
      flags.values[argument];
    } else if (!std::ranges::contains(kWithValue, argument)) {
      throw Error(ErrorCode::kInvalidArgument, "unknown flag '{}'", argument)
          .WithHint("-h lists the flags");
    } else if (i + 1 == arguments.size() || arguments[i + 1][0] == '-') {
      throw Error(ErrorCode::kInvalidArgument, "{} needs a value", argument);
    } else {
      flags.values[argument] = arguments[++i];
    }
  }
  return flags;
}

ResourceOptions ReadConfiguration(const Flags& flags) {
  constexpr Names<kResourceTypes.size()> kKeys = {"considerDate", "considerTime", "considerSet",
                                                  "considerDuration", "considerTemponym"};
  const std::string file = flags.Get("-c", "config.props");
  ResourceOptions options;
  if (!flags.Has("-c") && !fs::exists(file)) return options;
  std::map<std::string, std::string> properties = ParseProperties(ReadFile(file));
  for (size_t i = 0; i < kKeys.size(); ++i)
    options.runs[i] = ToLowercase(properties[std::string(kKeys[i])]) == "true";
  return options;
}

std::string FindPack(const Installation& installation, const std::string& language) {
  const char* resources = std::getenv("HEIDELTIME_RESOURCES");
  for (const fs::path directory : {resources == nullptr ? "." : resources, ".", "resources"}) {
    for (const std::string& name : {language, ToLowercase(language)}) {
      const fs::path path = (directory / name).lexically_normal();
      if (fs::is_directory(path / "rules") || fs::exists(path / "pack.rules") ||
          path.extension() == ".tspack")
        return path;
    }
  }
  // "englishcoll" and "auto-german" name their languages too.
  std::string language_name = ToLowercase(language);
  RE2::GlobalReplace(&language_name, "^auto-|(coll|sci)$", "");
  for (const std::string& code : installation.ListLanguages()) {
    const Pack pack = installation.LoadLanguage(code);
    if (language_name != ToLowercase(pack.tables().String(pack.settings().name))) continue;
    PrintWarning(
        fmt::format("no HeidelTime directory '{}' was found, so the built-in pack '{}' is used; "
                    "set HEIDELTIME_RESOURCES to use yours",
                    language, code));
    return installation.data_directory() / "languages" / code;
  }
  throw Error(ErrorCode::kNotFound, "unknown language '{}'", language)
      .WithHint("set HEIDELTIME_RESOURCES to the directory that contains it");
}

TaggingOptions MakeTaggingOptions(const Installation& installation, const Flags& flags) {
  const std::string type = ToLowercase(flags.Get("-t", "narratives"));
  const std::string domain = type == "narratives" ? "narrative" : FindBuiltInDomain(type);
  if (domain.empty() || domain == "clinical")
    throw Error(ErrorCode::kInvalidArgument,
                "-t must be news, narratives, colloquial or scientific, not '{}'", type);
  constexpr Names<4> kTaggers = {"treetagger", "stanfordpostagger", "hunpos", "no"};
  if (!std::ranges::contains(kTaggers, ToLowercase(flags.Get("-pos", "no"))))
    throw Error(ErrorCode::kInvalidArgument, "-pos must be one of {}", fmt::join(kTaggers, ", "));

  TaggingOptions options{.domain = domain, .resources = ReadConfiguration(flags)};
  if (flags.Has("-dct")) {
    int year = 0;
    int month = 0;
    int day = 0;
    if (!RE2::PartialMatch(flags.Get("-dct", ""), R"(^(\d{4})-(\d\d?)-(\d\d?))", &year, &month,
                           &day))
      throw Error(ErrorCode::kInvalidArgument, "-dct must have the form YYYY-MM-DD");
    options.creation_time = ParseCreationTime(fmt::format("{:04}-{:02}-{:02}", year, month, day));
  } else if (domain == "news" || domain == "colloquial") {
    options.creation_time = Today();
  }
  options.pack = FindPack(installation, flags.Get("-l", "english"));
  return options;
}

Document ReadInput(const Flags& flags) {
  if (flags.file.empty())
    throw Error(ErrorCode::kInvalidArgument, "missing input file").WithHint("-h shows the usage");
  const std::string bytes = ReadFile(flags.file);
  try {
    if (!flags.Has("-e")) RequireUtf8(bytes);
    return {.text = flags.Has("-e") ? DecodeText(bytes, flags.Get("-e", "")) : bytes};
  } catch (const Error& error) {
    throw error.At(flags.file).WithHint("set the encoding with -e");
  }
}

int RunWithFlags(const Flags& flags) {
  if (flags.Has("-h") || flags.Has("--help")) {
    Print(kUsage);
    return kSuccess;
  }
  const std::string format = ToLowercase(flags.Get("-o", "timeml"));
  if (format != "timeml" && format != "xmi") {
    PrintError(fmt::format("-o must be timeml or xmi, not '{}'", format));
    return kUnknownOutput;
  }
  Document document = ReadInput(flags);
  const Installation installation = Installation::FindForThisProgram();
  const TaggingOptions options = MakeTaggingOptions(installation, flags);
  TaggerPool pool(installation, options);
  pool.ExpectBytes(document.text.size());
  TaggerPool::Worker worker(pool);
  Tagger& tagger = worker.GetDocumentTagger(document);
  // Tokens without tags stay untagged.
  if (ToLowercase(flags.Get("-pos", "")) == "no") document.tokenization = tagger.Tokenize(document);
  TaggingResult result = worker.Tag(document);

  // A native pack runs all of its rules, and does not number its annotations.
  std::vector<Annotation>& annotations = result.annotations;
  const size_t custom_count = std::ranges::count_if(annotations, std::not_fn(HasTimeBounds));
  std::erase_if(annotations, [&](const Annotation& annotation) {
    const std::optional<size_t> type = FromName<size_t>(kResourceTypes, annotation.type);
    return !type || !HasTimeBounds(annotation) || !options.resources.runs[*type];
  });
  for (size_t i = 0; i < annotations.size(); ++i) {
    if (GetTimexDetails(annotations[i]).tid == 0)
      GetMutableTimexDetails(annotations[i]).tid = static_cast<uint32_t>(i + 1);
  }
  if (format == "xmi") document.tokenization = tagger.TokenizeWithTags(document);
  const std::vector<Interval> intervals = flags.Has("-it") ? tagger.Intervals(document, annotations)
                                                           : ListTemponymIntervals(annotations);
  Print(format == "xmi" ? FormatHeidelTimeXmi(document, annotations, intervals)
                        : FormatHeidelTimeTimeMl(document.text, annotations, intervals));
  std::ranges::for_each(pool.ListWarnings(), PrintWarning);
  if (custom_count > 0 || !result.links.empty()) {
    PrintWarning(fmt::format(
        "omitted {} and {}, since HeidelTime's formats have only TIMEX3; `timesmith tag` writes "
        "them",
        FormatCount(custom_count, "annotation"), FormatCount(result.links.size(), "link")));
  }
  if (!result.exhausted_rule.empty())
    throw Error(ErrorCode::kLimitExceeded, "{}", FormatIncompleteMessage(result.exhausted_rule));
  return kSuccess;
}

}  // namespace

int HeidelTimeCommand(std::span<char*> arguments) {
  try {
    return RunWithFlags(ReadFlags(arguments));
  } catch (const std::exception& error) {
    PrintError(error.what());
    return kFailure;
  }
}

}  // namespace timesmith
