#include "aggregate/sender.h"

#include "aggregate/receive.h"
#include "memory/bounds.h"
#include "progress/progress.h"

/* All of a group's cursors are advanced before any item is written, for the reason given at GROUP
 * in batch/columns.c. */
#define GROUP 8

struct sender sender_open(const char *routine, int number, uint32_t handle, unsigned tag)
{
    struct context *context = &engine.contexts[number];
    bool entered = context_enter(routine, context);
    return (struct sender){.routine = routine,
                           .context = context,
                           .key = items_key(handle, tag) | (bounds_enabled() ? KEY_CHECKED : 0),
                           .sent = context->sent,
                           .varies = container_at(handle)->item_sizes[tag] == ITEM_SIZE_VARIES,
                           .entered = entered};
}

void sender_pace(struct sender *sender)
{
    if (sender->context->sent == sender->sent || progress_in_handler())
        return;
    context_make_room(sender->routine, sender->context);
    sender->sent = sender->context->sent;
}

void sender_close(struct sender *sender)
{
    sender_pace(sender);
    if (sender->entered)
        context_leave(sender->routine, sender->context);
}

/* The items that are still to be sent. */
struct scatter {
    const uint32_t *endpoints;
    const char *heads, *tails;
    size_t count;
};

struct shape {
    size_t head, tail;
};

ALWAYS_INLINE void write_item(unsigned char *item, const struct scatter *rest, size_t i,
                              struct shape shape)
{
    item_copy(item, rest->heads + i * shape.head, shape.head);
    if (shape.tail)
        item_copy(item + shape.head, rest->tails + i * shape.tail, shape.tail);
}

ALWAYS_INLINE void step(struct scatter *rest, size_t count, struct shape shape)
{
    rest->endpoints += count;
    rest->heads += count * shape.head;
    if (shape.tail)
        rest->tails += count * shape.tail;
    rest->count -= count;
}

/* With direct routes, a copy of each endpoint's cursor, and the last address at which an item fits.
 * An endpoint that has no open run with this key has no room. So the loop tests nothing else. */
struct cursors {
    intptr_t next[MAX_DIRECT_ENDPOINTS], last[MAX_DIRECT_ENDPOINTS];
};

static void cursors_load(struct cursors *cursors, const struct sender *sender, size_t size)
{
    const struct send_buffer *sendbuf = items_buffer_to(sender->context, 0, sender->key);
    for (uint32_t to = 0; to < engine.n_endpoints; to++, sendbuf += BUFFERS_PER_HOP) {
        cursors->next[to] = (intptr_t)sendbuf->writer.cursor;
        cursors->last[to] = sendbuf->writer.key == sender->key
                                ? (intptr_t)sendbuf->writer.end - (intptr_t)size
                                : -1;
    }
}

static void cursors_store(const struct cursors *cursors, const struct sender *sender)
{
    struct send_buffer *sendbuf = items_buffer_to(sender->context, 0, sender->key);
    for (uint32_t to = 0; to < engine.n_endpoints; to++, sendbuf += BUFFERS_PER_HOP)
        sendbuf->writer.cursor = (unsigned char *)cursors->next[to]; // NOLINT(*-no-int-to-ptr)
}

/* Places the next GROUP items and returns true, or if some item does not fit, places none. */
ALWAYS_INLINE bool place_group(struct cursors *cursors, const struct scatter *rest,
                               struct shape shape)
{
    intptr_t size = (intptr_t)(shape.head + shape.tail), place[GROUP], rooms = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < GROUP; i++) {
        uint32_t to = rest->endpoints[i];
        place[i] = cursors->next[to];
        cursors->next[to] = place[i] + size;
        rooms |= cursors->last[to] - place[i];
    }
    if (UNLIKELY(rooms < 0)) {
        __asm__("" ::: "memory"); /* or the endpoints would be kept in registers for this */
        for (size_t i = 0; i < GROUP; i++)
            cursors->next[rest->endpoints[i]] -= size;
        return false;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < GROUP; i++)
        write_item((unsigned char *)place[i], rest, i, shape); // NOLINT(*-no-int-to-ptr)
    return true;
}

ALWAYS_INLINE void scatter_as(const struct sender *sender, struct scatter rest, struct shape shape)
{
    size_t size = shape.head + shape.tail;
    /* Copying the cursors pays only if there are more items than endpoints. */
    size_t min_to_group = engine.buffer_bits && engine.n_endpoints <= MAX_DIRECT_ENDPOINTS
                              ? GROUP + 2 * (size_t)engine.n_endpoints
                              : SIZE_MAX;
    while (rest.count) {
        size_t singly = rest.count;
        if (rest.count >= min_to_group) {
            struct cursors cursors;
            cursors_load(&cursors, sender, size);
            while (rest.count >= GROUP && place_group(&cursors, &rest, shape))
                step(&rest, GROUP, shape);
            cursors_store(&cursors, sender);
            singly = size_min(rest.count, GROUP);
        }
        for (size_t i = 0; i < singly; i++)
            write_item(sender_claim(sender, rest.endpoints[i], size), &rest, i, shape);
        step(&rest, singly, shape);
    }
}

/* The common sizes become constants, so that each has a loop of its own. */
void sender_scatter(const struct sender *sender, const uint32_t *endpoints, size_t count,
                    const void *heads, size_t head_size, const void *tails, size_t tail_size)
{
    struct scatter all = {endpoints, heads, tails, count};
    if (head_size == 8 && tail_size == 0)
        scatter_as(sender, all, (struct shape){8, 0});
    else if (head_size == 8 && tail_size == 4)
        scatter_as(sender, all, (struct shape){8, 4});
    else if (head_size == 8 && tail_size == 8)
        scatter_as(sender, all, (struct shape){8, 8});
    else if (head_size == 4 && tail_size == 0)
        scatter_as(sender, all, (struct shape){4, 0});
    else if (head_size == 16 && tail_size == 0)
        scatter_as(sender, all, (struct shape){16, 0});
    else
        scatter_as(sender, all, (struct shape){head_size, tail_size});
}
