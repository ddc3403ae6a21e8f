#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace timesmith {

// Reads a file or a pipe, and decompresses it if it starts as gzip does. No text starts that way.
// Every failure is an Error that names the input.
class DecompressingReader {
 public:
  // The file must stay open.
  DecompressingReader(std::FILE* file, std::string name);
  DecompressingReader(const DecompressingReader&) = delete;
  DecompressingReader& operator=(const DecompressingReader&) = delete;
  ~DecompressingReader();

  // Appends about `count` bytes, without waiting for more than a pipe holds, and returns how many
  // there were; 0 at the end.
  size_t ReadSome(size_t count, std::string& out);
  std::string ReadAll();

  // Throws an Error if `bytes` exceeds the limit for one buffer. `part` names that part of the
  // input, as in "line 3 of ".
  void RequireSizeWithinLimit(uint64_t bytes, std::string_view part = "") const;

  const std::string& name() const { return name_; }
  // The number of bytes read from the file, before decompression.
  uint64_t position() const { return position_; }

 private:
  struct Inflater;

  size_t ReadStored(size_t count, std::string& out);
  size_t Inflate(size_t count, std::string& out);

  std::FILE* file_;
  std::string name_;
  uint64_t position_ = 0;
  std::unique_ptr<Inflater> inflater_;
};

// Like ReadFile, but a gzipped file is decompressed.
std::string ReadDecompressed(const std::filesystem::path& path);

}  // namespace timesmith
