// What the fuzzer runs. In each input the first byte chooses a mode, so that "0" is the first one,
// and form feeds divide the rest into parts.
//
// A target may reject its input with an Error. Any other exception is a failure, as is a crash.
#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

#include "runtime/base/error.h"
#include "runtime/tagger.h"

namespace timesmith::fuzz {

class Input {
 public:
  explicit Input(std::string_view bytes) : rest_(bytes) {}

  // The next byte, as a number below `count`. It is 0 at the end.
  size_t Choice(size_t count);
  std::string_view Part();
  std::string_view Rest();
  // Takes a byte for the domain, a part for the creation time, and the rest for the text.
  Document TakeDocument();

 private:
  std::string_view rest_;
};

inline void Require(bool condition, std::string_view invariant) {
  if (!condition) throw std::logic_error(std::string(invariant));
}

template <class Work>
void IgnoreErrors(const Work& work) {
  try {
    work();
  } catch (const Error&) {
    return;
  }
}

// Requires annotations that lie in the text, in order, and that every writer can write.
TaggingResult TagAndWrite(Tagger& tagger, const Document& document);
// Requires the same from both, unless the first runs out of its step budget.
void RequireAgreement(Tagger& fast, Tagger& reference, const Document& document);

// The built-in languages, and last the HeidelTime directory of the tests. Each is loaded once.
size_t CountPacks();
const Pack& GetPack(size_t number);

void Rules(Input input);
void Readers(Input input);
void Packs(Input input);
void Engines(Input input);
void Resolver(Input input);

struct Target {
  std::string_view name;
  void (*run)(Input);
};
inline constexpr std::array<Target, 5> kTargets = {{{"rules", Rules},
                                                    {"readers", Readers},
                                                    {"packs", Packs},
                                                    {"engines", Engines},
                                                    {"resolver", Resolver}}};

}  // namespace timesmith::fuzz
