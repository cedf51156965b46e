/* The k entries with the largest values. Each PE finds its own best k. The PEs then discard
 * candidates together, as quickselect does, until about 2k are left in the job, and gather only
 * those. So no PE needs memory for k entries of every other. */
#include <stdlib.h>

#include "aggregate/container_setup.h"
#include "base/exceptions.h"
#include "base/hash.h"
#include "base/log.h"
#include "batch/word.h"
#include "coll/collective.h"
#include "container/map_part.h"
#include "container/sort_records.h"

/* Lists may grow to twice k and so many more, so that a small k does not prune all the time. */
#define EXTRA_CANDIDATES 256

struct candidate {
    uint64_t rank; /* larger for a larger value */
    uint64_t value, key_size;
    unsigned char key[]; /* padded with zeros to 8 bytes */
};

/* Candidates, one after another. */
struct list {
    unsigned char *bytes;
    size_t size, capacity, count;
};

struct selection {
    const char *routine;
    const struct map *map;
    size_t k, max_count;
    struct list list;
    const struct candidate *last; /* unless NULL, k candidates are at least this good */
    bool lacks_memory;
    struct list scratch; /* with room for any one candidate */
    struct key_buffer buffer;
};

/* NaN is below every number, and -0.0 equals 0.0. */
static uint64_t rank_of(peal_type type, uint64_t value)
{
    struct record_format format = record_format_of(type, 0);
    uint64_t code = code_of_key(format, value);
    if (code_is_nan(format, code))
        return 0;
    return code_is_zero(format, code) ? code_of_key(format, 0) : code;
}

/* Negative if `a` comes first. */
static int compare(const struct map *map, const struct candidate *a, const struct candidate *b)
{
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    if (map->key_size == sizeof(uint64_t))
        return (key_load(a->key) > key_load(b->key)) - (key_load(a->key) < key_load(b->key));
    int order = memcmp(a->key, b->key, size_min(a->key_size, b->key_size));
    return order ? order : (a->key_size > b->key_size) - (a->key_size < b->key_size);
}

static int compare_pointers(const void *a, const void *b, void *map)
{
    return compare(map, *(const struct candidate *const *)a, *(const struct candidate *const *)b);
}

static size_t size_of(const struct candidate *candidate)
{
    return sizeof *candidate + round_up(candidate->key_size, 8);
}

static struct candidate *candidate_at(const struct list *list, size_t offset)
{
    return (struct candidate *)(list->bytes + offset);
}

/* malloc, unless the kernel could not back the memory. Notes a failure. */
static void *allocate(struct selection *selection, size_t size)
{
    bool fits = size < (size_t)1 << 20 || table_pool_could_supply(size);
    void *memory = fits ? malloc(size_max(size, 1)) : NULL;
    selection->lacks_memory |= !memory;
    return memory;
}

/* The list has room. */
static const struct candidate *append(struct list *list, const struct candidate *candidate)
{
    size_t size = size_of(candidate);
    struct candidate *copy = memmove(list->bytes + list->size, candidate, size);
    list->size += size;
    list->count++;
    return copy;
}

/* Sorts the list, and keeps its first k. */
static void prune(struct selection *selection)
{
    struct list *list = &selection->list;
    const struct candidate **order = allocate(selection, list->count * sizeof(void *));
    struct list kept = {allocate(selection, list->capacity), .capacity = list->capacity};
    if (order && kept.bytes) {
        for (size_t i = 0, offset = 0; i < list->count; offset += size_of(order[i++]))
            order[i] = candidate_at(list, offset);
        qsort_r(order, list->count, sizeof(void *), compare_pointers, (void *)selection->map);
        for (size_t i = 0; i < size_min(list->count, selection->k); i++)
            selection->last = append(&kept, order[i]);
    }
    free(order);
    free(list->bytes);
    *list = kept;
}

static bool make_room(struct selection *selection, size_t size)
{
    struct list *list = &selection->list;
    if (list->capacity - list->size >= size)
        return true;
    size_t capacity = 2 * list->capacity + size;
    unsigned char *bytes = allocate(selection, capacity);
    if (!bytes)
        return false;
    if (list->size)
        memcpy(bytes, list->bytes, list->size);
    if (selection->last)
        selection->last = (void *)(bytes + ((const unsigned char *)selection->last - list->bytes));
    free(list->bytes);
    list->bytes = bytes;
    list->capacity = capacity;
    return true;
}

static void consider(const struct table_entry *entry, void *argument)
{
    struct selection *selection = argument;
    uint64_t value = word_load(entry->value, selection->map->value_size);
    uint64_t rank = rank_of(selection->map->value_type, value);
    if (selection->lacks_memory || (selection->last && rank < selection->last->rank))
        return;
    struct candidate *candidate = candidate_at(&selection->scratch, 0);
    *candidate = (struct candidate){rank, value, entry->key_size};
    entry_read_key(entry, &selection->buffer);
    key_store(selection->buffer.key + entry->key_size, 0);
    memcpy(candidate->key, selection->buffer.key, round_up(entry->key_size, 8));
    if ((selection->last && compare(selection->map, candidate, selection->last) > 0) ||
        !make_room(selection, size_of(candidate)))
        return;
    append(&selection->list, candidate);
    if (selection->list.count > selection->max_count)
        prune(selection);
}

static uint64_t sum_of_earlier_pes(const char *routine, uint64_t count)
{
    struct collective collective;
    struct reduction reduction = reduction_of(REDUCE_U64, REDUCE_SUM);
    uint64_t sum = 0;
    coll_scan_start(&collective, routine, team_world(), &sum, &count, 1, &reduction, false);
    schedule_wait(&collective);
    return sum;
}

static _Noreturn COLD void reject(const struct selection *selection)
{
    log_fatal("%s: another PE sent malformed entries", selection->routine);
}

/* Checks candidates that came from other PEs, and counts them. */
static size_t count_received(const struct selection *selection, struct list list)
{
    const struct map *map = selection->map;
    size_t count = 0;
    for (size_t offset = 0; offset < list.size; count++) {
        const struct candidate *next = candidate_at(&list, offset);
        if (list.size - offset < sizeof *next ||
            (map_has_strings(map) ? next->key_size > PEAL_MAX_KEY
                                  : next->key_size != map->key_size) ||
            list.size - offset < size_of(next))
            reject(selection);
        offset += size_of(next);
    }
    return count;
}

/* Copies the job's candidate with this number to every PE's scratch. */
static const struct candidate *share_pivot(struct selection *selection, uint64_t number)
{
    const struct list *list = &selection->list;
    number -= sum_of_earlier_pes(selection->routine, list->count);
    const struct candidate *pivot = NULL;
    for (size_t offset = 0; number < list->count; number--, offset += size_of(pivot))
        pivot = candidate_at(list, offset);
    uint64_t root = coll_sum(selection->routine, pivot ? (uint64_t)topology()->pe : 0);
    uint64_t size = coll_sum(selection->routine, pivot ? size_of(pivot) : 0);
    if (pivot ? root != (uint64_t)topology()->pe || size != size_of(pivot)
              : root >= (uint64_t)topology()->n_pes || root == (uint64_t)topology()->pe ||
                    size > selection->scratch.capacity)
        reject(selection);
    struct collective collective;
    coll_broadcast_start(&collective, selection->routine, team_world(), (int)root,
                         selection->scratch.bytes, pivot, size, true);
    schedule_wait(&collective);
    if (count_received(selection, (struct list){selection->scratch.bytes, .size = size}) != 1)
        reject(selection);
    return candidate_at(&selection->scratch, 0);
}

/* A random pivot has k candidates before it at least half of the time, and then all after it go. */
static void discard_together(struct selection *selection)
{
    struct list *list = &selection->list;
    uint64_t total = coll_sum(selection->routine, list->count);
    for (uint64_t round = 0; total > selection->max_count; round++) {
        const struct candidate *pivot = share_pivot(selection, hash_mix(round, total) % total);
        uint64_t better = 0;
        for (size_t offset = 0; offset < list->size; offset += size_of(candidate_at(list, offset)))
            better += compare(selection->map, candidate_at(list, offset), pivot) <= 0;
        better = coll_sum(selection->routine, better);
        if (better < selection->k)
            continue;
        struct list kept = {list->bytes, .capacity = list->capacity};
        for (size_t offset = 0; offset < list->size;) {
            const struct candidate *candidate = candidate_at(list, offset);
            offset += size_of(candidate);
            if (compare(selection->map, candidate, pivot) <= 0)
                append(&kept, candidate);
        }
        *list = kept;
        total = better;
    }
}

static bool all_have_memory(const struct selection *selection)
{
    return !coll_sum(selection->routine, selection->lacks_memory);
}

/* Leaves the job's best k in every PE's list, in order. */
static bool select_best(struct selection *selection)
{
    struct list *list = &selection->list;
    map_visit_parts(selection->map, consider, selection);
    if (!selection->lacks_memory && list->count > selection->k)
        prune(selection);
    if (!all_have_memory(selection))
        return false;
    discard_together(selection);

    struct list all = {0};
    size_t *offsets = coll_allgatherv_offsets(selection->routine, team_world(), list->size);
    all.size = all.capacity = offsets[topology()->n_pes];
    all.bytes = allocate(selection, all.size);
    if (!all_have_memory(selection)) {
        free(offsets);
        free(all.bytes);
        return false;
    }
    struct collective collective;
    coll_allgatherv_start(&collective, selection->routine, team_world(), all.bytes, list->bytes,
                          offsets);
    schedule_wait(&collective);
    free(list->bytes);
    *list = all;
    list->count = count_received(selection, all);
    prune(selection);
    return all_have_memory(selection);
}

peal_status map_top(const char *routine, uint32_t handle, size_t k, map_visitor *visit, void *user)
{
    const struct map *map = container_find(handle, &map_type);
    bool is_valid = visit && (!map || map->value_type != PEAL_BYTES);
    peal_status status =
        container_complete(routine, is_valid ? PEAL_OK : PEAL_ERR_ARGUMENT, handle, &map_type,
                           (struct checked_argument){"number of entries wanted", k});
    if (status != PEAL_OK || !visit || !map)
        return status;
    status = container_report_loss(routine, handle);
    k = size_min(k, SIZE_MAX / 4);
    struct selection selection = {routine, map, k, .max_count = 2 * k + EXTRA_CANDIDATES};
    selection.scratch.capacity = sizeof(struct candidate) + PEAL_MAX_KEY;
    selection.scratch.bytes = allocate(&selection, selection.scratch.capacity);
    bool has_best = !k || select_best(&selection);
    free(selection.scratch.bytes);
    if (!has_best) {
        free(selection.list.bytes);
        return PEAL_ERR_MEMORY;
    }
    for (size_t offset = 0; offset < selection.list.size;) {
        struct candidate *best = candidate_at(&selection.list, offset);
        offset += size_of(best);
        visit(&(peal_map_entry){best->key, best->key_size, &best->value}, user);
        STOP_EXCEPTIONS(map_function);
    }
    free(selection.list.bytes);
    return status;
}
