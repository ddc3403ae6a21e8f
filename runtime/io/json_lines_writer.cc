#include "runtime/io/annotation_json.h"
#include "runtime/io/json_lines.h"
#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {
namespace {

void AppendLineStart(Appender& out, const Document& document) {
  out += "{\"id\": ";
  if (document.id_is_number) {
    out += document.id;
  } else {
    AppendJsonString(out, document.id);
  }
}

}  // namespace

void WriteJsonLine(const Document& document, const TaggingResult& result, std::string& lines) {
  Appender out(lines);
  AppendLineStart(out, document);
  if (!document.creation_time_source.empty()) {
    out += ", \"dct\": ";
    AppendValidJsonString(out, ToTimex(*document.creation_time));
    out += ", \"dct_source\": ";
    AppendValidJsonString(out, document.creation_time_source);
  }
  if (document.reported_language) {
    out += ", \"lang\": ";
    AppendValidJsonString(out, *document.reported_language);
    out += ", \"domain\": ";
    AppendValidJsonString(out, document.domain);
  }
  out += ", ";
  AppendAnnotationJson(out, document, result);
  if (!result.exhausted_rule.empty()) {
    out += ", \"incomplete\": ";
    AppendValidJsonString(out, result.exhausted_rule);
  }
  out += "}\n";
  out.Flush();
}

void WriteJsonError(const Document& document, std::string_view message, std::string& lines) {
  Appender out(lines);
  AppendLineStart(out, document);
  out += ", \"error\": ";
  AppendJsonString(out, message);
  out += "}\n";
  out.Flush();
}

}  // namespace timesmith
