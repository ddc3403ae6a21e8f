#include "tools/batch/request_time_parser.h"

#include "runtime/base/error.h"
#include "tools/batch/creation_time_resolver.h"

namespace timesmith {

TimeParser MakeRequestTimeParser(const Installation& installation, std::string default_language) {
  return [parse_field = MakeFieldTimeParser(installation, {}),
          default_language = std::move(default_language)](std::string_view value,
                                                          const std::string& language) {
    try {
      return parse_field(value, language.empty() ? default_language : language);
    } catch (const Error& error) {
      // The hints for a field concern command-line options and table exports.
      if (error.code() != ErrorCode::kInvalidInput || error.hint().empty()) throw;
      throw error.WithHint("use an ISO date, such as 2021-03-10");
    }
  };
}

}  // namespace timesmith
