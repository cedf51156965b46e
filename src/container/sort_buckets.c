#include "container/sort_buckets.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/log.h"
#include "base/memory.h"
#include "coll/collective.h"
#include "container/exchange.h"
#include "container/result_memory.h"
#include "transport/topology.h"

#define BUCKET_BYTES ((size_t)64 << 10) /* the aim, while that needs no more buckets than: */
#define MAX_WANTED 1024
#define SAMPLES_PER_BUCKET 8
#define CELL_BITS 12  /* enough for a cell for each sign and exponent of a double */
#define OCTAVE_BITS 6 /* logarithmic cells double in size after 2^OCTAVE_BITS of them */
/* Each bucket collects this many bytes, which are then written at once (software write-combining).
 */
#define STAGED_BYTES 256
#define STRIP 256
#define STREAM_FROM ((size_t)4 << 20)

/* A code's bucket is (offset >> shift) + add, modulo 2^16, where offset = code - low. */
struct cell {
    uint16_t add, shift;
};

ALWAYS_INLINE size_t cell_of_offset(const struct buckets *buckets, uint64_t offset)
{
    if (!buckets->logarithmic)
        return offset >> buckets->cell_shift;
    size_t shift = (63 ^ (unsigned)__builtin_clzll(offset | 1 << OCTAVE_BITS)) - OCTAVE_BITS;
    return (shift << OCTAVE_BITS) + (offset >> shift);
}

ALWAYS_INLINE size_t bucket_of_offset(const struct buckets *buckets, uint64_t offset)
{
    struct cell cell = buckets->cells[cell_of_offset(buckets, offset)];
    return (uint16_t)((offset >> cell.shift) + cell.add);
}

static uint64_t nearest_offset(const struct buckets *buckets, uint64_t code)
{
    return code < buckets->low ? 0 : size_min(code - buckets->low, buckets->range);
}

/* Positive floating keys move up by two, which makes room for the zeroes even if a bucket would
 * have keys of both signs. The range holds no NaN. */
ALWAYS_INLINE size_t bucket_of(const struct buckets *buckets, uint64_t code,
                               struct record_format format)
{
    if (UNLIKELY(code_is_zero(format, code)))
        return buckets->zeroes;
    uint64_t offset = code - buckets->low;
    if (UNLIKELY(offset > buckets->range)) {
        if (code_is_nan(format, code))
            return buckets->count - 1;
        offset = code < buckets->low ? 0 : buckets->range;
    }
    size_t positive = format.floating ? code >> (8 * format.key_size - 1) : 0;
    return bucket_of_offset(buckets, offset) + 2 * positive;
}

/* Gives every PE the codes of one key in each `stride`, in order and without NaNs. Each is drawn at
 * random from its stretch, since the input may be periodic. */
static peal_status take_sample(struct agreement *agreement, const struct sort_input *input,
                               size_t stride, peal_result *sample)
{
    struct record_format format = record_format_of(input->key_type, 0);
    uint64_t *codes = result_memory_get(input->count / stride + 1, sizeof *codes);
    size_t count = 0;
    for (size_t start = 0; codes && start < input->count; start += stride) {
        size_t index = start + hash_mix(start, (uint64_t)topology()->pe) % stride;
        if (index < input->count) {
            codes[count] = code_at(input->keys, index, format);
            count += !code_is_nan(format, codes[count]);
        }
    }
    if (!codes)
        agreement_fail(agreement, PEAL_ERR_MEMORY);
    peal_status status =
        exchange_gather(agreement, COLL_TO_ALL, codes, count, sizeof *codes, sample);
    result_memory_put(codes);
    struct work_array spare = {0};
    if (status == PEAL_OK && !radix_sort(sample->items, sample->count, sizeof *codes, &spare))
        agreement_fail(agreement, PEAL_ERR_MEMORY);
    result_memory_put(spare.memory);
    return status == PEAL_OK ? agreement_reach(agreement) : status;
}

/* Makes at most two buckets for each SAMPLES_PER_BUCKET codes, and one more. */
static void assign_cells(struct buckets *buckets, const uint64_t *codes, size_t count)
{
    size_t n_cells = cell_of_offset(buckets, buckets->range) + 1, bucket = 0, held = 0, next = 0;
    buckets->cells = must_calloc(n_cells, sizeof *buckets->cells);
    for (size_t cell = 0; cell < n_cells; cell++) {
        /* The cell starts at the offset position << cell_shift. */
        unsigned cell_shift = buckets->cell_shift;
        size_t position = cell, first = next;
        if (buckets->logarithmic) {
            cell_shift = (unsigned)size_max(cell >> OCTAVE_BITS, 1) - 1;
            position -= (size_t)cell_shift << OCTAVE_BITS;
        }
        while (next < count &&
               cell_of_offset(buckets, nearest_offset(buckets, codes[next])) == cell)
            next++;
        size_t here = next - first;
        unsigned cuts = bit_length(here * 3 / 4 / SAMPLES_PER_BUCKET); /* their logarithm */
        cuts = cuts < cell_shift ? cuts : cell_shift;
        if (held >= SAMPLES_PER_BUCKET || (held && here >= SAMPLES_PER_BUCKET)) {
            bucket++;
            held = 0;
        }
        buckets->cells[cell] =
            (struct cell){(uint16_t)(bucket - (position << cuts)), (uint16_t)(cell_shift - cuts)};
        bucket += ((size_t)1 << cuts) - 1;
        held += here;
    }
    buckets->count = bucket + 1;
}

/* How many of the codes are in buckets that have several times their due, and different codes. */
static size_t count_crowded(const struct buckets *buckets, const uint64_t *codes, size_t count)
{
    size_t crowded = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t bucket = bucket_of_offset(buckets, nearest_offset(buckets, codes[first]));
        while (end < count &&
               bucket_of_offset(buckets, nearest_offset(buckets, codes[end])) == bucket)
            end++;
        if (end - first > 4 * SAMPLES_PER_BUCKET && codes[first] != codes[end - 1])
            crowded += end - first;
    }
    return crowded;
}

/* Equal cells are faster to find, so the others must be clearly better. */
static void choose_cells(struct buckets *buckets, const uint64_t *codes, size_t count)
{
    struct buckets other = *buckets;
    other.logarithmic = true;
    buckets->cell_shift = bit_length(buckets->range >> CELL_BITS);
    assign_cells(buckets, codes, count);
    size_t crowded = count_crowded(buckets, codes, count), margin = count / 8;
    if (crowded <= margin)
        return;
    assign_cells(&other, codes, count);
    bool is_better = count_crowded(&other, codes, count) < crowded - margin;
    buckets_free(is_better ? buckets : &other);
    if (is_better)
        *buckets = other;
}

peal_status buckets_choose(struct buckets *buckets, struct agreement *agreement,
                           const struct sort_input *input, size_t total)
{
    struct record_format format = record_format_of(input->key_type, input->value_size);
    size_t wanted = size_min(total / (BUCKET_BYTES / format.width), MAX_WANTED);
    *buckets = (struct buckets){.low = format.flip};
    peal_result sample = {0};
    peal_status status = PEAL_OK;
    if (wanted > 1)
        status = take_sample(agreement, input, total / (wanted * SAMPLES_PER_BUCKET), &sample);
    if (status == PEAL_OK) {
        /* The limit keeps the buckets' numbers within 16 bits, however the draws fell. */
        size_t count = size_min(sample.count, 2 * MAX_WANTED * SAMPLES_PER_BUCKET);
        const uint64_t *codes = sample.items;
        if (count) {
            /* A few outliers must not stretch the cells. */
            size_t outliers = count / MAX_WANTED / 2;
            buckets->low = codes[outliers];
            buckets->range = codes[count - 1 - outliers] - buckets->low;
        }
        choose_cells(buckets, codes, count);
        buckets->zeroes = bucket_of_offset(buckets, nearest_offset(buckets, format.flip)) + 1;
        buckets->count += format.floating ? 3 : 0;
    }
    exchange_result_free(&sample);
    return status;
}

void buckets_free(struct buckets *buckets)
{
    free(buckets->cells);
}

/* Notes and counts each key's bucket. The counting is a loop of its own: where near keys often
 * share a bucket, each load of a count would otherwise wait until the buckets before it were known.
 * The structs come by value, here and below, so that the stores cannot change them. */
ALWAYS_INLINE void classify(struct buckets buckets, struct sort_input input, uint16_t *found,
                            size_t *counts, struct record_format format)
{
    for (size_t first = 0; first < input.count; first += STRIP) {
        size_t end = size_min(first + STRIP, input.count);
        for (size_t i = first; i < end; i++)
            found[i] = (uint16_t)bucket_of(&buckets, code_at(input.keys, i, format), format);
        for (size_t i = first; i < end; i++) {
            __builtin_prefetch(input.keys + (i + STRIP) * format.key_size);
            counts[found[i]]++;
        }
    }
}

struct writer {
    char *records;
    char *staged; /* STAGED_BYTES for each bucket, in which a byte lies as it will in `records` */
    size_t *next; /* for each bucket, the offset of its next record */
    bool streams;
};

/* A bucket's first write also covers the ends of those before it, with garbage. Those ends are
 * still staged, and write_rest puts them right. */
static NOINLINE void write_staged(char *to, const char *staged, bool streams)
{
    if (streams)
        memory_copy_streaming(to, staged, STAGED_BYTES);
    else
        memcpy(to, staged, STAGED_BYTES);
}

ALWAYS_INLINE void write_records(struct sort_input input, const uint16_t *found,
                                 struct writer writer, struct record_format format)
{
    for (size_t i = 0; i < input.count; i++) {
        __builtin_prefetch(input.keys + (i + STRIP) * format.key_size);
        uint64_t code = code_at(input.keys, i, format);
        size_t bucket = found[i], offset = writer.next[bucket];
        char *staged = writer.staged + bucket * STAGED_BYTES, *to = staged + offset % STAGED_BYTES;
        writer.next[bucket] = offset += format.width;
        word_store(to, size_min(format.width, sizeof code), code);
        if (format.width == WIDE_RECORD) {
            char *payload = to + record_payload_offset(0);
            if (record_holds_index(format))
                word_store(payload, sizeof(uint64_t), i);
            else
                payload_copy(payload, input.values + i * format.value_size, format.value_size);
        }
        if (UNLIKELY(offset % STAGED_BYTES == 0))
            write_staged(writer.records + offset - STAGED_BYTES, staged, writer.streams);
    }
}

static void write_rest(struct writer writer, size_t n_buckets)
{
    memory_end_streaming();
    for (size_t bucket = 0, start = 0; bucket < n_buckets; start = writer.next[bucket++]) {
        size_t end = writer.next[bucket], from = size_max(start, end - end % STAGED_BYTES);
        memcpy(writer.records + from, writer.staged + bucket * STAGED_BYTES + from % STAGED_BYTES,
               end - from);
    }
}

bool buckets_fill(const struct buckets *buckets, const struct sort_input *input, char *records,
                  size_t *starts)
{
    struct record_format format = record_format_of(input->key_type, input->value_size);
    struct writer writer = {records, result_memory_get(buckets->count, STAGED_BYTES),
                            result_memory_get(buckets->count, sizeof(size_t)),
                            input->count * format.width >= STREAM_FROM};
    uint16_t *found = result_memory_get(input->count, sizeof *found);
    bool has_memory = found && writer.staged && writer.next;
    if (has_memory) {
        /* Unused bytes of a payload may be sent to another host, so they must hold no old data. */
        memset(writer.staged, 0, buckets->count * STAGED_BYTES);
        WITH_FORMAT(format, classify, *buckets, *input, found, starts + 1);
        for (size_t bucket = 0; bucket < buckets->count; bucket++) {
            writer.next[bucket] = starts[bucket] * format.width;
            starts[bucket + 1] += starts[bucket];
        }
        WITH_FORMAT(format, write_records, *input, found, writer);
        write_rest(writer, buckets->count);
    }
    result_memory_put(found);
    result_memory_put(writer.staged);
    result_memory_put(writer.next);
    return has_memory;
}

size_t buckets_count_through(const struct buckets *buckets, size_t bucket, const char *records,
                             size_t count, struct record_format format)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (bucket_of(buckets, record_key(records, middle, format.width), format) <= bucket)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
