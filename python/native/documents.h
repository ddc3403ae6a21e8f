#pragma once

#include <pybind11/pybind11.h>

#include <string_view>
#include <vector>

#include "timesmith/tagger.h"

namespace timesmith::python {

// Reads Python objects without copying their text. Its results stay valid as long as it lives,
// whatever other threads do with the objects. It must be destroyed with the GIL.
class DocumentReader {
 public:
  // Offsets would not slice bytes, so `accepts_bytes` is for callers that do not slice.
  explicit DocumentReader(bool accepts_bytes = false) : accepts_bytes_(accepts_bytes) {}

  // Reads a string or a timesmith.Document. Throws pybind11::type_error for anything else.
  api::Document Read(pybind11::handle document);

 private:
  std::string_view ReadText(pybind11::handle text, const char* name);
  // `formatter` names the function of timesmith._arguments that converts other types than str.
  std::string_view ReadSetting(pybind11::handle value, const char* name, const char* formatter);

  bool accepts_bytes_;
  std::vector<pybind11::object> references_;
};

}  // namespace timesmith::python
