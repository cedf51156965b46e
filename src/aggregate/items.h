/* Runs of a container's items in a batch, and how to read them.
 *
 * Such a run has one record. Its leading word is the endpoint that sent the items, and its payload
 * is the items, with no padding. If their sizes vary, each follows its size in 2 bytes. On the way
 * to a relay, each follows a `struct relayed_item` instead, whether or not sizes vary. */
#ifndef PEAL_AGGREGATE_ITEMS_H
#define PEAL_AGGREGATE_ITEMS_H

#include "aggregate/container.h"

/* Whether the run names a container, one of its tags and an endpoint. */
bool items_are_addressed(const struct records *run);

/* Whether the run is addressed and, unless it is relayed, consists of whole items. It then notes
 * their count in the high half of the leading word, which saves reading the sizes twice. */
bool items_check(const struct records *run, bool relayed);

/* How many items the run has, as far as it is well formed. */
uint64_t items_count(const struct records *run, bool relayed);

/* Counts for the report a run that this PE is sending to `endpoint`, a relay or the owner. */
void items_add_stats(const struct records *run, uint32_t endpoint, bool relayed);

/* ---- For a run that is addressed ---- */

static inline const struct container *items_container(const struct records *run)
{
    return container_at(items_key_handle(run->key));
}

static inline size_t items_item_size(const struct records *run)
{
    return items_container(run)->item_sizes[items_key_tag(run->key)];
}

/* Reads a run piece by piece. A piece is one item if sizes vary, and otherwise one or more. */
struct pieces {
    unsigned char *next, *end;
    size_t item_size;
    bool relayed;
    const unsigned char *bytes; /* these three describe the last piece that was read */
    size_t size;
    uint32_t row;
};

static inline struct pieces pieces_of(const struct records *run, bool relayed)
{
    unsigned char *first = (unsigned char *)(run->first + 1);
    return (struct pieces){first, first + run->payload_size, items_item_size(run),
                           .relayed = relayed};
}

/* False at the end of the run, or at a malformed piece, which is then not stepped past. */
ALWAYS_INLINE bool pieces_next(struct pieces *self)
{
    bool varies = self->item_size == ITEM_SIZE_VARIES;
    struct relayed_item header = {0, (uint16_t)(self->end - self->next)};
    size_t left = (size_t)(self->end - self->next),
           before = item_prefix_size(self->relayed, varies);
    if (!left || left < before)
        return false;
    if (self->relayed)
        memcpy(&header, self->next, sizeof header);
    else if (varies)
        memcpy(&header.size, self->next, sizeof header.size);
    if (header.size > left - before || (before && header.size > ITEM_MAX))
        return false;
    if (!varies && header.size != self->item_size &&
        (!header.size || header.size % self->item_size))
        return false;
    self->bytes = self->next + before;
    self->size = header.size;
    self->row = header.row;
    self->next += before + header.size;
    return true;
}

ALWAYS_INLINE size_t pieces_last_count(const struct pieces *self)
{
    return self->item_size == ITEM_SIZE_VARIES ? 1 : self->size / self->item_size;
}

ALWAYS_INLINE size_t pieces_count_rest(struct pieces *pieces)
{
    size_t count = 0;
    while (pieces_next(pieces))
        count += pieces_last_count(pieces);
    return count;
}

#endif
