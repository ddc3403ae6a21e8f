// Finds dates, times, durations and sets in text, and the types and links that a pack declares:
//
//   const timesmith::api::Tagger tagger({.language = "en"});
//   const auto result = tagger.Tag({.text = "It shut on Friday.", .creation_time = "2021-03-10"});
//   result.timexes[0].value  // "2021-03-05"
//
// Invalid input throws an Error, which is a std::runtime_error. All text is UTF-8.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "timesmith/error.h"

#pragma GCC visibility push(default)
namespace timesmith::api {

// Such as "0.1.0".
const char* Version();

struct Options {
  // A BCP 47 code, or "auto" to detect it. This and the next two are for documents that do not have
  // their own.
  std::string language = "auto";
  // "news", "narrative", "colloquial", "scientific", "clinical", a domain that the pack declares,
  // or "auto" to detect it.
  std::string domain = "auto";
  // An ISO date or date-time, or another spelling of a `dct` field of the command, such as
  // "1615386600" or "10 March 2021". The runtime library accepts only ISO. Without a creation time,
  // the values that depend on it stay unspecified.
  std::string creation_time{};
  // A rule directory, a compiled file or a language code, to serve every language. The runtime
  // library needs a compiled file.
  std::string pack{};
  // "auto", "jit", "vm" or "reference"; results do not depend on it. The runtime library has no
  // JIT.
  std::string engine = "auto";
  // The on-demand layers to run, as for `--layers`. Empty means "timex". Every other layer of the
  // pack always runs.
  std::vector<std::string> layers{};
};

// The end is exclusive.
struct Range {
  size_t begin = 0;
  size_t end = 0;

  friend bool operator==(const Range&, const Range&) = default;
};

// The viewed strings must stay valid until tagging returns.
struct Document {
  std::string_view text{};
  // An empty one defaults to that of the Options.
  std::string_view creation_time{};
  std::string_view language{};
  std::string_view domain{};

  // If given, these replace the built-in segmentation. Offsets count code points.
  std::vector<Range> sentences{};
  std::vector<Range> tokens{};
  // One for each token, or none.
  std::vector<std::string> tags{};
  // `tags` are not in the pack's tag set, but labels such as "VERB Tense=Past Lemma=shut XPOS=VBD".
  bool has_universal_tags = false;
  // One for each token, or none.
  std::vector<std::string> lemmas{};
};

// One second on the clock of the text.
struct Instant {
  std::chrono::local_seconds clock;
  // Set if the text gives a zone.
  std::optional<std::chrono::minutes> utc_offset;

  friend bool operator==(const Instant&, const Instant&) = default;
};

// Months differ in length, so they are kept apart: P1Y2D is 12 months and 172,800 seconds.
struct Length {
  int64_t months = 0;
  std::chrono::seconds time{};
  // The part below one second, which `time` omits.
  std::chrono::microseconds fraction{};

  friend bool operator==(const Length&, const Length&) = default;
};

struct Timex {
  Range bytes;
  Range code_points;
  std::string text;
  // "DATE", "TIME", "DURATION", "SET", or a type that the pack declares outside any LAYER.
  std::string type;
  std::string value;
  // The name and value of each attribute that is set, such as mod, quant and freq.
  std::vector<std::pair<std::string, std::string>> attributes;
  std::string rule;
  // If the value is ambiguous: the other reading.
  std::string alternative;

  // The finest unit of the value, such as "day". Empty for a vague one.
  std::string_view granularity;
  // Its first and last second. None at an open end, or if the value is not on the calendar.
  std::optional<Instant> earliest;
  std::optional<Instant> latest;
  // Of a duration, or the period of a set, unless it is vague.
  std::optional<Length> length;

  // Empty if it is not set.
  std::string_view attribute(std::string_view name) const;

  friend bool operator==(const Timex&, const Timex&) = default;
};

// Identifies an element of a Result.
struct AnnotationIndex {
  // Whether `index` is in Result::timexes. Otherwise it is in Result::annotations.
  bool is_timex = false;
  size_t index = 0;

  friend bool operator==(const AnnotationIndex&, const AnnotationIndex&) = default;
};

// `value` is the exact text of a value of `type`:
//
//   "Text"                       any text
//   "Number"                     plain decimal notation, such as "8200000000.5"; "X" if vague
//   "Boolean"                    "true" or "false"
//   "Time", "Duration", "Set"    a TIMEX3 value
//   "Coordinate"                 "latitude,longitude"
//   "Annotation"                 the text of `target`
struct Attribute {
  std::string name;
  std::string value;
  std::string_view type;
  // Set only for the type "Annotation".
  std::optional<AnnotationIndex> target;

  friend bool operator==(const Attribute&, const Attribute&) = default;
};

// A span whose type is not a TIMEX3 type.
struct Annotation {
  Range bytes;
  Range code_points;
  std::string text;
  std::string type;
  std::string layer;
  // As `value` and `type` of an Attribute.
  std::string value;
  std::string_view value_type;
  // Only the attributes that are set.
  std::vector<Attribute> attributes;
  std::string rule;

  // Returns the attribute's value, or an empty string if it is not set.
  std::string_view attribute(std::string_view name) const;

  friend bool operator==(const Annotation&, const Annotation&) = default;
};

struct LinkArgument {
  std::string role;
  AnnotationIndex target;

  friend bool operator==(const LinkArgument&, const LinkArgument&) = default;
};

// A relation between annotations.
struct Link {
  std::string type;
  std::string layer;
  // In the order of the link type's roles. An optional role may be missing.
  std::vector<LinkArgument> arguments;
  // Only the attributes that are set.
  std::vector<Attribute> attributes;
  std::string rule;

  // Returns the attribute's value, or an empty string if it is not set.
  std::string_view attribute(std::string_view name) const;

  friend bool operator==(const Link&, const Link&) = default;
};

struct Result {
  // In text order: the TIMEX3 expressions, which never overlap each other, and the annotations of
  // types that are declared outside any LAYER.
  std::vector<Timex> timexes;
  // Only from TagMany: why the document could not be tagged.
  std::string error;
  // A rule that exceeded its step budget, so that some annotations or links may be missing.
  std::string exhausted_rule;
  // Some value is unspecified because the document has no creation time.
  bool lacked_creation_time = false;
  // In text order: every annotation that is not a TIMEX3 expression. Those of different layers may
  // overlap.
  std::vector<Annotation> annotations;
  std::vector<Link> links;
  // The Error::code of `error`, or empty.
  std::string_view error_code;
  // The language of the pack that tagged the document, and the domain that was used.
  std::string language;
  std::string domain;

  // Return the argument of `link` that has `role`. Null if the role is empty, or if its argument is
  // of the other kind.
  const Timex* FindTimex(const Link& link, std::string_view role) const;
  const Annotation* FindAnnotation(const Link& link, std::string_view role) const;

  friend bool operator==(const Result&, const Result&) = default;
};

// Construct it once, and reuse it. Any number of threads may use it at once, and copies share its
// packs. A child process may use it after fork(), which waits for the documents that are being
// tagged.
class Tagger {
 public:
  // Loads the pack, and compiles it unless the cache has it.
  explicit Tagger(const Options& options = {});
  // With the content of a compiled file instead of `options.pack`.
  Tagger(std::string compiled_pack, const Options& options);

  Result Tag(const Document& document) const;

  // A result for each document, in order. An invalid document has an `error`, and does not throw.
  // 0 threads means one for each core.
  std::vector<Result> TagMany(std::span<const Document> documents, unsigned threads = 0) const;
  // After a stop request, each document that has not been started gets the `error` "cancelled".
  std::vector<Result> TagMany(std::span<const Document> documents, unsigned threads,
                              const std::stop_token& stop) const;

  // The accessors describe the pack of the Options. Their results live as long as the tagger.

  // The content of its compiled file.
  std::string_view compiled_pack() const;
  // Its layers, types, link types and domains, in the format that docs/http.md shows.
  const std::string& schema_json() const;
  // The layers that run: the requested ones, those that always run, and those that they use.
  const std::vector<std::string>& layers() const;
  // The built-in layers of `options.layers` for which it has no rules. They have no annotations.
  const std::vector<std::string>& missing_layers() const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace timesmith::api
#pragma GCC visibility pop
