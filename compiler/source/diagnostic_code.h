// The diagnostic codes, and their documentation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace timesmith {

// An error's code is "E" and its index in this list, and a warning's "W" and its index among the
// warnings, so add only at the end of either.
enum class DiagnosticCode : uint8_t {
  kUnreadableFile,
  kSyntax,
  kBadPattern,
  kUnknownName,
  kDuplicateName,
  kCycle,
  kBadCapture,
  kTypeMismatch,
  kBadAttribute,
  kBadSetting,
  kMatchesNothing,
  kBadComposition,
  kBadExample,
  kTooLarge,
  kFailedExample,

  kUnreadableLine,
  kRepeatedKey,
  kRepeatedRuleName,
  kEmptyPattern,
  kMissingTable,
  kIgnoredAttribute,
  kDisabledRule,
  kMissingKey,
  kNeverMatches,
  kNeverWins,
  kDecidedByOrder,
  kInvalidValue,
  kMalformedValue,
  kAbsentCapture,
  kAbsentGroup,
  kUnknownTag,
  kUnreachableAlternative,
  kStopsShort,
  kMayMatchEmpty,
  kBacktracking,
  kSlowStart,
  kUnusedName,
  kUnescapedDot,
  kUnknownWarning,
  kMissingModel,
  kUnknownFeature,
  kLiteralTokenPattern,
  kUnusedType,
  kNotInvariant,
};

inline constexpr DiagnosticCode kFirstWarning = DiagnosticCode::kUnreadableLine;
inline constexpr size_t kDiagnosticCodeCount =
    static_cast<size_t>(DiagnosticCode::kNotInvariant) + 1;

struct DiagnosticInfo {
  std::string_view name;
  // Shown under the source line, unless the diagnostic has its own label.
  std::string_view label;
  std::string_view explanation;
  // A rule file that triggers this code, and the fixed file. Empty for the codes of
  // HeidelTime's files.
  std::string_view invalid_source;
  std::string_view fixed_source;
};

const DiagnosticInfo& GetDiagnosticInfo(DiagnosticCode code);
std::string FormatCode(DiagnosticCode code);

// By code or by name, in any letter case.
std::optional<DiagnosticCode> FindDiagnosticCode(std::string_view code_or_name);

// "did you mean …?", or where the names are listed.
std::string FormatUnknownCodeHint(std::string_view name);

// In Markdown: the section for one code, and the manual's whole page.
std::string FormatCodeDocumentation(DiagnosticCode code);
std::string FormatDiagnosticsPage();

}  // namespace timesmith
