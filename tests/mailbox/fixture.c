#include "fixture.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mailbox/server.h"

bool skip_if(bool condition, const char *reason)
{
    if (condition)
        printf("    skipped: %s\n", reason);
    return condition;
}

/* Unchecked by the thread sanitizer, which would take a minute over the longest message. */
#define NOT_TSAN_CHECKED __attribute__((no_sanitize("thread")))

static uint64_t word_at(uint64_t base, size_t offset)
{
    return (base + offset) * UINT64_C(0x9e3779b97f4a7c15);
}

NOT_TSAN_CHECKED void fill(void *data, size_t size, uint64_t tag)
{
    uint64_t base = hash_mix(tag, size);
    size_t whole = size - size % 8;
    for (size_t offset = 0; offset < whole; offset += 8)
        ((uint64_t *)data)[offset / 8] = word_at(base, offset);
    for (size_t offset = whole; offset < size; offset++)
        ((uint8_t *)data)[offset] = word_at(base, offset) >> 56;
}

NOT_TSAN_CHECKED bool is_filled(const void *data, size_t size, uint64_t tag)
{
    uint64_t base = hash_mix(tag, size), wrong = (uintptr_t)data % 8;
    size_t whole = size - size % 8;
    for (size_t offset = 0; offset < whole; offset += 8)
        wrong |= ((const uint64_t *)data)[offset / 8] ^ word_at(base, offset);
    for (size_t offset = whole; offset < size; offset++)
        wrong |= ((const uint8_t *)data)[offset] ^ word_at(base, offset) >> 56;
    return !wrong;
}

peal_mailbox *open_server(peal_mailbox_options options)
{
    char address[100];
    if (setup.host)
        snprintf(address, sizeof address, "%s:0", setup.host);
    else
        snprintf(address, sizeof address, "test-%d-%llu", getpid(),
                 (unsigned long long)clock_now());
    options.size = sizeof options;
    peal_mailbox *mailbox;
    CHECK_OK(peal_mailbox_listen(address, &options, &mailbox));
    return mailbox;
}

peal_status try_client(const char *address, int64_t spin_ns, peal_connection **connection)
{
    peal_connection_options options = {sizeof options, setup.flags, spin_ns, 0};
    peal_status status = peal_connection_open(address, &options, LONG_TIMEOUT, connection);
    CHECK(status != PEAL_OK || peal_connection_route_of(*connection) == setup.route);
    return status;
}

peal_connection *open_client(const char *address)
{
    peal_connection *connection;
    CHECK_OK(try_client(address, 0, &connection));
    return connection;
}

const peal_mailbox_event *expect_event(peal_mailbox *mailbox, peal_mailbox_event_kind kind)
{
    const peal_mailbox_event *event;
    CHECK_OK(peal_mailbox_receive(mailbox, LONG_TIMEOUT, &event));
    CHECK(event->kind == kind);
    return event;
}

pthread_t start_thread(void *(*body)(void *argument), void *argument)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, body, argument) == 0);
    return thread;
}

struct attempt {
    const char *address;
    peal_connection *connection;
    peal_status status;
    atomic_bool done;
};

static void *attempt_to_connect(void *argument)
{
    struct attempt *attempt = argument;
    attempt->status = try_client(attempt->address, 0, &attempt->connection);
    attempt->done = true;
    return NULL;
}

static peal_status admit_one(peal_mailbox *mailbox, struct pair *pair)
{
    struct attempt attempt = {.address = peal_mailbox_address(mailbox)};
    pthread_t thread = start_thread(attempt_to_connect, &attempt);
    while (!attempt.done || (attempt.status == PEAL_OK && !pair->client)) {
        const peal_mailbox_event *event;
        if (peal_mailbox_receive(mailbox, 200 * MICROSECOND, &event) == PEAL_OK) {
            CHECK(event->kind == PEAL_MAILBOX_JOINED && !pair->client);
            *pair = (struct pair){NULL, event->client, event->slot};
        }
    }
    pthread_join(thread, NULL);
    pair->connection = attempt.connection;
    return attempt.status;
}

struct pair join(peal_mailbox *mailbox)
{
    struct pair pair = {0};
    CHECK_OK(admit_one(mailbox, &pair));
    return pair;
}

peal_status try_to_join(peal_mailbox *mailbox)
{
    return admit_one(mailbox, &(struct pair){0});
}

static void *close_connection(void *connection)
{
    peal_connection_close(connection);
    return NULL;
}

void leave(peal_mailbox *mailbox, struct pair pair)
{
    pthread_t thread = start_thread(close_connection, pair.connection);
    const peal_mailbox_event *event = expect_event(mailbox, PEAL_MAILBOX_LEFT);
    CHECK(event->client == pair.client && event->slot == pair.slot);
    CHECK_EQUAL(event->reason, PEAL_ERR_GONE);
    CHECK(event->orderly);
    pthread_join(thread, NULL);
}

void await_arrival(peal_mailbox *mailbox, struct pair pair, size_t count)
{
    const struct mailbox_peer *peer = server_find_peer(mailbox, pair.client);
    for (uint64_t end = clock_now() + LONG_TIMEOUT;
         channel_count_unread(&peer->channel) < count + (mailbox->held == peer); usleep(100)) {
        CHECK(clock_now() < end);
        server_housekeep(mailbox, clock_now());
        if (mailbox->rdma)
            rdma_progress(mailbox->rdma);
    }
}

void exchange(peal_mailbox *mailbox, struct pair pair, uint64_t tag)
{
    uint64_t message[8];
    fill(message, sizeof message, tag);
    CHECK_OK(peal_connection_send(pair.connection, message, sizeof message, 0));
    const peal_mailbox_event *event = expect_event(mailbox, PEAL_MAILBOX_MESSAGE);
    CHECK(event->client == pair.client && is_filled(event->data, event->size, tag));
    CHECK_OK(peal_mailbox_reply(mailbox, pair.client, event->data, event->size));
    size_t size;
    CHECK_OK(
        peal_connection_receive(pair.connection, message, sizeof message, LONG_TIMEOUT, &size));
    CHECK(size == sizeof message && is_filled(message, size, tag));
}

void echo_event(peal_mailbox *mailbox, const peal_mailbox_event *event, bool reserving)
{
    if (event->kind != PEAL_MAILBOX_MESSAGE)
        return;
    void *room;
    peal_status status = reserving
                             ? peal_mailbox_reserve(mailbox, event->client, event->size, &room)
                             : peal_mailbox_reply(mailbox, event->client, event->data, event->size);
    if (status != PEAL_ERR_GONE)
        CHECK_OK(status);
    if (status == PEAL_OK && reserving) {
        memcpy(room, event->data, event->size);
        CHECK_OK(peal_mailbox_commit(mailbox, event->client, event->size));
    }
}

static void *run_echo(void *argument)
{
    struct echo *echo = argument;
    int epoll = epoll_create1(EPOLL_CLOEXEC);
    struct epoll_event ready = {.events = EPOLLIN};
    if (echo->by_epoll)
        CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, peal_mailbox_fd(echo->mailbox), &ready) == 0);
    for (uint64_t seed = 0; !echo->stop;) {
        const peal_mailbox_event *event;
        int64_t timeout_ns = echo->by_epoll ? 0 : PEAL_MAILBOX_FOREVER;
        peal_status status = random_below(&seed, 2)
                                 ? peal_mailbox_receive(echo->mailbox, timeout_ns, &event)
                                 : peal_mailbox_receive_in_place(echo->mailbox, timeout_ns, &event);
        if (status == PEAL_ERR_TIMEOUT && echo->by_epoll) {
            epoll_wait(epoll, &ready, 1, -1);
            continue;
        }
        CHECK_OK(status);
        echo_event(echo->mailbox, event, random_below(&seed, 2));
    }
    close(epoll);
    peal_mailbox_close(echo->mailbox);
    return NULL;
}

void echo_start(struct echo *echo, peal_mailbox_options options)
{
    echo->mailbox = open_server(options);
    echo->address = strdup(peal_mailbox_address(echo->mailbox));
    echo->thread = start_thread(run_echo, echo);
}

/* A new connection wakes the server, which then sees the flag. */
void echo_stop(struct echo *echo)
{
    echo->stop = true;
    peal_connection *last;
    if (peal_connection_open(echo->address, NULL, LONG_TIMEOUT, &last) == PEAL_OK)
        peal_connection_close(last);
    pthread_join(echo->thread, NULL);
    free((void *)echo->address);
}

void round_trip(peal_connection *connection, size_t size, uint64_t tag)
{
    void *room;
    CHECK_OK(peal_connection_reserve(connection, size, LONG_TIMEOUT, &room));
    fill(room, size, tag);
    CHECK_OK(peal_connection_commit(connection, size));
    const void *reply;
    size_t reply_size;
    CHECK_OK(peal_connection_receive_in_place(connection, LONG_TIMEOUT, &reply, &reply_size));
    CHECK(reply_size == size && is_filled(reply, size, tag));
    peal_connection_release(connection);
}

pid_t spawn(const char *role, const char *address, uint64_t seed, int *output)
{
    char number[24];
    snprintf(number, sizeof number, "%llu", (unsigned long long)seed);
    int ends[2];
    CHECK(pipe2(ends, O_CLOEXEC) == 0);
    pid_t pid = fork();
    CHECK(pid >= 0);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (output)
            dup2(ends[1], STDOUT_FILENO);
        execl("/proc/self/exe", "mailbox-tests", setup.route_name, "--role", role, address, number,
              NULL);
        _exit(127);
    }
    close(ends[1]);
    if (output)
        *output = ends[0];
    else
        close(ends[0]);
    return pid;
}

void expect_success(pid_t pid)
{
    int status;
    CHECK_EQUAL(waitpid(pid, &status, 0), pid);
    CHECK_EQUAL(status, 0);
}

void kill_and_reap(pid_t pid)
{
    int status;
    CHECK_OK(kill(pid, SIGKILL));
    CHECK_EQUAL(waitpid(pid, &status, 0), pid);
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

void run_in_child(void (*body)(void))
{
    pid_t pid = fork();
    if (pid == 0) {
        body();
        _exit(0);
    }
    expect_success(pid);
}

size_t open_files(void)
{
    size_t count = 0;
    DIR *folder = opendir("/proc/self/fd");
    CHECK(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}
