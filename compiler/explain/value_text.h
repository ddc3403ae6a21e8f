// Values in words, as they are before resolution.
#pragma once

#include <span>
#include <string>

#include "runtime/engine/values/value.h"
#include "runtime/temporal/values/temporal_values.h"

namespace timesmith {

std::string DescribeValue(const Value& value);
std::string DescribeSteps(std::span<const Step> steps);

}  // namespace timesmith
