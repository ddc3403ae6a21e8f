#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ranges>

#include "api/c_result.h"
#include "api/conversions.h"
#include "timesmith/tagger.h"
#include "timesmith/timesmith.h"

namespace api = timesmith::api;
using timesmith::ErrorCode;

struct timesmith_tagger {
  api::Tagger tagger;
};

namespace {

// The code follows the message's null terminator, in the same allocation.
char* AllocateError(std::string_view message, std::string_view code) {
  auto* error = static_cast<char*>(std::calloc(message.size() + code.size() + 2, 1));
  if (error == nullptr) return nullptr;
  std::ranges::copy(code, std::ranges::copy(message, error).out + 1);
  return error;
}

template <class Function>
auto CatchErrors(char** error, Function function) noexcept -> decltype(function()) {
  const auto set_error = [error](std::string_view message, std::string_view code) {
    if (error != nullptr) *error = AllocateError(message, code);
  };
  if (error != nullptr) *error = nullptr;
  try {
    return function();
  } catch (const api::Error& exception) {
    set_error(exception.what(), exception.code());
  } catch (const std::bad_alloc&) {
    set_error("out of memory", api::GetCodeName(ErrorCode::kLimitExceeded));
  } catch (...) {
    set_error("unexpected exception", api::GetCodeName(ErrorCode::kInternal));
  }
  return nullptr;
}

std::string_view ViewNullable(const char* text) { return text == nullptr ? "" : text; }

void RequireNonNull(const void* pointer, const char* name) {
  if (pointer == nullptr)
    throw api::Error(fmt::format("{} is null", name),
                     api::GetCodeName(ErrorCode::kInvalidArgument));
}

api::Options ConvertOptions(const timesmith_options& source, std::string_view layers) {
  api::Options options;
  if (source.language != nullptr) options.language = source.language;
  if (source.domain != nullptr) options.domain = source.domain;
  if (source.engine != nullptr) options.engine = source.engine;
  options.creation_time = ViewNullable(source.creation_time);
  options.pack = ViewNullable(source.pack);
  for (const auto name : std::views::split(layers, ','))
    options.layers.emplace_back(timesmith::Trim(std::string_view(name)));
  return options;
}

}  // namespace

const char* timesmith_version() { return api::Version(); }

timesmith_tagger* timesmith_open(const timesmith_options* options, char** error) {
  return timesmith_open_with_layers(options, nullptr, error);
}

timesmith_tagger* timesmith_open_with_layers(const timesmith_options* options, const char* layers,
                                             char** error) {
  return CatchErrors(error, [&] {
    return new timesmith_tagger{api::Tagger(
        ConvertOptions(options == nullptr ? timesmith_options{} : *options, ViewNullable(layers)))};
  });
}

const char* timesmith_get_schema_json(const timesmith_tagger* tagger) {
  return tagger == nullptr ? nullptr : tagger->tagger.schema_json().c_str();
}

bool timesmith_runs_layer(const timesmith_tagger* tagger, const char* layer) {
  return tagger != nullptr && std::ranges::contains(tagger->tagger.layers(), ViewNullable(layer));
}

timesmith_result* timesmith_tag(const timesmith_tagger* tagger, const timesmith_document* document,
                                char** error) {
  return CatchErrors(error, [&]() -> timesmith_result* {
    RequireNonNull(tagger, "tagger");
    RequireNonNull(document, "document");
    RequireNonNull(document->text, "document->text");
    return new api::OwningCResult(
        tagger->tagger.Tag({.text = {document->text, document->size},
                            .creation_time = ViewNullable(document->creation_time),
                            .language = ViewNullable(document->language),
                            .domain = ViewNullable(document->domain)}));
  });
}

const timesmith_attribute* timesmith_find_attribute(const timesmith_attribute* attributes,
                                                    size_t attribute_count, const char* name) {
  for (const timesmith_attribute& attribute : std::span(attributes, attribute_count)) {
    if (attribute.name == ViewNullable(name)) return &attribute;
  }
  return nullptr;
}

timesmith_target timesmith_find_argument(const timesmith_link* link, const char* role) {
  if (link == nullptr) return {};
  for (const timesmith_argument& argument : std::span(link->arguments, link->argument_count)) {
    if (argument.role == ViewNullable(role)) return argument.target;
  }
  return {};
}

const char* timesmith_get_error_code(const char* error) {
  return error == nullptr ? "" : error + std::strlen(error) + 1;
}

void timesmith_free_tagger(timesmith_tagger* tagger) { delete tagger; }
void timesmith_free_result(timesmith_result* result) {
  delete static_cast<api::OwningCResult*>(result);
}
void timesmith_free_error(char* error) { std::free(error); }
