#pragma once

#include <vector>

#include "timesmith/tagger.h"
#include "timesmith/timesmith.h"

namespace timesmith::api {

// A timesmith_result that owns the memory that it points to.
class OwningCResult : public timesmith_result {
 public:
  explicit OwningCResult(Result result);
  OwningCResult(const OwningCResult&) = delete;
  OwningCResult& operator=(const OwningCResult&) = delete;

 private:
  timesmith_target MakeTarget(AnnotationIndex target) const;
  // These append to the arrays below, and return a pointer to the first new element.
  const timesmith_attribute* AddAttributes(const std::vector<Attribute>& sources);
  const timesmith_argument* AddArguments(const std::vector<LinkArgument>& sources);

  const Result result_;
  // Each has its final capacity before anything points into it.
  std::vector<timesmith_timex> timex_views_;
  std::vector<timesmith_annotation> annotation_views_;
  std::vector<timesmith_link> link_views_;
  std::vector<timesmith_attribute> attribute_views_;
  std::vector<timesmith_argument> argument_views_;
};

}  // namespace timesmith::api
