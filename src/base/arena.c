#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"

static size_t end_of(struct extent extent)
{
    return extent.offset + extent.size;
}

/* The first extent that ends after `offset`. */
static size_t search(const struct extents *list, size_t offset)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (end_of(list->at[middle]) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t size_starting_at(const struct extents *list, size_t offset)
{
    size_t i = search(list, offset);
    return i < list->count && list->at[i].offset == offset ? list->at[i].size : 0;
}

static void insert(struct extents *list, size_t offset, size_t end)
{
    if (offset == end)
        return;
    if (list->count == list->capacity) {
        list->capacity = size_max(16, 2 * list->capacity);
        list->at = must_realloc(list->at, list->capacity * sizeof *list->at);
    }
    size_t i = search(list, offset);
    memmove(&list->at[i + 1], &list->at[i], (list->count++ - i) * sizeof *list->at);
    list->at[i] = (struct extent){offset, end - offset};
}

static struct extent extract(struct extents *list, size_t i)
{
    struct extent extent = list->at[i];
    memmove(&list->at[i], &list->at[i + 1], (--list->count - i) * sizeof *list->at);
    return extent;
}

size_t arena_find(const struct arena *arena, size_t size, size_t alignment)
{
    for (size_t i = 0; i < arena->holes.count; i++) {
        struct extent hole = arena->holes.at[i];
        size_t offset = round_up(hole.offset, alignment);
        if (offset < end_of(hole) && size <= end_of(hole) - offset)
            return offset;
    }
    return round_up(arena->top, alignment);
}

size_t arena_room_at(const struct arena *arena, size_t offset)
{
    return offset >= arena->top ? SIZE_MAX : size_starting_at(&arena->holes, offset);
}

void arena_take(struct arena *arena, size_t offset, size_t size)
{
    if (offset >= arena->top) {
        insert(&arena->holes, arena->top, offset);
        arena->top = offset + size;
    } else {
        struct extent hole = extract(&arena->holes, search(&arena->holes, offset));
        insert(&arena->holes, hole.offset, offset);
        insert(&arena->holes, offset + size, end_of(hole));
    }
    insert(&arena->used, offset, offset + size);
}

size_t arena_size_of(const struct arena *arena, size_t offset)
{
    return size_starting_at(&arena->used, offset);
}

struct extent arena_block_before(const struct arena *arena, size_t offset)
{
    const struct extents *used = &arena->used;
    size_t i = search(used, offset);
    if (i < used->count && used->at[i].offset <= offset)
        return used->at[i];
    return i ? used->at[i - 1] : (struct extent){0};
}

void arena_free(struct arena *arena, size_t offset)
{
    struct extents *holes = &arena->holes;
    size_t end = end_of(extract(&arena->used, search(&arena->used, offset)));
    size_t next = search(holes, offset);
    if (next < holes->count && holes->at[next].offset == end)
        end = end_of(extract(holes, next));
    if (next > 0 && end_of(holes->at[next - 1]) == offset)
        offset = extract(holes, next - 1).offset;
    if (end == arena->top)
        arena->top = offset;
    else
        insert(holes, offset, end);
}

void arena_clear(struct arena *arena)
{
    free(arena->used.at);
    free(arena->holes.at);
    *arena = (struct arena){0};
}
