// Chooses the encoding of a page, as page.h describes at ReadPage.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/error.h"

namespace timesmith {

struct DecodedPage {
  // Empty if the bytes are valid UTF-8.
  std::string text;
  // See the members of Page with these names.
  std::optional<Error> encoding_error;
  bool is_encoding_unknown = false;
};

DecodedPage DecodePage(std::string_view bytes);

}  // namespace timesmith
