#pragma once

#include <array>
#include <charconv>
#include <cstring>
#include <string>
#include <string_view>

namespace timesmith {

// Buffers short appends to a string, since each std::string::append is a library call. The string
// is complete only after Flush.
class Appender {
 public:
  // NOLINTNEXTLINE(*-member-init): the buffer is written before it is read.
  explicit Appender(std::string& out) : out_(out) {}

  [[gnu::always_inline]] void operator+=(std::string_view text) {
    if (text.size() > buffer_.size() - size_) return Overflow(text);
    if (!text.empty()) std::memcpy(buffer_.data() + size_, text.data(), text.size());
    size_ += text.size();
  }
  [[gnu::always_inline]] void operator+=(char c) { *this += std::string_view(&c, 1); }

  void AppendNumber(size_t number) {
    constexpr size_t kMaxDigits = 20;
    if (size_ + kMaxDigits > buffer_.size()) Flush();
    char* first = buffer_.data() + size_;
    size_ += std::to_chars(first, first + kMaxDigits, number).ptr - first;
  }

  void Flush() {
    out_.append(buffer_.data(), size_);
    size_ = 0;
  }

 private:
  [[gnu::noinline]] void Overflow(std::string_view text) {
    Flush();
    out_.append(text);
  }

  std::string& out_;
  size_t size_ = 0;
  std::array<char, 4096> buffer_;
};

}  // namespace timesmith
