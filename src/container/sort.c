/* The sort is a most-significant-digit radix sort whose first pass comes before the exchange:
 *
 * 1. Each PE groups its records into buckets that all PEs share (sort_buckets.h).
 * 2. It finds where to cut them (sort_cuts.h), and sends each PE its run.
 * 3. For each bucket in turn, it joins the parts from all the runs, sorts them in the cache
 *    (radix.h), and writes them to the result.
 *
 * So runs are never merged. Each step is stable, and parts are joined in the order of the PEs.
 * Keys of which few are distinct are counted instead (sort_counting.h). */
#include "container/sort.h"

#include <stdlib.h>

#include "base/log.h"
#include "coll/transfer.h"
#include "container/exchange.h"
#include "container/result_memory.h"
#include "container/sort_counting.h"
#include "container/sort_cuts.h"
#include "transport/topology.h"

/* What is left of the records that one PE has for this one. */
struct run {
    char *records;
    size_t count;
    size_t in_bucket; /* how many of them are in the bucket at hand */
};

struct sort {
    struct agreement *agreement;
    const struct sort_input *input;
    size_t n_pes;
    size_t first_rank, share; /* of the keys that this PE gets */
    bool in_place;            /* the result takes over the memory of the records */
    struct bucketed own;
    size_t *cuts;
    struct transfer *transfers;
    struct run *runs;
    char *received;    /* the other PEs' runs */
    char *long_values; /* all that this PE gets, if the records hold indices */
    struct work_array joined, spare;
    peal_result result;
};

static void *allocate(struct sort *sort, size_t count, size_t item_size)
{
    void *memory = result_memory_get(count, item_size);
    if (!memory)
        agreement_fail(sort->agreement, PEAL_ERR_MEMORY);
    return memory;
}

static peal_status group_by_bucket(struct sort *sort, size_t total)
{
    struct bucketed *own = &sort->own;
    peal_status status = buckets_choose(&own->buckets, sort->agreement, sort->input, total);
    if (status != PEAL_OK)
        return status;
    size_t count = sort->input->count;
    sort->first_rank = cuts_first_rank(total, topology()->pe);
    sort->share = cuts_first_rank(total, topology()->pe + 1) - sort->first_rank;
    sort->in_place = !own->format.value_size && count <= sort->share + sort->share / 4;
    own->records =
        allocate(sort, sort->in_place ? size_max(count, sort->share) : count, own->format.width);

    size_t n_starts = own->buckets.count + 1;
    own->starts = must_calloc(2 * n_starts, sizeof *own->starts);
    if (own->records && !buckets_fill(&own->buckets, sort->input, own->records, own->starts))
        agreement_fail(sort->agreement, PEAL_ERR_MEMORY);
    own->job_starts = memcpy(own->starts + n_starts, own->starts, n_starts * sizeof *own->starts);
    return agreement_allreduce(sort->agreement, own->job_starts, n_starts, REDUCE_U64, REDUCE_SUM);
}

/* This PE's own run stays where it is. */
static peal_status exchange_records(struct sort *sort)
{
    struct transfer *transfers = sort->transfers;
    size_t width = sort->own.format.width, me = (size_t)topology()->pe, left = sort->share;
    for (size_t pe = 0; pe < sort->n_pes; pe++)
        transfers[pe] = (struct transfer){
            .source = sort->own.records + sort->cuts[pe] * width,
            .send_size = (sort->cuts[pe + 1] - sort->cuts[pe]) * width,
        };
    transfer_sizes(sort->agreement, transfers);
    for (size_t pe = 0; pe < sort->n_pes; pe++) {
        sort->runs[pe].count = transfers[pe].receive_size / width;
        if (transfers[pe].receive_size % width || sort->runs[pe].count > left)
            log_fatal("%s: PE %zu sends more keys than are due", sort->agreement->routine, pe);
        left -= sort->runs[pe].count;
    }
    transfers[me].receive_size = 0;
    char *target = sort->received = allocate(sort, sort->share - sort->runs[me].count, width);
    for (size_t pe = 0; target && pe < sort->n_pes; target += transfers[pe++].receive_size)
        sort->runs[pe].records = transfers[pe].target = target;
    sort->runs[me].records = sort->own.records + sort->cuts[me] * width;
    return transfer_all(sort->agreement, transfers);
}

/* Sends the values in the order of their records, whose indices then refer to those received. */
static peal_status exchange_long_values(struct sort *sort)
{
    size_t size = sort->input->value_size;
    char *outgoing = allocate(sort, sort->input->count, size);
    sort->long_values = allocate(sort, sort->share, size);
    if (outgoing && sort->long_values) {
        for (size_t i = 0; i < sort->input->count; i++) {
            size_t index = word_load(sort->own.records + record_payload_offset(i), sizeof index);
            memcpy(outgoing + i * size, sort->input->values + index * size, size);
        }
        for (size_t pe = 0, index = 0; pe < sort->n_pes; pe++) {
            const struct run *run = &sort->runs[pe];
            sort->transfers[pe] = (struct transfer){
                outgoing + sort->cuts[pe] * size, sort->long_values + index * size,
                (sort->cuts[pe + 1] - sort->cuts[pe]) * size, run->count * size};
            for (size_t i = 0; i < run->count; i++)
                word_store(run->records + record_payload_offset(i), sizeof index, index++);
        }
    }
    peal_status status = transfer_all(sort->agreement, sort->transfers);
    result_memory_put(outgoing);
    return status;
}

ALWAYS_INLINE void decode(peal_result result, const char *records, size_t count,
                          const char *long_values, struct record_format format)
{
    size_t size = format.value_size;
    for (size_t i = 0, to = result.count; i < count; i++, to++) {
        word_store((char *)result.items + to * format.key_size, format.key_size,
                   key_of_code(format, record_key(records, i, format.width)));
        if (format.width != WIDE_RECORD)
            continue;
        const char *payload = records + record_payload_offset(i);
        char *value = (char *)result.values + to * size;
        if (record_holds_index(format))
            memcpy(value, long_values + word_load(payload, sizeof(uint64_t)) * size, size);
        else
            payload_copy(value, payload, size);
    }
}

static void append_to_result(struct sort *sort, const char *records, size_t count)
{
    WITH_FORMAT(sort->own.format, decode, sort->result, records, count, sort->long_values);
    sort->result.count += count;
}

/* True for input that was sorted already, and for a bucket of equal keys. */
static bool parts_are_in_order(const struct sort *sort)
{
    size_t width = sort->own.format.width;
    uint64_t last = 0;
    for (const struct run *run = sort->runs; run < sort->runs + sort->n_pes; run++) {
        if (!run->in_bucket)
            continue;
        if (record_key(run->records, 0, width) < last ||
            !radix_is_sorted(run->records, run->in_bucket, width))
            return false;
        last = record_key(run->records, run->in_bucket - 1, width);
    }
    return true;
}

/* False if memory is lacking. */
static bool finish_bucket(struct sort *sort, size_t bucket)
{
    const struct bucketed *own = &sort->own;
    struct run *runs = sort->runs, *end = runs + sort->n_pes;
    size_t width = own->format.width, count = 0;
    size_t in_job = own->job_starts[bucket + 1] - own->job_starts[bucket];
    for (struct run *run = runs; run < end; count += run++->in_bucket)
        run->in_bucket = buckets_count_through(&own->buckets, bucket, run->records,
                                               size_min(run->count, in_job), own->format);
    bool in_order = bucket_is_tied(&own->buckets, bucket, own->format) || parts_are_in_order(sort);
    if (!in_order && !work_array_reserve(&sort->joined, count * width))
        return false;
    size_t n_joined = 0;
    for (struct run *run = runs; run < end; run++) {
        if (in_order)
            append_to_result(sort, run->records, run->in_bucket);
        else
            memcpy(sort->joined.memory + n_joined * width, run->records, run->in_bucket * width);
        n_joined += run->in_bucket;
        run->records += run->in_bucket * width;
        run->count -= run->in_bucket;
    }
    if (in_order)
        return true;
    if (!radix_sort(sort->joined.memory, count, width, &sort->spare))
        return false;
    append_to_result(sort, sort->joined.memory, count);
    return true;
}

/* Of the records, only this PE's own run is still needed. Once that lies at the end of the result,
 * the keys that are written from the start cannot overtake those yet to be read. */
static void *take_over_records(struct sort *sort)
{
    struct run *run = &sort->runs[topology()->pe];
    size_t width = sort->own.format.width;
    char *memory = sort->own.records, *tail = memory + (sort->share - run->count) * width;
    if (run->records < tail)
        run->records = memmove(tail, run->records, run->count * width);
    sort->own.records = NULL;
    return memory;
}

static peal_status finish_buckets(struct sort *sort)
{
    const struct bucketed *own = &sort->own;
    sort->result.items = sort->in_place ? take_over_records(sort)
                                        : allocate(sort, sort->share, own->format.key_size);
    if (own->format.value_size)
        sort->result.values = allocate(sort, sort->share, own->format.value_size);
    for (size_t bucket = 0; bucket < own->buckets.count; bucket++) {
        size_t from = size_max(own->job_starts[bucket], sort->first_rank);
        size_t to = size_min(own->job_starts[bucket + 1], sort->first_rank + sort->share);
        if (from < to && sort->agreement->status == PEAL_OK && !finish_bucket(sort, bucket))
            agreement_fail(sort->agreement, PEAL_ERR_MEMORY);
    }
    return agreement_reach(sort->agreement);
}

static void release(struct sort *sort)
{
    result_memory_put(sort->spare.memory);
    result_memory_put(sort->joined.memory);
    result_memory_put(sort->long_values);
    result_memory_put(sort->received);
    result_memory_put(sort->own.records);
    buckets_free(&sort->own.buckets);
    free(sort->own.starts);
    free(sort->runs);
    free(sort->transfers);
    free(sort->cuts);
}

static peal_status sort_by_buckets(struct agreement *agreement, const struct sort_input *input,
                                   size_t total, peal_result *result)
{
    size_t n_pes = (size_t)topology()->n_pes;
    struct sort sort = {.agreement = agreement,
                        .input = input,
                        .n_pes = n_pes,
                        .own.format = record_format_of(input->key_type, input->value_size),
                        .cuts = must_calloc(n_pes + 1, sizeof *sort.cuts),
                        .transfers = must_calloc(n_pes, sizeof *sort.transfers),
                        .runs = must_calloc(n_pes, sizeof *sort.runs)};
    peal_status status = group_by_bucket(&sort, total);
    if (status == PEAL_OK)
        status = cuts_find(agreement, &sort.own, &sort.spare, sort.cuts);
    if (status == PEAL_OK)
        status = exchange_records(&sort);
    if (status == PEAL_OK && record_holds_index(sort.own.format))
        status = exchange_long_values(&sort);
    if (status == PEAL_OK)
        status = finish_buckets(&sort);
    release(&sort);
    *result = sort.result;
    return status;
}

peal_status sort_all(struct agreement *agreement, const struct sort_input *input,
                     peal_result *result)
{
    size_t total = input->count;
    peal_result sorted = {0};
    peal_status status = agreement_allreduce(agreement, &total, 1, REDUCE_U64, REDUCE_SUM);
    if (status == PEAL_OK)
        status = sort_by_counting(agreement, input, total, &sorted);
    if (status == PEAL_OK && !sorted.items)
        status = sort_by_buckets(agreement, input, total, &sorted);
    if (status == PEAL_OK)
        *result = sorted;
    else
        exchange_result_free(&sorted);
    return status;
}
