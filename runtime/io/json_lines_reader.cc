// A key that is not read, or whose value has another shape than ours, is the user's own. Its value
// is only checked for syntax.
#include <re2/re2.h>
#include <simdjson.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/io/json_lines.h"
#include "runtime/io/json_number.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/offsets.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

namespace json = simdjson::ondemand;

constexpr size_t kMaxQuotedBytes = 20;

template <class T>
T GetValueAs(json::value value, std::string_view key, std::string_view expected) {
  T result;
  const simdjson::error_code error = value.get(result);
  if (error == simdjson::STRING_ERROR)
    throw Error(ErrorCode::kInvalidInput, R"("{}" has a malformed escape)", key);
  if (error != simdjson::SUCCESS)
    throw Error(ErrorCode::kInvalidInput, R"("{}" must be {})", key, expected);
  return result;
}

// Consumes the value. Python writes NaN and Infinity, though JSON has neither.
void ValidateValue(json::value value, std::string_view key, int depth = 0) {
  constexpr int kMaxValidatedDepth = 100;
  constexpr Names<6> kLiterals = {"true", "false", "null", "NaN", "Infinity", "-Infinity"};
  const std::string_view token = value.raw_json_token();
  if (token.starts_with('"') || depth == kMaxValidatedDepth) return;
  if (token.starts_with('[')) {
    for (json::value item : value.get_array()) ValidateValue(item, key, depth + 1);
  } else if (token.starts_with('{')) {
    for (json::field field : value.get_object()) ValidateValue(field.value(), key, depth + 1);
  } else if (const std::string_view scalar = Trim(token);
             !IsJsonNumber(scalar) && !std::ranges::contains(kLiterals, scalar)) {
    throw Error(ErrorCode::kInvalidInput, R"(not valid JSON: "{}" has the value {})", key,
                scalar.substr(0, kMaxQuotedBytes));
  }
}

// Pairs of offsets in code points, one after the other. Empty if `list` does not start as a list
// of lists of numbers.
std::vector<uint64_t> ReadOffsets(json::value list, std::string_view key) {
  constexpr std::string_view kExpected = "a list of [begin, end] pairs";
  static const RE2 kStart(R"(^\[\s*\[\s*-?\d)");
  std::vector<uint64_t> offsets;
  // The line is followed by padding, so this many bytes can be read.
  const re2::StringPiece start(&list.raw_json_token().front(), simdjson::SIMDJSON_PADDING);
  if (!RE2::PartialMatch(start, kStart)) {
    ValidateValue(list, key);
    return offsets;
  }
  for (json::value pair : GetValueAs<json::array>(list, key, kExpected)) {
    const size_t old_size = offsets.size();
    for (json::value offset : GetValueAs<json::array>(pair, key, kExpected))
      offsets.push_back(GetValueAs<uint64_t>(offset, key, kExpected));
    if (offsets.size() != old_size + 2)
      throw Error(ErrorCode::kInvalidInput, R"("{}" must be {})", key, kExpected);
  }
  return offsets;
}

// Text that was truncated as UTF-16 ends in a lone surrogate. U+FFFD replaces it, so offsets stay
// those of a Python string.
void ReplaceLoneSurrogates(std::string& line) {
  constexpr size_t kEscapeLength = 6;
  const auto is_surrogate = [&](size_t offset, std::string_view second_digits) {
    return offset + kEscapeLength <= line.size() && line[offset] == '\\' &&
           line[offset + 1] == 'u' && (line[offset + 2] | ' ') == 'd' &&
           second_digits.contains(line[offset + 3]);
  };
  for (size_t offset = line.find('\\'); offset != std::string::npos;
       offset = line.find('\\', offset + 2)) {
    if (is_surrogate(offset, "89abAB") && is_surrogate(offset + kEscapeLength, "cdefCDEF")) {
      offset += kEscapeLength;
    } else if (is_surrogate(offset, "89abcdefABCDEF")) {
      line.replace(offset, kEscapeLength, "\\uFFFD");
    }
  }
}

// Python writes NaN where a data frame has a gap.
bool IsAbsent(json::value value) {
  const std::string_view token = value.raw_json_token();
  if (token.starts_with('"')) return false;
  return Trim(token) == "NaN" || Trim(token).ends_with("Infinity") ||
         value.type() == json::json_type::null;
}

class LineReader {
 public:
  LineReader(const RecordFields& fields, const TimeParser& parse_time, Document& document)
      : fields_(fields), parse_time_(parse_time), document_(document) {}

  void Read(json::object object) {
    // The id may follow the invalid key, and is needed to report the error.
    std::optional<Error> first_error;
    for (json::field field : object) {
      const std::string_view key = field.unescaped_key();
      try {
        if (!IsAbsent(field.value())) ReadMember(key, field.value());
      } catch (const Error& error) {
        if (!first_error) first_error = error;
      }
    }
    if (first_error) throw Error(*first_error);
    if (!has_text_) throw Error(ErrorCode::kInvalidInput, R"("{}" is missing)", fields_.text);
    if (!IsMissingTime(time_)) document_.creation_time = parse_time_(time_, document_.language);
    Tokenization& tokenization = document_.tokenization;
    tokenization.sentences = ConvertToByteSpans(sentences_, "sentences", document_.text);
    tokenization.tokens = ConvertToByteSpans(tokens_, "tokens", document_.text);
    const size_t token_count = tokenization.tokens.size();
    if (token_count == 0) return;
    if (tags_ && tags_->size() != token_count) {
      throw Error(ErrorCode::kInvalidInput, R"("pos" has {} tags for {} "tokens")", tags_->size(),
                  token_count);
    }
    if (tags_) tokenization.tags = *std::move(tags_);
    // A list of another length is the user's own data, such as the lemmas without stop words.
    if (lemmas_ && lemmas_->size() == token_count) tokenization.lemmas = *std::move(lemmas_);
  }

 private:
  // An id of any other type than a string is written back as the same JSON.
  void ReadId(json::value id) {
    const std::string_view token = Trim(id.raw_json_token());
    if (token.starts_with('"')) {
      document_.id = GetValueAs<std::string_view>(id, fields_.id, "a string");
      document_.id_is_number = false;
      return;
    }
    std::string text(token);
    if (!IsJsonNumber(token)) {
      simdjson::dom::parser parser;
      text = std::string_view(simdjson::to_json_string(id));
      text = simdjson::minify(simdjson::dom::element(parser.parse(text)));
    }
    document_.id = std::move(text);
    document_.id_is_number = true;
  }

  // Null is an empty string. Returns nullopt if an item is neither a string nor null.
  static std::optional<std::vector<std::string>> ReadStrings(json::value list,
                                                             std::string_view key) {
    std::vector<std::string> strings;
    bool is_string_list = true;
    for (json::value item : list.get_array()) {
      if (item.raw_json_token().starts_with('"')) {
        strings.emplace_back(GetValueAs<std::string_view>(item, key, "a list of strings"));
      } else {
        is_string_list = is_string_list && IsAbsent(item);
        strings.emplace_back();
        ValidateValue(item, key);
      }
    }
    return is_string_list ? std::optional(std::move(strings)) : std::nullopt;
  }

  void ReadMember(std::string_view key, json::value value) {
    const auto text = [&] { return GetValueAs<std::string_view>(value, key, "a string"); };
    const bool is_string = value.raw_json_token().starts_with('"');
    if (key == fields_.text) {
      document_.text = text();
      has_text_ = true;
    } else if (key == fields_.id) {
      ReadId(value);
    } else if (key == fields_.creation_time) {
      time_ = Trim(value.type() == json::json_type::number ? value.raw_json_token() : text());
    } else if (key == fields_.language && (is_string || key != RecordFields().language)) {
      document_.language = Trim(text());
    } else if (key == "domain" && is_string) {
      document_.domain = fields_.FindDomain(Trim(text()));
    } else if (key == "sentences" || key == "tokens") {
      (key == "tokens" ? tokens_ : sentences_) = ReadOffsets(value, key);
    } else if ((key == "pos" || key == "lemmas") && value.raw_json_token().starts_with('[')) {
      (key == "pos" ? tags_ : lemmas_) = ReadStrings(value, key);
    } else {
      ValidateValue(value, key);
    }
  }

  const RecordFields& fields_;
  const TimeParser& parse_time_;
  Document& document_;
  std::string_view time_;
  std::vector<uint64_t> sentences_;
  std::vector<uint64_t> tokens_;
  std::optional<std::vector<std::string>> tags_;
  std::optional<std::vector<std::string>> lemmas_;
  bool has_text_ = false;
};

}  // namespace

struct JsonLineReader::Parser {
  json::parser parser;
  std::string padded;

  json::document Start(std::string_view line) {
    ReplaceLoneSurrogates(padded.assign(line));
    padded.append(simdjson::SIMDJSON_PADDING, ' ');
    return parser.iterate(padded.data(), line.size(), padded.size());
  }
};

JsonLineReader::JsonLineReader() : parser_(std::make_unique<Parser>()) {}
JsonLineReader::~JsonLineReader() = default;

void JsonLineReader::Read(std::string_view line, const RecordFields& fields,
                          const TimeParser& parse_time, Document& document) {
  document = {.text = std::move(document.text)};
  line = Trim(line);
  if (!line.starts_with('{') || !line.ends_with('}')) {
    RequireUtf8(line);
    throw Error(ErrorCode::kInvalidInput, "each line must be exactly one complete JSON object");
  }
  try {
    json::document root = parser_->Start(line);
    LineReader(fields, parse_time, document).Read(root.get_object());
    if (root.current_location().error() == simdjson::SUCCESS)
      throw Error(ErrorCode::kInvalidInput, "the line has trailing content after its JSON object");
  } catch (const simdjson::simdjson_error& error) {
    RequireUtf8(line);
    throw Error(ErrorCode::kInvalidInput, "not valid JSON: {}", error.what());
  }
}

bool JsonLineReader::HasKey(std::string_view line, std::string_view key) {
  line = Trim(line);
  if (!line.starts_with('{') || !line.ends_with('}')) return false;
  try {
    json::document root = parser_->Start(line);
    for (json::field field : root.get_object()) {
      if (field.unescaped_key().value() == key) return true;
    }
    return false;
  } catch (const simdjson::simdjson_error&) {
    return false;
  }
}

}  // namespace timesmith
