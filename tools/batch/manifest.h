// A table or JSON Lines file that gives the date of each file: `file`, `date` and optionally `url`.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/io/inputs.h"
#include "tools/page_date/date_reader.h"

namespace timesmith {

class Installation;

struct ManifestEntry {
  std::filesystem::path file;
  std::optional<CalendarPeriod> date;
  std::string url;
};

// Throws an Error at the first invalid row. `--encoding` does not apply to a manifest.
std::vector<ManifestEntry> ReadManifest(const Installation& installation,
                                        const std::filesystem::path& path,
                                        std::optional<DateOrder> date_order = {});

class ManifestIndex {
 public:
  // Throws an Error if a file has two different dates.
  ManifestIndex(const std::filesystem::path& path, const std::vector<ManifestEntry>& entries);

  std::optional<CalendarPeriod> FindDate(const InputFile& file) const;

 private:
  std::map<std::filesystem::path, CalendarPeriod> dates_;
};

}  // namespace timesmith
