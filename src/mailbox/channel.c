#include "mailbox/channel.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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
    return sealed_memory("peal-mailbox", SPILL_START + 2 * spill_area_size(max_message));
}

static char *map(int fd, size_t size, size_t offset)
{
    int flags = fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, fd, fd < 0 ? 0 : (off_t)offset);
    return memory == MAP_FAILED ? NULL : memory;
}

bool channel_open(struct channel *channel, enum side side, int fd, size_t max_message)
{
    char *rings = map(fd, RINGS_BYTES, 0);
    char *spill = rings ? map(fd, stub_size(), SPILL_START) : NULL;
    if (!spill) {
        if (rings)
            munmap(rings, RINGS_BYTES);
        return false;
    }
    madvise(spill, stub_size(), MADV_DONTDUMP); /* a core dump would touch it all */
    struct control *control = (struct control *)(rings + RING_BYTES);
    struct ring_end requests = {.ring = (struct ring *)rings, .capacity = RING_CAPACITY};
    struct ring_end replies = {.ring = (struct ring *)(control + 1), .capacity = RING_CAPACITY};
    *channel = (struct channel){
        .in = side == SIDE_SERVER ? requests : replies,
        .out = side == SIDE_SERVER ? replies : requests,
        .control = control,
        .side = side,
        .max_message = (uint32_t)max_message,
        .spill = spill,
    };
    if (side == SIDE_SERVER)
        atomic_store_explicit(&control->magic, PROTOCOL_MAGIC, memory_order_relaxed);
    return true;
}

void channel_close(struct channel *channel)
{
    munmap((char *)channel->control - RING_BYTES, RINGS_BYTES);
    munmap(channel->spill, channel->spill_mapped ? spill_size(channel) : stub_size());
}

char *channel_spill(struct channel *channel, enum side writer)
{
    if (!channel->spill_mapped) {
        char *whole = mremap(channel->spill, stub_size(), spill_size(channel), MREMAP_MAYMOVE);
        if (whole == MAP_FAILED)
            return NULL;
        channel->spill = whole;
        channel->spill_mapped = true;
    }
    channel->spill_used = true;
    return channel->spill + (writer == SIDE_CLIENT ? 0 : spill_size(channel) / 2);
}

static bool spill_is_free(const struct channel *channel)
{
    /* Acquire pairs with ring_consume: the reader is done with the bytes. */
    return atomic_load_explicit(&channel->out.ring->consumed, memory_order_acquire) >=
           channel->spill_until;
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

peal_status channel_reserve_long(struct channel *channel, size_t size, void **room)
{
    char *area = channel_spill(channel, channel->side);
    if (!area)
        return PEAL_ERR_MEMORY;
    if (spill_is_free(channel))
        channel->spill_top = 0;
    /* Room in the ring for a short message, which the commit may turn this into. */
    if (channel->spill_top + size > spill_size(channel) / 2 || !ring_stage(&channel->out, SHORT_MAX))
        return PEAL_PENDING;
    if (channel->side == SIDE_CLIENT && !take_lease(channel, LEASE_WRITING))
        return PEAL_PENDING;
    *room = area + channel->spill_top;
    channel->reserving = true;
    channel->reserved = (uint32_t)size;
    return PEAL_OK;
}

void channel_commit_long(struct channel *channel, size_t size)
{
    /* Not staged again: room that a hostile reader took back would make that fail. */
    void *staged = channel->out.ring->data + channel->out.position % RING_CAPACITY + RING_HEADER;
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

peal_status channel_peek_long(struct channel *channel, struct ring_message in, struct arrival *found)
{
    if (in.kind != MESSAGE_LONG || in.size != sizeof(struct long_message))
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
}

/* An honest writer changes the word where the next header goes only by publishing that header. */
bool channel_audit(struct channel *channel)
{
    if (channel->link)
        return true;
    uint64_t position = channel->in.position;
    const unsigned char *next = channel->in.ring->data + position % RING_CAPACITY;
    uint64_t word = atomic_load_explicit((_Atomic uint64_t *)next, memory_order_acquire);
    bool changed = position == channel->audited_position && word != channel->audited_word;
    channel->audited_position = position;
    channel->audited_word = word;

    struct ring_message unused;
    if (changed && ring_peek(&channel->in, &unused) == RING_EMPTY &&
        channel->in.position == position)
        return false;
    uint64_t consumed = atomic_load_explicit(&channel->out.ring->consumed, memory_order_relaxed);
    return channel->out.position - consumed <= RING_CAPACITY &&
           atomic_load_explicit(&channel->control->magic, memory_order_relaxed) == PROTOCOL_MAGIC;
}
