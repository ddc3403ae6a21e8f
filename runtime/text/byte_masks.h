// Tests 16 or 64 bytes of text at once, and gives a bit for each, the first byte lowest. Written
// with the compiler's own vectors, which every processor that we build for has in this width.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define TIMESMITH_SANITIZED
#endif
#endif

// The function is compiled for newer processors too, and the loader picks the version to run. Under
// its sanitizers, clang omits inline functions that only such clones call.
#if defined(__x86_64__) && !defined(TIMESMITH_SANITIZED)
#define TIMESMITH_FOR_EACH_PROCESSOR [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define TIMESMITH_FOR_EACH_PROCESSOR
#endif

namespace timesmith {

inline constexpr uint32_t kVectorBytes = 16;
inline constexpr uint32_t kMaskBytes = 64;

using ByteVector [[gnu::vector_size(kVectorBytes)]] = uint8_t;
// What comparing gives: all ones or all zeros for each byte.
using ByteFlags = decltype(ByteVector() == ByteVector());

inline ByteVector LoadBytes(const char* at) {
  ByteVector bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

inline ByteFlags InRange(ByteVector bytes, uint8_t first, uint8_t last) {
  return bytes - first <= static_cast<uint8_t>(last - first);
}

inline uint32_t ToBitMask(ByteFlags flags) {
#ifdef __x86_64__
  using Chars [[gnu::vector_size(16)]] = char;
  return __builtin_ia32_pmovmskb128(reinterpret_cast<Chars>(flags));
#else
  uint32_t bits = 0;
  for (uint32_t i = 0; i < sizeof flags; ++i) bits |= (flags[i] & 1U) << i;
  return bits;
#endif
}

// A test gives the flags of the 16 bytes at a pointer, and may read one more.
constexpr auto ByteIn(uint8_t first, uint8_t last) {
  return [=](const char* at) { return InRange(LoadBytes(at), first, last); };
}
inline constexpr auto kOutsideAscii = [](const char* at) { return LoadBytes(at) >= 0x80; };
inline constexpr auto kContinuation = ByteIn(0x80, 0xBF);
inline constexpr auto kAsciiWord = [](const char* at) {
  const ByteVector bytes = LoadBytes(at);
  return InRange(bytes | 0x20, 'a', 'z') | InRange(bytes, '0', '9') | (bytes == '_');
};
inline constexpr auto kAsciiSpace = [](const char* at) {
  const ByteVector bytes = LoadBytes(at);
  return InRange(bytes, '\t', '\r') | (bytes == ' ');
};
// The first bytes of the common two-byte letters: Latin, Greek, Cyrillic, Hebrew and Arabic. It
// marks nothing for which JoinsWords is false.
inline constexpr auto kTwoByteLetter = [](const char* at) {
  const ByteVector lead = LoadBytes(at);
  const ByteVector next = LoadBytes(at + 1);
  return InRange(lead, 0xC4, 0xCA) | InRange(lead, 0xD0, 0xD1) |
         ((lead == 0xC3) & ((next | 0x20) != 0xB7)) |
         (((lead == 0xCE) | (lead == 0xD8)) & (next >= 0xA3)) | ((lead == 0xCF) & (next <= 0xB5)) |
         ((lead == 0xD7) & InRange(next, 0x90, 0xAA)) | ((lead == 0xD9) & (next <= 0xA9));
};

template <class Test>
[[gnu::always_inline]] inline uint64_t ComputeBlockMask(const char* at, Test test) {
  uint64_t mask = 0;
#pragma GCC unroll 4
  for (uint32_t i = 0; i < kMaskBytes; i += kVectorBytes)
    mask |= uint64_t{ToBitMask(test(at + i))} << i;
  return mask;
}

// Past the end of the text, the test sees zeros.
template <class Test>
[[gnu::always_inline]] inline uint32_t ComputeVectorMask(std::string_view text, size_t position,
                                                         Test test) {
  if (position + kVectorBytes < text.size()) [[likely]]
    return ToBitMask(test(text.data() + position));
  std::array<char, 2 * kVectorBytes> tail{};
  std::memcpy(tail.data(), text.data() + position, text.size() - position);
  return ToBitMask(test(tail.data()));
}

// The first position from `begin` at which the test holds, or else `end`.
template <class Test>
size_t FindByte(std::string_view text, size_t begin, size_t end, Test test) {
  for (; begin < end; begin += kVectorBytes) {
    if (const uint32_t bits = ComputeVectorMask(text, begin, test))
      return std::min(end, begin + std::countr_zero(bits));
  }
  return end;
}

// One past the last position before `end` at which the test holds, or else `begin`.
template <class Test>
size_t FindByteBack(std::string_view text, size_t begin, size_t end, Test test) {
  while (end > begin) {
    const size_t count = std::min<size_t>(end - begin, kVectorBytes);
    end -= count;
    if (const uint32_t bits = ComputeVectorMask(text, end, test) & ((1U << count) - 1))
      return end + std::bit_width(bits);
  }
  return begin;
}

// Lets vectors be read past the end of a text, where they find zeros.
template <size_t kMaxBytes>
class PaddedText {  // NOLINT(*-member-init): the buffer is written before it is read.
 public:
  // `count` bytes from `position`, after which the width of two masks can be read too.
  const char* At(std::string_view text, size_t position, size_t count) {
    const size_t left = text.size() - position;
    if (count + kPadding <= left) return text.data() + position;
    std::memcpy(buffer_.data(), text.data() + position, left);
    std::memset(buffer_.data() + left, 0, kPadding + (count > left ? count - left : 0));
    return buffer_.data();
  }

 private:
  static constexpr size_t kPadding = 2 * kMaskBytes;

  std::array<char, kMaxBytes + 2 * kPadding> buffer_;
};

}  // namespace timesmith
