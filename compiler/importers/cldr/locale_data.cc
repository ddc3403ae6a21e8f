#include "compiler/importers/cldr/locale_data.h"

#include <unicode/calendar.h>
#include <unicode/strenum.h>
#include <unicode/stringoptions.h>
#include <unicode/ures.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include "runtime/text/fold.h"

namespace timesmith {
namespace {

using Texts = std::map<std::string, std::string>;

struct Branch {
  // Null for the main one.
  const char* package;
  std::string_view path;
};

// The branches in which a locale may hold untranslated English.
constexpr auto kPhraseBranches = std::to_array<Branch>({{nullptr, "fields"},
                                                        {nullptr, "listPattern"},
                                                        {"ICUDATA-unit", "units/compound/per"},
                                                        {"ICUDATA-unit", "units/duration"},
                                                        {"ICUDATA-unit", "unitsShort/duration"},
                                                        {"ICUDATA-unit", "unitsNarrow/duration"}});

constexpr auto kOtherBranches = std::to_array<Branch>({{nullptr, "calendar"},
                                                       {nullptr, "NumberElements/latn"},
                                                       {nullptr, "NumberElements/minimalPairs"},
                                                       {"ICUDATA-zone", "zoneStrings/Etc:UTC"},
                                                       {"ICUDATA-zone", "zoneStrings/gmt"},
                                                       {"ICUDATA-zone", "zoneStrings/hourFormat"},
                                                       {"ICUDATA-rbnf", "RBNFRules"}});

// Calls `visit` with each item that the bundle itself holds; a look-up by key would inherit.
template <class Visitor>
void ForEachChild(const UResourceBundle* bundle, Visitor visit) {
  const bool is_table = ures_getType(bundle) == URES_TABLE;
  for (int32_t i = 0; i < ures_getSize(bundle); ++i) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUResourceBundlePointer child(ures_getByIndex(bundle, i, nullptr, &status));
    if (U_FAILURE(status) != 0) continue;
    const char* key = is_table ? ures_getKey(child.getAlias()) : nullptr;
    visit(key == nullptr ? std::to_string(i) : std::string(key), child.getAlias());
  }
}

// Adds the texts at or below `target_path` that `texts` does not have yet.
void Flatten(const UResourceBundle* bundle, const std::string& path, std::string_view target_path,
             Texts& texts) {
  const UResType type = ures_getType(bundle);
  if (type == URES_STRING && !texts.contains(path)) {
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeString text = icu::ures_getUnicodeString(bundle, &status);
    // Folding makes these the quote mark of formats, where a literal one is written twice.
    if (path.contains("DateTimePatterns") || path.contains("Formats/"))
      text.findAndReplace(u"\u2019", u"''").findAndReplace(u"\u02BC", u"''");
    texts.emplace(path, FromIcu(text));
  }
  if (type != URES_TABLE && type != URES_ARRAY) return;
  ForEachChild(bundle, [&](const std::string& key, const UResourceBundle* child) {
    const std::string below = path.empty() ? key : path + '/' + key;
    const bool is_unused =
        key == "cyclicNameSets" || (key == "intervalFormats" && path != "calendar/gregorian");
    // Of the number rules, it only matters that they exist.
    if (is_unused || (path.starts_with("RBNFRules/") && key != "0")) return;
    if (below.starts_with(target_path) || target_path.starts_with(below + '/'))
      Flatten(child, below, target_path, texts);
  });
}

void ReadBranch(const std::string& bundle_name, Branch branch, Texts& texts) {
  UErrorCode status = U_ZERO_ERROR;
  // ICU keeps the parent that it finds first, and a direct opening alone would give "nb" the root.
  const icu::LocalUResourceBundlePointer inheriting(
      ures_open(branch.package, bundle_name.c_str(), &status));
  status = U_ZERO_ERROR;
  const icu::LocalUResourceBundlePointer bundle(
      ures_openDirect(branch.package, bundle_name.c_str(), &status));
  if (U_SUCCESS(status) != 0) Flatten(bundle.getAlias(), "", branch.path, texts);
}

void ReadBundle(const std::string& name, Texts& texts) {
  for (const Branch& branch : kPhraseBranches) ReadBranch(name, branch, texts);
  for (const Branch& branch : kOtherBranches) ReadBranch(name, branch, texts);
}

std::string GetParentLocale(const std::string& name) {
  Texts stated;
  ReadBranch(name, {nullptr, "%%Parent"}, stated);
  if (!stated.empty()) return stated.begin()->second;
  const size_t last = name.rfind('_');
  return last == std::string::npos ? "root" : name.substr(0, last);
}

Texts Read(const std::string& name, std::span<const Branch> branches) {
  Texts texts;
  for (const Branch& branch : branches) ReadBranch(name, branch, texts);
  return texts;
}

std::string Find(const Texts& texts, const std::string& path) {
  const auto it = texts.find(path);
  return it == texts.end() ? "" : it->second;
}

const Texts& GetRootTexts() {
  static const Texts kRoot = [] {
    Texts texts;
    ReadBundle("root", texts);
    return texts;
  }();
  return kRoot;
}

}  // namespace

std::string FromIcu(const icu::UnicodeString& text) {
  std::string bytes;
  return FoldText(text.toUTF8String(bytes), Folding::kTypography);
}

LocaleData::LocaleData(const std::string& code) : locale_(code.c_str()) {
  for (std::string name = locale_.getName(); name != "root"; name = GetParentLocale(name))
    ReadBundle(name, texts_);
  // CLDR's mark for "do not inherit".
  std::erase_if(texts_, [](const auto& entry) { return entry.second == "∅∅∅"; });
  if (std::string_view(locale_.getLanguage()) != "en") DropEnglish();
}

// Some locales repeat the root's placeholders, or hold English that nobody has translated yet.
void LocaleData::DropEnglish() {
  static const Texts kEnglish = Read("en", kPhraseBranches);
  const auto is_english = [this](const std::string& path) {
    return !GetText(path).empty() && ToLower(GetText(path)) == ToLower(Find(kEnglish, path));
  };
  // French has "minutes" too, but no other language has the word for days.
  const bool has_english_units = is_english("units/duration/day/other");
  std::vector<std::string> dropped;
  for (const auto& [path, text] : texts_) {
    const bool is_unit = path.starts_with("units") || path.ends_with("/dn");
    if (path.starts_with("RBNFRules/")) continue;
    if (text == Find(GetRootTexts(), path) || ((!is_unit || has_english_units) && is_english(path)))
      dropped.push_back(path);
  }
  for (const std::string& path : dropped) texts_.erase(path);
}

std::string LocaleData::GetText(const std::string& path) const { return Find(texts_, path); }

std::string LocaleData::GetTextOrDefault(const std::string& path) const {
  return texts_.contains(path) ? GetText(path) : Find(GetRootTexts(), path);
}

std::map<std::string, std::string> LocaleData::ListBelow(const std::string& path) const {
  const std::string prefix = path + '/';
  Texts below;
  for (auto at = texts_.lower_bound(prefix); at != texts_.end() && at->first.starts_with(prefix);
       ++at) {
    below.emplace(at->first.substr(prefix.size()), at->second);
  }
  return below;
}

bool LocaleData::HasNumberRules(const std::string& kind) const {
  return texts_.contains("RBNFRules/" + kind + "/0");
}

std::vector<std::string> LocaleData::ListCalendars() const {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::StringEnumeration> names(
      icu::Calendar::getKeywordValuesForLocale("calendar", locale_, 1, status));
  std::vector<std::string> calendars;
  while (const char* name = names ? names->next(nullptr, status) : nullptr)
    calendars.emplace_back(name);
  return calendars;
}

std::pair<int, int> LocaleData::GetHourRange(const std::string& day_part) const {
  static const Texts kRules =
      Read("dayPeriods", std::array{Branch{nullptr, "locales"}, Branch{nullptr, "rules"}});
  const std::string rules =
      "rules/" + Find(kRules, std::string("locales/") + locale_.getLanguage()) + '/' + day_part;
  const auto hour = [&](const std::string& edge) {
    const std::string time = Find(kRules, rules + edge);
    return time.empty() ? 0 : std::stoi(time);
  };
  return {hour("/from"), hour("/before")};
}

std::string LocaleData::ToTitle(std::string_view text) const {
  return FromIcu(
      icu::UnicodeString::fromUTF8(text).toTitle(nullptr, locale_, U_TITLECASE_WHOLE_STRING));
}

std::string LocaleData::ToLower(std::string_view text) const {
  std::string lower;
  return icu::UnicodeString::fromUTF8(text).toLower(locale_).toUTF8String(lower);
}

}  // namespace timesmith
