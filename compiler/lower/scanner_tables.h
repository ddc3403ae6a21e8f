#pragma once

#include <cstddef>

namespace timesmith {

class Program;

inline constexpr size_t kDefaultScannerStates = 60'000;

// Adds the scanner of each stage to the program. A scanner that would need more than `max_states`
// stops early, and leaves more to the matchers; the annotations are the same.
void BuildScanners(Program& program, size_t max_states = kDefaultScannerStates);

}  // namespace timesmith
