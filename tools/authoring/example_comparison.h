// Compares what an example expects with what the tagger gives.
//
// The scope of an example is the annotations of its rule's layer and, for a link rule, that layer's
// links. All of those must be listed. Anything else is compared only if the example lists it.
#pragma once

#include <string>
#include <vector>

#include "compiler/check/example.h"
#include "runtime/pack/pack.h"

namespace timesmith {

struct ExampleComparison {
  // What the example must list to pass: everything in its scope, the counterparts of its other
  // entries, and the annotations that those refer to.
  AnnotationStore relevant;
  // A line for each annotation or link that only one side has, each after a line break. Empty if
  // the two agree.
  std::string difference;
};

ExampleComparison CompareExample(const Pack& pack, const Example& example,
                                 const AnnotationStore& actual);

}  // namespace timesmith
