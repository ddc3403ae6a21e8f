#pragma once

#include <string>
#include <string_view>

#include "compiler/resources/treebank.h"

namespace timesmith {

// Returns the bytes of a model file. They depend only on the arguments.
std::string TrainModel(const Treebank& treebank, std::string_view credit);

}  // namespace timesmith
