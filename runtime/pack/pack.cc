// A pack file is a Header, then its tables as table_bytes.h has them.
#include "runtime/pack/pack.h"

#include <sys/mman.h>

#include <cstdio>
#include <cstring>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/pack/migration.h"
#include "runtime/pack/schema_records.h"
#include "runtime/pack/table_reader.h"
#include "runtime/pack/validation.h"

namespace timesmith {
namespace {

constexpr std::array<char, 12> kMagic = {'\x89', 't', 'i', 'm', 'e',  's',
                                         'm',    'i', 't', 'h', '\r', '\n'};

struct Header {
  std::array<char, 12> magic = kMagic;
  uint32_t format = kPackFormat;
  uint64_t builtins_checksum = 0;  // Only in formats up to 4.
  uint64_t checksum = 0;           // Of all that follows the header.
};

Header ReadHeader(std::string_view bytes) {
  Header header{.magic = {}};
  if (bytes.size() >= sizeof header) std::memcpy(&header, bytes.data(), sizeof header);
  return header;
}

// These alone are read from a pack of another format.
void CheckSources(const PackTables& tables) {
  // They do not overlap, so copying them takes no more memory than the file does.
  uint64_t total = 0;
  for (const SourceRecord& source : tables.sources) {
    for (const StringRef ref : {source.name, source.text}) {
      total += ref.count;
      if (uint64_t{ref.first} + ref.count > tables.strings.size()) ThrowCorruptPack();
    }
  }
  if (total > tables.strings.size()) ThrowCorruptPack();
}

TableReader OpenTables(std::string_view bytes) {
  const Header header = ReadHeader(bytes);
  if (header.magic != kMagic) throw Error(ErrorCode::kInvalidInput, "not a compiled pack");
  if (Checksum(bytes.substr(sizeof header)) != header.checksum) ThrowCorruptPack();
  return {bytes, sizeof header};
}

}  // namespace

SharedBytes SerializeTables(const TableBuilder& tables) {
  std::string bytes(sizeof(Header), '\0');
  ForEachTable(tables, [&]<class T>(const std::vector<T>& table) {
    bytes.append(GetPaddingBefore<T>(bytes.size()), '\0');
    AppendTable(bytes, table);
  });
  const Header header{.checksum = Checksum(std::string_view(bytes).substr(sizeof(Header)))};
  std::memcpy(bytes.data(), &header, sizeof header);
  return Share(std::move(bytes));
}

Pack::Pack(SharedBytes bytes, bool is_trusted) : bytes_(std::move(bytes)) {
  TableReader reader = OpenTables(bytes_.view);
  if (!IsCurrentPackFormat(bytes_.view)) {
    throw Error(ErrorCode::kUnsupported, "the pack was compiled by another version")
        .WithHint("run `timesmith compile` on it again");
  }
  if (ReadHeader(bytes_.view).format != kPackFormat) {
    bytes_ = SerializeTables(MigrateTables(reader));
    reader = TableReader(bytes_.view, sizeof(Header));
  }
  ForEachTable(tables_, [&]<class T>(std::span<const T>& table) { table = reader.Read<T>(); });
  if (!reader.is_at_end() || tables_.settings.size() != 1) ThrowCorruptPack();
  CheckSources(tables_);
  if (!is_trusted) ValidateTables(tables_);
  schema_ = std::make_shared<Schema>(ReadSchema(tables_));
}

Pack::Pack(SharedBytes bytes) : Pack(std::move(bytes), false) {}

Pack Pack::FromTrustedBytes(SharedBytes bytes) { return {std::move(bytes), true}; }

Pack Pack::Load(const std::filesystem::path& file) { return Pack(ReadPackFile(file)); }

SharedBytes ReadPackFile(const std::filesystem::path& file) {
  const File input = OpenForReading(file);
  const size_t size = std::filesystem::file_size(file);
  if (size == 0) return {};
  // Page-aligned like a mapped file, and populated in one call rather than by a fault per page.
  void* address = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (address == MAP_FAILED)
    throw Error(ErrorCode::kIo, "cannot allocate {} bytes for {}", size, file.native());
  std::shared_ptr<void> owner(address, [size](void* mapped) { munmap(mapped, size); });
  return {std::move(owner),
          {static_cast<const char*>(address), std::fread(address, 1, size, input.get())}};
}

Pack Pack::FromTables(const TableBuilder& tables) {
  return FromTrustedBytes(SerializeTables(tables));
}

bool IsCurrentPackFormat(std::string_view bytes) {
  const Header header = ReadHeader(bytes);
  return header.magic == kMagic &&
         ((header.format == kPackFormat && header.builtins_checksum == 0) ||
          CanMigrate(header.format, header.builtins_checksum));
}

std::map<std::string, std::string> ReadEmbeddedSources(std::string_view bytes) {
  PackTables tables;
  TableReader reader = OpenTables(bytes);
  tables.strings = reader.Read<char>();
  tables.sources = reader.Read<SourceRecord>();
  CheckSources(tables);
  std::map<std::string, std::string> sources;
  for (const SourceRecord& source : tables.sources) {
    sources.emplace(tables.String(source.name), tables.String(source.text));
  }
  return sources;
}

}  // namespace timesmith
