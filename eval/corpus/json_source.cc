#include "eval/corpus/json_source.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

namespace timesmith {
namespace {

size_t SkipJsonSpace(std::string_view json, size_t offset) {
  return std::min(json.find_first_not_of(" \t\r\n", offset), json.size());
}

// `offset` is that of the opening quote.
size_t SkipJsonString(std::string_view json, size_t offset) {
  for (++offset; offset < json.size() && json[offset] != '"'; ++offset) {
    if (json[offset] == '\\') ++offset;
  }
  return std::min(offset + 1, json.size());
}

size_t SkipJsonValue(std::string_view json, size_t offset) {
  size_t depth = 0;
  while (offset < json.size()) {
    const char byte = json[offset];
    if (depth == 0 && std::string_view(",]} \t\r\n").contains(byte)) break;
    if (byte == '[' || byte == '{') ++depth;
    if (byte == ']' || byte == '}') --depth;
    offset = byte == '"' ? SkipJsonString(json, offset) : offset + 1;
  }
  return offset;
}

}  // namespace

JsonContainer::JsonContainer(std::string_view json) {
  const auto slice = [json](size_t begin, size_t end) {
    return std::string(json.substr(begin, end - begin));
  };
  size_t end = SkipJsonSpace(json, 1);
  opening_ = slice(0, end);
  for (size_t begin = end; begin + 1 < json.size();) {
    if (!items_.empty()) comma_ = separators_.emplace_back(slice(end, begin));
    Item& item = items_.emplace_back();
    if (json.starts_with('{')) {
      const size_t key_end = SkipJsonString(json, begin);
      const auto key = nlohmann::json::parse(slice(begin, key_end), nullptr, false);
      if (key.is_string()) item.key = key.get<std::string>();
      const size_t value_begin = SkipJsonSpace(json, SkipJsonSpace(json, key_end) + 1);
      colon_ = slice(key_end, value_begin);
      item.prefix = slice(begin, value_begin);
      begin = value_begin;
    }
    end = SkipJsonValue(json, begin);
    item.value = slice(begin, end);
    begin = SkipJsonSpace(json, SkipJsonSpace(json, end) + 1);
  }
  closing_ = slice(end, json.size());
}

std::optional<std::string> JsonContainer::Find(std::string_view key) const {
  // Of duplicate keys, a parser keeps the last.
  const auto match = std::ranges::find_last(items_, key, &Item::key);
  return match.empty() ? std::nullopt : std::optional(match.front().value);
}

void JsonContainer::Set(std::string_view key, const std::string& value) {
  if (!Find(key)) items_.push_back({std::string(key), nlohmann::json(key).dump() + colon_, ""});
  for (Item& item : items_) {
    if (item.key == key) item.value = value;
  }
}

void JsonContainer::Erase(std::string_view key) {
  std::erase_if(items_, [key](const Item& item) { return item.key == key; });
}

JsonContainer JsonContainer::ParseChild(std::string_view json) const {
  JsonContainer child(json);
  if (child.separators_.empty()) child.comma_ = comma_;
  child.colon_ = colon_;
  return child;
}

std::string JsonContainer::Serialize() const {
  std::string json = opening_;
  for (size_t i = 0; i < items_.size(); ++i) {
    if (i > 0) json += i <= separators_.size() ? separators_[i - 1] : comma_;
    json.append(items_[i].prefix).append(items_[i].value);
  }
  return json + closing_;
}

}  // namespace timesmith
