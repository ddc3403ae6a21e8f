// Maps language codes to the built-in packs, for commands, documents and EXTENDS alike.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace timesmith {

// Selects the generated pack of a language, even if a written pack exists.
inline constexpr std::string_view kGeneratedPrefix = "cldr:";

struct BuiltInLanguage {
  // "en" for "eng" or "en_US.UTF-8", "cldr:pl" for "pl", "en-AU" for "en-AU".
  std::string code;
  // Set if the region's order of day and month differs from its language's: the pack to extend.
  std::optional<std::string> parent;
  // Meaningful only with a parent.
  bool is_month_before_day = false;
};

// `data_directory` holds languages/.
std::optional<BuiltInLanguage> FindBuiltInLanguage(const std::string& code,
                                                   const std::filesystem::path& data_directory);

}  // namespace timesmith
