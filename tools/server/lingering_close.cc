#include "tools/server/lingering_close.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string_view>

namespace timesmith {
namespace {

constexpr timeval kLingerTimeout{.tv_sec = 10};

void DiscardInput(evutil_socket_t socket, int16_t events, void* base) {
  std::array<char, 64 << 10> buffer{};
  const ssize_t byte_count =
      (events & EV_READ) != 0 ? recv(socket, buffer.data(), buffer.size(), MSG_DONTWAIT) : 0;
  const bool is_connected = byte_count > 0 || (byte_count < 0 && errno == EAGAIN);
  if (!is_connected || event_base_once(static_cast<event_base*>(base), socket, EV_READ,
                                       DiscardInput, base, &kLingerTimeout) != 0)
    close(socket);
}

// libevent 2.1 has no callback for the requests that it rejects, so this inspects its output.
void InspectStatusLine(evbuffer* output, const evbuffer_cb_info* change, void* argument) {
  if (change->orig_size != 0) return;
  evbuffer_iovec chunk{};
  evbuffer_peek(output, -1, nullptr, &chunk, 1);
  const std::string_view line(static_cast<const char*>(chunk.iov_base), chunk.iov_len);
  if (!line.starts_with("HTTP/1.1 413") && !line.starts_with("HTTP/1.0 413")) return;
  auto* connection = static_cast<bufferevent*>(argument);
  const int duplicate = fcntl(bufferevent_getfd(connection), F_DUPFD_CLOEXEC, 0);
  if (duplicate >= 0) DiscardInput(duplicate, EV_READ, bufferevent_get_base(connection));
}

}  // namespace

void EnableLingeringClose(bufferevent* connection) {
  evbuffer_add_cb(bufferevent_get_output(connection), InspectStatusLine, connection);
}

}  // namespace timesmith
