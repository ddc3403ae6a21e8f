// Makes the response 413 reach every client.
//
// Closing a socket with unread input resets the connection, so a client that is still sending
// would never read the response. libevent's own EVHTTP_SERVER_LINGERING_CLOSE reads the whole body
// before it responds, which deadlocks with a client that sent `Expect: 100-continue`. Here libevent
// responds at once, and a duplicate of the socket discards input until the client disconnects.
#pragma once

struct bufferevent;

namespace timesmith {

// Call it for each new connection of an evhttp server.
void EnableLingeringClose(bufferevent* connection);

}  // namespace timesmith
