#include "transport/direct.h"

#include <stdlib.h>

#include "base/log.h"
#include "transport/ucx_peers.h"

/* A ping waits behind this much, so it must cross a slow link well within the link time-out. */
#define MAX_BYTES ((size_t)16 << 20)
#define MAX_TRANSFERS 256

struct direct_window {
    struct direct_window *next;
    struct ucx_peer *peer;
    struct ucp_rkey *key;
};

struct registration {
    struct registration *next;
    struct ucx_registration memory;
};

struct transfer {
    struct ucx_request request;
    struct ucx_peer *peer;
    size_t cost; /* against MAX_BYTES */
    atomic_size_t *pending;
};

static struct direct_window *windows;
static struct registration *registrations;
static atomic_size_t bytes_in_flight; /* relaxed, since it is only a throttle */

static const void *direct_expose(void *base, size_t size, size_t *key_size)
{
    struct ucx_registration memory;
    lock_acquire(&ucx_peers.lock);
    ucx_check(ucx.register_memory(&ucx_peers.worker, base, size, &memory), "make a key");
    if (memory.key) {
        struct registration *added = must_calloc(1, sizeof *added);
        *added = (struct registration){registrations, memory};
        registrations = added;
        *key_size = memory.key_size;
    }
    lock_release(&ucx_peers.lock);
    return memory.key;
}

static struct direct_window *direct_attach(int pe, const void *key)
{
    struct direct_window *window = must_calloc(1, sizeof *window);
    lock_acquire(&ucx_peers.lock);
    *window = (struct direct_window){.next = windows, .peer = ucx_peer_connected(pe)};
    ucx_check(ucx.unpack_key(&window->peer->endpoint, key, &window->key), "use a PE's key");
    windows = window;
    lock_release(&ucx_peers.lock);
    return window;
}

void ucx_direct_close(void)
{
    for (struct direct_window *window; (window = windows); free(window)) {
        windows = window->next;
        ucx.destroy_key(window->key);
    }
    for (struct registration *registration; (registration = registrations); free(registration)) {
        registrations = registration->next;
        ucx.unregister_memory(&ucx_peers.worker, &registration->memory);
    }
}

/* An immediate error is left to the function that started the transfer. */
static void on_done(struct ucx_request *request, const char *error, bool immediate)
{
    struct transfer *transfer = (struct transfer *)request;
    if (!immediate) {
        ucx_check_peer(error, transfer->peer->pe);
        ucx_peers.transfer_completed = true;
        transfer->peer->silent_ticks = 0;
    }
    atomic_fetch_sub_explicit(&bytes_in_flight, transfer->cost, memory_order_relaxed);
    /* Release pairs with the waiter's load of the counter: it may then use the local buffer. */
    if (transfer->pending)
        atomic_fetch_sub_explicit(transfer->pending, 1, memory_order_release);
    free(transfer);
}

static struct ucx_request *new_transfer(struct ucx_peer *peer, size_t size, atomic_size_t *pending)
{
    struct transfer *transfer = must_calloc(1, sizeof *transfer);
    *transfer = (struct transfer){.request.done = on_done,
                                  .peer = peer,
                                  .cost = size_max(size, MAX_BYTES / MAX_TRANSFERS),
                                  .pending = pending};
    atomic_fetch_add_explicit(&bytes_in_flight, transfer->cost, memory_order_relaxed);
    if (pending) /* relaxed: the lock orders this before the decrement */
        atomic_fetch_add_explicit(pending, 1, memory_order_relaxed);
    return &transfer->request;
}

static bool direct_put(struct direct_window *window, uint64_t address, const void *source,
                       size_t size, atomic_size_t *pending)
{
    struct ucx_request *request = new_transfer(window->peer, size, pending);
    struct ucx_remote target = {&window->peer->endpoint, window->key, address};
    lock_acquire(&ucx_peers.lock);
    const char *error = ucx.put(target, source, size, request);
    lock_release(&ucx_peers.lock);
    return !error;
}

static bool direct_get(struct direct_window *window, uint64_t address, void *target, size_t size,
                       atomic_size_t *pending)
{
    struct ucx_request *request = new_transfer(window->peer, size, pending);
    struct ucx_remote source = {&window->peer->endpoint, window->key, address};
    lock_acquire(&ucx_peers.lock);
    const char *error = ucx.get(target, source, size, request);
    lock_release(&ucx_peers.lock);
    return !error;
}

static void direct_flush(int pe, atomic_size_t *pending)
{
    lock_acquire(&ucx_peers.lock);
    struct ucx_peer *peer = ucx_peer_connected(pe);
    ucx_check_peer(ucx.flush(&peer->endpoint, new_transfer(peer, 0, pending)), pe);
    lock_release(&ucx_peers.lock);
}

static bool direct_is_full(void)
{
    return atomic_load_explicit(&bytes_in_flight, memory_order_relaxed) >= MAX_BYTES;
}

const struct direct ucx_direct = {
    .expose = direct_expose,
    .attach = direct_attach,
    .put = direct_put,
    .get = direct_get,
    .flush = direct_flush,
    .is_full = direct_is_full,
};
