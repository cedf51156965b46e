#include "progress/message.h"

#include "base/log.h"
#include "transport/topology.h"

atomic_bool message_network_is_open;
THREAD_LOCAL bool message_network_closed_here;

static const struct transport *transport_to(int pe)
{
    return topology()->local_rank_of[pe] >= 0 ? &shm_transport : &ucx_transport;
}

void message_send(int pe, enum message_kind kind, struct buffer *message)
{
    if (UNLIKELY(topology()->local_rank_of[pe] < 0 &&
                 !atomic_load_explicit(&message_network_is_open, memory_order_acquire))) {
        if (message_network_closed_here)
            log_fatal("cannot reach PE %d: this PE has left the job and is exiting", pe);
        buffer_put(message); /* another thread is ending the process */
        return;
    }
    message->pe = pe;
    message->kind = kind;
    transport_to(pe)->send(message);
}

void message_send_with_tail(int pe, enum message_kind kind, struct buffer *message,
                            const void *tail, size_t size)
{
    message->pe = pe;
    message->kind = kind;
    ucx_transport.send_with_tail(message, tail, size);
}

bool message_held_back(int pe)
{
    return transport_to(pe)->holds_back(pe);
}

bool message_any_held_back(void)
{
    for (int rank = 0; rank < topology()->n_local; rank++)
        if (shm_transport.holds_back(topology()->local_pes[rank]))
            return true;
    return false;
}

void message_reject(const struct buffer *message, const char *what)
{
    log_fatal("rejected a malformed %s from PE %d", what, message->pe);
}

#ifdef __SANITIZE_THREAD__
void message_show_order(void)
{
    static atomic_uint order;
    atomic_fetch_add_explicit(&order, 1, memory_order_acq_rel); /* pairs with every other call */
}
#endif
