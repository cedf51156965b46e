/* Starting and ending a server. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/timerfd.h>

#include "base/log.h"
#include "base/options.h"
#include "mailbox/server.h"
#include "mailbox/system.h"

#define USUAL_CLIENTS 8192
#define OWN_FILES 32

static peal_status make_tables(peal_mailbox *mailbox)
{
    /* Mapped, so that a slot costs nothing until it is first used. */
    void *peers = mmap(NULL, mailbox->max_clients * sizeof(struct peer), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (peers == MAP_FAILED)
        return PEAL_ERR_MEMORY;
    mailbox->peers = peers;

    bool shares = !(mailbox->flags & PEAL_MAILBOX_NO_SHARED_MEMORY);
    if (shares && (mailbox->porch_fd = sealed_memory("peal-doorbells", mailbox->porch_size)) < 0)
        return PEAL_ERR_SYSTEM;
    void *porch = mmap(NULL, mailbox->porch_size, PROT_READ | PROT_WRITE,
                       shares ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, mailbox->porch_fd, 0);
    if (porch == MAP_FAILED)
        return PEAL_ERR_MEMORY;
    mailbox->porch = porch;
    return PEAL_OK;
}

/* A local client's memory is a file, though it has no pages until used. Under a file-size limit a
 * default max_message gives way first, and then shared memory does if there is a port. */
static peal_status fit_file_size_limit(peal_mailbox *mailbox, const char *address, bool is_default)
{
    unsigned long long limit = file_size_limit(),
                       needed = channel_memory_size(mailbox->max_message);
    if ((mailbox->flags & PEAL_MAILBOX_NO_SHARED_MEMORY) || needed <= limit)
        return PEAL_OK;
    if (is_default && channel_memory_size(0) <= limit) {
        size_t step = spill_area_size(0);
        mailbox->max_message = (limit - SPILL_START) / 2 / step * step;
        log_line("the file-size limit, %llu bytes, holds a mailbox's messages to %zu bytes", limit,
                 mailbox->max_message);
        return PEAL_OK;
    }
    if (is_default)
        needed = channel_memory_size(0);
    log_line("the file-size limit, %llu bytes, is too low for a mailbox's shared memory, which "
             "needs %llu",
             limit, needed);
    mailbox->flags |= PEAL_MAILBOX_NO_SHARED_MEMORY;
    return address_is_local(address) ? PEAL_ERR_LIMIT : PEAL_OK;
}

/* A client that can reach this name is on our host. It is random, so no other server has it. */
static peal_status listen_on_twin(peal_mailbox *mailbox)
{
    unsigned long long random[2];
    if (getrandom(random, sizeof random, 0) != sizeof random)
        return PEAL_ERR_SYSTEM;
    (void)snprintf(mailbox->twin, TWIN_NAME, "%016llx%016llx", random[0], random[1]);
    char unused[ADDRESS_MAX];
    return stream_listen(mailbox->twin, &mailbox->local_listener, unused);
}

static peal_status open_doors(peal_mailbox *mailbox, const char *address)
{
    if (address_is_local(address))
        return mailbox->flags & PEAL_MAILBOX_NO_SHARED_MEMORY
                   ? PEAL_ERR_ARGUMENT
                   : stream_listen(address, &mailbox->local_listener, mailbox->address);
    peal_status status = stream_listen(address, &mailbox->network_listener, mailbox->address);
    if (status == PEAL_OK)
        mailbox->network = network_open(mailbox->network_listener);
    if (status == PEAL_OK && !(mailbox->flags & PEAL_MAILBOX_NO_SHARED_MEMORY))
        status = listen_on_twin(mailbox);
    return status;
}

static bool watch_if_open(peal_mailbox *mailbox, int fd, enum watched tag)
{
    return fd < 0 || server_watch(mailbox, EPOLL_CTL_ADD, fd, tag);
}

static peal_status watch_doors(peal_mailbox *mailbox)
{
    bool watching =
        (mailbox->epoll = epoll_create1(EPOLL_CLOEXEC)) >= 0 &&
        (mailbox->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC)) >= 0 &&
        (mailbox->spare_fd = fcntl(mailbox->timer, F_DUPFD_CLOEXEC, 0)) >= 0 &&
        watch_if_open(mailbox, mailbox->timer, WATCHED_TIMER) &&
        watch_if_open(mailbox, mailbox->local_listener, WATCHED_LOCAL_LISTENER) &&
        watch_if_open(mailbox, mailbox->network_listener, WATCHED_NETWORK_LISTENER) &&
        (!mailbox->network ||
         watch_if_open(mailbox, network_fd(mailbox->network), WATCHED_NETWORK));
    return watching ? PEAL_OK : PEAL_ERR_SYSTEM;
}

OPTIONS_END_WITH(peal_mailbox_options, linger_ns);

peal_status peal_mailbox_listen(const char *address, const peal_mailbox_options *options,
                                peal_mailbox **result)
{
    peal_mailbox_options chosen;
    if (!address || !result || !options_read(&chosen, sizeof chosen, options) ||
        (chosen.flags & ~ALL_FLAGS) || chosen.max_clients > MAX_CLIENTS ||
        chosen.max_message > PEAL_MAILBOX_MAX_MESSAGE)
        return PEAL_ERR_ARGUMENT;
    if (!mailbox_load_settings())
        return PEAL_ERR_SETTING;
    if (chosen.max_clients + OWN_FILES > files_hard_limit()) {
        log_line("the open-file limit, %llu, is too low for a mailbox of %u clients",
                 (unsigned long long)files_hard_limit(),
                 chosen.max_clients ? chosen.max_clients : 1);
        return PEAL_ERR_LIMIT;
    }

    peal_mailbox *mailbox = aligned_alloc(CACHE_LINE, sizeof *mailbox);
    if (!mailbox)
        return PEAL_ERR_MEMORY;
    *mailbox = (peal_mailbox){
        .scan = doorbell_scan_for(cpu_vector()),
        .spin_ns = spin_time(chosen.spin_ns),
        .linger_ns = linger_time(chosen.linger_ns),
        .flags = chosen.flags,
        .max_clients = chosen.max_clients ? chosen.max_clients : USUAL_CLIENTS,
        .max_message = chosen.max_message ? chosen.max_message : PEAL_MAILBOX_MAX_MESSAGE,
        .epoll = -1,
        .timer = -1,
        .porch_fd = -1,
        .spare_fd = -1,
        .local_listener = -1,
        .network_listener = -1,
    };
    mailbox->porch_size = sizeof(struct porch) + round_up(mailbox->max_clients, CACHE_LINE);
    peal_status status = fit_file_size_limit(mailbox, address, !chosen.max_message);
    if (status == PEAL_OK)
        status = make_tables(mailbox);
    if (status == PEAL_OK)
        status = open_doors(mailbox, address);
    if (status == PEAL_OK)
        status = watch_doors(mailbox);
    if (status == PEAL_OK)
        *result = mailbox;
    else
        peal_mailbox_close(mailbox);
    return status;
}

/* A forked child's copy would keep a closed listener in the epoll set. */
static void stop_listening(peal_mailbox *mailbox, int listener)
{
    if (listener >= 0)
        server_watch(mailbox, EPOLL_CTL_DEL, listener, 0);
    stream_close(listener);
}

peal_status peal_mailbox_close(peal_mailbox *mailbox)
{
    if (!mailbox)
        return PEAL_OK;
    stop_listening(mailbox, mailbox->local_listener);
    stop_listening(mailbox, mailbox->network_listener);
    while (mailbox->visitors)
        visitor_dismiss(mailbox, mailbox->visitors, PEAL_ERR_GONE);
    peal_status status = server_drop_all(mailbox);
    if (mailbox->network)
        network_close(mailbox->network);

    const int fds[] = {mailbox->epoll, mailbox->timer, mailbox->porch_fd, mailbox->spare_fd};
    for (size_t i = 0; i < COUNT_OF(fds); i++)
        close_quietly(fds[i]);
    if (mailbox->porch) {
        /* Clients that send now try to wake us, and so learn that we have gone. */
        atomic_store_explicit(&mailbox->porch->nap, UINT32_MAX, memory_order_relaxed);
        munmap(mailbox->porch, mailbox->porch_size);
    }
    if (mailbox->peers)
        munmap(mailbox->peers, mailbox->max_clients * sizeof(struct peer));
    free(mailbox->long_copy);
    free(mailbox);
    return status;
}

const char *peal_mailbox_address(const peal_mailbox *mailbox)
{
    return mailbox ? mailbox->address : NULL;
}

int peal_mailbox_fd(peal_mailbox *mailbox)
{
    if (!mailbox)
        return -1;
    if (!mailbox->lent_fd) /* earlier receives have not asked the clients to wake it */
        server_tick_within(mailbox, 1);
    mailbox->lent_fd = true;
    return mailbox->epoll;
}
