#include "tools/batch/text_stream.h"

#include "runtime/base/error.h"

namespace timesmith {

void TextStream::Decode(std::string_view bytes, std::string& out) {
  try {
    decoder_->Decode(bytes, bytes.empty(), out);
  } catch (const Error& error) {
    decoding_error_ = error;
  }
}

size_t TextStream::ReadStart(size_t count, std::string& out) {
  // A pipe may deliver even a byte-order mark in parts.
  constexpr size_t kMinSignatureBytes = 8;
  std::string bytes;
  while (bytes.size() < kMinSignatureBytes && stored_.ReadSome(count, bytes) > 0) continue;
  try {
    decoder_ = MakeDecoder(bytes, encoding_);
  } catch (const Error& error) {
    throw error.At(stored_.name());
  }
  const size_t old_size = out.size();
  if (decoder_) {
    Decode(bytes, out);
  } else {
    out += bytes;
  }
  return out.size() - old_size;
}

size_t TextStream::ReadSome(size_t count, std::string& out) {
  const size_t old_size = out.size();
  if (stored_.position() == 0) {
    if (const size_t size = ReadStart(count, out); size > 0 || !decoder_) return size;
  }
  if (!decoder_) return stored_.ReadSome(count, out);
  for (bool has_more = true; has_more && !decoding_error_ && out.size() == old_size;) {
    std::string bytes;
    has_more = stored_.ReadSome(count, bytes) > 0;
    Decode(bytes, out);
  }
  if (out.size() == old_size && decoding_error_) {
    throw decoding_error_->At("cannot read the rest of " + stored_.name())
        .WithHint(std::string(kEncodingHint));
  }
  return out.size() - old_size;
}

}  // namespace timesmith
