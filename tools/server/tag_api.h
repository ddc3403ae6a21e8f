#pragma once

#include <memory>
#include <mutex>

#include "tools/project/tagger_pool.h"
#include "tools/server/http.h"

namespace timesmith {

// POST /v1/tag and GET /v1/schema. Threads may share it.
class TagApi {
 public:
  TagApi(const Installation& installation, TaggingOptions options)
      : installation_(installation), options_(std::move(options)) {}

  // Reads the pack as it is saved now. Throws an Error if it does not compile.
  void Load();

  // Takes a document, a list of them, or JSON Lines, and responds in the same form.
  // The parameter `layers` replaces the layers of the options.
  Response Tag(const Request& request);

  // The parameter `lang` selects a built-in pack, unless the options name a pack.
  Response GetSchema(const Request& request);

 private:
  class WorkerPool;

  // Throws an HttpError if no call of Load has succeeded.
  std::shared_ptr<WorkerPool> GetWorkerPool();

  const Installation& installation_;
  const TaggingOptions options_;
  std::mutex mutex_;
  std::shared_ptr<WorkerPool> worker_pool_;
};

}  // namespace timesmith
