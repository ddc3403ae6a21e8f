#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/importers/cldr/vocabulary.h"

namespace timesmith {

// Examples for the rules of the standard library, with placeholders for a language's words.
// stdlib/examples.txt holds the templates and describes their syntax.
class ExampleTemplates {
 public:
  explicit ExampleTemplates(std::string_view text);

  // The examples of `rule` whose placeholders `words` can fill, each as the text after EXAMPLE=.
  std::vector<std::string> ListExamples(const std::string& rule, const Vocabulary& words) const;

 private:
  std::optional<std::string> FillTemplate(std::string_view line, const Vocabulary& words) const;
  std::optional<std::string> ExpandPlaceholder(std::string_view placeholder,
                                               const Vocabulary& words) const;

  // By the name of a rule or a phrase.
  std::map<std::string, std::vector<std::string>> lines_;
};

}  // namespace timesmith
