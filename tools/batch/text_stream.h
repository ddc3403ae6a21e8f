#pragma once

#include <optional>
#include <string>

#include "runtime/io/gzip.h"
#include "runtime/text/encoding.h"

namespace timesmith {

// Reads a file or a pipe in chunks, decompressed and then decoded as by MakeDecoder. Every Error
// names the input.
class TextStream {
 public:
  // The file must stay open.
  TextStream(std::FILE* file, std::string name, std::string encoding)
      : stored_(file, std::move(name)), encoding_(std::move(encoding)) {}

  // Like DecompressingReader::ReadSome. At an invalid byte it returns the text before that byte,
  // and the next call throws.
  size_t ReadSome(size_t count, std::string& out);
  bool is_about_to_fail() const { return decoding_error_.has_value(); }

  const DecompressingReader& stored() const { return stored_; }

 private:
  size_t ReadStart(size_t count, std::string& out);
  void Decode(std::string_view bytes, std::string& out);

  DecompressingReader stored_;
  std::string encoding_;
  std::optional<Decoder> decoder_;
  std::optional<Error> decoding_error_;
};

}  // namespace timesmith
