// zlib's own gzread would wait until it had filled its buffer, and so stall a live stream.
#include "runtime/io/gzip.h"

#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <new>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/files.h"

namespace timesmith {
namespace {

constexpr std::string_view kGzipStart = "\x1F\x8B";
constexpr int kGzipWindowBits = MAX_WBITS + 16;
constexpr size_t kStepBytes = 1 << 14;

}  // namespace

struct DecompressingReader::Inflater {
  explicit Inflater(std::string start) : stored(std::move(start)) {
    if (inflateInit2(&stream, kGzipWindowBits) != Z_OK) throw std::bad_alloc();
    SetInput();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream); }

  void SetInput() {
    stream.next_in = reinterpret_cast<Bytef*>(stored.data());
    stream.avail_in = stored.size();
  }

  std::string stored;
  z_stream stream{};
  // A file may be several gzip files joined, and may end only between them.
  bool is_between_members = false;
  bool has_filled_output = false;
};

DecompressingReader::DecompressingReader(std::FILE* file, std::string name)
    : file_(file), name_(std::move(name)) {}
DecompressingReader::~DecompressingReader() = default;

size_t DecompressingReader::ReadStored(size_t count, std::string& out) {
  const size_t size = timesmith::ReadSome(file_, name_, count, out);
  position_ += size;
  return size;
}

size_t DecompressingReader::Inflate(size_t count, std::string& out) {
  z_stream& stream = inflater_->stream;
  const size_t old_size = out.size();
  while (out.size() == old_size) {
    if (stream.avail_in == 0 && !inflater_->has_filled_output) {
      if (ReadStored(count, inflater_->stored.erase()) == 0) {
        if (inflater_->is_between_members) break;
        throw Error(ErrorCode::kInvalidInput, "cannot read {}: the gzip data is truncated", name_);
      }
      inflater_->SetInput();
    }
    if (inflater_->is_between_members) {
      // Tape archives and block devices pad a file with zeros.
      for (; stream.avail_in > 0 && *stream.next_in == 0; --stream.avail_in) ++stream.next_in;
      if (stream.avail_in == 0) continue;
      inflateReset(&stream);
    }
    out.resize(old_size + count);
    stream.next_out = reinterpret_cast<Bytef*>(out.data() + old_size);
    stream.avail_out = count;
    const int status = inflate(&stream, Z_NO_FLUSH);
    out.resize(out.size() - stream.avail_out);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
      throw Error(ErrorCode::kInvalidInput, "cannot read {}: the gzip data is corrupt", name_);
    inflater_->is_between_members = status == Z_STREAM_END;
    inflater_->has_filled_output = stream.avail_out == 0 && status != Z_STREAM_END;
  }
  return out.size() - old_size;
}

size_t DecompressingReader::ReadSome(size_t count, std::string& out) {
  if (inflater_) return Inflate(count, out);
  const bool is_first = position_ == 0;
  const size_t old_size = out.size();
  size_t size = ReadStored(count, out);
  if (!is_first) return size;
  if (size == 1 && out.back() == kGzipStart[0]) size += ReadStored(count, out);
  if (!std::string_view(out).substr(old_size).starts_with(kGzipStart)) return size;
  inflater_ = std::make_unique<Inflater>(out.substr(old_size));
  out.resize(old_size);
  return Inflate(count, out);
}

void DecompressingReader::RequireSizeWithinLimit(uint64_t bytes, std::string_view part) const {
  // Prose shrinks to a third, and the most repetitive logs to a thirtieth.
  constexpr uint64_t kMaxGrowth = 100;
  constexpr uint64_t kUncheckedBytes = 64 << 20;
  if (bytes > kMaxFileBytes)
    throw Error(ErrorCode::kLimitExceeded, "{}{} is larger than the limit of 1 GiB", part, name_)
        .WithHint("split it");
  if (inflater_ && bytes > std::max(kUncheckedBytes, kMaxGrowth * position_)) {
    throw Error(ErrorCode::kLimitExceeded, "{}{} exceeds the limit of {} times its compressed size",
                part, name_, kMaxGrowth)
        .WithHint("decompress it first");
  }
}

std::string DecompressingReader::ReadAll() {
  std::string bytes;
  if (struct stat status{}; fstat(fileno(file_), &status) == 0 && S_ISREG(status.st_mode)) {
    RequireSizeWithinLimit(status.st_size);
    bytes.reserve(status.st_size + kStepBytes);
  }
  while (ReadSome(kStepBytes, bytes) > 0) RequireSizeWithinLimit(bytes.size());
  return bytes;
}

std::string ReadDecompressed(const std::filesystem::path& path) {
  return DecompressingReader(OpenForReading(path).get(), path.native()).ReadAll();
}

}  // namespace timesmith
