#include <fmt/format.h>

#include <map>

#include "compiler/importers/cldr/locales.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"

namespace timesmith {
namespace {

int LanguagesCommand(const Installation& installation, bool json) {
  struct Language {
    std::string name;
    std::string_view origin;
  };
  std::map<std::string, Language> languages;
  for (const std::string& code : ListCldrLanguages())
    languages[code] = {GetEnglishName(code), "generated"};
  for (const std::string& code : installation.ListLanguages()) {
    const Pack pack = installation.LoadLanguage(code);
    languages[code] = {std::string(pack.tables().String(pack.settings().name)), "written"};
  }
  std::vector<std::string> rows;
  rows.reserve(languages.size());
  for (const auto& [code, language] : languages) {
    rows.push_back(json ? fmt::format(R"({{"code": {}, "name": {}, "origin": "{}"}})",
                                      QuoteJson(code), QuoteJson(language.name), language.origin)
                        : fmt::format("{:<10}{:<11}{}", code, language.origin, language.name));
  }
  Print(json ? fmt::format("[{}]\n", fmt::join(rows, ",\n "))
             : fmt::format("{}\n", fmt::join(rows, "\n")));
  return kSuccess;
}

}  // namespace

Action DeclareLanguages(Options& options) {
  const bool& json = AddJsonFlag(options);
  return [&](const Installation& installation) { return LanguagesCommand(installation, json); };
}

}  // namespace timesmith
