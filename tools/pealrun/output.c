/* Holds each stream's bytes until a line is whole. One thread does all the writing. */
#include "output.h"

#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#define READ_SIZE ((size_t)64 << 10)
/* A longer line leaves in pieces, so that output with no newlines cannot use up memory. */
#define LINE_SIZE_MAX ((size_t)64 << 20)
/* How much is read from a stream after the PEs have exited. No pipe holds more, so any more comes
 * from an orphan. */
#define DRAIN_SIZE ((size_t)1 << 20)
/* How long an unfinished line, such as a prompt, is kept from a terminal. */
#define PROMPT_MS 100

struct sink {
    int descriptor;
    bool is_terminal, failed;
    const void *unfinished; /* the writer whose line has begun and not ended, or NULL */
};

struct stream {
    int descriptor; /* -1 after its end */
    struct sink *sink;
    char *held;
    size_t size, capacity;
    int64_t held_since;
};

static struct sink sinks[2];
static struct sink *const output_sink = &sinks[0];
static struct sink *error_sink = &sinks[1];
static struct stream *streams;
static size_t stream_count;
static int wake_event, error_pipe[2];
/* The main thread stores these with release, and the forwarding thread loads them with acquire, so
 * that it sees the whole text. */
static char *_Atomic pending_message;
static const char *_Atomic final_messages;

static void write_all(struct sink *sink, const char *bytes, size_t size)
{
    while (size > 0 && !sink->failed) {
        ssize_t count = write(sink->descriptor, bytes, size);
        int error = errno;
        if (count >= 0) {
            bytes += count;
            size -= (size_t)count;
        } else if (error == EAGAIN) {
            poll(&(struct pollfd){.fd = sink->descriptor, .events = POLLOUT}, 1, -1);
        } else if (error != EINTR) {
            sink->failed = true;
            if (write(error_pipe[1], &error, sizeof error) < 0)
                die(STATUS_FAILED, "cannot forward output: %s", strerror(error));
        }
    }
}

/* Adds a newline only to keep two writers off one line, so a single writer's output is
 * unchanged. */
static void emit(struct sink *sink, const void *writer, const char *bytes, size_t size)
{
    if (size == 0)
        return;
    if (sink->unfinished && sink->unfinished != writer)
        write_all(sink, "\n", 1);
    write_all(sink, bytes, size);
    sink->unfinished = bytes[size - 1] == '\n' ? NULL : writer;
}

static void release(struct stream *stream, size_t size)
{
    if (size == 0)
        return;
    emit(stream->sink, stream, stream->held, size);
    stream->size -= size;
    memmove(stream->held, stream->held + size, stream->size);
    stream->held_since = now_ms();
}

static void end_stream(struct stream *stream)
{
    release(stream, stream->size);
    close(stream->descriptor);
    stream->descriptor = -1;
}

/* Returns how many bytes came. */
static size_t forward(struct stream *stream)
{
    static char fresh[READ_SIZE];
    if (stream->descriptor < 0)
        return 0;
    ssize_t result = read(stream->descriptor, fresh, sizeof fresh);
    if (result <= 0) {
        if (result == 0 || errno != EAGAIN)
            end_stream(stream);
        return 0;
    }

    size_t count = (size_t)result;
    if (stream->capacity - stream->size < count) {
        stream->capacity = size_max(2 * stream->capacity, stream->size + count);
        stream->held = allocated(realloc(stream->held, stream->capacity));
    }
    if (stream->size == 0)
        stream->held_since = now_ms();
    memcpy(stream->held + stream->size, fresh, count);
    stream->size += count;

    const char *newline = memrchr(fresh, '\n', count);
    if (newline)
        release(stream, stream->size - count + (size_t)(newline + 1 - fresh));
    else if (stream->size >= LINE_SIZE_MAX)
        release(stream, stream->size);
    return count;
}

/* Returns a time-out for poll. */
static int show_prompts(void)
{
    int timeout = -1;
    for (struct stream *stream = streams; stream < streams + stream_count; stream++) {
        if (stream->size == 0 || !stream->sink->is_terminal)
            continue;
        if (now_ms() - stream->held_since >= PROMPT_MS)
            release(stream, stream->size);
        else
            timeout = PROMPT_MS;
    }
    return timeout;
}

static void drain(struct stream *stream)
{
    size_t total = 0, count;
    while (total < DRAIN_SIZE && (count = forward(stream)) > 0)
        total += count;
    release(stream, stream->size);
}

static void write_pending_message(void)
{
    char *text = atomic_exchange_explicit(&pending_message, NULL, memory_order_acquire);
    if (text)
        emit(error_sink, &pending_message, text, strlen(text));
    free(text);
}

static void *forward_until_finished(void *unused)
{
    struct pollfd *pollfds = allocated(calloc(stream_count + 1, sizeof *pollfds));
    pollfds[stream_count] = (struct pollfd){.fd = wake_event, .events = POLLIN};
    const char *messages;
    while (!(messages = atomic_load_explicit(&final_messages, memory_order_acquire))) {
        for (size_t i = 0; i < stream_count; i++)
            pollfds[i] = (struct pollfd){.fd = streams[i].descriptor, .events = POLLIN};
        poll(pollfds, stream_count + 1, show_prompts());
        for (size_t i = 0; i < stream_count; i++)
            if (pollfds[i].revents)
                forward(&streams[i]);
        if (pollfds[stream_count].revents)
            eventfd_read(wake_event, &(eventfd_t){0});
        write_pending_message();
    }
    write_pending_message();
    free(pollfds);

    for (size_t i = 0; i < stream_count; i++)
        drain(&streams[i]);
    emit(error_sink, messages, messages, strlen(messages));
    close(error_pipe[1]);
    return unused;
}

/* If pealrun writes to a terminal, each PE gets a pseudo-terminal, so that stdio flushes each line
 * and isatty is true. It is in raw mode, because the real terminal translates newlines. */
static bool open_terminal(int model, int ends[2])
{
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (ends[0] < 0)
        return false;
    const char *name = unlockpt(ends[0]) == 0 ? ptsname(ends[0]) : NULL;
    ends[1] = name ? open(name, O_WRONLY | O_NOCTTY | O_CLOEXEC) : -1;
    if (ends[1] < 0) {
        close(ends[0]);
        return false;
    }
    struct termios modes;
    if (tcgetattr(ends[1], &modes) == 0) {
        cfmakeraw(&modes);
        tcsetattr(ends[1], TCSANOW, &modes);
    }
    struct winsize window;
    if (ioctl(model, TIOCGWINSZ, &window) == 0)
        ioctl(ends[1], TIOCSWINSZ, &window);
    return true;
}

void output_init(int n_pes)
{
    streams = allocated(calloc(2 * (size_t)n_pes, sizeof *streams));
    *output_sink = (struct sink){.descriptor = STDOUT_FILENO, .is_terminal = isatty(STDOUT_FILENO)};
    *error_sink = (struct sink){.descriptor = STDERR_FILENO, .is_terminal = isatty(STDERR_FILENO)};
    struct stat out, error;
    if (fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
        out.st_dev == error.st_dev && out.st_ino == error.st_ino)
        error_sink = output_sink;
}

int output_open(int target)
{
    struct sink *sink = target == STDOUT_FILENO ? output_sink : error_sink;
    int ends[2];
    if (!(sink->is_terminal && open_terminal(target, ends)) && pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    streams[stream_count++] = (struct stream){.descriptor = ends[0], .sink = sink};
    return ends[1];
}

int output_start(void)
{
    pthread_t thread;
    wake_event = eventfd(0, EFD_CLOEXEC);
    if (wake_event < 0 || pipe2(error_pipe, O_CLOEXEC) != 0)
        die(STATUS_FAILED, "cannot forward output: %s", strerror(errno));
    int error = pthread_create(&thread, NULL, forward_until_finished, NULL);
    if (error != 0)
        die(STATUS_FAILED, "cannot forward output: %s", strerror(error));
    pthread_detach(thread);
    return error_pipe[0];
}

void output_message(char *text)
{
    free(atomic_exchange_explicit(&pending_message, text, memory_order_release));
    eventfd_write(wake_event, 1);
}

void output_finish(const char *messages)
{
    atomic_store_explicit(&final_messages, messages, memory_order_release);
    eventfd_write(wake_event, 1);
}
