#pragma once

#include <string_view>

namespace timesmith {

// The content of a file below web/ that tools/CMakeLists.txt has built into the program. Empty for
// any other name.
std::string_view GetEmbeddedFile(std::string_view name);

}  // namespace timesmith
