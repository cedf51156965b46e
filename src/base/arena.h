/* A first-fit allocator of offsets. It keeps its records outside the memory that it manages. It is
 * deterministic, so the same calls give the same offsets on every PE. Empty when zeroed. */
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

/* The offset at which `size` bytes, not 0, would go. The arena is unbounded, so the caller must
 * check that the result fits. */
size_t arena_find(const struct arena *arena, size_t size, size_t alignment);

/* How many bytes are free after a block that ends at `offset`; SIZE_MAX after the last block. */
size_t arena_room_at(const struct arena *arena, size_t offset);

/* Allocates a range, which must be free. */
void arena_take(struct arena *arena, size_t offset, size_t size);

/* The size of the block that starts at `offset`, or 0 if none does. */
size_t arena_size_of(const struct arena *arena, size_t offset);

/* The last block that starts at or before `offset`. Its size is 0 if there is none. */
struct extent arena_block_before(const struct arena *arena, size_t offset);

/* Frees the block that starts at `offset`. */
void arena_free(struct arena *arena, size_t offset);

void arena_clear(struct arena *arena);

#endif
