// One thread runs libevent's loop and owns every connection, so an idle or slow client costs no
// thread. Whole requests go to a pool of workers, whose responses come back through the loop.
#include "tools/server/http_server.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/thread.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>
#include <thread>
#include <vector>

#include "runtime/text/unicode.h"
#include "tools/server/accept_throttle.h"
#include "tools/server/lingering_close.h"

namespace timesmith {
namespace {

constexpr ev_ssize_t kMaxHeaderBytes = 32 << 10;
constexpr int kIdleTimeoutSeconds = 60;
constexpr timeval kShutdownTimeout{.tv_sec = 10};

// The editor sets styles from its script. No other page may frame ours.
constexpr const char* kContentPolicy =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'";

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

std::string_view GetMethod(evhttp_request* request) {
  const evhttp_cmd_type command = evhttp_request_get_command(request);
  if (command == EVHTTP_REQ_POST) return "POST";
  return command == EVHTTP_REQ_GET || command == EVHTTP_REQ_HEAD ? "GET" : "";
}

std::string DecodeQueryText(std::string_view encoded) {
  size_t size = 0;
  const std::unique_ptr<char, void (*)(void*)> decoded(
      evhttp_uridecode(std::string(encoded).c_str(), 1, &size), std::free);
  return decoded ? std::string(decoded.get(), size) : "";
}

// evhttp_parse_query_str would reject the whole query for one parameter without a value.
std::map<std::string, std::string> ParseQuery(std::string_view target) {
  std::map<std::string, std::string> parameters;
  if (!target.contains('?')) return parameters;
  for (const auto part : std::views::split(target.substr(target.find('?') + 1), '&')) {
    const std::string_view parameter(part);
    const size_t separator = parameter.find('=');
    if (separator == std::string_view::npos) continue;
    std::string& value = parameters[DecodeQueryText(parameter.substr(0, separator))];
    if (!value.empty()) value += ',';
    value += DecodeQueryText(parameter.substr(separator + 1));
  }
  return parameters;
}

Request ReadRequest(evhttp_request* request) {
  const auto get_header = [&](const char* name) {
    const char* value = evhttp_find_header(evhttp_request_get_input_headers(request), name);
    return std::string_view(value == nullptr ? "" : value);
  };
  const std::string_view target = evhttp_request_get_uri(request);
  const std::string_view type = get_header("Content-Type");
  evbuffer* input = evhttp_request_get_input_buffer(request);
  std::string body(evbuffer_get_length(input), '\0');
  evbuffer_remove(input, body.data(), body.size());
  return {.method = GetMethod(request),
          .path = std::string(target.substr(0, target.find('?'))),
          .parameters = ParseQuery(target),
          .host = ToLowercase(get_header("Host")),
          .origin = ToLowercase(get_header("Origin")),
          .type = ToLowercase(Trim(type.substr(0, type.find(';')))),
          .authorization = std::string(get_header("Authorization")),
          .body = std::move(body)};
}

void SendResponse(evhttp_request* request, const Response& response) {
  const auto add_header = [&](const char* name, std::string_view value) {
    if (!value.empty())
      evhttp_add_header(evhttp_request_get_output_headers(request), name,
                        std::string(value).c_str());
  };
  add_header("Content-Type", response.type);
  add_header("Allow", response.allowed_method);
  add_header("Cache-Control", "no-store");
  add_header("X-Content-Type-Options", "nosniff");
  if (response.type.starts_with("text/html")) add_header("Content-Security-Policy", kContentPolicy);
  if (evhttp_request_get_command(request) != EVHTTP_REQ_HEAD)
    evbuffer_add(evhttp_request_get_output_buffer(request), response.body.data(),
                 response.body.size());
  evhttp_send_reply(request, static_cast<int>(response.status), nullptr, nullptr);
}

class Server {
 public:
  Server(const ListenOptions& options, const RequestHandler& handler) : handler_(handler) {
    evhttp_set_max_body_size(http_.get(), static_cast<ev_ssize_t>(options.max_request_bytes));
    evhttp_set_max_headers_size(http_.get(), kMaxHeaderBytes);
    evhttp_set_timeout(http_.get(), kIdleTimeoutSeconds);
    evhttp_set_bevcb(
        http_.get(), [](event_base*, void* self) { return GetServer(self).CreateConnection(); },
        this);
    evhttp_set_allowed_methods(http_.get(), UINT16_MAX);
    evhttp_set_gencb(
        http_.get(),
        [](evhttp_request* request, void* self) { GetServer(self).EnqueueRequest(request); }, this);
    socket_ = evhttp_bind_socket_with_handle(http_.get(), options.host.c_str(), options.port);
    if (socket_ == nullptr)
      throw Error(ErrorCode::kIo, "cannot listen on host '{}', port {}: {}", options.host,
                  options.port, std::strerror(errno))
          .WithHint("choose another with --host or --port");
    throttle_.emplace(evhttp_bound_socket_get_listener(socket_));
    // evhttp's backlog of 128 would drop the clients that arrive while the listener is paused.
    listen(evhttp_bound_socket_get_fd(socket_), SOMAXCONN);
    const int on = 1;
    setsockopt(evhttp_bound_socket_get_fd(socket_), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    event_add(interrupt_.get(), nullptr);
    event_add(terminate_.get(), nullptr);
    for (unsigned i = 0; i < options.threads; ++i)
      workers_.emplace_back([this](const std::stop_token& stop) { RunWorker(stop); });
  }

  uint16_t port() const {
    // Both families have the port at the same offset.
    sockaddr_in6 address{};
    socklen_t size = sizeof address;
    getsockname(evhttp_bound_socket_get_fd(socket_), reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin6_port);
  }

  void Run() { event_base_dispatch(base_.get()); }

 private:
  struct Exchange {
    // It stays valid until the response is sent, even if the client disconnects.
    evhttp_request* handle = nullptr;
    Request request;
    Response response;
  };

  static Server& GetServer(void* self) { return *static_cast<Server*>(self); }

  template <void (Server::*kHandle)()>
  Owned<event> MakeEvent(int signal, int16_t kind) {
    const auto call = [](evutil_socket_t, int16_t, void* self) { (GetServer(self).*kHandle)(); };
    return {event_new(base_.get(), signal, kind, call, this), event_free};
  }

  // evhttp assigns the accepted socket afterwards.
  bufferevent* CreateConnection() {
    throttle_->PauseIfExhausted();
    bufferevent* connection = bufferevent_socket_new(base_.get(), -1, BEV_OPT_CLOSE_ON_FREE);
    if (connection != nullptr) EnableLingeringClose(connection);
    return connection;
  }

  void EnqueueRequest(evhttp_request* request) {
    evhttp_connection* connection = evhttp_request_get_connection(request);
    busy_connections_.insert(connection);
    evhttp_connection_set_closecb(
        connection,
        [](evhttp_connection* closed, void* self) { GetServer(self).ReleaseConnection(closed); },
        this);
    evhttp_request_set_on_complete_cb(
        request,
        [](evhttp_request* sent, void* self) {
          GetServer(self).ReleaseConnection(evhttp_request_get_connection(sent));
        },
        this);
    Exchange exchange{request, ReadRequest(request)};
    const std::scoped_lock lock(mutex_);
    pending_.push_back(std::move(exchange));
    has_work_.notify_one();
  }

  void RunWorker(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_work_.wait(lock, stop, [&] { return !pending_.empty(); }) &&
           !stop.stop_requested()) {
      Exchange exchange = std::move(pending_.front());
      pending_.pop_front();
      lock.unlock();
      exchange.response = handler_(exchange.request);
      lock.lock();
      completed_.push_back(std::move(exchange));
      event_active(has_responses_.get(), 0, 0);
    }
  }

  void SendResponses() {
    std::unique_lock lock(mutex_);
    const std::vector<Exchange> exchanges = std::exchange(completed_, {});
    lock.unlock();
    for (const Exchange& exchange : exchanges) {
      if (is_stopping())
        evhttp_add_header(evhttp_request_get_output_headers(exchange.handle), "Connection",
                          "close");
      SendResponse(exchange.handle, exchange.response);
    }
  }

  void ReleaseConnection(evhttp_connection* connection) {
    busy_connections_.erase(connection);
    if (is_stopping() && busy_connections_.empty()) event_base_loopbreak(base_.get());
  }

  // A second signal ends the program at once.
  void Stop() {
    event_del(interrupt_.get());
    event_del(terminate_.get());
    throttle_.reset();
    evhttp_del_accept_socket(http_.get(), std::exchange(socket_, nullptr));
    event_base_loopexit(base_.get(), busy_connections_.empty() ? nullptr : &kShutdownTimeout);
  }

  bool is_stopping() const { return socket_ == nullptr; }

  const RequestHandler& handler_;
  // The connections with a request whose response has not been sent in full.
  std::set<evhttp_connection*> busy_connections_;
  evhttp_bound_socket* socket_ = nullptr;
  Owned<event_base> base_{event_base_new(), event_base_free};
  Owned<evhttp> http_{evhttp_new(base_.get()), evhttp_free};
  std::optional<AcceptThrottle> throttle_;
  Owned<event> interrupt_ = MakeEvent<&Server::Stop>(SIGINT, EV_SIGNAL);
  Owned<event> terminate_ = MakeEvent<&Server::Stop>(SIGTERM, EV_SIGNAL);
  Owned<event> has_responses_ = MakeEvent<&Server::SendResponses>(-1, 0);

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::deque<Exchange> pending_;
  std::vector<Exchange> completed_;
  std::vector<std::jthread> workers_;
};

}  // namespace

void ServeHttp(const ListenOptions& options, const RequestHandler& handler,
               const std::function<void(uint16_t)>& on_listening) {
  // A client may disconnect before its response is written.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  evthread_use_pthreads();
  Server server(options, handler);
  on_listening(server.port());
  server.Run();
}

}  // namespace timesmith
