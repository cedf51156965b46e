#include "aggregate/ownership.h"

#include "base/intervals.h"
#include "coll/collective.h"
#include "job/heap.h"
#include "memory/symmetric.h"

/* The items in a share, if the array's length is unknown. */
#define UNKNOWN_PERIOD 4096
#define UNDIVIDED (UINT64_C(1) << 63)
/* Removing an array may let others be divided again, but only dividing all afresh can tell. With
 * more arrays than this, that waits for several removals, so that it costs each of them little. */
#define ARRAYS_PER_REMOVAL 256

_Static_assert(ID_COUNT <= MAX_INTERVALS, "an array's id numbers its intervals");

static struct {
    struct id_set ids;
    size_t count, n_unbounded;
    size_t removals;            /* that might matter, since all were last divided afresh */
    struct intervals by_memory; /* the extents */
    /* Arrays of one length are parallel. They are divided alike, so that a handler on a[i] may use
     * b[i] too. Each has the interval that holds just its length. */
    struct intervals by_length;
} owned;

/* ---- Memory ---- */

size_t array_extent(const struct array *array)
{
    if (array->count != COUNT_UNKNOWN || !array->base)
        return array->base ? array->count * array->item_size : 0;
    /* The length is unknown: take the end of its allocation, of the globals, or of memory. */
    size_t rest = heap_rest_of_block(array->base);
    if (rest)
        return rest;
    const struct segment *segment = segment_for(array->base);
    size_t offset = (uintptr_t)array->base - (uintptr_t)segment->base;
    size_t size = segment_size(segment);
    return offset < size ? size - offset : UINTPTR_MAX - (uintptr_t)array->base;
}

static bool ranges_overlap(const void *one, size_t one_size, const void *other, size_t other_size)
{
    uintptr_t distance = (uintptr_t)other - (uintptr_t)one;
    return one_size && other_size && (distance < one_size || -distance < other_size);
}

static bool is_symmetric(const void *address)
{
    return symmetric_check_segment(topology()->pe, address, 1) == PEAL_OK;
}

struct memory_range {
    const void *start;
    size_t size;
};

/* For an array whose extent overlaps the range. Private memory of unknown length is assumed to end
 * before any symmetric segment. */
static bool ends_before(unsigned id, void *range)
{
    const void *start = ((const struct memory_range *)range)->start;
    return arrays[id].count == COUNT_UNKNOWN &&
           is_symmetric(start) != is_symmetric(arrays[id].base);
}

static bool visit_overlapping(const void *start, size_t size,
                              bool (*visit)(unsigned id, void *argument), void *argument)
{
    return intervals_visit(&owned.by_memory, (uintptr_t)start, (uintptr_t)start + size, visit,
                           argument);
}

bool arrays_overlap(const void *start, size_t size)
{
    return !visit_overlapping(start, size, ends_before, &(struct memory_range){start, size});
}

static bool mark_freed(unsigned id, void *range)
{
    if (!ends_before(id, range)) /* relaxed: as in array_is_freed */
        atomic_store_explicit(&arrays[id].freed, true, memory_order_relaxed);
    return true;
}

void arrays_note_freed(const void *start, size_t size)
{
    visit_overlapping(start, size, mark_freed, &(struct memory_range){start, size});
}

static bool has_memory(const struct array *array)
{
    return array->extent && !array_is_freed(array);
}

static bool stop_reach_at(unsigned id, void *argument)
{
    struct array *array = argument;
    if (!has_memory(&arrays[id]) || (uintptr_t)arrays[id].base <= (uintptr_t)array->base)
        return true;
    array->reach = size_min(array->reach, (uintptr_t)arrays[id].base - (uintptr_t)array->base);
    return true;
}

/* Memory of unknown length is assumed to end where the next registered array begins. */
static void find_reach(struct array *array)
{
    array->reach = array->extent;
    if (array->count == COUNT_UNKNOWN && engine.n_contexts > 1)
        visit_overlapping(array->base, array->extent, stop_reach_at, array);
}

/* ---- Even shares ---- */

static size_t word_size_of(const struct array *array)
{
    return array->type == PEAL_BYTES ? 1 : word_size(array->type);
}

/* The fewest items that fill whole words. A share must not split a word, because HABU's built-in
 * operations index words whatever the item size. */
static uint64_t items_per_unit(const struct array *array)
{
    size_t word = word_size_of(array);
    return word / size_min(word, array->item_size & -array->item_size);
}

static bool is_undivided(const struct array *array)
{
    return array->item_share.value == UNDIVIDED;
}

static void set_share(struct array *array, uint64_t share)
{
    uint64_t unit = items_per_unit(array);
    array->item_share = divisor_of(share);
    array->word_share =
        is_undivided(array)
            ? array->item_share
            : divisor_of(share / unit * (unit * array->item_size / word_size_of(array)));
}

static void divide_evenly(struct array *array)
{
    uint64_t items = array->max_count ? array->max_count : UNKNOWN_PERIOD;
    set_share(array,
              round_up((items - 1) / (unsigned)engine.n_contexts + 1, items_per_unit(array)));
    find_reach(array);
}

static void visit_parallel(struct array *array, bool (*visit)(unsigned id, void *argument),
                           void *argument)
{
    intervals_visit(&owned.by_length, array->max_count, array->max_count + 1, visit, argument);
}

/* Units are powers of two, so the largest of some even shares suits all the arrays. */
static bool widen_share(unsigned id, void *model)
{
    uint64_t share = ((const struct array *)model)->item_share.value;
    if (arrays[id].item_share.value < share)
        set_share(&arrays[id], share);
    return true;
}

static bool take_share_of(unsigned id, void *array)
{
    if (&arrays[id] != array)
        set_share(array, arrays[id].item_share.value);
    return &arrays[id] == array;
}

/* ---- Conflicts ---- */

struct conflicts {
    const struct array *array; /* whose neighbors are being visited */
    struct id_set found;       /* arrays that cannot stay divided */
    bool any;
};

static void note_conflict(struct conflicts *conflicts, const struct array *array)
{
    if (!is_undivided(array)) {
        id_set_add(&conflicts->found, (unsigned)(array - arrays));
        conflicts->any = true;
    }
}

/* Two arrays conflict if they would give some byte two owners. */
static bool check_neighbor(unsigned id, void *argument)
{
    struct conflicts *conflicts = argument;
    const struct array *array = conflicts->array, *other = &arrays[id];
    if (has_memory(other) && ranges_overlap(array->base, array->reach, other->base, other->reach) &&
        (is_undivided(array) || is_undivided(other) || array->base != other->base ||
         array->item_share.value * array->item_size !=
             other->item_share.value * other->item_size)) {
        note_conflict(conflicts, array);
        note_conflict(conflicts, other);
    }
    return true;
}

/* Collective. Gives the arrays that conflict, on any PE, with one of the `suspects`. */
static bool find_conflicts(const char *routine, const struct id_set *suspects, struct id_set *found)
{
    struct conflicts conflicts = {0};
    for (unsigned id = 0; (id = id_set_next_used(suspects, id)) < ID_COUNT; id++) {
        conflicts.array = &arrays[id];
        if (has_memory(&arrays[id]))
            visit_overlapping(arrays[id].base, arrays[id].reach, check_neighbor, &conflicts);
    }
    if (!coll_min_max_of(routine, conflicts.any).max)
        return false;
    struct collective merge;
    struct reduction any = reduction_of(REDUCE_U64, REDUCE_OR);
    coll_allreduce_start(&merge, routine, team_world(), found->words, conflicts.found.words,
                         COUNT_OF(found->words), &any);
    schedule_wait(&merge);
    return true;
}

static bool undivide(unsigned id, void *suspects)
{
    set_share(&arrays[id], UNDIVIDED);
    id_set_add(suspects, id);
    return true;
}

/* Collective. Arrays that conflict go whole to context 0, and so do those parallel to them. That
 * may cause further conflicts, so it is repeated until there is none. */
static void resolve_conflicts(const char *routine, struct id_set *suspects)
{
    for (struct id_set found; engine.n_contexts > 1 && find_conflicts(routine, suspects, &found);) {
        *suspects = (struct id_set){0};
        for (unsigned id = 0; (id = id_set_next_used(&found, id)) < ID_COUNT; id++)
            if (!is_undivided(&arrays[id]))
                visit_parallel(&arrays[id], undivide, suspects);
    }
}

/* ---- Changes ---- */

void arrays_assign_owners(const char *routine)
{
    for (unsigned id = 0; (id = id_set_next_used(&owned.ids, id)) < ID_COUNT; id++)
        divide_evenly(&arrays[id]);
    for (unsigned id = 0; (id = id_set_next_used(&owned.ids, id)) < ID_COUNT; id++)
        if (items_per_unit(&arrays[id]) > 1)
            visit_parallel(&arrays[id], widen_share, &arrays[id]);
    struct id_set all = owned.ids;
    resolve_conflicts(routine, &all);
    owned.removals = 0;
}

/* A new array only adds conflicts, so only it needs checking. The exceptions are HABU's: an odd
 * item size may change other arrays' shares, and an unknown length depends on where the others lie.
 */
void ownership_add(const char *routine, unsigned id)
{
    struct array *array = &arrays[id];
    id_set_add(&owned.ids, id);
    owned.count++;
    owned.n_unbounded += array->is_unbounded;
    intervals_set(&owned.by_memory, id, (uintptr_t)array->base,
                  (uintptr_t)array->base + array->extent);
    intervals_set(&owned.by_length, id, array->max_count, array->max_count + 1);
    divide_evenly(array);
    if (engine.n_contexts == 1)
        return;
    if (owned.n_unbounded || items_per_unit(array) > 1) {
        arrays_assign_owners(routine);
        return;
    }
    struct id_set suspects = {0};
    id_set_add(&suspects, id);
    visit_parallel(array, take_share_of, array);
    resolve_conflicts(routine, &suspects);
}

static void forget(unsigned id)
{
    id_set_remove(&owned.ids, id);
    owned.count--;
    owned.n_unbounded -= arrays[id].is_unbounded;
    intervals_set(&owned.by_memory, id, 0, 0);
    intervals_set(&owned.by_length, id, 0, 0);
}

void ownership_remove(const char *routine, unsigned id)
{
    bool had_unbounded = owned.n_unbounded;
    forget(id);
    owned.removals += is_undivided(&arrays[id]) || items_per_unit(&arrays[id]) > 1;
    if (engine.n_contexts > 1 &&
        (had_unbounded || owned.removals * ARRAYS_PER_REMOVAL > owned.count))
        arrays_assign_owners(routine);
}

void ownership_close(void)
{
    for (unsigned id = 0; (id = id_set_next_used(&owned.ids, id)) < ID_COUNT; id++)
        forget(id);
    owned.removals = 0;
}

struct word_range context_own_words(const struct context *context, unsigned id)
{
    const struct array *array = &arrays[id];
    uint64_t words = array_bound(array, array->count, PEAL_ADD), share = array->word_share.value;
    uint64_t first =
        context->number ? size_min(size_min(share, words) * (unsigned)context->number, words) : 0;
    return (struct word_range){first, size_min(share, words - first)};
}
