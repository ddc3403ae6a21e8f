#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "runtime/pipeline/document.h"
#include "runtime/temporal/resolver/resolver.h"

namespace timesmith {

// Turns the template values of one document into TIMEX3 strings, in text order.
class TemplateResolver {
 public:
  // `infers_era`: a year that looks as if it continues a narrative set before Christ becomes BC.
  TemplateResolver(Resolver& resolver, std::string_view domain, bool infers_era)
      : resolver_(resolver), domain_(domain), infers_era_(infers_era) {}

  // For a duration, a set or an implied value, which later expressions do not count from.
  // Fails for a malformed value.
  std::optional<std::string> Resolve(std::string_view value, const std::function<Tense()>& tense);

  std::optional<std::string> ResolveDate(std::string_view value, bool states_era,
                                         const std::function<Tense()>& tense);

 private:
  std::optional<std::string> ResolvePrefix(std::string_view value,
                                           const std::function<Tense()>& tense);
  bool ContinuesBeforeChrist(std::string_view value) const;
  void Remember(const std::string& value);

  Resolver& resolver_;
  std::string_view domain_;
  bool infers_era_;
  std::string previous_;
  std::string previous_with_year_;
  // The starts of the BC values that can still be looked back at, each with the number of values
  // that had begun with a digit before it.
  std::deque<std::pair<std::string, size_t>> before_christ_;
  size_t dated_count_ = 0;
};

inline Explicitness GetDateExplicitness(std::string_view value) {
  return value.starts_with('X') || value.starts_with("UNDEF") ? Explicitness::kRelative
                                                              : Explicitness::kExplicit;
}

}  // namespace timesmith
