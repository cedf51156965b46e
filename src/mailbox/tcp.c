/* Carries a link's frames on its socket.
 *
 * A lone message goes to the kernel in the call that sends it. A burst shares system calls through
 * a send buffer. What the kernel has no room for waits in a queue, until link_poll. */
#include <errno.h>
#include <linux/sockios.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/log.h"
#include "mailbox/link.h"
#include "mailbox/process.h"
#include "mailbox/send_buffer.h"
#include "mailbox/stream.h"

#define READ_BUFFER ((size_t)16 << 10)
#define READ_AT_ONCE ((size_t)1 << 20) /* bounds the delay to other clients */
#define JOINED_MAX 512                 /* up to here, a copy and send cost less than sendmsg */

/* After this many messages with no wait between them, writes are at least this far apart. */
#define BURST_MESSAGES 2
#define BURST_INTERVAL (100 * MICROSECOND)

static LIST_HEAD(, link_tcp) all_open; /* guarded by mailbox_lock */

void tcp_open(struct link_tcp *tcp, int socket, uint64_t linger_ns)
{
    tcp->linger_ns = linger_ns;
    tcp->socket = socket;
    tcp->process = getpid();
    mailbox_lock();
    LIST_INSERT_HEAD(&all_open, tcp, list);
    mailbox_unlock();
}

void tcp_close(struct link_tcp *tcp)
{
    send_buffer_destroy(tcp->buffer);
    if (tcp->first_unsent)
        mailbox_count_backlog(-1);
    for (struct unsent_frame *unsent; (unsent = tcp->first_unsent); free(unsent))
        tcp->first_unsent = unsent->next;
    mailbox_lock();
    LIST_REMOVE(tcp, list);
    mailbox_unlock();
}

size_t tcp_in_flight(const struct link_tcp *tcp)
{
    int bytes = 0;
    ioctl(tcp->socket, SIOCOUTQ, &bytes);
    return (size_t)bytes;
}

/* If a process exits with unread bytes, the kernel resets the connection and discards what it has
 * not yet sent. So we wait for that to be acknowledged. Other threads may still be using the links,
 * so only their sockets are touched. */
__attribute__((destructor)) static void deliver_at_exit(void)
{
    if (!mailbox_lock_at_exit())
        return;
    for (struct inactivity_timer linger = {0};; usleep(1000)) {
        size_t in_flight = send_buffer_flush_at_exit();
        uint64_t limit = 0;
        for (const struct link_tcp *tcp = LIST_FIRST(&all_open); tcp; tcp = LIST_NEXT(tcp, list)) {
            bool is_open = tcp->process == getpid() && !stream_has_hung_up(tcp->socket);
            size_t bytes = is_open ? tcp_in_flight(tcp) : 0;
            in_flight += bytes;
            if (bytes > 0)
                limit = size_max(limit, tcp->linger_ns);
        }
        if (in_flight == 0)
            break;
        limit = limit ? size_min(limit, linger_time(0)) : linger_time(0);
        if (!inactivity_is_within(&linger, ~(uint64_t)in_flight, limit)) {
            log_line("exiting may discard mailbox messages to a peer that read nothing for %g s",
                     (double)limit / SECOND);
            break;
        }
    }
    mailbox_unlock();
}

/* ---- Writing ---- */

static ssize_t send_rest(int socket, const struct unsent_frame *unsent)
{
    const struct frame *frame = &unsent->frame;
    /* The frame that completes the message follows these at once, so the kernel may wait. */
    bool more = frame->kind == FRAME_LARGE ||
                (frame->kind == FRAME_RING && frame->from + frame->size != frame->until);
    int flags = MSG_NOSIGNAL | (more ? MSG_MORE : 0);
    size_t done = unsent->done, total = sizeof *frame + frame->size;
    if (done >= sizeof *frame)
        return send(socket, unsent->data + (done - sizeof *frame), total - done, flags);
    if (total <= JOINED_MAX) {
        char joined[JOINED_MAX];
        memcpy(joined, frame, sizeof *frame);
        if (frame->size)
            memcpy(joined + sizeof *frame, unsent->data, frame->size);
        return send(socket, joined + done, total - done, flags);
    }
    struct iovec parts[] = {{(char *)frame + done, sizeof *frame - done},
                            {(char *)unsent->data, frame->size}};
    return sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = COUNT_OF(parts)},
                   flags);
}

/* False if some of the frame must wait for room. The link does not fail on a reset, since what the
 * other side sent before it is still to be read. */
static bool write_frame(struct link_tcp *tcp, struct unsent_frame *unsent)
{
    ssize_t sent = send_rest(tcp->socket, unsent);
    if (sent < 0) {
        bool full = errno == EAGAIN || errno == ENOBUFS || errno == ENOMEM;
        tcp->reset |= !full && unsent->frame.size > 0;
        return !full;
    }
    tcp->written += (size_t)sent;
    tcp->unacknowledged = true;
    unsent->done += (size_t)sent;
    return unsent->done == sizeof unsent->frame + unsent->frame.size;
}

short link_events(const struct link *link)
{
    return link->tcp.first_unsent ? POLLIN | POLLOUT : POLLIN;
}

static void update_epoll(const struct link *link)
{
    struct epoll_event event = {(uint32_t)link_events(link), {.u64 = link->server.tag}};
    if (link->server.doorbell)
        epoll_ctl(link->server.epoll, EPOLL_CTL_MOD, link->tcp.socket, &event);
}

/* With `copy`, the frame's bytes need not outlast the call. */
static void write_or_queue(struct link *link, struct unsent_frame now, bool copy)
{
    struct link_tcp *tcp = &link->tcp;
    if (!tcp->first_unsent && write_frame(tcp, &now))
        return;
    struct unsent_frame *later = malloc(sizeof *later + (copy ? now.frame.size : 0));
    if (!later) {
        tcp->reset = true;
        link_fail(link, PEAL_ERR_MEMORY);
        return;
    }
    *later = now;
    if (copy)
        later->data = memcpy(later + 1, now.data, now.frame.size);
    *(tcp->first_unsent ? &tcp->last_unsent->next : &tcp->first_unsent) = later;
    tcp->last_unsent = later;
    if (later == tcp->first_unsent) {
        mailbox_count_backlog(1);
        update_epoll(link);
    }
}

/* What the socket does not take is queued as the payload of a ring frame whose header counts as
 * sent. That frame's `until` marks it complete, or send_rest would pass MSG_MORE. */
static void flush_buffer(struct link *link)
{
    struct link_tcp *tcp = &link->tcp;
    if (!tcp->buffering)
        return;
    tcp->buffering = false;
    struct iovec rest = send_buffer_flush(tcp->buffer);
    tcp->written -= rest.iov_len;
    if (rest.iov_len > 0)
        write_or_queue(link,
                       (struct unsent_frame){.frame.size = (uint32_t)rest.iov_len,
                                             .frame.until = rest.iov_len,
                                             .data = rest.iov_base,
                                             .done = sizeof(struct frame)},
                       true);
}

static bool add_to_buffer(struct link *link, struct frame frame, const void *data)
{
    struct link_tcp *tcp = &link->tcp;
    struct iovec parts[] = {{&frame, sizeof frame}, {(void *)data, frame.size}};
    if (tcp->first_unsent || frame.size > SEND_BUFFER_CAPACITY / 2 ||
        (!tcp->buffer && !(tcp->buffer = send_buffer_create(tcp->socket))) ||
        !send_buffer_add(tcp->buffer, parts))
        return false;
    if (link->server.doorbell && !tcp->buffering) /* the server flushes when it next polls us */
        atomic_store_explicit(link->server.doorbell, 1, memory_order_relaxed);
    tcp->buffering = tcp->unacknowledged = true;
    tcp->written += sizeof frame + frame.size;
    return true;
}

static bool may_hold_back(struct link_tcp *tcp, const struct frame *frame)
{
    if (frame->kind != FRAME_RING || frame->size == 0)
        return false;
    uint64_t now = clock_now();
    if (tcp->burst == BURST_MESSAGES && now - tcp->burst_written_at < BURST_INTERVAL)
        return true;
    tcp->burst += tcp->burst < BURST_MESSAGES;
    tcp->burst_written_at = now;
    return false;
}

void tcp_post(struct link *link, struct frame frame, const void *data)
{
    bool holds = may_hold_back(&link->tcp, &frame);
    bool added = (holds || link->tcp.buffering) && add_to_buffer(link, frame, data);
    if (!added || !holds)
        flush_buffer(link);
    if (!added)
        write_or_queue(link, (struct unsent_frame){.frame = frame, .data = data}, false);
}

static bool write_unsent(struct link *link)
{
    struct link_tcp *tcp = &link->tcp;
    uint64_t before = tcp->written;
    for (struct unsent_frame *unsent; (unsent = tcp->first_unsent) && write_frame(tcp, unsent);
         free(unsent))
        tcp->first_unsent = unsent->next;
    if (!tcp->first_unsent) {
        mailbox_count_backlog(-1);
        update_epoll(link);
        link_report(link);
    }
    return tcp->written != before;
}

void link_flush(struct link *link)
{
    flush_buffer(link);
    link->tcp.burst = 0;
}

bool link_check_silence(struct link *link)
{
    struct link_tcp *tcp = &link->tcp;
    size_t in_flight = tcp->unacknowledged ? tcp_in_flight(tcp) : 0;
    tcp->unacknowledged = in_flight > 0 || tcp->buffering;
    if (in_flight == 0)
        tcp->silence = (struct inactivity_timer){0};
    else if (stream_is_silent(tcp->socket, &tcp->silence, tcp->written - in_flight))
        link_fail(link, PEAL_ERR_GONE);
    return tcp->unacknowledged;
}

/* ---- Reading ---- */

static size_t payload_left(const struct link_tcp *tcp)
{
    size_t done = tcp->incoming_done;
    return done < sizeof tcp->incoming ? 0 : sizeof tcp->incoming + tcp->incoming.size - done;
}

static char *next_room(struct link_tcp *tcp)
{
    size_t done = tcp->incoming_done;
    return done < sizeof tcp->incoming ? (char *)&tcp->incoming + done
                                       : tcp->incoming_room + (done - sizeof tcp->incoming);
}

/* Accounts for `size` bytes stored at next_room. They are all header or all payload. */
static void advance(struct link *link, size_t size)
{
    struct link_tcp *tcp = &link->tcp;
    tcp->incoming_done += size;
    if (tcp->incoming_done < sizeof tcp->incoming ||
        (tcp->incoming_done == sizeof tcp->incoming &&
         !link_begin_frame(link, &tcp->incoming, &tcp->incoming_room)) ||
        payload_left(tcp) > 0)
        return;
    tcp->incoming_done = 0;
    link_end_frame(link, &tcp->incoming);
}

void tcp_take(struct link *link, const char *bytes, size_t size)
{
    struct link_tcp *tcp = &link->tcp;
    while (size > 0 && link->status == PEAL_OK) {
        size_t left = payload_left(tcp);
        size_t part = size_min(size, left ? left : sizeof tcp->incoming - tcp->incoming_done);
        memcpy(next_room(tcp), bytes, part);
        advance(link, part);
        bytes += part;
        size -= part;
    }
}

/* Flow control leaves room for all that an honest sender sends, so the socket is always read. */
static bool read_frames(struct link *link)
{
    struct link_tcp *tcp = &link->tcp;
    char buffer[READ_BUFFER];
    size_t total = 0;
    for (bool more = true; more && total < READ_AT_ONCE && link->status == PEAL_OK;) {
        bool direct = payload_left(tcp) >= sizeof buffer;
        size_t wanted = direct ? size_min(payload_left(tcp), READ_AT_ONCE) : sizeof buffer;
        ssize_t got = recv(tcp->socket, direct ? next_room(tcp) : buffer, wanted, 0);
        if (got < 0 && errno == EAGAIN)
            break;
        if (got <= 0) {
            if (link->endpoint) /* its last messages may have come over RDMA */
                rdma_drain(link->endpoint);
            link_fail(link, PEAL_ERR_GONE);
            break;
        }
        if (direct)
            advance(link, (size_t)got);
        else
            tcp_take(link, buffer, (size_t)got);
        total += (size_t)got;
        more = (size_t)got == wanted;
    }
    return total > 0;
}

bool link_poll(struct link *link)
{
    bool wrote = link->tcp.first_unsent && write_unsent(link);
    return read_frames(link) || wrote;
}
