// Converts the bytes of a file to UTF-8. A byte-order mark or the user sets the encoding; it is
// never guessed. A mark stays in the text as U+FEFF. UTF-8 is passed on unchecked, since its
// readers check it as they parse.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/error.h"

struct UConverter;

namespace timesmith {

// Converts a stream, which may be split at any byte.
class Decoder {
 public:
  // Throws an Error if ICU does not know the encoding.
  explicit Decoder(std::string encoding);

  // Appends to `text`. At an invalid byte it throws an Error with the offset, after appending all
  // the text before that byte.
  void Decode(std::string_view bytes, bool is_last, std::string& text);

 private:
  struct Closer {
    void operator()(UConverter* converter) const;
  };

  std::string encoding_;
  std::unique_ptr<UConverter, Closer> converter_;
  uint64_t position_ = 0;
  // The first half of a surrogate pair, if the second is still to come.
  std::u16string pending_units_;
};

// Converts from any encoding that ICU knows. Throws an Error for an unknown one, or for invalid
// bytes.
std::string DecodeText(std::string_view bytes, const std::string& encoding);

// Each invalid byte sequence becomes U+FFFD.
std::string DecodeLeniently(std::string_view bytes, const std::string& encoding);

// The decoder for a file that begins with `start`: for its byte-order mark, or else for `encoding`.
// Returns nothing for UTF-8, the default. Throws an Error for UTF-16 of unknown byte order, and
// for a PDF or a ZIP archive.
std::optional<Decoder> MakeDecoder(std::string_view start, const std::string& encoding);

// Decodes a whole file with MakeDecoder. An Error gives the line and the byte offset.
std::string DecodeFile(std::string bytes, const std::string& encoding);

// Decodes only a file with a byte-order mark, so it may be binary. `name` is an Error's location.
std::string DecodeIfMarked(std::string bytes, std::string_view name);

// The Error for the first byte that is not UTF-8, if there is one. Its hint is kEncodingHint. The
// second function also sets the line as its location.
std::optional<Error> FindUtf8Error(std::string_view bytes);
std::optional<Error> FindUtf8ErrorInFile(std::string_view bytes);

inline constexpr std::string_view kEncodingHint = "name the encoding with --encoding";

}  // namespace timesmith
