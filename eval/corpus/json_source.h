// Locates the items of a JSON object or array in its source text, for editing it in place.
// The text must already have been validated. NaN and Infinity are accepted as values.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace timesmith {

// An object or array as a list of items that can be changed. Serializing an unchanged one gives
// back the same bytes.
class JsonContainer {
 public:
  struct Item {
    // Decoded. Empty in an array.
    std::string key;
    // For a member: its key as written, with the colon and the white space around that.
    std::string prefix;
    // As written.
    std::string value;
  };

  // `json` starts with the opening bracket and ends with the closing one.
  explicit JsonContainer(std::string_view json);

  std::vector<Item>& items() { return items_; }

  // The value of a member as written, or nullopt.
  std::optional<std::string> Find(std::string_view key) const;
  // Replaces the value of a member, or appends the member in the style of the others.
  void Set(std::string_view key, const std::string& value);
  void Erase(std::string_view key);

  // Parses `json`. Items that are added to the result get the spacing of this object.
  JsonContainer ParseChild(std::string_view json) const;

  std::string Serialize() const;

 private:
  // The brackets, with the white space inside them.
  std::string opening_;
  std::string closing_;
  // Those that were read. Further items are joined by `comma_`.
  std::vector<std::string> separators_;
  std::string comma_ = ", ";
  std::string colon_ = ": ";
  std::vector<Item> items_;
};

}  // namespace timesmith
