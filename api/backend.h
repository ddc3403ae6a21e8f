// All that differs between the two libraries: where packs and engines come from.
#pragma once

#include <memory>
#include <optional>

#include "runtime/pipeline/record_fields.h"
#include "runtime/tagger.h"
#include "timesmith/tagger.h"

namespace timesmith::api {

// May be shared by threads.
class Backend {
 public:
  // Serves one thread at a time.
  class Worker {
   public:
    virtual ~Worker() = default;

    // Detects the domain if it is kAutoDetect.
    virtual TaggingResult Tag(timesmith::Document& document) = 0;
    // Returns the pack that tags `document`, and sets a language that it detects.
    virtual const Pack& SelectPack(timesmith::Document& document) = 0;
  };

  virtual ~Backend() = default;

  virtual const Pack& pack() const = 0;
  virtual std::unique_ptr<Worker> MakeWorker() = 0;
  // The parser serves one thread at a time.
  virtual TimeParser MakeTimeParser() const { return ParseIsoField; }
  // `total` counts all text so far, including the next documents. Not thread-safe.
  virtual void ExpectBytes(uint64_t /*total*/) {}
};

// Each library defines it. If `pack` is set, it replaces `options.pack`.
std::unique_ptr<Backend> OpenBackend(const Options& options, std::optional<Pack> pack);

}  // namespace timesmith::api
