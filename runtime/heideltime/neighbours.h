#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/pack/tables.h"

namespace timesmith {

// Computes which characters can be adjacent in a match of a routine. Characters are hashed into 64
// classes, so the result is an over-approximation. Each routine is summarized on first use.
class Neighbours {
 public:
  explicit Neighbours(const PackTables& tables)
      : tables_(tables), summaries_(tables.routines.size()) {}

  // The earliest start, within `before`, of a match that may go on past the end of `before`.
  uint32_t FindEarliestStart(uint32_t routine, std::string_view text, Span before);

 private:
  // A bit for each class.
  struct Ends {
    uint64_t first = 0;
    uint64_t last = 0;
    bool may_be_empty = true;
  };
  // For each class, those that can follow it.
  using Followers = std::array<uint64_t, 64>;
  struct Summary {
    Ends ends;
    Followers followers{};
  };

  static void Link(uint64_t before, uint64_t after, Followers& followers);
  static Ends MergeEnds(Ends a, Ends b);
  static Ends AllowAnyFollower(Followers& followers);
  const Summary& GetSummary(uint32_t routine);
  Ends Add(uint32_t pattern, Followers& followers);

  const PackTables& tables_;
  std::vector<std::unique_ptr<Summary>> summaries_;
};

}  // namespace timesmith
