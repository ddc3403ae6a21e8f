// Requests and responses, independent of the HTTP library.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/base/error.h"

namespace timesmith {

enum class Status : uint16_t {
  kOk = 200,
  kBadRequest = 400,
  kUnauthorized = 401,
  kForbidden = 403,
  kNotFound = 404,
  kMethodNotAllowed = 405,
  kConflict = 409,
  kUnsupportedMediaType = 415,
  kInternalServerError = 500,
};

inline constexpr std::string_view kJsonType = "application/json";

struct Request {
  // "GET", "POST", or empty for any other. HEAD counts as GET.
  std::string_view method;
  // As it was sent, without its query.
  std::string path;
  // The decoded query parameters. The values of a repeated one are joined by commas.
  std::map<std::string, std::string> parameters;
  std::string host;
  std::string origin;
  // The Content-Type, in lowercase and without parameters.
  std::string type;
  std::string authorization;
  std::string body;
};

struct Response {
  std::string body;
  std::string_view type = kJsonType;
  Status status = Status::kOk;
  // For kMethodNotAllowed.
  std::string_view allowed_method;
};

inline ErrorCode GetErrorCode(Status status) {
  if (status == Status::kNotFound) return ErrorCode::kNotFound;
  if (status == Status::kConflict) return ErrorCode::kConflict;
  return status == Status::kInternalServerError ? ErrorCode::kInternal : ErrorCode::kInvalidInput;
}

// Rejects a request with this status. Any other Error has the status 400, or 500 for kInternal.
class HttpError : public Error {
 public:
  template <class... Args>
  HttpError(Status status, fmt::format_string<Args...> format, Args&&... args)
      : Error(GetErrorCode(status), format, std::forward<Args>(args)...), status_(status) {}
  HttpError(Status status, const Error& error) : Error(error), status_(status) {}

  Status status() const { return status_; }

 private:
  Status status_;
};

}  // namespace timesmith
