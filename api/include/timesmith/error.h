#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#pragma GCC visibility push(default)
namespace timesmith::api {

// What every function of the library throws, apart from std::bad_alloc. what() is for the user,
// and has the form "location: message; hint".
class Error : public std::runtime_error {
 public:
  Error(const std::string& text, std::string_view code) : std::runtime_error(text), code_(code) {}

  // What a program branches on, such as "not_found". docs/library.md lists the codes. The string
  // is static and null-terminated.
  std::string_view code() const { return code_; }

 private:
  std::string_view code_;
};

}  // namespace timesmith::api
#pragma GCC visibility pop
