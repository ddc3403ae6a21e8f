// A HeidelTime language, written out in the rule language.
//
// Running such a directory and importing it are the same translation, so they cannot drift apart,
// and everything after it (checks, IR, engines, resolver) is that of any pack. What differs in
// HeidelTime's behaviour is chosen by stdlib/heideltime.rules, which the translation imports.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/importers/heideltime/java_regex.h"
#include "compiler/importers/heideltime/resources.h"

namespace timesmith {

struct TranslatedFile {
  std::string text;
  // For each line of `text`, its source line.
  std::vector<std::optional<ResourceLine>> origins;

  void Add(std::string_view line, const std::optional<ResourceLine>& origin = std::nullopt) {
    text.append(line) += '\n';
    origins.push_back(origin);
  }
};

// Holds pointers into the Resources that it was translated from.
struct Translation {
  // By their names in the pack's directory.
  std::map<std::string, TranslatedFile> files;
  std::vector<Diagnostic> warnings;
  std::set<std::string> used_patterns;
  std::set<std::string> used_tables;
  // As in TranslatedRegex.
  std::map<std::string, std::vector<std::string>> pattern_choices;

  void AddUsedPatterns(const TranslatedRegex& regex) {
    used_patterns.insert_range(regex.references);
    pattern_choices.insert_range(regex.pattern_choices);
  }

  void Warn(DiagnosticCode code, const ResourceLine& line, std::string message, std::string hint) {
    warnings.push_back({code, line.position(), std::move(message), std::move(hint)});
  }

  // The lines of a file, with a warning for each that is not UTF-8.
  std::vector<ResourceLine> ReadLines(const ResourceFile& file);
};

Translation Translate(const Resources& resources, const ResourceOptions& options);

// A part of Translate.
void TranslateRules(const Resources& resources, const ResourceOptions& options,
                    Translation& translation);

}  // namespace timesmith
