// What the fuzzer has found, each cut down to its cause.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/base/error.h"
#include "runtime/io/timeml.h"
#include "tests/support.h"

namespace timesmith {
namespace {

TEST(FuzzFindings, RevisingTimeMlWithABrokenDeclaration) {
  EXPECT_THROW(ReviseTimeMl(R"(<?xml version="1.0?><TimeML>a</TimeML>)", 0, {}, true), Error);
}

}  // namespace
}  // namespace timesmith
