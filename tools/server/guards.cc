#include "tools/server/guards.h"

#include <fmt/ranges.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <mutex>

#include "runtime/base/files.h"
#include "runtime/base/hash.h"
#include "runtime/text/unicode.h"

namespace timesmith {

namespace fs = std::filesystem;

bool IsLoopback(const std::string& host) {
  static const RE2 kLoopback(R"(localhost|127(\.\d+){3}|::1)");
  return RE2::FullMatch(host, kLoopback);
}

void RequireSameOrigin(const Request& request, std::span<const std::string> allowed_hosts) {
  static const RE2 kHost(R"((\[[\da-f:.]+\]|[\w.-]+)(?::\d+)?)");
  // These need no DNS lookup, so they cannot be rebound.
  static const RE2 kLiteralHost(R"(localhost|\d+(\.\d+){3}|\[.*)");
  std::string name;
  if (!RE2::FullMatch(request.host, kHost, &name))
    throw Error(ErrorCode::kInvalidInput, "Host header '{}' is missing or malformed", request.host);
  if (!RE2::FullMatch(name, kLiteralHost) &&
      !std::ranges::contains(allowed_hosts, name, ToLowercase))
    throw HttpError(Status::kForbidden,
                    "Host header '{0}' is not allowed; restart with --allow-host {0}", name);
  const std::string& origin = request.origin;
  if (!origin.empty() && origin != "http://" + request.host && origin != "https://" + request.host)
    throw HttpError(Status::kForbidden,
                    "Origin header '{}' is not allowed: cross-origin requests are rejected",
                    origin);
}

std::string GenerateToken() {
  std::array<uint8_t, 24> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0)
    throw Error(ErrorCode::kIo, "cannot generate the access token: getentropy failed: {}",
                std::strerror(errno));
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

void RequireToken(const Request& request, std::string_view token) {
  const std::string expected = fmt::format("Bearer {}", token);
  // The time taken must not reveal how many characters match.
  size_t difference = expected.size() ^ request.authorization.size();
  for (size_t i = 0; i < std::min(expected.size(), request.authorization.size()); ++i)
    difference |= static_cast<uint8_t>(expected[i] ^ request.authorization[i]);
  if (difference != 0) {
    throw HttpError(
        Status::kUnauthorized,
        "the access token is missing or wrong; open the URL that `timesmith serve` printed");
  }
}

std::string ComputeFileVersion(const fs::path& file) {
  return fs::exists(file) ? ContentKey(ReadFile(file)) : "";
}

void RequireVersion(const fs::path& file, const std::string& version) {
  if (ComputeFileVersion(file) != version)
    throw HttpError(Status::kConflict, "file '{}' {}, so it was not overwritten", file.native(),
                    version.empty() ? "already exists" : "has changed on disk");
}

std::string SaveInside(const fs::path& directory, const fs::path& file, const std::string& version,
                       std::string_view bytes) {
  if (!IsInside(directory, file))
    throw HttpError(Status::kForbidden, "path '{}' is outside the directory '{}'", file.native(),
                    directory.native());
  static std::mutex save_mutex;
  const std::scoped_lock lock(save_mutex);
  AtomicFile replacement(file);
  replacement.Write(bytes);
  RequireVersion(file, version);
  replacement.Commit();
  return ContentKey(bytes);
}

}  // namespace timesmith
