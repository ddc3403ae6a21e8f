// A label is a universal part of speech and some features, with spaces between them:
// "AUX Mood=Ind Tense=Pres VerbForm=Fin Lemma=have".
#pragma once

#include <string_view>

namespace timesmith {

inline std::string_view GetCategory(std::string_view label) {
  return label.substr(0, label.find(' '));
}

// Empty if the label does not have the feature.
inline std::string_view GetFeature(std::string_view label, std::string_view name) {
  for (size_t space = 0; (space = label.find(' ')) != std::string_view::npos;) {
    label.remove_prefix(space + 1);
    if (label.starts_with(name) && label.substr(name.size()).starts_with('='))
      return GetCategory(label.substr(name.size() + 1));
  }
  return {};
}

}  // namespace timesmith
