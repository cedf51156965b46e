/* Starting and ending a server. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/timerfd.h>

#include "base/descriptor.h"
#include "base/log.h"
#include "base/options.h"
#include "base/resources.h"
#include "mailbox/server.h"

#define DEFAULT_MAX_CLIENTS 8192
#define OWN_FILES 32

static peal_status make_tables(peal_mailbox *mailbox)
{
    /* Mapped, so that a slot costs nothing until it is first used. */
    void *peers = mmap(NULL, mailbox->max_clients * sizeof(struct mailbox_peer),
                       PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (peers == MAP_FAILED)
        return PEAL_ERR_MEMORY;
    mailbox->peers = peers;

    bool shares = !(mailbox->flags & PEAL_MAILBOX_NO_SHARED_MEMORY);
    if (shares && (mailbox->doorbell_fd =
                       mailbox_create_memory("peal-doorbells", mailbox->doorbell_page_size)) < 0)
        return PEAL_ERR_SYSTEM;
    void *doorbell_page =
        mmap(NULL, mailbox->doorbell_page_size, PROT_READ | PROT_WRITE,
             shares ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, mailbox->doorbell_fd, 0);
    if (doorbell_page == MAP_FAILED)
        return PEAL_ERR_MEMORY;
    mailbox->doorbell_page = doorbell_page;
    return PEAL_OK;
}

/* A local client's memory is a file, so the file-size limit applies although it has no pages yet.
 * If it does not fit, we lower a default max_message. Failing that, a server with a port does
 * without shared memory. */
static peal_status fit_file_size_limit(peal_mailbox *mailbox, const char *address, bool is_default)
{
    unsigned long long limit = resources_limit(RLIMIT_FSIZE).rlim_cur,
                       needed = channel_memory_size(mailbox->max_message);
    if ((mailbox->flags & PEAL_MAILBOX_NO_SHARED_MEMORY) || needed <= limit)
        return PEAL_OK;
    if (is_default && channel_memory_size(0) <= limit) {
        size_t step = large_area_size(0);
        mailbox->max_message = (limit - LARGE_AREAS_START) / 2 / step * step;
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

/* A client that can reach this local name is on our host. It is random, and so ours alone. */
static peal_status listen_on_alias(peal_mailbox *mailbox)
{
    unsigned long long random[2];
    if (getrandom(random, sizeof random, 0) != sizeof random)
        return PEAL_ERR_SYSTEM;
    (void)snprintf(mailbox->local_alias, LOCAL_ALIAS_SIZE, "%016llx%016llx", random[0], random[1]);
    char unused[ADDRESS_MAX];
    return stream_listen(mailbox->local_alias, &mailbox->local_listener, unused);
}

static peal_status open_listeners(peal_mailbox *mailbox, const char *address)
{
    if (address_is_local(address))
        return mailbox->flags & PEAL_MAILBOX_NO_SHARED_MEMORY
                   ? PEAL_ERR_ARGUMENT
                   : stream_listen(address, &mailbox->local_listener, mailbox->address);
    peal_status status = stream_listen(address, &mailbox->tcp_listener, mailbox->address);
    if (status == PEAL_OK)
        mailbox->rdma = rdma_open(mailbox->tcp_listener);
    if (status == PEAL_OK && !(mailbox->flags & PEAL_MAILBOX_NO_SHARED_MEMORY))
        status = listen_on_alias(mailbox);
    return status;
}

static bool epoll_add_if_open(peal_mailbox *mailbox, int fd, enum epoll_source tag)
{
    return fd < 0 || server_epoll_ctl(mailbox, EPOLL_CTL_ADD, fd, tag);
}

static peal_status create_epoll_set(peal_mailbox *mailbox)
{
    bool created =
        (mailbox->epoll = epoll_create1(EPOLL_CLOEXEC)) >= 0 &&
        (mailbox->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC)) >= 0 &&
        (mailbox->spare_fd = fcntl(mailbox->timer, F_DUPFD_CLOEXEC, 0)) >= 0 &&
        epoll_add_if_open(mailbox, mailbox->timer, SOURCE_TIMER) &&
        epoll_add_if_open(mailbox, mailbox->local_listener, SOURCE_LOCAL_LISTENER) &&
        epoll_add_if_open(mailbox, mailbox->tcp_listener, SOURCE_TCP_LISTENER) &&
        (!mailbox->rdma || epoll_add_if_open(mailbox, rdma_fd(mailbox->rdma), SOURCE_RDMA));
    return created ? PEAL_OK : PEAL_ERR_SYSTEM;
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
    unsigned long long max_files = resources_limit(RLIMIT_NOFILE).rlim_max;
    if (chosen.max_clients + OWN_FILES > max_files) {
        log_line("the open-file limit, %llu, is too low for a mailbox of %u clients", max_files,
                 chosen.max_clients ? chosen.max_clients : 1);
        return PEAL_ERR_LIMIT;
    }

    peal_mailbox *mailbox = aligned_alloc(CACHE_LINE, sizeof *mailbox);
    if (!mailbox)
        return PEAL_ERR_MEMORY;
    *mailbox = (peal_mailbox){
        .find_doorbell = doorbell_scan_for(cpu_vector()),
        .spin_ns = spin_time(chosen.spin_ns),
        .linger_ns = linger_time(chosen.linger_ns),
        .flags = chosen.flags,
        .max_clients = chosen.max_clients ? chosen.max_clients : DEFAULT_MAX_CLIENTS,
        .max_message = chosen.max_message ? chosen.max_message : PEAL_MAILBOX_MAX_MESSAGE,
        .epoll = -1,
        .timer = -1,
        .doorbell_fd = -1,
        .spare_fd = -1,
        .local_listener = -1,
        .tcp_listener = -1,
    };
    mailbox->doorbell_page_size =
        sizeof(struct doorbell_page) + round_up(mailbox->max_clients, CACHE_LINE);
    peal_status status = fit_file_size_limit(mailbox, address, !chosen.max_message);
    if (status == PEAL_OK)
        status = make_tables(mailbox);
    if (status == PEAL_OK)
        status = open_listeners(mailbox, address);
    if (status == PEAL_OK)
        status = create_epoll_set(mailbox);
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
        server_epoll_ctl(mailbox, EPOLL_CTL_DEL, listener, 0);
    stream_close(listener);
}

peal_status peal_mailbox_close(peal_mailbox *mailbox)
{
    if (!mailbox)
        return PEAL_OK;
    stop_listening(mailbox, mailbox->local_listener);
    stop_listening(mailbox, mailbox->tcp_listener);
    while (mailbox->n_pending)
        server_end_pending(mailbox, LIST_FIRST(&mailbox->pending), PEAL_ERR_GONE);
    peal_status status = server_drop_all(mailbox);
    if (mailbox->rdma)
        rdma_close(mailbox->rdma);

    const int fds[] = {mailbox->epoll, mailbox->timer, mailbox->doorbell_fd, mailbox->spare_fd};
    for (size_t i = 0; i < COUNT_OF(fds); i++)
        descriptor_close(fds[i]);
    if (mailbox->doorbell_page) {
        /* Clients that send now try to wake us, and so learn that we have gone. Relaxed: it is a
         * hint. */
        atomic_store_explicit(&mailbox->doorbell_page->sleep_epoch, UINT32_MAX,
                              memory_order_relaxed);
        munmap(mailbox->doorbell_page, mailbox->doorbell_page_size);
    }
    if (mailbox->peers)
        munmap(mailbox->peers, mailbox->max_clients * sizeof(struct mailbox_peer));
    free(mailbox->large_copy);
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
    if (!mailbox->fd_is_polled) /* earlier receives set no sleep epoch, so force another */
        server_tick_within(mailbox, 1);
    mailbox->fd_is_polled = true;
    return mailbox->epoll;
}
