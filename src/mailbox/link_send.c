/* A link's outward half: frames for what is new in the ring, the spill area and our own reading. */
#include "mailbox/link.h"

#include <time.h>

#include "mailbox/link_state.h"

static void post(struct link *link, struct frame frame, const void *data)
{
    frame.consumed = link->reported = link->channel->in.position;
    if (link->on_rdma && frame.kind != FRAME_END)
        rdma_post(link, frame, data);
    else
        tcp_post(link, frame, data);
}

static void post_ring(struct link *link)
{
    while (link->sent != link->committed) {
        size_t offset = link->sent % RING_CAPACITY;
        size_t size = size_min(link->committed - link->sent, RING_CAPACITY - offset);
        struct frame frame = {FRAME_RING, (uint32_t)size, link->sent, link->committed, 0};
        link->sent += size;
        post(link, frame, link->channel->out.ring->data + offset);
    }
}

/* While the socket is full nothing is added, so a peer that never reads cannot make the queue grow.
 * link_poll comes back here when the queue has emptied. */
void link_report(struct link *link)
{
    if (link->tcp.first_unsent)
        return;
    post_ring(link);
    uint64_t throttled_at =
        atomic_load_explicit(&link->channel->control->throttled_at, memory_order_relaxed);
    if (link->server.doorbell && throttled_at != link->throttle_reported) {
        link->throttle_reported = throttled_at;
        post(link, (struct frame){.kind = FRAME_THROTTLED, .from = throttled_at}, NULL);
    }
    if (link->reported != link->channel->in.position)
        post(link, (struct frame){.kind = FRAME_RING}, NULL);
}

bool link_send(struct link *link)
{
    link->committed = link->channel->out.position;
    link_report(link);
    return !link->tcp.reset && link->status == PEAL_OK;
}

void link_send_large(struct link *link, size_t offset, size_t size)
{
    link->large_sent += size;
    post(link, (struct frame){FRAME_LARGE, (uint32_t)size, offset, link->large_sent, 0},
         channel_large_area(link->channel, link->channel->side) + offset);
}

void link_send_end(struct link *link)
{
    post(link, (struct frame){.kind = FRAME_END, .from = link->sent, .until = link->large_sent},
         NULL);
    link_flush(link);
}

bool link_is_sending(const struct link *link)
{
    return link->tcp.first_unsent || (link->endpoint && rdma_is_sending(link->endpoint));
}

bool link_is_cut_off(const struct link *link)
{
    return link->tcp.reset || (link->status != PEAL_OK && link->tcp.first_unsent);
}

/* A sender that is closing waits only for a reader that it sees advance. So one with messages
 * still to read reports each time that the coarse clock moves, every few milliseconds. */
static bool slow_report_is_due(struct link *link)
{
    struct timespec coarse;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &coarse);
    uint64_t now = (uint64_t)coarse.tv_sec * SECOND + (uint64_t)coarse.tv_nsec;
    bool due = now != link->reported_at && link_has_message(link);
    if (due)
        link->reported_at = now;
    return due;
}

/* A writer that finds no room has filled more than half the ring, or waits for its spill area to
 * empty. Otherwise the news can wait for a message that goes that way. */
void link_consumed(struct link *link, size_t large_size)
{
    link->large_consumed += large_size;
    uint64_t unreported = link->channel->in.position - link->reported;
    if (large_size || unreported >= RING_CAPACITY / 4 || slow_report_is_due(link))
        link_report(link);
}
