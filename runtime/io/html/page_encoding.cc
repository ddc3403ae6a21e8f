#include "runtime/io/html/page_encoding.h"

#include <myencoding/encoding.h>
#include <unicode/ucnv.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/io/xml.h"
#include "runtime/text/encoding.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Returns ICU's name for the encoding that browsers use, or "" for an unknown one.
std::string GetIcuName(myencoding_t encoding) {
  if (encoding == MyENCODING_NOT_DETERMINED) return "";
  if (encoding == MyENCODING_GBK) return "gb18030";
  if (encoding == MyENCODING_EUC_KR) return "windows-949";
  // A declaration that could be read as ASCII is not in UTF-16.
  if (encoding == MyENCODING_UTF_16LE || encoding == MyENCODING_UTF_16BE) return "utf-8";
  const char* name = myencoding_name_by_id(encoding, nullptr);
  UErrorCode status = U_ZERO_ERROR;
  return name != nullptr && ucnv_countAliases(name, &status) > 0 ? ToLowercase(name) : "";
}

// From a byte-order mark, an XML declaration or a `meta` element. Empty if there is none.
std::string FindDeclaredEncoding(std::string_view bytes) {
  constexpr size_t kHeadBytes = 1 << 15;
  UErrorCode status = U_ZERO_ERROR;
  const std::string_view head = bytes.substr(0, kHeadBytes);
  if (const char* marked = ucnv_detectUnicodeSignature(
          head.data(), static_cast<int32_t>(head.size()), nullptr, &status))
    return marked;
  myencoding_t encoding = myencoding_prescan_stream_to_determine_encoding(head.data(), head.size());
  const std::string label = FindXmlEncoding(head);
  if (encoding == MyENCODING_NOT_DETERMINED && !label.empty())
    myencoding_by_name(label.data(), label.size(), &encoding);
  return GetIcuName(encoding);
}

// Whether valid multi-byte sequences outnumber invalid bytes, as in no other encoding.
bool IsMostlyUtf8(std::string_view bytes) {
  int64_t balance = 0;
  while (!bytes.empty()) {
    const size_t length = ValidUtf8Length(bytes);
    balance += std::ranges::count_if(bytes.substr(0, length),
                                     [](unsigned char byte) { return byte >= 0xC0; });
    if (length < bytes.size()) --balance;
    bytes.remove_prefix(std::min(length + 1, bytes.size()));
  }
  return balance > 0;
}

}  // namespace

DecodedPage DecodePage(std::string_view bytes) {
  const bool is_utf8 = ValidUtf8Length(bytes) == bytes.size();
  // ISO-2022-JP is valid UTF-8, and is recognised by its escape sequences.
  if (is_utf8 && !bytes.contains("\x1B$")) return {};
  const std::string encoding = FindDeclaredEncoding(bytes);
  if (is_utf8 && encoding.empty()) return {};
  const bool declares_utf8 = ucnv_compareNames(encoding.c_str(), "utf-8") == 0;
  const bool is_mostly_utf8 = !is_utf8 && IsMostlyUtf8(bytes);
  if (encoding.empty() || (is_mostly_utf8 && !declares_utf8)) {
    return {DecodeLeniently(bytes, is_mostly_utf8 ? "utf-8" : "windows-1252"),
            FindUtf8ErrorInFile(bytes), true};
  }
  try {
    return {DecodeText(bytes, encoding)};
  } catch (const Error& error) {
    return {DecodeLeniently(bytes, encoding), error.WithHint(std::string(kEncodingHint))};
  }
}

}  // namespace timesmith
