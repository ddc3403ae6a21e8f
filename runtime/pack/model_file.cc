// A model file is a ModelHeader, then its tables in the layout of table_bytes.h.
#include "runtime/pack/model_file.h"

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/pack/model_validation.h"
#include "runtime/pack/table_bytes.h"

namespace timesmith {
namespace {

constexpr std::array<char, 12> kModelMagic = {'\x89', 't', 's', '-', 'm',  'o',
                                              'd',    'e', 'l', ' ', '\r', '\n'};

struct ModelHeader {
  std::array<char, 12> magic = kModelMagic;
  uint32_t format = kModelFormat;
  uint64_t checksum = 0;  // Of all that follows the header.
};

}  // namespace

ModelTables ViewModelTables(std::string_view bytes) {
  ModelTables tables;
  bytes.remove_prefix(sizeof(ModelHeader));
  ForEachModelTable(tables, [&](auto& table) { TakeTable(bytes, table); });
  return tables;
}

std::string SerializeModel(const ModelBuilder& tables) {
  std::string bytes(sizeof(ModelHeader), '\0');
  ForEachModelTable(tables, [&](const auto& table) { AppendTable(bytes, table); });
  const ModelHeader header{.checksum =
                               Checksum(std::string_view(bytes).substr(sizeof(ModelHeader)))};
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

void CheckModel(std::string_view bytes) {
  ModelHeader header{.magic = {}};
  if (bytes.size() >= sizeof header) std::memcpy(&header, bytes.data(), sizeof header);
  if (header.magic != kModelMagic) {
    throw Error(ErrorCode::kCorruptFile, "the file has no model header")
        .WithHint("create a model with `timesmith train`");
  }
  if (header.format < kMinModelFormat || header.format > kModelFormat) {
    throw Error(ErrorCode::kUnsupported,
                "model format {} is not supported; this version reads formats {} to {}",
                header.format, kMinModelFormat, kModelFormat)
        .WithHint("run `timesmith train` again");
  }
  if (Checksum(bytes.substr(sizeof header)) != header.checksum ||
      !IsValidModel(ViewModelTables(bytes))) {
    throw Error(ErrorCode::kCorruptFile, "the model file is corrupt or truncated")
        .WithHint("restore the file, or run `timesmith train` again");
  }
}

}  // namespace timesmith
