#pragma once

#include <string>
#include <vector>

#include "eval/scorers/run.h"

namespace timesmith {

struct MissedShape {
  // The phrase in lowercase, with N, UNIT, MONTH and WEEKDAY for the words of those classes.
  // Another type than TIMEX3 is a prefix, as in "MONEY: N euros". In the shape of a link, @TYPE
  // stands for each argument.
  std::string shape;
  uint64_t count = 0;
  std::string example;
};

// The missed gold annotations and links by shape, most frequent first. Held-out documents are
// excluded. The classes of words come from ICU's data for each document's language.
std::vector<MissedShape> ClusterMisses(const Run& run);

}  // namespace timesmith
