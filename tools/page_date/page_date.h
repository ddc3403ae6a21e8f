// Finds when a web page was published and last modified.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "runtime/io/html/page.h"
#include "tools/page_date/date_reader.h"

namespace timesmith {

// Roughly from the best.
enum class EvidenceKind : uint8_t { kJsonLd, kMeta, kAttribute, kText, kScript, kUrl };
inline constexpr Names<6> kEvidenceNames = {"json-ld", "meta",   "attribute",
                                            "text",    "script", "url"};

struct Evidence {
  CalendarPeriod date;
  EvidenceKind kind = EvidenceKind::kText;
  // What the page says there, such as `datePublished=2021-03-10` or a byline.
  std::string quote;
  enum class Strength : uint8_t {
    // Used only because the page has no better evidence.
    kWeak,
    kInferred,
    // The page's metadata names it as the date of publication.
    kDeclared,
  };
  Strength strength = Strength::kInferred;
};

struct PageDates {
  // For a page that only tells when it was modified, that date.
  std::optional<Evidence> published;
  std::optional<Evidence> modified;
};

struct PageContext {
  // Empty for the page's canonical link.
  std::string url;
  // When the page was fetched. Later dates are discarded, and "yesterday" counts from it.
  std::optional<CalendarPeriod> fetched;
  // Tried after those that the page's declaration, script and domain suggest.
  std::string language = "en";
  // Tried only on a page that has given no date so far.
  std::span<const std::string> other_languages;
};

PageDates FindPageDates(const Page& page, const PageContext& context, DateReader& reader);

}  // namespace timesmith
