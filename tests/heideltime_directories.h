#pragma once

#include <array>
#include <ostream>

namespace timesmith {

struct HeidelTimeDirectory {
  const char* name;
  // The part of the published corpora that is in its language.
  const char* corpus;
};

// Keeps addresses out of the names of tests.
inline void PrintTo(const HeidelTimeDirectory& directory, std::ostream* out) {
  *out << directory.name;
}

// Those of HeidelTime's resources that people wrote.
inline constexpr std::array<HeidelTimeDirectory, 15> kHeidelTimeDirectories = {
    {{"arabic", "ar"},
     {"chinese", "zh"},
     {"croatian", "hr"},
     {"dutch", "nl"},
     {"english", "en"},
     {"englishcoll", "en/colloquial"},
     {"englishsci", "en/scientific"},
     {"estonian", "et"},
     {"french", "fr"},
     {"german", "de"},
     {"italian", "it"},
     {"portuguese", "pt"},
     {"russian", "ru"},
     {"spanish", "es"},
     {"vietnamese", "vi"}}};

}  // namespace timesmith
