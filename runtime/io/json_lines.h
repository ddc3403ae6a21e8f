// JSON Lines input and output: one document on each line. docs/commands.md lists the keys.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "runtime/io/json_string.h"
#include "runtime/pipeline/document.h"
#include "runtime/pipeline/record_fields.h"

namespace timesmith {

// Not thread-safe: it reuses its buffers.
class JsonLineReader {
 public:
  JsonLineReader();
  ~JsonLineReader();
  JsonLineReader(const JsonLineReader&) = delete;
  JsonLineReader& operator=(const JsonLineReader&) = delete;

  // Overwrites `document`. Throws an Error that names the invalid key; document.id is then set if
  // the line is valid JSON. document.id stays empty if the line has no id.
  void Read(std::string_view line, const RecordFields& fields, const TimeParser& parse_time,
            Document& document);

  // False for a line that is not a JSON object.
  bool HasKey(std::string_view line, std::string_view key);

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

// Each appends one line.
void WriteJsonLine(const Document& document, const TaggingResult& result, std::string& lines);
void WriteJsonError(const Document& document, std::string_view message, std::string& lines);

}  // namespace timesmith
