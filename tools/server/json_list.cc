#include "tools/server/json_list.h"

#include <string>

#include "runtime/base/error.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

class JsonListSplitter {
 public:
  explicit JsonListSplitter(std::string_view list) : list_(list) {}

  std::vector<std::string_view> Split() {
    std::vector<std::string_view> elements;
    Consume('[');
    if (!Consume(']')) {
      do {
        elements.push_back(ReadElement());
      } while (Consume(','));
      if (!Consume(']')) ThrowExpected("',' or ']'");
    }
    SkipWhitespace();
    if (offset_ < list_.size()) ThrowExpected("the end of the body");
    return elements;
  }

 private:
  [[noreturn]] void ThrowExpected(std::string_view expected) const {
    throw Error(ErrorCode::kInvalidInput, "the request body is not JSON: expected {} at byte {}",
                expected, offset_);
  }

  void SkipWhitespace() {
    while (offset_ < list_.size() && IsAsciiSpace(list_[offset_])) ++offset_;
  }

  bool Consume(char delimiter) {
    SkipWhitespace();
    if (offset_ == list_.size() || list_[offset_] != delimiter) return false;
    ++offset_;
    return true;
  }

  std::string_view ReadElement() {
    SkipWhitespace();
    const size_t begin = offset_;
    if (list_.substr(begin, 1).find_first_of("\"[{") == 0) {
      SkipDelimitedValue();
    } else {
      offset_ = std::min(list_.find_first_of(",\"[]{}", begin), list_.size());
    }
    if (offset_ == begin) ThrowExpected("a document");
    return list_.substr(begin, offset_ - begin);
  }

  // Skips a string, a list or an object.
  void SkipDelimitedValue() {
    std::string closing_brackets;
    do {
      if (offset_ == list_.size()) ThrowExpected(fmt::format("'{}'", closing_brackets.back()));
      const char byte = list_[offset_];
      if (byte == '"') {
        MoveToClosingQuote();
      } else if (byte == '[' || byte == '{') {
        closing_brackets += byte == '[' ? ']' : '}';
      } else if (byte == ']' || byte == '}') {
        if (byte != closing_brackets.back())
          ThrowExpected(fmt::format("'{}'", closing_brackets.back()));
        closing_brackets.pop_back();
      }
      ++offset_;
    } while (!closing_brackets.empty());
  }

  void MoveToClosingQuote() {
    size_t backslash_count = 0;
    do {
      offset_ = std::min(list_.find('"', offset_ + 1), list_.size());
      if (offset_ == list_.size()) ThrowExpected("a closing quote");
      backslash_count = offset_ - 1 - list_.find_last_not_of('\\', offset_ - 1);
    } while (backslash_count % 2 == 1);
  }

  std::string_view list_;
  size_t offset_ = 0;
};

}  // namespace

std::vector<std::string_view> SplitJsonList(std::string_view list) {
  return JsonListSplitter(list).Split();
}

}  // namespace timesmith
