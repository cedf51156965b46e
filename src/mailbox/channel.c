#include "mailbox/channel.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mailbox/shelf.h"
#include "mailbox/system.h"

/* Until a long message comes, only this much of the spill areas is mapped. Growing a mapping needs
 * no descriptor, and whole ones would scatter thousands of clients over terabytes. */
static size_t stub_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t spill_size(const struct channel *channel)
{
    return 2 * spill_area_size(channel->max_message);
}

int channel_create_memory(size_t max_message)
{
    return sealed_memory("peal-mailbox", channel_memory_size(max_message));
}

static struct ring_end ring_at(char *place, size_t capacity)
{
    return (struct ring_end){.ring = (struct ring *)place, .capacity = capacity};
}

static void swap(struct ring_end *one, struct ring_end *other)
{
    struct ring_end was = *one;
    *one = *other;
    *other = was;
}

bool channel_open(struct channel *channel, enum side side, int fd, size_t slot, size_t max_message)
{
    int flags = fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    char *mapping = mmap(NULL, SPILL_START + stub_size(), PROT_READ | PROT_WRITE, flags, fd, 0);
    if (mapping == MAP_FAILED)
        return false;
    char *shelved = fd < 0 ? NULL : shelf_map(fd);
    size_t shift = slot % RINGS_SHIFTS * CACHE_LINE;
    char *front = (shelved ? shelved : mapping) + shift, *back = mapping + shift + FRONT_BYTES;
    char *quick = front + sizeof(struct control);
    char *mains[] = {[SIDE_CLIENT] = back, [SIDE_SERVER] = back + RING_BYTES};
    char *quicks[] = {[SIDE_CLIENT] = quick, [SIDE_SERVER] = quick + QUICK_BYTES};
    *channel = (struct channel){
        .in = ring_at(mains[!side], RING_CAPACITY),
        .out = ring_at(mains[side], RING_CAPACITY),
        .other_in = ring_at(quicks[!side], QUICK_CAPACITY),
        .other_out = ring_at(quicks[side], QUICK_CAPACITY),
        .control = (struct control *)front,
        .side = (uint8_t)side,
        .max_message = (uint32_t)max_message,
        .mapping = mapping,
        .shelved = shelved,
        .spill = mapping + SPILL_START,
    };
    if (fd >= 0) {
        swap(&channel->in, &channel->other_in);
        swap(&channel->out, &channel->other_out);
    }
    if (side == SIDE_SERVER)
        atomic_store_explicit(&channel->control->magic, PROTOCOL_MAGIC, memory_order_relaxed);
    return true;
}

void channel_close(struct channel *channel)
{
    munmap(channel->spill, channel->spill_mapped ? spill_size(channel) : stub_size());
    munmap(channel->mapping, SPILL_START);
    if (channel->shelved)
        shelf_unmap(channel->shelved);
}

char *channel_spill(struct channel *channel, enum side writer)
{
    if (!channel->spill_mapped) {
        char *whole = mremap(channel->spill, stub_size(), spill_size(channel), MREMAP_MAYMOVE);
        if (whole == MAP_FAILED)
            return NULL;
        madvise(whole, spill_size(channel), MADV_DONTDUMP); /* a core dump would touch it all */
        channel->spill = whole;
        channel->spill_mapped = true;
    }
    channel->spill_used = true;
    return channel->spill + (writer == SIDE_CLIENT ? 0 : spill_size(channel) / 2);
}

static uint64_t consumed_of(const struct ring_end *writer)
{
    /* Acquire pairs with ring_consume: the reader is done with the bytes. */
    return atomic_load_explicit(&writer->ring->consumed, memory_order_acquire);
}

static bool spill_is_free(const struct channel *channel)
{
    return is_quick(&channel->out) || consumed_of(&channel->out) >= channel->spill_until;
}

/* Acquire pairs with end_lease: we see the client's message, or the pages already freed. */
static bool take_lease(struct channel *channel, uint32_t purpose)
{
    uint32_t expected = LEASE_FREE;
    return atomic_compare_exchange_strong(&channel->control->lease, &expected, purpose);
}

static void end_lease(struct channel *channel)
{
    atomic_store_explicit(&channel->control->lease, LEASE_FREE, memory_order_release);
}

static peal_status reserve_long(struct channel *channel, size_t size, void **room)
{
    char *area = channel_spill(channel, channel->side);
    if (!area)
        return PEAL_ERR_MEMORY;
    if (spill_is_free(channel))
        channel->spill_top = 0;
    /* Room in the ring for a short message, which the commit may turn this into. */
    if (channel->spill_top + size > spill_size(channel) / 2 ||
        !ring_stage(&channel->out, SHORT_MAX))
        return PEAL_PENDING;
    if (channel->side == SIDE_CLIENT && !take_lease(channel, LEASE_WRITING))
        return PEAL_PENDING;
    *room = area + channel->spill_top;
    channel->reserving = true;
    channel->reserved = (uint32_t)size;
    return PEAL_OK;
}

static bool switch_rings(struct channel *channel)
{
    if (!ring_stage(&channel->out, 0))
        return false;
    ring_publish(&channel->out, 0, MESSAGE_SWITCH);
    swap(&channel->out, &channel->other_out);
    channel->small_run = 0;
    return true;
}

/* Asking whether the main ring is empty costs a cache miss, so a busy writer seldom asks. */
static bool may_be_quick_again(struct channel *channel, size_t size)
{
    channel->small_run = size <= QUICK_MAX ? (uint8_t)(channel->small_run + 1) : 0;
    return channel->small_run % 32 == 4 && !channel->link &&
           consumed_of(&channel->out) == channel->out.position &&
           quick_has_room(&channel->other_out, size);
}

peal_status channel_reserve_slowly(struct channel *channel, size_t size, void **room)
{
    if ((is_quick(&channel->out) || may_be_quick_again(channel, size)) && !switch_rings(channel))
        return PEAL_PENDING;
    return size > SHORT_MAX ? reserve_long(channel, size, room)
                            : channel_stage(channel, size, room);
}

void channel_commit_long(struct channel *channel, size_t size)
{
    /* Not staged again: room that a hostile reader took back would make that fail. */
    void *staged = ring_header_at(&channel->out, channel->out.position) + 1;
    size_t offset = channel->spill_top;
    const char *data = channel_spill(channel, channel->side) + offset;
    if (size <= SHORT_MAX) {
        memcpy(staged, data, size);
        ring_publish(&channel->out, size, MESSAGE_SHORT);
    } else {
        struct long_message *stand_in = staged;
        atomic_store_explicit(&stand_in->offset, (uint32_t)offset, memory_order_relaxed);
        atomic_store_explicit(&stand_in->size, (uint32_t)size, memory_order_relaxed);
        ring_publish(&channel->out, sizeof *stand_in, MESSAGE_LONG);
        channel->spill_top += round_up(size, CACHE_LINE);
        channel->spill_until = channel->out.position;
        if (channel->link)
            link_send_long(channel->link, offset, size);
    }
    if (channel->side == SIDE_CLIENT)
        end_lease(channel);
}

static peal_status peek_long(struct channel *channel, struct ring_message in, struct arrival *found)
{
    if (is_quick(&channel->in) || in.kind != MESSAGE_LONG || in.size != sizeof(struct long_message))
        return PEAL_ERR_PROTOCOL;
    struct long_message *stand_in = (struct long_message *)in.data;
    size_t offset = atomic_load_explicit(&stand_in->offset, memory_order_relaxed);
    size_t size = atomic_load_explicit(&stand_in->size, memory_order_relaxed);
    if (size <= SHORT_MAX || size > channel->max_message || offset % CACHE_LINE != 0 ||
        offset + size > spill_size(channel) / 2)
        return PEAL_ERR_PROTOCOL;
    if (channel->link && !link_has_long(channel->link, size))
        return PEAL_PENDING;
    const char *area = channel_spill(channel, !channel->side);
    if (!area)
        return PEAL_ERR_MEMORY;
    *found = (struct arrival){area + offset, size};
    return PEAL_OK;
}

/* A writer sends something between any two switches, so a second one here is nonsense. */
peal_status channel_peek_slowly(struct channel *channel, struct ring_message in,
                                struct arrival *found)
{
    if (in.kind == MESSAGE_SWITCH) {
        ring_consume(&channel->in, in.size);
        swap(&channel->in, &channel->other_in);
        enum ring_result result = ring_peek(&channel->in, &in);
        if (result != RING_MESSAGE)
            return result == RING_EMPTY ? PEAL_PENDING : PEAL_ERR_PROTOCOL;
    }
    return in.kind == MESSAGE_SHORT ? channel_take_short(channel, in, found)
                                    : peek_long(channel, in, found);
}

/* Nothing is read beyond what has arrived whole, so padding is passed one step at a time. */
peal_status channel_peek_link(struct channel *channel, struct arrival *found)
{
    for (struct ring_message in; link_has_message(channel->link);
         ring_consume(&channel->in, in.size)) {
        if (ring_look(&channel->in, &in) != RING_MESSAGE)
            return PEAL_ERR_PROTOCOL;
        if (in.kind != RING_PADDING)
            return in.kind == MESSAGE_SHORT ? channel_take_short(channel, in, found)
                                            : peek_long(channel, in, found);
    }
    link_flush(channel->link);
    return PEAL_PENDING;
}

/* A hostile reader could claim any number. */
uint64_t channel_taken(const struct channel *channel)
{
    return size_min(consumed_of(&channel->out), channel->out.position) +
           size_min(consumed_of(&channel->other_out), channel->other_out.position);
}

/* A reservation that came to nothing may have left padding or a switch. */
static bool holds_no_message(const struct ring_end *writer)
{
    struct ring_end reader = *writer;
    reader.position = consumed_of(writer) / CACHE_LINE * CACHE_LINE;
    for (struct ring_message in; reader.position < writer->position; ring_pass(&reader, in.size))
        if (ring_look(&reader, &in) != RING_MESSAGE ||
            (in.kind != RING_PADDING && in.kind != MESSAGE_SWITCH))
            return false;
    return true;
}

bool channel_is_all_taken(const struct channel *channel)
{
    return holds_no_message(&channel->out) && holds_no_message(&channel->other_out);
}

void channel_end(struct channel *channel)
{
    if (channel->link)
        link_send_end(channel->link);
    else /* Release pairs with channel_has_ended: the reader then sees every message. */
        atomic_store_explicit(&channel->control->ended[channel->side], 1, memory_order_release);
}

bool channel_has_ended(struct channel *channel)
{
    struct arrival unused;
    return atomic_load_explicit(&channel->control->ended[!channel->side], memory_order_acquire) &&
           channel_peek(channel, &unused) == PEAL_PENDING;
}

void channel_trim(struct channel *channel)
{
    bool used = channel->spill_used;
    channel->spill_used = false;
    if (!channel->spill_mapped || used || channel->reserving || !spill_is_free(channel) ||
        (channel->link && !link_is_quiet(channel->link)) || !take_lease(channel, LEASE_TRIMMING))
        return;
    struct arrival unused;
    if (channel_peek(channel, &unused) == PEAL_PENDING) {
        if (!channel->link)
            madvise(channel->spill, spill_size(channel), MADV_REMOVE);
        channel->spill_mapped =
            mremap(channel->spill, spill_size(channel), stub_size(), 0) == MAP_FAILED;
    }
    end_lease(channel);
    atomic_thread_fence(memory_order_seq_cst); /* pairs with channel_wish: it may await the lease */
}

void channel_discard(struct channel *channel, bool keep_replies)
{
    if (channel->spill_mapped)
        madvise(channel->spill, spill_size(channel) / (keep_replies ? 2 : 1), MADV_REMOVE);
    if (!keep_replies)
        madvise(channel->mapping, SPILL_START, MADV_REMOVE);
}

/* An honest writer changes the word where the next header goes only by publishing that header. */
bool channel_audit(struct channel *channel)
{
    if (channel->link)
        return true;
    const struct ring_end *in = &channel->in;
    uint64_t word = atomic_load_explicit(ring_header_at(in, in->position), memory_order_relaxed);
    bool scribbled = channel_consumed(channel) == channel->audited_position &&
                     word != channel->audited_word && word >> 32 != ring_stamp(in->position);
    channel->audited_position = channel_consumed(channel);
    channel->audited_word = word;
    return !scribbled &&
           channel->out.position - consumed_of(&channel->out) <= channel->out.capacity &&
           atomic_load_explicit(&channel->control->magic, memory_order_relaxed) == PROTOCOL_MAGIC;
}
