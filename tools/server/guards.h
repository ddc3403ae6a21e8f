// Access control: same-origin checks, the access token, and writes confined to a directory.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "runtime/base/paths.h"
#include "tools/server/http.h"

namespace timesmith {

bool IsLoopback(const std::string& host);

// Rejects a cross-origin request, and one that arrives through DNS rebinding. `allowed_hosts` are
// accepted besides "localhost" and IP addresses.
void RequireSameOrigin(const Request& request, std::span<const std::string> allowed_hosts);

// 192 random bits in hexadecimal.
std::string GenerateToken();

// Rejects a request without the header "Authorization: Bearer TOKEN". A cookie would not do, since
// browsers send it to every port of a host.
void RequireToken(const Request& request, std::string_view token);

// Returns a hash of the file's content, or an empty string if the file does not exist.
std::string ComputeFileVersion(const std::filesystem::path& file);

// Throws unless the file still has that version.
void RequireVersion(const std::filesystem::path& file, const std::string& version);

// Atomically replaces or creates a file, and returns its new version. Throws if it is not
// inside `directory`, or no longer has `version`.
std::string SaveInside(const std::filesystem::path& directory, const std::filesystem::path& file,
                       const std::string& version, std::string_view bytes);

}  // namespace timesmith
