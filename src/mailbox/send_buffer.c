#include "mailbox/send_buffer.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/signals.h"
#include "mailbox/process.h"

#define TICK_MICROSECONDS 1000
#define IDLE_TICKS 50 /* before the thread ends */

/* mailbox_lock is taken before a buffer's mutex. Changing `listed` takes both. */
struct send_buffer {
    pthread_mutex_t mutex;
    int socket;
    bool listed;
    size_t size;
    struct send_buffer *next;
    char bytes[SEND_BUFFER_CAPACITY];
};

/* Guarded by mailbox_lock. A forked child has neither the thread nor its parent's buffers. */
static struct {
    pid_t process;
    bool running;
    struct send_buffer *first; /* those that may hold bytes */
} flusher;

static void forget_parent(void)
{
    if (flusher.process != getpid())
        flusher = (__typeof__(flusher)){.process = getpid()};
}

/* Returns whether some bytes remain for lack of room. After an error they remain for the owner,
 * whose own send then learns of it. */
static bool send_some(struct send_buffer *buffer)
{
    if (buffer->size == 0)
        return false;
    ssize_t sent = send(buffer->socket, buffer->bytes, buffer->size, MSG_NOSIGNAL);
    if (sent < 0)
        return errno == EAGAIN || errno == ENOBUFS || errno == ENOMEM;
    buffer->size -= (size_t)sent;
    memmove(buffer->bytes, buffer->bytes + sent, buffer->size);
    return buffer->size > 0;
}

/* Skips a buffer whose mutex is not free within `timeout`. Returns how many bytes found no room. */
static size_t flush_listed(uint64_t timeout)
{
    size_t left = 0;
    for (struct send_buffer **link = &flusher.first, *buffer; (buffer = *link);) {
        if (lock_within(&buffer->mutex, timeout)) {
            buffer->listed = send_some(buffer);
            left += buffer->listed ? buffer->size : 0;
            pthread_mutex_unlock(&buffer->mutex);
        }
        if (buffer->listed)
            link = &buffer->next;
        else
            *link = buffer->next;
    }
    return left;
}

size_t send_buffer_flush_at_exit(void)
{
    forget_parent();
    return flush_listed(EXIT_LOCK_TIMEOUT);
}

static void *run_flusher(void *unused)
{
    pthread_setname_np(pthread_self(), "peal-mailbox");
    for (int idle = 0; idle < IDLE_TICKS;) {
        usleep(TICK_MICROSECONDS);
        mailbox_lock();
        idle = flusher.first ? 0 : idle + 1;
        flush_listed(0);
        flusher.running = idle < IDLE_TICKS;
        mailbox_unlock();
    }
    return unused;
}

static bool start_flusher(void)
{
    pthread_t thread;
    flusher.running = thread_start_masked(&thread, 0, run_flusher, NULL) == 0;
    if (flusher.running)
        pthread_detach(thread);
    return flusher.running;
}

/* Takes the buffer's mutex, and puts the buffer on the thread's list unless the thread cannot
 * start. */
static void lock_listed(struct send_buffer *buffer)
{
    pthread_mutex_lock(&buffer->mutex);
    if (buffer->listed)
        return;
    pthread_mutex_unlock(&buffer->mutex);
    mailbox_lock();
    forget_parent();
    pthread_mutex_lock(&buffer->mutex);
    buffer->listed = flusher.running || start_flusher();
    if (buffer->listed) {
        buffer->next = flusher.first;
        flusher.first = buffer;
    }
    mailbox_unlock();
}

bool send_buffer_add(struct send_buffer *buffer, const struct iovec parts[2])
{
    lock_listed(buffer);
    bool fits = buffer->listed &&
                parts[0].iov_len + parts[1].iov_len <= sizeof buffer->bytes - buffer->size;
    for (int i = 0; fits && i < 2 && parts[i].iov_len > 0; i++) {
        memcpy(buffer->bytes + buffer->size, parts[i].iov_base, parts[i].iov_len);
        buffer->size += parts[i].iov_len;
    }
    pthread_mutex_unlock(&buffer->mutex);
    return fits;
}

struct iovec send_buffer_flush(struct send_buffer *buffer)
{
    pthread_mutex_lock(&buffer->mutex);
    send_some(buffer);
    struct iovec rest = {buffer->bytes, buffer->size};
    buffer->size = 0;
    pthread_mutex_unlock(&buffer->mutex);
    return rest;
}

struct send_buffer *send_buffer_create(int socket)
{
    struct send_buffer *buffer = calloc(1, sizeof *buffer);
    if (buffer) {
        pthread_mutex_init(&buffer->mutex, NULL);
        buffer->socket = socket;
    }
    return buffer;
}

void send_buffer_destroy(struct send_buffer *buffer)
{
    if (!buffer)
        return;
    mailbox_lock();
    forget_parent();
    struct send_buffer **link = &flusher.first;
    while (*link && *link != buffer)
        link = &(*link)->next;
    if (*link)
        *link = buffer->next;
    mailbox_unlock();
    pthread_mutex_destroy(&buffer->mutex);
    free(buffer);
}
