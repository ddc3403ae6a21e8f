#include "timesmith/tagger.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <thread>

#include "api/backend.h"
#include "api/conversions.h"
#include "api/fork_guard.h"
#include "runtime/document/schema_json.h"
#include "runtime/pipeline/ordered_pool.h"

namespace timesmith::api {
namespace {

// Large enough to amortise the start of a thread, and to keep lock contention low.
constexpr uint64_t kBytesPerJob = 64 << 10;

// Even an empty document takes some time.
uint64_t EstimateCost(const Document& document) { return document.text.size() + 64; }

// Throws a timesmith::Error unless `schema` declares `domain`, or it is kAutoDetect.
void RequireDomain(const Schema& schema, std::string_view domain) {
  if (domain != kAutoDetect) schema.GetDomainIndex(domain);
}

Result MakeErrorResult(const Error& error) {
  return {.error = error.what(), .error_code = error.code()};
}

std::string_view GetAttributeValue(const std::vector<Attribute>& attributes,
                                   std::string_view name) {
  const auto attribute = std::ranges::find(attributes, name, &Attribute::name);
  return attribute == attributes.end() ? "" : std::string_view(attribute->value);
}

std::optional<AnnotationIndex> FindArgument(const Link& link, std::string_view role) {
  const auto argument = std::ranges::find(link.arguments, role, &LinkArgument::role);
  return argument == link.arguments.end() ? std::nullopt : std::optional(argument->target);
}

}  // namespace

class Tagger::State {
  // The working memory of one thread.
  struct Worker {
    std::unique_ptr<Backend::Worker> backend_worker;
    TimeParser parse_time;
    timesmith::Document document;
  };

 public:
  State(const Options& options, std::optional<Pack> pack)
      : domain_(options.domain),
        backend_(OpenBackend(options, std::move(pack))),
        creation_time_(ReadCreationTime(options.creation_time, backend_->MakeTimeParser())) {
    const Schema& schema = backend_->pack().schema();
    RequireDomain(schema, domain_);
    schema_json_ = FormatSchemaJson(schema);
    LayerSelection selection = SelectLayers(schema, options.layers);
    missing_layers_ = std::move(selection.missing_layers);
    for (size_t i = 0; i < schema.layers.size(); ++i) {
      if ((selection.layers & GetBit(i)) != 0) layers_.push_back(schema.layers[i].name);
    }
  }

  // Takes an idle worker for its lifetime, so that no call has to set one up.
  class WorkerLease {
   public:
    // `added_bytes` counts towards the total that the engine is chosen by.
    WorkerLease(State& state, uint64_t added_bytes) : state_(state) {
      const std::scoped_lock lock(state.mutex_);
      Backend& backend = *state.backend_;
      backend.ExpectBytes(state.total_bytes_ += added_bytes);
      if (state.idle_.empty())
        state.idle_.push_back({backend.MakeWorker(), backend.MakeTimeParser()});
      leased_.splice(leased_.end(), state.idle_, state.idle_.begin());
    }
    WorkerLease(const WorkerLease&) = delete;
    WorkerLease& operator=(const WorkerLease&) = delete;
    ~WorkerLease() {
      const std::scoped_lock lock(state_.mutex_);
      state_.idle_.splice(state_.idle_.begin(), leased_);
    }

    Result Tag(const Document& input) {
      auto& [worker, parse_time, document] = leased_.front();
      ReadDocument(input, parse_time, document);
      const Pack& pack = worker->SelectPack(document);
      const Schema& schema = pack.schema();
      if (document.domain.empty()) {
        document.domain = state_.domain_;
      } else {
        RequireDomain(schema, document.domain);
      }
      if (!document.creation_time) document.creation_time = state_.creation_time_;
      Result result = ConvertResult(document, schema, worker->Tag(document));
      result.language = pack.language();
      result.domain = document.GetDomainOrDefault();
      return result;
    }

    Result TagOrReport(const Document& input) {
      try {
        return TranslateErrors([&] { return Tag(input); });
      } catch (const Error& error) {
        return MakeErrorResult(error);
      }
    }

   private:
    const ForkGuard guard_;
    State& state_;
    std::list<Worker> leased_;
  };

  const Pack& pack() const { return backend_->pack(); }
  const std::string& schema_json() const { return schema_json_; }
  const std::vector<std::string>& layers() const { return layers_; }
  const std::vector<std::string>& missing_layers() const { return missing_layers_; }

 private:
  const std::string domain_;
  const std::unique_ptr<Backend> backend_;
  const std::optional<CalendarPeriod> creation_time_;
  std::string schema_json_;
  std::vector<std::string> layers_;
  std::vector<std::string> missing_layers_;

  std::mutex mutex_;
  std::list<Worker> idle_;
  uint64_t total_bytes_ = 0;
};

const char* Version() { return TIMESMITH_VERSION; }

std::string_view Timex::attribute(std::string_view name) const {
  const auto entry =
      std::ranges::find(attributes, name, &std::pair<std::string, std::string>::first);
  return entry == attributes.end() ? "" : std::string_view(entry->second);
}

std::string_view Annotation::attribute(std::string_view name) const {
  return GetAttributeValue(attributes, name);
}

std::string_view Link::attribute(std::string_view name) const {
  return GetAttributeValue(attributes, name);
}

const Timex* Result::FindTimex(const Link& link, std::string_view role) const {
  const std::optional<AnnotationIndex> target = FindArgument(link, role);
  return target && target->is_timex ? &timexes.at(target->index) : nullptr;
}

const Annotation* Result::FindAnnotation(const Link& link, std::string_view role) const {
  const std::optional<AnnotationIndex> target = FindArgument(link, role);
  return target && !target->is_timex ? &annotations.at(target->index) : nullptr;
}

Tagger::Tagger(const Options& options) {
  const ForkGuard guard;
  state_ = TranslateErrors([&] { return std::make_shared<State>(options, std::nullopt); });
}

Tagger::Tagger(std::string compiled_pack, const Options& options) {
  const ForkGuard guard;
  state_ = TranslateErrors(
      [&] { return std::make_shared<State>(options, Pack(Share(std::move(compiled_pack)))); });
}

Result Tagger::Tag(const Document& document) const {
  return TranslateErrors(
      [&] { return State::WorkerLease(*state_, document.text.size()).Tag(document); });
}

std::vector<Result> Tagger::TagMany(std::span<const Document> documents, unsigned threads) const {
  return TagMany(documents, threads, std::stop_token());
}

std::vector<Result> Tagger::TagMany(std::span<const Document> documents, unsigned threads,
                                    const std::stop_token& stop) const {
  uint64_t total = 0;
  for (const Document& document : documents) total += EstimateCost(document);
  if (threads == 0) threads = std::thread::hardware_concurrency();
  threads = std::clamp<uint64_t>(threads, 1, total / kBytesPerJob + 1);

  std::vector<Result> results(documents.size());
  const auto get_next_job = [&, next_index = size_t{0}]() mutable -> std::optional<Range> {
    if (next_index == documents.size()) return std::nullopt;
    const size_t first = next_index;
    for (uint64_t cost = 0; cost < kBytesPerJob && next_index < documents.size(); ++next_index)
      cost += EstimateCost(documents[next_index]);
    return Range{first, next_index};
  };
  // Each job has its own lease, so that fork() waits for one job and not for the whole batch. The
  // first lease counts the bytes of all jobs.
  std::atomic<uint64_t> uncounted_bytes = total;
  const auto make_worker = [&] {
    return [&](Range job) {
      State::WorkerLease lease(*state_, uncounted_bytes.exchange(0));
      for (size_t i = job.begin; i < job.end; ++i)
        results[i] = stop.stop_requested()
                         ? MakeErrorResult({"cancelled", GetCodeName(ErrorCode::kCancelled)})
                         : lease.TagOrReport(documents[i]);
      return job;
    };
  };
  TranslateErrors([&] { RunInOrder(threads, get_next_job, make_worker, [](Range /*job*/) {}); });
  return results;
}

std::string_view Tagger::compiled_pack() const { return state_->pack().bytes(); }
const std::string& Tagger::schema_json() const { return state_->schema_json(); }
const std::vector<std::string>& Tagger::layers() const { return state_->layers(); }
const std::vector<std::string>& Tagger::missing_layers() const { return state_->missing_layers(); }

}  // namespace timesmith::api
