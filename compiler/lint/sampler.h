// Makes texts that a pattern may match. Negative lookaround, conditions and values are ignored, so
// only the real matcher can tell which of them it does.
#pragma once

#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "compiler/unit.h"

namespace timesmith {

// An annotation, also of another layer, is its placeholder character.
struct Sample {
  std::string text;
  // What lookaround asks for at the two ends.
  std::string before;
  std::string after;
  // A space must separate it from the preceding text.
  bool starts_with_token = false;

  void Append(const Sample& next);
};

class Sampler {
 public:
  // The unit must have a pack. Equal seeds give equal draws.
  explicit Sampler(const CompilationUnit& unit, uint64_t seed = 1);

  // Few texts, among which each alternative, each member of a small class and each end of a count
  // occurs. The first is the plainest. Empty if nothing can match.
  std::vector<Sample> ListCovering(uint32_t pattern);
  std::vector<Sample> ListRoutineCovering(uint32_t routine);

  // Every text, unless there are more than `limit`. A space stands for all white space, a letter
  // for both of its cases, and a few members for a large class.
  std::optional<std::vector<Sample>> ListAll(uint32_t pattern, size_t limit);

  Sample DrawRandom(uint32_t pattern);
  Sample DrawPlainest(uint32_t pattern);

  // A text in which the last node of a result of FindPath matches `text`.
  Sample DrawThrough(std::span<const uint32_t> path, const std::string& text, bool at_random);

 private:
  enum class Style : uint8_t { kPlain, kRandom, kRandomUppercase };

  std::vector<Sample> ListLeaves(uint32_t pattern) const;
  std::vector<Sample> ListWords(uint32_t routine) const;
  std::vector<Sample> ConcatenateCoverings(const std::vector<uint32_t>& patterns);
  std::vector<Sample> ListRepeatCovering(const PatternNode& node);
  Sample Draw(uint32_t pattern, Style style);
  Sample DrawCharacter(uint32_t pattern, Style style);
  bool CanMatch(uint32_t pattern) const;
  bool IsLeaf(uint32_t pattern) const;
  const std::vector<Sample>& GetCachedLeaves(uint32_t pattern);

  const CompilationUnit& unit_;
  const PackTables& tables_;
  std::mt19937_64 random_;
  std::map<uint32_t, std::vector<Sample>> covering_of_routine_;
  std::vector<std::optional<std::vector<Sample>>> leaves_;
  // The text last drawn for each slot, for a backreference.
  std::map<uint32_t, std::string> captured_;
};

}  // namespace timesmith
