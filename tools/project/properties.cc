#include "tools/project/properties.h"

#include <algorithm>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

bool HasContinuation(std::string_view line) {
  return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1;
}

}  // namespace

std::map<std::string, std::string> ParseProperties(std::string_view text) {
  std::map<std::string, std::string> properties;
  text = StripByteOrderMark(text);
  while (!text.empty()) {
    std::string line(Trim(TakeLine(text)));
    if (line.empty() || line[0] == '#' || line[0] == '!') continue;
    while (HasContinuation(line)) line.replace(line.size() - 1, 1, Trim(TakeLine(text)));
    const size_t end = std::min(line.find_first_of("=: \t"), line.size());
    std::string_view value = Trim(std::string_view(line).substr(end));
    if (value.starts_with('=') || value.starts_with(':')) value.remove_prefix(1);
    properties[line.substr(0, end)] = Trim(value);
  }
  return properties;
}

}  // namespace timesmith
