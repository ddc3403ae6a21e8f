#include "runtime/base/error.h"

namespace timesmith {

Error Error::At(std::string_view location) const {
  Error error = *this;
  error.location_ = location_.empty() ? location : fmt::format("{}: {}", location, location_);
  error.UpdateText();
  return error;
}

Error Error::WithHint(std::string hint) const {
  Error error = *this;
  error.hint_ = std::move(hint);
  error.UpdateText();
  return error;
}

void Error::UpdateText() {
  text_ = fmt::format("{}{}{}{}{}", location_, location_.empty() ? "" : ": ", message_,
                      hint_.empty() ? "" : "; ", hint_);
}

}  // namespace timesmith
