/* Look-ups. A call takes a ticket, which says where its results go, and each of its keys travels
 * with an id: the ticket and an index. The answer brings the id back. An owner therefore keeps no
 * state, and no address ever leaves its PE. */
#include <stdlib.h>

#include "container/map_part.h"
#include "container/map_send.h"

#define INDEX_BITS 31
#define TICKET_KEYS ((size_t)1 << INDEX_BITS)
#define ID_FOUND (UINT64_C(1) << 63) /* set in an answer */
#define MAX_IDLE_TICKETS 64
#define ANSWER_BYTES 2048 /* claimed at a time; a batch may be left with that much unused */
#define GROUP 4           /* as in batch/columns.c */

struct ticket {
    unsigned char *values;
    uint8_t *found;
    uint32_t count; /* 0 while it is free */
    union {
        uint32_t unanswered;
        uint32_t next_free;
    };
};

/* Takes consecutive tickets, so that the ids of a long call count up through them. */
static bool take_tickets(struct tickets *tickets, size_t count, size_t *first)
{
    if (count == 1 && tickets->n_free) {
        *first = tickets->first_free;
        tickets->first_free = tickets->all[*first].next_free;
        tickets->n_free--;
        return true;
    }
    if (count > UINT32_MAX - tickets->count)
        return false;
    if (tickets->count + count > tickets->capacity) {
        size_t capacity = 2 * tickets->count + count;
        struct ticket *all = realloc(tickets->all, capacity * sizeof *all);
        if (!all)
            return false;
        tickets->all = all;
        tickets->capacity = capacity;
    }
    *first = tickets->count;
    tickets->count += count;
    return true;
}

/* The context's sender is open, so no other thread is taking answers. */
static bool expect_answers(int context, struct map *map, size_t count, void *values, uint8_t *found,
                           uint64_t *first_id)
{
    struct map_part *part = map_part_of(map, context);
    size_t number;
    if (!part || !take_tickets(&part->tickets, (count - 1) / TICKET_KEYS + 1, &number))
        return false;
    *first_id = (uint64_t)number << INDEX_BITS;
    part->tickets.latest = (uint32_t)number;
    for (size_t first = 0; first < count; first += TICKET_KEYS) {
        uint32_t keys = (uint32_t)size_min(count - first, TICKET_KEYS);
        part->tickets.all[number++] =
            (struct ticket){values ? (unsigned char *)values + first * map->value_size : NULL,
                            found ? found + first : NULL,
                            keys,
                            {keys}};
    }
    return true;
}

/* A loop of single look-ups usually fills arrays in order, so they can share a ticket. */
static bool extend_latest(const struct map *map, struct map_part *part, const void *value,
                          const uint8_t *found, uint64_t *id)
{
    if (!part || part->tickets.latest >= part->tickets.count)
        return false;
    struct ticket *ticket = &part->tickets.all[part->tickets.latest];
    size_t count = ticket->count;
    if (!count || count == TICKET_KEYS ||
        value != (ticket->values ? ticket->values + count * map->value_size : NULL) ||
        found != (ticket->found ? ticket->found + count : NULL))
        return false;
    *id = (uint64_t)part->tickets.latest << INDEX_BITS | ticket->count++;
    ticket->unanswered++;
    return true;
}

peal_status map_find_one(const char *routine, int context, struct map *map, const void *key,
                         size_t size, void *value, uint8_t *found)
{
    struct sender sender = sender_open(routine, context, map->handle, MAP_FIND);
    uint64_t id;
    bool has_ticket = extend_latest(map, map->parts[context], value, found, &id) ||
                      expect_answers(context, map, 1, value, found, &id);
    if (has_ticket)
        map_send_key(&sender, map, MAP_FIND, key, size, &id);
    sender_close(&sender);
    return has_ticket ? PEAL_OK : PEAL_ERR_MEMORY;
}

peal_status map_find_many(const char *routine, int context, struct map *map, struct map_keys keys,
                          void *values, uint8_t *found)
{
    struct sender sender = sender_open(routine, context, map->handle, MAP_FIND);
    uint64_t first_id;
    bool has_ticket = expect_answers(context, map, keys.count, values, found, &first_id);
    if (has_ticket)
        map_send_keys(&sender, map, MAP_FIND, keys, &first_id);
    sender_close(&sender);
    return has_ticket ? PEAL_OK : PEAL_ERR_MEMORY;
}

/* `size` is the size of a value. A `stride` that is not 0 is the strip's. */
ALWAYS_INLINE void write_answers(unsigned char *answer, const struct key_strip *strip, size_t first,
                                 size_t count, size_t size, size_t stride)
{
    static const unsigned char zeros[PEAL_MAX_VALUE];
    const unsigned char *first_id = strip->base + stride - sizeof(uint64_t);
    for (size_t i = first; i < first + count; i++, answer += sizeof(uint64_t) + size) {
        uint64_t id = key_load(stride ? first_id + i * stride
                                      : key_strip_key(strip, i) + key_strip_size(strip, i));
        /* Masks, since a branch on whether the key is there would be mispredicted. */
        uintptr_t value = (uintptr_t)strip->values[i], is_absent = -(uintptr_t)(value == 0);
        key_store(answer, (id | ID_FOUND) ^ (ID_FOUND & is_absent));
        item_copy(answer + sizeof id, (void *)(value | ((uintptr_t)zeros & is_absent)), size);
    }
}

bool map_answer_finds(const struct map *map, const struct item_run *run)
{
    const struct map_part *part = map->parts[run->context];
    size_t answer_size = sizeof(uint64_t) + map->value_size;
    size_t at_a_time = size_max(ANSWER_BYTES / answer_size, 1);
    struct sender sender = sender_open("a map's look-up", run->context, map->handle, MAP_ANSWER);
    struct key_strip strip;

    struct item_run left = *run;
    while (left.count && map_read_strip(map, &left, &strip)) {
        if (part)
            table_find_strip(part->set, &strip);
        else
            memset(strip.values, 0, strip.count * sizeof *strip.values);
        for (size_t first = 0; first < strip.count; first += at_a_time) {
            size_t count = size_min(strip.count - first, at_a_time);
            unsigned char *answers = sender_claim(&sender, run->source, count * answer_size);
            if (map->value_size == 8 && strip.stride)
                write_answers(answers, &strip, first, count, 8, strip.stride);
            else if (map->value_size == 4 && strip.stride)
                write_answers(answers, &strip, first, count, 4, strip.stride);
            else
                write_answers(answers, &strip, first, count, map->value_size, 0);
        }
    }
    sender_close(&sender);
    return !left.count;
}

static void return_ticket(struct tickets *tickets, size_t number)
{
    tickets->all[number] = (struct ticket){.next_free = tickets->first_free};
    tickets->first_free = (uint32_t)number;
    if (++tickets->n_free == tickets->count && tickets->capacity > MAX_IDLE_TICKETS) {
        free(tickets->all);
        *tickets = (struct tickets){0};
    }
}

/* Stores so many answers, unless one is not for this ticket. */
ALWAYS_INLINE bool store_group(struct ticket ticket, uint64_t first_id,
                               const unsigned char *answers, size_t count, size_t size)
{
    unsigned char unwanted[PEAL_MAX_VALUE];
    uint64_t ids[GROUP];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        ids[i] = key_load(answers + i * (sizeof *ids + size)) - first_id;
        if (UNLIKELY((ids[i] & ~ID_FOUND) >= ticket.count))
            return false;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        if (!ticket.values)
            break;
        uintptr_t is_found = -(uintptr_t)(ids[i] >= ID_FOUND);
        uintptr_t value = (uintptr_t)(ticket.values + (ids[i] & ~ID_FOUND) * size);
        item_copy((void *)((value & is_found) | ((uintptr_t)unwanted & ~is_found)),
                  answers + i * (sizeof *ids + size) + sizeof *ids, size);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        if (ticket.found)
            ticket.found[ids[i] & ~ID_FOUND] = ids[i] >= ID_FOUND;
    return true;
}

/* Stores the leading answers that are for this ticket, and returns how many. */
ALWAYS_INLINE size_t store_answers(struct ticket ticket, uint64_t first_id,
                                   const unsigned char *answers, size_t count, size_t size)
{
    size_t i = 0, stride = sizeof(uint64_t) + size;
    while (i + GROUP <= count && store_group(ticket, first_id, answers + i * stride, GROUP, size))
        i += GROUP;
    while (i < count && store_group(ticket, first_id, answers + i * stride, 1, size))
        i++;
    return i;
}

bool map_take_answers(const struct map *map, const struct item_run *run)
{
    struct map_part *part = map->parts[run->context];
    size_t size = map->value_size;
    for (size_t done = 0, count; done < run->count; done += count) {
        const unsigned char *answer = run->items + done * (sizeof(uint64_t) + size);
        size_t number = (key_load(answer) & ~ID_FOUND) >> INDEX_BITS;
        if (!part || number >= part->tickets.count)
            return false;
        struct ticket *ticket = &part->tickets.all[number];
        count = size_min(run->count - done, ticket->unanswered);
        count = size == 8 ? store_answers(*ticket, number << INDEX_BITS, answer, count, 8)
                          : store_answers(*ticket, number << INDEX_BITS, answer, count, size);
        if (!count)
            return false;
        if (!(ticket->unanswered -= (uint32_t)count))
            return_ticket(&part->tickets, number);
    }
    return true;
}
