#include "core/message.h"

#include "base/log.h"
#include "base/wait.h"
#include "launch/launch.h"
#include "transport/hosts.h"

typedef void message_handler(struct buffer *message);
static message_handler *_Atomic handlers[MESSAGE_KINDS];

void message_handle(enum message_kind kind, message_handler *handler)
{
    atomic_store_explicit(&handlers[kind], handler, memory_order_release);
}

void message_reject(const struct buffer *message, const char *what)
{
    log_fatal("rejected a malformed %s from PE %d", what, message->pe);
}

static void deliver(struct buffer *message)
{
    message_handler *handler = NULL;
    if (message->kind < MESSAGE_KINDS)
        handler = atomic_load_explicit(&handlers[message->kind], memory_order_acquire);
    if (!handler)
        message_reject(message, "message");
    handler(message);
}

static const struct transport *transport_to(int pe)
{
    (void)pe;
    return &shm_transport;
}

void message_send(int pe, enum message_kind kind, struct buffer *message)
{
    message->pe = pe;
    message->kind = kind;
    transport_to(pe)->send(message);
}

bool message_held_back(int pe)
{
    return transport_to(pe)->holds_back(pe);
}

bool message_any_held_back(void)
{
    for (int place = 0; place < hosts.n_mates; place++)
        if (shm_transport.holds_back(hosts.mates[place]))
            return true;
    return false;
}

bool message_progress(bool thorough)
{
    bool moved = shm_transport.progress(thorough);
    if (moved)
        wait_notify(); /* we may have handled what another thread sleeps for */
    return moved;
}

static void before_sleep(void)
{
    if (!launch_alive())
        log_fatal("the launcher has gone");
}

void messages_open(void)
{
    if (hosts.count > 1)
        log_fatal("this job spans %d hosts, and this build of Peal runs on one", hosts.count);
    shm_transport.open(deliver);
    wait_attach(&(struct wait_hooks){message_progress, before_sleep, shm_bell(), hosts.crowded});
}

void messages_close(void)
{
    shm_transport.close();
}
