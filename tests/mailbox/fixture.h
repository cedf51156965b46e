/* What the mailbox tests share. */
#ifndef PEAL_TESTS_MAILBOX_FIXTURE_H
#define PEAL_TESTS_MAILBOX_FIXTURE_H

#include <peal/mailbox.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

#include "base/clock.h"
#include "base/compiler.h"
#include "base/hash.h"
#include "harness/check.h"

#define LONG_TIMEOUT ((int64_t)(60 * SECOND)) /* only a failing test waits so long */

/* Returns the condition. If it holds, says that the case is skipped. */
bool skip_if(bool condition, const char *reason);

// clang-format off
#define TEST_ENTRY(name) {#name, name}
// clang-format on
extern const test_case message_tests[], event_tests[], error_tests[], kill_tests[], ending_tests[],
    discard_tests[], hostile_tests[], frame_tests[];

/* How this run connects, from the command line. */
extern struct setup {
    peal_connection_route route;
    const char *route_name, *host;
    uint32_t flags;
    bool brief; /* the machine is emulated, so do less */
} setup;

static inline uint64_t random_below(uint64_t *seed, uint64_t limit)
{
    return hash_mix(0, ++*seed) % limit;
}

/* Bytes that depend on the tag, the size and their position. Unlike pattern_fill, these work on
 * whole words, for messages of 256 MiB, and is_filled also requires 8-byte alignment. */
void fill(void *data, size_t size, uint64_t tag);
bool is_filled(const void *data, size_t size, uint64_t tag);

/* Listens on an address that nobody else has. */
peal_mailbox *open_server(peal_mailbox_options options);
peal_status try_client(const char *address, int64_t spin_ns, peal_connection **connection);
peal_connection *open_client(const char *address);

const peal_mailbox_event *expect_event(peal_mailbox *mailbox, peal_mailbox_event_kind kind);

/* For a thread that is both server and client. Connecting and closing need the server to be
 * receiving, so these run the client's call on another thread. */
struct pair {
    peal_connection *connection;
    peal_mailbox_client client;
    uint32_t slot;
};
struct pair join(peal_mailbox *mailbox);
peal_status try_to_join(peal_mailbox *mailbox);
void leave(peal_mailbox *mailbox, struct pair pair);

/* Waits until the server has so many of the client's requests, without receiving them. */
void await_arrival(peal_mailbox *mailbox, struct pair pair, size_t count);

/* A short request and its reply, with no other event between. */
void exchange(peal_mailbox *mailbox, struct pair pair, uint64_t tag);

pthread_t start_thread(void *(*body)(void *argument), void *argument);

/* A thread that sends every message back, by each form of receiving and replying in turn. */
struct echo {
    peal_mailbox *mailbox;
    const char *address;
    bool by_epoll;
    atomic_bool stop;
    pthread_t thread;
};
void echo_start(struct echo *echo, peal_mailbox_options options);
void echo_stop(struct echo *echo);
void echo_event(peal_mailbox *mailbox, const peal_mailbox_event *event, bool reserving);
void round_trip(peal_connection *connection, size_t size, uint64_t tag);

/* Runs this program again, as `role`. Returns its standard output through *output, if asked. */
pid_t spawn(const char *role, const char *address, uint64_t seed, int *output);
void expect_success(pid_t pid);
void kill_and_reap(pid_t pid);
void run_in_child(void (*body)(void));
int play_role(const char *role, const char *address, uint64_t seed);
_Noreturn void flood_until_interrupted(peal_connection *connection, uint64_t microseconds);
_Noreturn void exit_with_replies(uint64_t count);
_Noreturn void exit_unread(const char *address);
_Noreturn void send_and_exit(peal_connection *connection, uint64_t count);

size_t open_files(void);

#endif
