#include "mailbox/channel_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include "mailbox/dense_map.h"

/* Until a large message comes, only this much of the areas is mapped. A mapping can be grown
 * without its descriptor, and whole ones would scatter thousands of clients over terabytes. */
static size_t stub_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t both_areas_size(const struct channel *channel)
{
    return 2 * large_area_size(channel->max_message);
}

static struct ring_end ring_at(char *place, size_t capacity)
{
    return (struct ring_end){.ring = (struct ring *)place, .capacity = capacity};
}

bool channel_open(struct channel *channel, enum side side, int fd, size_t slot, size_t max_message)
{
    int flags = fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    char *mapping =
        mmap(NULL, LARGE_AREAS_START + stub_size(), PROT_READ | PROT_WRITE, flags, fd, 0);
    if (mapping == MAP_FAILED)
        return false;
    char *dense_page = fd < 0 ? NULL : dense_map_page(fd);
    size_t shift = slot % RINGS_SHIFTS * CACHE_LINE;
    char *hot = (dense_page ? dense_page : mapping) + shift, *rest = mapping + shift + HOT_BYTES;
    struct ring_end main_rings[] = {[SIDE_CLIENT] = ring_at(rest, RING_CAPACITY),
                                    [SIDE_SERVER] = ring_at(rest + RING_BYTES, RING_CAPACITY)};
    char *small = hot + sizeof(struct channel_control);
    struct ring_end small_rings[] = {[SIDE_CLIENT] = ring_at(small, SMALL_RING_CAPACITY),
                                     [SIDE_SERVER] =
                                         ring_at(small + SMALL_RING_BYTES, SMALL_RING_CAPACITY)};
    struct ring_end *first = fd < 0 ? main_rings : small_rings,
                    *other = fd < 0 ? small_rings : main_rings;
    *channel = (struct channel){
        .in = first[!side],
        .out = first[side],
        .other_in = other[!side],
        .other_out = other[side],
        .control = (struct channel_control *)hot,
        .side = (uint8_t)side,
        .max_message = (uint32_t)max_message,
        .mapping = mapping,
        .dense_page = dense_page,
        .large_areas = mapping + LARGE_AREAS_START,
    };
    if (side == SIDE_SERVER) /* relaxed: only channel_audit reads it */
        atomic_store_explicit(&channel->control->magic, PROTOCOL_MAGIC, memory_order_relaxed);
    return true;
}

void channel_close(struct channel *channel)
{
    munmap(channel->large_areas, channel->large_mapped ? both_areas_size(channel) : stub_size());
    munmap(channel->mapping, LARGE_AREAS_START);
    if (channel->dense_page)
        dense_unmap_page(channel->dense_page);
}

char *channel_large_area(struct channel *channel, enum side writer)
{
    if (!channel->large_mapped) {
        char *whole =
            mremap(channel->large_areas, stub_size(), both_areas_size(channel), MREMAP_MAYMOVE);
        if (whole == MAP_FAILED)
            return NULL;
        /* A core dump would give every page memory. */
        madvise(whole, both_areas_size(channel), MADV_DONTDUMP);
        channel->large_areas = whole;
        channel->large_mapped = true;
    }
    channel->large_used = true;
    return channel->large_areas + (writer == SIDE_CLIENT ? 0 : both_areas_size(channel) / 2);
}

void channel_unmap_areas(struct channel *channel)
{
    if (!channel->link)
        madvise(channel->large_areas, both_areas_size(channel), MADV_REMOVE);
    channel->large_mapped =
        mremap(channel->large_areas, both_areas_size(channel), stub_size(), 0) == MAP_FAILED;
}

void channel_discard(struct channel *channel, bool keep_replies)
{
    if (channel->large_mapped)
        madvise(channel->large_areas, both_areas_size(channel) / (keep_replies ? 2 : 1),
                MADV_REMOVE);
    if (!keep_replies)
        madvise(channel->mapping, LARGE_AREAS_START, MADV_REMOVE);
}
