/* Addresses, and the sockets on which connections begin. None of them ever blocks. */
#ifndef PEAL_MAILBOX_STREAM_H
#define PEAL_MAILBOX_STREAM_H

#include <peal.h>
#include <stdbool.h>

#include "mailbox/protocol.h"
#include "mailbox/waiting.h"

#define ADDRESS_MAX 280
#define HANDSHAKE_FDS 2 /* the client's memory, then the doorbell page */

bool address_is_local(const char *address);

/* `bound` gets the address with its real port. */
peal_status stream_listen(const char *address, int *listener, char bound[ADDRESS_MAX]);
peal_status stream_connect(const char *address, const struct wait_reason *reason, uint64_t deadline,
                           int *socket);

/* Turns off Nagle's algorithm, bounds unsent bytes, and turns on keep-alive for an idle socket. */
void stream_configure_tcp(int socket);

/* For a TCP socket that will send no data for a long time. The kernel would otherwise delay its
 * next acknowledgement by 40 ms, in the hope of some data to carry it. */
void stream_acknowledge_at_once(int socket);

/* Keep-alive does not cover a socket with unacknowledged bytes. For one of those: whether the other
 * host has fallen silent. `timer` keeps the time when `acknowledged` last grew. */
bool stream_is_silent(int socket, struct inactivity_timer *timer, uint64_t acknowledged);

/* The user at the other end of a local socket, or UINT32_MAX. */
uint32_t stream_user(int socket);

/* Sends one step of a handshake with the RDMA address that it announces, and with HANDSHAKE_FDS
 * descriptors unless `fds` is NULL. */
bool stream_send(int socket, struct handshake step, const void *rdma_address, const int *fds);

/* Reads on until *done reaches `size`; PEAL_PENDING until then. With `fds`, descriptors that come
 * along are stored there; without, the kernel drops them. */
peal_status stream_read(int socket, void *buffer, size_t size, size_t *done, int *fds);

/* Whether the first `done` bytes of a step could be from this version. */
bool handshake_is_ours(const struct handshake *step, size_t done);

/* Send one wake-up byte, and discard those that have come. False if the other side has hung up. */
bool stream_wake(int socket);
bool stream_drain(int socket);

/* Whether the other side has hung up, even if bytes from before that are still to be read. */
bool stream_has_hung_up(int socket);

/* Ends a connection, or listening, even if a forked child has a copy. -1 is allowed. */
void stream_close(int socket);

#endif
