// timesmith._native, which timesmith/_native.pyi describes.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <map>

#include "python/native/documents.h"
#include "python/native/gil.h"
#include "python/native/rows.h"
#include "timesmith/workbench.h"

namespace timesmith::python {
namespace {

namespace py = pybind11;

// Less input than this is tagged too quickly to need interruption, or to pay for a helper thread.
constexpr size_t kMinInterruptibleBytes = 256 << 10;
// What an empty document costs, in bytes of text.
constexpr size_t kDocumentOverheadBytes = 64;

// `function` must own its arguments, apart from the texts that `reader` keeps alive.
template <class Function>
auto RunTagging(size_t byte_count, Function function, std::shared_ptr<DocumentReader> reader) {
  if (byte_count >= kMinInterruptibleBytes)
    return CallInterruptibly(std::move(function), std::move(reader));
  std::invoke_result_t<Function, std::stop_token> result;
  RunWithoutGil([&](const std::stop_token& stop) { result = function(stop); });
  return result;
}

api::Tagger OpenTagger(const std::string& language, const std::string& domain,
                       const std::string& time, const std::string& pack, const std::string& engine,
                       const std::vector<std::string>& layers,
                       std::optional<std::string> compiled) {
  return CallInterruptibly([options = api::Options{language, domain, time, pack, engine, layers},
                            compiled = std::move(compiled)](const std::stop_token&) {
    return compiled ? api::Tagger(*compiled, options) : api::Tagger(options);
  });
}

api::Result Tag(const api::Tagger& tagger, py::handle input) {
  const auto reader = std::make_shared<DocumentReader>();
  api::Document document = reader->Read(input);
  const size_t byte_count = document.text.size();
  return RunTagging(
      byte_count,
      [tagger, document = std::move(document)](const std::stop_token&) {
        return tagger.Tag(document);
      },
      reader);
}

std::vector<api::Result> TagMany(const api::Tagger& tagger, const py::list& inputs,
                                 unsigned threads, bool accepts_bytes) {
  constexpr size_t kDocumentsPerSignalCheck = 4096;
  const auto reader = std::make_shared<DocumentReader>(accepts_bytes);
  std::vector<api::Document> documents;
  documents.reserve(inputs.size());
  std::map<size_t, std::string> type_errors;
  size_t byte_count = 0;
  for (const py::handle input : inputs) {
    try {
      documents.push_back(reader->Read(input));
    } catch (const py::type_error& error) {
      type_errors[documents.size()] = error.what();
      documents.emplace_back();
    }
    byte_count += documents.back().text.size() + kDocumentOverheadBytes;
    if (documents.size() % kDocumentsPerSignalCheck == 0 && PyErr_CheckSignals() != 0)
      throw py::error_already_set();
  }
  std::vector<api::Result> results = RunTagging(
      byte_count,
      [tagger, documents = std::move(documents), threads](const std::stop_token& stop) {
        return tagger.TagMany(documents, threads, stop);
      },
      reader);
  for (const auto& [index, message] : type_errors)
    results[index] = {.error = message, .error_code = "invalid_argument"};
  return results;
}

std::vector<std::string> ListLanguages() {
  return CallInterruptibly([](const std::stop_token&) { return api::Languages(); });
}

std::string Check(const std::string& pack) {
  return CallInterruptibly([pack](const std::stop_token&) { return api::Check(pack); });
}

std::string Evaluate(const std::vector<std::string>& gold, const std::string& pack,
                     const std::string& language, const std::string& domain,
                     const std::string& time, bool lists_errors,
                     const std::vector<std::string>& layers) {
  return CallInterruptibly(
      [evaluation = api::Evaluation{gold, pack, language, domain, time, lists_errors, layers}](
          const std::stop_token&) { return api::Evaluate(evaluation); });
}

// Translates only api::Error: a translator for std::runtime_error would also take the exceptions of
// every other pybind11 module.
void TranslateError(std::exception_ptr exception) {
  try {
    if (exception) std::rethrow_exception(std::move(exception));
  } catch (const api::Error& error) {
    const py::object type = py::module_::import("timesmith._errors").attr("Error");
    PyErr_SetObject(type.ptr(), py::make_tuple(error.what(), error.code()).ptr());
  }
}

void DefineModule(py::module_& module) {
  RegisterShutdownHandlers();
  py::register_local_exception_translator(TranslateError);
  py::class_<api::Result>(module, "NativeResult")
      .def("make_timex_rows", MakeTimexRows)
      .def("make_annotation_rows", MakeAnnotationRows)
      .def("make_link_rows", MakeLinkRows)
      .def_readonly("error", &api::Result::error)
      .def_readonly("error_code", &api::Result::error_code)
      .def_readonly("lang", &api::Result::language)
      .def_readonly("domain", &api::Result::domain)
      .def_readonly("exhausted_rule", &api::Result::exhausted_rule)
      .def_readonly("lacked_dct", &api::Result::lacked_creation_time);
  py::class_<api::Tagger>(module, "Tagger")
      .def(py::init(&OpenTagger))
      .def("tag", Tag)
      .def("tag_many", TagMany)
      .def_property_readonly("schema_json", &api::Tagger::schema_json)
      .def_property_readonly("layers", &api::Tagger::layers)
      .def_property_readonly("missing_layers", &api::Tagger::missing_layers)
      .def("compiled_pack",
           [](const api::Tagger& tagger) { return py::bytes(tagger.compiled_pack()); });
  module.def("version", api::Version);
  module.def("languages", ListLanguages);
  module.def("check", Check);
  module.def("evaluate", Evaluate);
}

}  // namespace
}  // namespace timesmith::python

PYBIND11_MODULE(_native, module) { timesmith::python::DefineModule(module); }
