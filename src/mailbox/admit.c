/* The server's half of the handshake, from accepting a socket to giving the client a slot. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/log.h"
#include "base/resources.h"
#include "mailbox/server.h"

#define ACCEPTS_AT_ONCE 16
#define EXTRA_PENDING 64
#define HELLO_TIMEOUT (30 * SECOND)

static void refuse(int socket, peal_status why)
{
    stream_send(socket, (struct handshake){.status = why}, NULL, NULL);
    stream_drain(socket); /* with unread bytes, the close would reset and lose ours */
    stream_close(socket);
}

static peal_status report_limit(peal_mailbox *mailbox, const char *name, uint64_t limit)
{
    if (!mailbox->limit_logged)
        log_line("mailbox %s is full at %zu clients: the %s limit, %llu, is too low",
                 mailbox->address, mailbox->n_clients, name, (unsigned long long)limit);
    mailbox->limit_logged = true;
    return PEAL_ERR_FULL;
}

static peal_status report_shortage(peal_mailbox *mailbox)
{
    return report_limit(mailbox, "open-file", resources_limit(RLIMIT_NOFILE).rlim_max);
}

static peal_status greet(peal_mailbox *mailbox, int socket, bool local, uint64_t now)
{
    if (local && !(mailbox->flags & PEAL_MAILBOX_ANY_USER) && stream_user(socket) != geteuid())
        return PEAL_ERR_DENIED;
    if (mailbox->n_pending >= mailbox->max_clients + EXTRA_PENDING)
        return PEAL_ERR_FULL;
    if (!files_make_room(socket))
        return report_shortage(mailbox);
    struct handshake greeting = {.max_message = (uint32_t)mailbox->max_message};
    if (!local) {
        stream_configure_tcp(socket);
        memcpy(greeting.local_alias, mailbox->local_alias, LOCAL_ALIAS_SIZE);
    }
    struct pending_connection *pending = malloc(sizeof *pending);
    if (!pending || !stream_send(socket, greeting, NULL, NULL) ||
        !server_epoll_ctl(mailbox, EPOLL_CTL_ADD, socket, (uintptr_t)pending | SOURCE_PENDING)) {
        free(pending);
        return PEAL_ERR_FULL;
    }
    *pending = (struct pending_connection){
        .socket = socket, .local = local, .deadline = now + HELLO_TIMEOUT};
    LIST_INSERT_HEAD(&mailbox->pending, pending, list);
    mailbox->n_pending++;
    if (!mailbox->ticking)
        server_tick_within(mailbox, TICK);
    return PEAL_OK;
}

/* At the open-file limit, a client would wait unanswered and keep the listener readable. So we
 * close a spare descriptor, to accept and refuse it. */
static void refuse_with_spare(peal_mailbox *mailbox, int listener)
{
    descriptor_close(mailbox->spare_fd);
    int socket = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket >= 0)
        refuse(socket, report_shortage(mailbox));
    mailbox->spare_fd = fcntl(mailbox->timer, F_DUPFD_CLOEXEC, 0);
}

void server_accept(peal_mailbox *mailbox, bool local, uint64_t now)
{
    int listener = local ? mailbox->local_listener : mailbox->tcp_listener;
    for (int count = 0; count < ACCEPTS_AT_ONCE; count++) {
        int socket = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket >= 0) {
            peal_status status = greet(mailbox, socket, local, now);
            if (status != PEAL_OK)
                refuse(socket, status);
        } else if (errno != EMFILE && errno != ENFILE) {
            return;
        } else if (errno == ENFILE || !files_raise_limit()) {
            refuse_with_spare(mailbox, listener);
        }
    }
}

/* With PEAL_OK, its socket has passed to a peer. */
void server_end_pending(peal_mailbox *mailbox, struct pending_connection *pending, peal_status why)
{
    if (why != PEAL_OK) {
        server_epoll_ctl(mailbox, EPOLL_CTL_DEL, pending->socket, 0);
        refuse(pending->socket, why);
    }
    LIST_REMOVE(pending, list);
    mailbox->n_pending--;
    free(pending);
}

static peal_status welcome_local(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    int fds[HANDSHAKE_FDS] = {
        mailbox_create_memory("peal-mailbox", channel_memory_size(mailbox->max_message)),
        mailbox->doorbell_fd};
    if (fds[0] < 0 && errno == EFBIG)
        return report_limit(mailbox, "file-size", resources_limit(RLIMIT_FSIZE).rlim_cur);
    if (fds[0] < 0)
        return errno == EMFILE ? report_shortage(mailbox) : PEAL_ERR_FULL;
    struct handshake welcome = {.slot = (uint32_t)slot_of(peer->client)};
    bool opened =
        channel_open(&peer->channel, SIDE_SERVER, fds[0], welcome.slot, mailbox->max_message);
    bool sent = opened && stream_send(peer->socket, welcome, NULL, fds);
    close(fds[0]);
    if (opened && !sent)
        channel_close(&peer->channel);
    return sent ? PEAL_OK : PEAL_ERR_FULL;
}

static uint64_t tag_of(const struct mailbox_peer *peer)
{
    return peer->client * N_SOURCES | SOURCE_PEER;
}

static peal_status welcome_remote(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    struct channel *channel = &peer->channel;
    struct link_server server = {&mailbox->doorbell_page->doorbells[slot_of(peer->client)],
                                 mailbox->epoll, tag_of(peer)};
    if (!link_open(channel, mailbox->max_message, peer->socket, mailbox->linger_ns, &server))
        return PEAL_ERR_FULL;
    size_t size = 0;
    void *rdma_address = mailbox->rdma ? rdma_offer(mailbox->rdma, channel->link, &size) : NULL;
    bool sent = stream_send(peer->socket, (struct handshake){.rdma_address_size = (uint32_t)size},
                            rdma_address, NULL);
    free(rdma_address);
    if (!sent) {
        link_close(channel->link);
        return PEAL_ERR_GONE;
    }
    mailbox->n_links++;
    return PEAL_OK;
}

/* Takes the lowest free slot, which keeps the doorbell scan short. The slot's last peer may still
 * be on the ready list or the lingering list, so those links are kept. */
static peal_status admit(peal_mailbox *mailbox, const struct pending_connection *pending)
{
    if (mailbox->n_clients == mailbox->max_clients)
        return PEAL_ERR_FULL;
    while (mailbox->peers[mailbox->lowest_free].state != PEER_FREE)
        mailbox->lowest_free++;
    size_t slot = mailbox->lowest_free;
    struct mailbox_peer *peer = &mailbox->peers[slot];
    *peer = (struct mailbox_peer){
        .client = ++mailbox->joins * MAX_CLIENTS + slot,
        .user = pending->local ? stream_user(pending->socket) : UINT32_MAX,
        .socket = pending->socket,
        .ready = peer->ready,
        .next_ready = peer->next_ready,
        .lingering = peer->lingering,
        .next_lingering = peer->next_lingering,
    };
    peal_status status =
        pending->local ? welcome_local(mailbox, peer) : welcome_remote(mailbox, peer);
    if (status != PEAL_OK)
        return status;
    server_epoll_ctl(mailbox, EPOLL_CTL_MOD, peer->socket, tag_of(peer));
    peer->state = PEER_JOINING;
    server_mark_ready(mailbox, peer);
    mailbox->n_clients++;
    mailbox->slots_used = size_max(mailbox->slots_used, slot + 1);
    return PEAL_OK;
}

static peal_status read_hello(struct pending_connection *pending)
{
    struct handshake *hello = &pending->hello;
    peal_status status =
        stream_read(pending->socket, hello, sizeof *hello, &pending->hello_done, NULL);
    bool valid = handshake_is_ours(hello, pending->hello_done) &&
                 (status != PEAL_OK || hello->rdma_address_size == 0);
    return valid ? status : PEAL_ERR_PROTOCOL;
}

void server_read_hello(peal_mailbox *mailbox, struct pending_connection *pending)
{
    peal_status status = read_hello(pending);
    if (status != PEAL_PENDING)
        server_end_pending(mailbox, pending, status == PEAL_OK ? admit(mailbox, pending) : status);
}
