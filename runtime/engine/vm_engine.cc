#include "runtime/engine/engine.h"
#include "runtime/engine/interpreter.h"

namespace timesmith {
namespace {

class VmEngine : public Engine {
 public:
  using Engine::Engine;

  uint32_t Match(uint32_t rule, Span max_span, MatchState& state) const override {
    return RunRoutine(state, pack().tables().rules[rule].routine, max_span.begin);
  }
};

}  // namespace

uint32_t RunRoutine(MatchState& state, uint32_t routine, uint32_t position) {
  return Interpret(state, routine, position, NoTracer());
}

std::shared_ptr<const Engine> MakeVmEngine(Pack pack) {
  return std::make_shared<VmEngine>(std::move(pack));
}

}  // namespace timesmith
