#pragma once

#include <expected>
#include <functional>
#include <string>

#include "runtime/base/error.h"
#include "runtime/io/json_lines.h"
#include "tools/batch/batches.h"

namespace timesmith {

// Returns "file" or "file:line". Returns an empty string if the Error names the file itself.
using DocumentLocator = std::function<std::string()>;
// Whether one document could be read.
using ReadStatus = std::expected<void, Error>;

inline std::string PrefixLocation(const std::string& location, const std::string& message) {
  return location.empty() ? message : location + ": " + message;
}

// Converts batches to documents. Not thread-safe: it reuses its buffers.
class DocumentReader {
 public:
  // Every document has an id. If `status` is an error, its other fields are unspecified.
  using Visitor = std::function<void(Document& document, const DocumentLocator& locate,
                                     const ReadStatus& status)>;

  void Read(const Batch& batch, const Visitor& visit);

 private:
  void ReadWholeFile(const Input& input, const Visitor& visit);
  void ReadLines(const Batch& batch, const Visitor& visit);
  void ReadRows(const Batch& batch, const Visitor& visit);
  // `read` sets `document_`, or throws an Error.
  template <class Function>
  void ReadRecord(const Input& input, std::string_view record, const DocumentLocator& locate,
                  const Visitor& visit, Function read);

  JsonLineReader json_;
  Document document_;
  // From the CreationTimeResolver of the first batch, which all batches share.
  std::unique_ptr<CreationTimeResolver::Dater> dater_;
  TimeParser parse_time_;
};

}  // namespace timesmith
