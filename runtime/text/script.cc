#include "runtime/text/script.h"

#include <unicode/locid.h>

namespace timesmith {

std::string GetLikelyLanguage(const std::string& subtag) {
  UErrorCode status = U_ZERO_ERROR;
  icu::Locale locale(("und_" + subtag).c_str());
  locale.addLikelySubtags(status);
  return locale.getLanguage();
}

std::string GetLikelyLanguage(UScriptCode script) {
  return GetLikelyLanguage(uscript_getShortName(script));
}

}  // namespace timesmith
