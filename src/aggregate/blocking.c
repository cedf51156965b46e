#include "aggregate/blocking.h"

#include <stdlib.h>

#include "aggregate/ownership.h"
#include "aggregate/scratch.h"
#include "base/log.h"
#include "base/memory.h"
#include "batch/apply.h"

/* Blocking pays if a context owns MIN_BYTES of an array and runs arrive sorted by tile. Runs that
 * must first be sorted here need MIN_BYTES_TO_SORT. */
#define MIN_BYTES ((size_t)3 << 20)
#define MIN_BYTES_TO_SORT ((size_t)6 << 20)
#define MAX_TILES 65536
#define CHUNK_SIZE 8192
/* An epoch's first operations are applied on arrival, one for every so many bytes of the array, so
 * that a short epoch pays nothing for bins that it would not fill. */
#define BYTES_PER_UNBLOCKED 2048
/* A run whose successive indices are this close uses the caches well without blocking. */
#define CLOSE_WORDS 128
/* How many chunks of gets are answered before the backlog is looked at again. */
#define GETS_AT_A_TIME 64
#define NO_CHUNK UINT32_MAX

_Static_assert(CHUNK_SIZE / 2 <= CHUNK_MAX_RECORDS, "a cursor can count a chunk's records");

/* A bin is a list of chunks. A chunk is named by its offset in the scratch memory. */
struct chunk {
    uint32_t next, count;
    struct return_address to; /* for gets, which have a chunk for each run */
    alignas(8) char records[];
};

struct bin {
    uint32_t first, last; /* for updates, the last is the one that the cursor is in */
    uint64_t count;       /* records in all but that chunk */
};

struct blocking {
    struct bins bins;
    struct blocking *next;
    struct context *context;
    unsigned array;
    struct word_range words;
    size_t n_bins;
    struct bin *lists;
    struct scratch scratch;
    size_t chunk_size, capacity; /* in bytes; in records */
    uint32_t free, fresh;        /* the free list; the first chunk that was never used */
    uint64_t count;
    size_t next_bin; /* tiles are applied in turn, round and round */
    bool is_cached;  /* that tile has been read into the cache */
    bool is_partly_applied;
};

static bool keeps_gets(const struct blocking *self)
{
    return self->bins.format.op == PEAL_GET;
}

static struct chunk *chunk_at(const struct blocking *self, uint32_t chunk)
{
    return (struct chunk *)(self->scratch.memory + chunk);
}

static bool has_free_chunk(const struct blocking *self)
{
    return self->free != NO_CHUNK || self->fresh + self->chunk_size <= self->scratch.size;
}

static struct chunk *add_chunk(struct blocking *self, size_t bin)
{
    uint32_t added = self->free != NO_CHUNK ? self->free : self->fresh;
    struct chunk *chunk = chunk_at(self, added);
    if (added == self->free)
        self->free = chunk->next;
    else
        self->fresh += (uint32_t)self->chunk_size;
    /* The next free chunk was last touched long ago, and the next call reads it. */
    __builtin_prefetch(chunk_at(self, self->free != NO_CHUNK ? self->free : added), 1);
    struct bin *list = &self->lists[bin];
    *(list->first == NO_CHUNK ? &list->first : &chunk_at(self, list->last)->next) = added;
    list->last = added;
    *chunk = (struct chunk){.next = NO_CHUNK};
    self->bins.cursors[bin] = cursor_at(added + sizeof *chunk, 0, self->capacity);
    return chunk;
}

static size_t open_count(const struct blocking *self, size_t bin)
{
    return keeps_gets(self) ? 0 : cursor_count(self->bins.cursors[bin], self->capacity);
}

static void close_chunk(struct blocking *self, size_t bin)
{
    size_t count = open_count(self, bin);
    chunk_at(self, self->lists[bin].last)->count = (uint32_t)count;
    self->lists[bin].count += count;
    self->bins.cursors[bin] = cursor_at(0, 0, self->capacity);
}

static uint64_t count_in(const struct blocking *self, size_t bin)
{
    return self->lists[bin].count + open_count(self, bin);
}

/* Reads the whole tile in order, if that costs less than a miss for each record. */
static void prepare_tile(struct blocking *self, size_t bin)
{
    const struct array *array = &arrays[self->array];
    size_t size = word_size(array->type);
    self->is_cached = (bin + 1) * TILE_WORDS <= self->words.count &&
                      count_in(self, bin) >= TILE_WORDS * size / CACHE_LINE / 2;
    if (self->is_cached)
        memory_warm(element_at(array->base, self->words.first + bin * TILE_WORDS, size),
                    TILE_WORDS * size);
    if (!keeps_gets(self))
        close_chunk(self, bin);
}

static void apply_chunk(struct blocking *self, size_t bin)
{
    struct bin *list = &self->lists[bin];
    uint32_t applied = list->first;
    struct chunk *chunk = chunk_at(self, applied);
    list->first = chunk->next;
    uint32_t later =
        chunk->next != NO_CHUNK ? chunk->next : self->lists[(bin + 1) % self->n_bins].first;
    ptrdiff_t ahead = later == NO_CHUNK ? 0 : (ptrdiff_t)later - (ptrdiff_t)applied;
    __builtin_prefetch((char *)chunk + ahead);
    if (!packed_apply(self->context, self->array, self->words.first + bin * TILE_WORDS,
                      &self->bins.format, chunk->records, chunk->count,
                      keeps_gets(self) ? &chunk->to : NULL, self->is_cached ? &ahead : NULL))
        log_fatal("rejected a malformed batch: an index is out of range");
    list->count -= chunk->count;
    self->count -= chunk->count;
    chunk->next = self->free;
    self->free = applied;
}

/* Some bin must hold records. Bins are applied in turn, and only when memory is needed. Each then
 * has twice the records that it would have if all were emptied at once. */
static void apply_next_tile(struct blocking *self)
{
    array_require_allocated(self->array);
    while (!count_in(self, self->next_bin))
        self->next_bin = (self->next_bin + 1) % self->n_bins;
    size_t bin = self->next_bin;
    if (!self->is_partly_applied)
        prepare_tile(self, bin);
    for (size_t chunks = 0; self->lists[bin].first != NO_CHUNK; chunks++) {
        if ((self->is_partly_applied = keeps_gets(self) && chunks == GETS_AT_A_TIME))
            return;
        apply_chunk(self, bin);
    }
    if (!keeps_gets(self))
        add_chunk(self, bin);
    self->next_bin = (bin + 1) % self->n_bins;
}

static void replace_chunk(struct bins *bins, size_t bin)
{
    struct blocking *self = (struct blocking *)bins;
    while (!has_free_chunk(self))
        apply_next_tile(self);
    /* The bin may have been among those applied, and then it has a new chunk already. */
    if (cursor_is_full(bins->cursors[bin])) {
        close_chunk(self, bin);
        add_chunk(self, bin);
    }
}

static void set_format(struct blocking *self, struct format format)
{
    while (self->count)
        apply_next_tile(self);
    self->bins.format = format;
    self->capacity =
        (self->chunk_size - sizeof(struct chunk) - COLUMNS_SLACK) / format_stride(format) -
        (keeps_gets(self) ? 0 : PARTITION_GROUP);
    self->free = NO_CHUNK;
    self->fresh = 0;
    for (size_t bin = 0; bin < self->n_bins; bin++) {
        self->lists[bin] = (struct bin){NO_CHUNK, NO_CHUNK, 0};
        if (!keeps_gets(self))
            add_chunk(self, bin);
    }
}

bool blocking_suits(const struct context *context, unsigned array)
{
    if (arrays[array].count == COUNT_UNKNOWN)
        return false;
    uint64_t words = context_own_words(context, array).count;
    return words * word_size(arrays[array].type) >= MIN_BYTES && words <= MAX_TILES * TILE_WORDS;
}

static struct blocking *create(struct context *context, unsigned array, struct format format,
                               size_t size, size_t chunk_size)
{
    struct word_range words = context_own_words(context, array);
    size_t n_bins = (words.count - 1) / TILE_WORDS + 1;
    struct scratch scratch;
    size = size_min(size, UINT32_MAX - 2 * chunk_size);
    /* With less, too few records would share a line for blocking to pay. */
    if (size < 4 * n_bins * chunk_size ||
        !scratch_take(context, array, size, FROM_QUARTER, &scratch))
        return NULL;
    struct blocking *self = must_calloc(1, sizeof *self);
    *self = (struct blocking){.bins = {scratch.memory, must_calloc(n_bins, sizeof(uint64_t)),
                                       .window_bits = TILE_BITS, .on_full = replace_chunk},
                              .context = context,
                              .array = array,
                              .words = words,
                              .n_bins = n_bins,
                              .lists = must_calloc(n_bins, sizeof *self->lists),
                              .scratch = scratch,
                              .chunk_size = chunk_size};
    set_format(self, format);
    return self;
}

static void destroy(struct blocking *self)
{
    scratch_give_back(self->context, &self->scratch);
    free(self->bins.cursors);
    free(self->lists);
    free(self);
}

/* Whether successive indices are far apart, judged from three pairs. */
static bool is_scattered(const struct columns *run)
{
    int close_pairs = 0;
    for (size_t i = run->count / 4; i <= 3 * (run->count / 4); i += run->count / 4)
        close_pairs +=
            columns_index(run, i + 1) - columns_index(run, i) + CLOSE_WORDS <= 2 * CLOSE_WORDS;
    return close_pairs < 3;
}

/* Whether a sample of the indices has repeats. The popular words then stay in the caches anyway,
 * and sorting unpacked records would cost more than it saves. */
static bool is_skewed(const struct columns *run)
{
    uint32_t seen[256] = {0};
    int repeats = 0;
    for (size_t i = 0; i < size_min(run->count, 128); i++) {
        uint32_t mark = (uint32_t)columns_index(run, i) * 0x9e3779b1U + 1;
        repeats += seen[mark >> 24] == mark;
        seen[mark >> 24] = mark;
    }
    return repeats >= 2;
}

/* Returns the bins for this run, or NULL if it is to be applied at once. The bins hold one kind of
 * operation at a time, and change to another only when they are empty. */
static struct blocking *bins_for(struct context *context, unsigned array, struct format format,
                                 const struct columns *run)
{
    struct array_use *use = &context->uses[array];
    struct blocking *self = use->updates;
    bool is_sorted = run->index_mask == UINT16_MAX, is_packed = run->index_mask != UINT64_MAX;
    if (!is_sorted && arrays[array].count * arrays[array].item_size <
                          MIN_BYTES_TO_SORT * (unsigned)engine.n_contexts)
        return NULL;
    if (run->count < BLOCKING_MIN_RUN || (!self && !blocking_suits(context, array)) ||
        !is_scattered(run) || (!is_packed && is_skewed(run)))
        return NULL;
    if (self && self->bins.format.op != format.op && !self->count)
        set_format(self, format);
    if (self)
        return self->bins.format.op == format.op ? self : NULL;

    use->unblocked = (use->epoch == context->epoch ? use->unblocked : 0) + run->count;
    use->epoch = context->epoch;
    if (use->unblocked < context_own_words(context, array).count * word_size(arrays[array].type) /
                             BYTES_PER_UNBLOCKED)
        return NULL;
    use->unblocked = 0;
    self = use->updates = create(context, array, format, scratch_room(context, array), CHUNK_SIZE);
    if (self) {
        self->next = context->blockings;
        context->blockings = self;
    }
    return self;
}

/* Returns the highest key. */
static uint64_t read_keys(struct columns run, size_t count, uint64_t origin,
                          uint64_t *restrict keys)
{
    uint64_t highest = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        keys[i] = origin + columns_index(&run, i);
        highest = size_max(highest, keys[i]);
    }
    return highest;
}

/* Sorts a run of any format into the bins. Its indices count from `window`. */
static bool sort_in(struct blocking *self, uint64_t window, struct columns run)
{
    peal_type type = arrays[self->array].type;
    size_t missing = run.operand_shift / 8;
    uint64_t keys[STRIP_LENGTH], widened[STRIP_LENGTH];
    for (size_t count; (count = size_min(run.count, STRIP_LENGTH)); run.count -= count) {
        if (read_keys(run, count, window - self->words.first, keys) >= self->words.count)
            return false;
        struct operands operands = {run.operands + missing, run.operand_stride};
        if (self->bins.format.operand_size != word_size(type) - missing) {
            for (size_t i = 0; missing && i < count; i++)
                columns_operands(&run, i, type, PEAL_ADD, &widened[i], &(uint64_t){0});
            if (missing)
                operands = (struct operands){(const char *)widened, sizeof *widened};
            struct format format = format_widened(self->bins.format, type, operands, count);
            if (format.operand_size != self->bins.format.operand_size)
                set_format(self, format);
        }
        self->count += count;
        partition(&self->bins, keys, operands, count, NULL, NULL);
        run.indices += count * run.index_stride;
        run.operands += count * run.operand_stride;
    }
    return true;
}

enum blocking_verdict blocking_take_records(struct context *context, unsigned array, peal_op op,
                                            const struct records *records)
{
    peal_type type = arrays[array].type;
    if (op == PEAL_GET)
        return BLOCKING_DECLINED;
    struct format format = format_for(type, op, 2, records->first + records->words);
    struct columns run = records_columns(records, type);
    if (!records->payload_size)
        columns_set_operands(&run, &format.shared, 0, word_size(type), type);
    struct blocking *self = bins_for(context, array, format, &run);
    if (!self)
        return BLOCKING_DECLINED;
    return sort_in(self, 0, run) ? BLOCKING_TAKEN : BLOCKING_OUT_OF_RANGE;
}

/* Returns the bin whose tile is exactly this window, or else n_bins. */
static size_t bin_of(const struct blocking *self, uint64_t window, struct format format)
{
    uint64_t offset = window - self->words.first;
    return format.offset_size == 2 && offset % TILE_WORDS == 0 && offset < self->words.count
               ? offset / TILE_WORDS
               : self->n_bins;
}

static void append(struct blocking *self, size_t bin, const char *records, size_t count)
{
    size_t stride = format_stride(self->bins.format);
    uint64_t *cursor = &self->bins.cursors[bin];
    for (size_t piece; count; count -= piece, records += piece * stride) {
        piece = size_min(count, self->capacity - open_count(self, bin));
        memory_copy_streaming(self->bins.memory + (uint32_t)*cursor, records, piece * stride);
        *cursor += piece * cursor_step(stride);
        self->count += piece;
        if (cursor_is_full(*cursor))
            replace_chunk(&self->bins, bin);
    }
}

/* Returns how many of the run's gets it has kept. */
static size_t take_gets(struct blocking *self, uint64_t window, const struct packed_header *header,
                        const char *records)
{
    if (!self || header->op != PEAL_GET || !header->is_dense)
        return 0;
    size_t bin = bin_of(self, window, packed_format(header)), done = 0;
    /* A sender with more memory than this context has runs that are longer than our chunks. */
    while (bin < self->n_bins && done < header->count && has_free_chunk(self)) {
        struct chunk *chunk = add_chunk(self, bin);
        chunk->count = (uint32_t)size_min(header->count - done, self->capacity);
        chunk->to = (struct return_address){header->slot_id + done, header->origin};
        memcpy(chunk->records, records + done * sizeof(uint16_t), chunk->count * sizeof(uint16_t));
        self->lists[bin].count += chunk->count;
        self->count += chunk->count;
        done += chunk->count;
    }
    return done;
}

bool blocking_run_packed(struct context *context, unsigned array, uint64_t window,
                         const struct packed_header *header, const char *records)
{
    struct format given = packed_format(header), kept = given;
    if (header->fetches) {
        size_t done = take_gets(context->uses[array].gets, window, header, records);
        struct return_address to = {header->slot_id + done, header->origin};
        return done == header->count ||
               packed_apply(context, array, window, &given, records + done * sizeof(uint16_t),
                            header->count - done, &to, NULL);
    }
    struct columns run = format_columns(&given, arrays[array].type, records, header->count);
    kept.offset_size = 2;
    struct blocking *self = bins_for(context, array, kept, &run);
    if (!self)
        return packed_apply(context, array, window, &given, records, header->count, NULL, NULL);
    size_t bin = bin_of(self, window, given);
    if (bin == self->n_bins || given.operand_size != self->bins.format.operand_size ||
        (!given.operand_size && given.shared != self->bins.format.shared))
        return sort_in(self, window, run);
    append(self, bin, records, header->count);
    return true;
}

bool blocking_step(struct context *context)
{
    for (struct blocking *self = context->blockings; self; self = self->next) {
        if (self->count) {
            apply_next_tile(self);
            return true;
        }
    }
    return false;
}

bool blocking_release(struct context *context)
{
    bool applied = false;
    while (blocking_step(context))
        applied = true;
    for (struct blocking *self; (self = context->blockings); destroy(self)) {
        context->blockings = self->next;
        context->uses[self->array].updates = NULL;
    }
    scratch_drop_spare(context);
    context->epoch++;
    return applied;
}

uint64_t blocking_count_operations(const struct context *context)
{
    uint64_t count = 0;
    for (const struct blocking *self = context->blockings; self; self = self->next)
        count += self->count;
    return count;
}

void blocking_begin_gets(struct context *context, unsigned array, size_t size, size_t run_length)
{
    size_t chunk_size = sizeof(struct chunk) + run_length * sizeof(uint16_t) + COLUMNS_SLACK;
    context->uses[array].gets = create(context, array, (struct format){PEAL_GET, 2, 0, 0}, size,
                                       round_up(chunk_size, CACHE_LINE));
}

void blocking_end_gets(struct context *context, unsigned array)
{
    if (context->uses[array].gets)
        destroy(context->uses[array].gets);
    context->uses[array].gets = NULL;
}

bool blocking_has_gets(const struct context *context, unsigned array)
{
    return context->uses[array].gets && context->uses[array].gets->count;
}

bool blocking_answer_gets(struct context *context, unsigned array)
{
    if (!blocking_has_gets(context, array))
        return false;
    apply_next_tile(context->uses[array].gets);
    return true;
}
