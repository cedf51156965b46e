/* First-fit allocation of offsets. Its records lie outside the memory it manages, and the same
 * calls give the same offsets on every PE. Empty when zeroed. */
#ifndef PEAL_BASE_ARENA_H
#define PEAL_BASE_ARENA_H

#include <stddef.h>

struct extent {
    size_t offset, size;
};

/* Sorted by offset. */
struct extents {
    struct extent *at;
    size_t count, capacity;
};

struct arena {
    struct extents used, holes;
    size_t top; /* everything from here on is free */
};

/* Where `size` bytes, not 0, would go. The arena has no end: the caller checks the result. */
size_t arena_find(const struct arena *arena, size_t size, size_t alignment);

/* How many bytes are free from `offset` on, which ends a block; SIZE_MAX at the top. */
size_t arena_room_at(const struct arena *arena, size_t offset);

/* Makes a free range a block. */
void arena_take(struct arena *arena, size_t offset, size_t size);

/* The size of the block that starts at `offset`, or 0 if none does. */
size_t arena_size_of(const struct arena *arena, size_t offset);

/* The last block that starts at or before `offset`; of no size if there is none. */
struct extent arena_block_before(const struct arena *arena, size_t offset);

/* Frees the block that starts at `offset`. */
void arena_free(struct arena *arena, size_t offset);

void arena_clear(struct arena *arena);

#endif
