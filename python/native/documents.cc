#include "python/native/documents.h"

#include <pybind11/stl.h>

#include "python/native/gil.h"

namespace timesmith::python {
namespace {

namespace py = pybind11;

// As in timesmith.Document.
enum Field : uint8_t {
  kText,
  kDct,
  kLang,
  kDomain,
  kSentences,
  kTokens,
  kPos,
  kUniversal,
  kLemmas,
  kCount
};

template <class Item>
std::vector<Item> ReadList(py::handle list, const char* error_message) {
  try {
    return list.is_none() ? std::vector<Item>() : list.cast<std::vector<Item>>();
  } catch (const py::cast_error&) {
    throw py::type_error(error_message);
  }
}

std::vector<api::Range> ReadRanges(py::handle list) {
  std::vector<api::Range> ranges;
  for (const auto& [begin, end] : ReadList<std::pair<size_t, size_t>>(
           list, "sentences and tokens must be lists of (begin, end) pairs"))
    ranges.push_back({begin, end});
  return ranges;
}

}  // namespace

std::string_view DocumentReader::ReadText(py::handle text, const char* name) {
  references_.push_back(py::reinterpret_borrow<py::object>(text));
  if (accepts_bytes_ && py::isinstance<py::bytes>(text)) return text.cast<std::string_view>();
  if (!py::isinstance<py::str>(text)) {
    throw py::type_error(std::string(name) + " must be a string, not " +
                         Py_TYPE(text.ptr())->tp_name);
  }
  Py_ssize_t size = 0;
  if (const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size))
    return {bytes, static_cast<size_t>(size)};
  // Half of a surrogate pair becomes one question mark, which keeps every offset.
  PyErr_Clear();
  return references_.emplace_back(text.attr("encode")("utf-8", "replace")).cast<std::string_view>();
}

std::string_view DocumentReader::ReadSetting(py::handle value, const char* name,
                                             const char* formatter) {
  if (value.is_none()) return "";
  if (py::isinstance<py::str>(value) || py::isinstance<py::bytes>(value))
    return ReadText(value, name);
  // A borrowed reference. The package has imported the module before any call.
  static const py::handle kArguments = PyImport_AddModule("timesmith._arguments");
  const py::object function = kArguments.attr(formatter);
  PyObject* formatted =
      CallPython([&] { return PyObject_CallOneArg(function.ptr(), value.ptr()); });
  if (formatted == nullptr) throw py::error_already_set();
  // The formatter returns a value of an unsupported type unchanged.
  return ReadText(py::reinterpret_steal<py::object>(formatted), name);
}

api::Document DocumentReader::Read(py::handle document) {
  if (!py::isinstance<py::tuple>(document) || py::len(document) != kCount)
    return {.text = ReadText(document, "text")};
  const auto field = [&](Field index) {
    return py::handle(PyTuple_GET_ITEM(document.ptr(), index));
  };
  return {.text = ReadText(field(kText), "text"),
          .creation_time =
              ReadSetting(field(kDct), "dct, unless it is a date or a number,", "format_time"),
          .language = ReadSetting(field(kLang), "lang", "clear_missing"),
          .domain = ReadSetting(field(kDomain), "domain", "clear_missing"),
          .sentences = ReadRanges(field(kSentences)),
          .tokens = ReadRanges(field(kTokens)),
          .tags = ReadList<std::string>(field(kPos), "pos must be a list of strings"),
          .has_universal_tags = field(kUniversal).cast<bool>(),
          .lemmas = ReadList<std::string>(field(kLemmas), "lemmas must be a list of strings")};
}

}  // namespace timesmith::python
