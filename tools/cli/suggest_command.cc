#include <fmt/format.h>

#include <algorithm>

#include "tools/authoring/suggestions.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/gold_options.h"

namespace timesmith {
namespace {

std::string SerializeSuggestions(const std::vector<Suggestion>& suggestions) {
  std::vector<std::string> objects;
  objects.reserve(suggestions.size());
  for (const Suggestion& suggestion : suggestions) {
    std::vector<std::string> hooks;
    hooks.reserve(suggestion.hooks.size());
    for (const std::string& hook : suggestion.hooks) hooks.push_back(QuoteJson(hook));
    objects.push_back(
        fmt::format(R"({{"text": {}, "count": {}, "note": {}, "example": {}, "hooks": [{}]}})",
                    QuoteJson(suggestion.text), suggestion.count, QuoteJson(suggestion.note),
                    QuoteJson(suggestion.example), fmt::join(hooks, ", ")));
  }
  return fmt::format("[{}]", fmt::join(objects, ",\n  "));
}

std::string FormatSuggestions(std::string_view title, const std::vector<Suggestion>& suggestions) {
  std::string text = fmt::format("{}\n{}", title, suggestions.empty() ? "  none\n" : "");
  for (const Suggestion& suggestion : suggestions) {
    text += fmt::format("{:>6}  {}{}\n        {}\n", suggestion.count, suggestion.text,
                        suggestion.note.empty() ? "" : "  (" + suggestion.note + ')',
                        suggestion.example);
    if (!suggestion.hooks.empty())
      text += fmt::format("        hook: {}\n", fmt::join(suggestion.hooks, " or "));
  }
  return EscapeControlCharacters(text);
}

std::string FormatJsonOutput(const Suggestions& suggestions) {
  std::string json = fmt::format("{{\"forms\": {},\n \"neighbours\": {},\n \"shapes\": {}",
                                 SerializeSuggestions(suggestions.forms),
                                 SerializeSuggestions(suggestions.neighbours),
                                 SerializeSuggestions(suggestions.shapes));
  json += ",\n \"fragments\": " + SerializeSuggestions(suggestions.fragments);
  if (suggestions.attributes)
    json += ",\n \"attributes\": " + SerializeSuggestions(*suggestions.attributes);
  return json + "}\n";
}

std::string FormatTextOutput(const Suggestions& suggestions) {
  std::string text = fmt::format(
      "{}\n{}\n{}\n{}",
      FormatSuggestions("Fragments: matches beside text that no rule explains",
                        suggestions.fragments),
      FormatSuggestions("Unseen forms of known words", suggestions.forms),
      FormatSuggestions("Unknown words beside numbers and times", suggestions.neighbours),
      FormatSuggestions("Missed shapes", suggestions.shapes));
  if (suggestions.attributes)
    text += '\n' + FormatSuggestions("Missed attribute values", *suggestions.attributes);
  return text;
}

int SuggestCommand(const Installation& installation, const SuggestJob& job, bool json) {
  bool failed = false;
  const auto fail = [&](const std::string& message) {
    PrintError(message);
    failed = true;
  };
  const Suggestions suggestions = FindSuggestions(installation, job, fail, PrintError);
  Print((json ? FormatJsonOutput : FormatTextOutput)(suggestions));
  std::ranges::for_each(suggestions.warnings, PrintWarning);
  return failed ? kFoundErrors : kSuccess;
}

}  // namespace

Action DeclareSuggest(Options& options) {
  auto& job = options.Make<SuggestJob>();
  AddTextOptions(options, job.text).Required();
  AddGoldSelectionOptions(options, job.gold.options);
  options.Flag("--holdout", job.gold.marks_holdout,
               "Exclude every fifth gold document, as eval does");
  options.Count("--top", job.top, "Maximum number of entries in each list (default: 20)");
  const bool& json = AddJsonFlag(options);
  return [&](const Installation& installation) {
    ApplyTaggingOptionsToGold(options, job.text.tagging, job.gold);
    ConfigureGoldDating(installation, job.text.reading, job.gold);
    return SuggestCommand(installation, job, json);
  };
}

}  // namespace timesmith
