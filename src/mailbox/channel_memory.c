#include "mailbox/channel_memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mailbox/process.h"

/* ---- The dense page map ----
 *
 * It maps the first pages of many clients' files side by side. With thousands of clients, each
 * one's page misses the TLB, and the page walk is cheap only if their page-table entries share
 * cache lines. */

#define BLOCK_PAGES 512
#define PRIVATE_MEMORY (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

/* Pages that are reserved for good and now map nothing. The array has room for every reserved page.
 * Guarded by mailbox_lock. */
static char **vacant;
static size_t n_vacant, n_reserved;

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void reserve_block(void)
{
    char **longer = realloc(vacant, (n_reserved + BLOCK_PAGES) * sizeof *vacant);
    if (!longer)
        return;
    vacant = longer;
    char *block = mmap(NULL, BLOCK_PAGES * page_size(), PROT_NONE, PRIVATE_MEMORY, -1, 0);
    if (block == MAP_FAILED)
        return;
    n_reserved += BLOCK_PAGES;
    for (size_t i = BLOCK_PAGES; i-- > 0;)
        vacant[n_vacant++] = block + i * page_size();
}

/* A MAP_FIXED that fails may leave a hole that other code could map, so that page is not reused. */
static char *dense_map_page(int fd)
{
    mailbox_lock();
    if (n_vacant == 0)
        reserve_block();
    char *page = n_vacant ? vacant[--n_vacant] : NULL;
    mailbox_unlock();
    int flags = MAP_SHARED | MAP_FIXED;
    return page && mmap(page, page_size(), PROT_READ | PROT_WRITE, flags, fd, 0) == page ? page
                                                                                         : NULL;
}

static void dense_unmap_page(char *page)
{
    if (mmap(page, page_size(), PROT_NONE, PRIVATE_MEMORY | MAP_FIXED, -1, 0) != page)
        return;
    mailbox_lock();
    vacant[n_vacant++] = page;
    mailbox_unlock();
}

/* ---- Channels ---- */

static size_t both_areas_size(const struct channel *channel)
{
    return 2 * large_area_size(channel->max_message);
}

static struct ring_end ring_at(char *place, size_t capacity)
{
    return (struct ring_end){.ring = (struct ring *)place, .capacity = capacity};
}

/* Until a large message comes, only one page of the areas is mapped. A mapping can be grown without
 * its descriptor, and whole ones would scatter thousands of clients over terabytes. */
bool channel_open(struct channel *channel, enum side side, int fd, size_t slot, size_t max_message)
{
    int flags = fd < 0 ? PRIVATE_MEMORY : MAP_SHARED;
    char *mapping =
        mmap(NULL, LARGE_AREAS_START + page_size(), PROT_READ | PROT_WRITE, flags, fd, 0);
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
    munmap(channel->large_areas, channel->large_mapped ? both_areas_size(channel) : page_size());
    munmap(channel->mapping, LARGE_AREAS_START);
    if (channel->dense_page)
        dense_unmap_page(channel->dense_page);
}

char *channel_large_area(struct channel *channel, enum side writer)
{
    if (!channel->large_mapped) {
        char *whole =
            mremap(channel->large_areas, page_size(), both_areas_size(channel), MREMAP_MAYMOVE);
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
        mremap(channel->large_areas, both_areas_size(channel), page_size(), 0) == MAP_FAILED;
}

void channel_discard(struct channel *channel, bool keep_replies)
{
    if (channel->large_mapped)
        madvise(channel->large_areas, both_areas_size(channel) / (keep_replies ? 2 : 1),
                MADV_REMOVE);
    if (!keep_replies)
        madvise(channel->mapping, LARGE_AREAS_START, MADV_REMOVE);
}
