/* The buckets' sizes show which bucket each cut falls in. Within it, the PEs search for the code at
 * the cut: they count their keys up to a few probes, add the counts, and keep the range between two
 * of the probes. All the searches share each round's one reduction. If the cut falls among equal
 * keys, a scan gives the earlier side to those of the lower PEs. */
#include "container/sort_cuts.h"

#include <stdlib.h>

#include "base/log.h"
#include "transport/topology.h"

#define MAX_PROBES 15        /* of one search in a round, which then settles 4 bits */
#define PROBES_PER_ROUND 256 /* of all searches, unless there are more searches than this */

/* The candidates are the keys that could still fall on either side of the cut. */
struct search {
    size_t first, end;  /* this PE's */
    size_t wanted;      /* how many of the job's come before the cut */
    uint64_t low, high; /* bounds of their codes; equal if they all count as equal */
};

size_t cuts_first_rank(size_t total, int pe)
{
    size_t n_pes = (size_t)topology()->n_pes;
    return total / n_pes * (size_t)pe + size_min(total % n_pes, (size_t)pe);
}

/* Sets all but the bounds. For those, it leaves this PE's least code and the complement of its
 * greatest in `bounds`, so that one minimum reduces both. */
static bool begin_searches(const struct bucketed *own, struct work_array *spare,
                           struct search *searches, size_t count, uint64_t *bounds)
{
    size_t n_buckets = own->buckets.count, width = own->format.width;
    size_t bucket = 0, sorted = SIZE_MAX;
    for (size_t i = 0; i < count; i++, bounds += 2) {
        size_t rank = cuts_first_rank(own->job_starts[n_buckets], (int)i + 1);
        while (bucket + 1 < n_buckets && own->job_starts[bucket + 1] <= rank)
            bucket++;
        size_t first = own->starts[bucket], end = own->starts[bucket + 1];
        searches[i] = (struct search){first, end, rank - own->job_starts[bucket], 0, 0};
        bounds[0] = bounds[1] = UINT64_MAX;
        if (!searches[i].wanted || first == end ||
            bucket_is_tied(&own->buckets, bucket, own->format))
            continue;
        if (bucket != sorted &&
            !radix_sort(own->records + first * width, end - first, width, spare))
            return false;
        sorted = bucket;
        bounds[0] = record_key(own->records, first, width);
        bounds[1] = ~record_key(own->records, end - 1, width);
    }
    return true;
}

static bool is_open(const struct search *search)
{
    return search->wanted && search->low < search->high;
}

/* The probes rise evenly, from `low` to below `high`. */
static uint64_t probe_of(const struct search *search, size_t probe, size_t n_probes)
{
    uint64_t range = search->high - search->low, step = range / (n_probes + 1) + 1;
    return search->low + size_min(step * (probe + 1), range) - 1;
}

/* The index after this PE's candidates that are at most `code`. */
static size_t end_of_code(const struct bucketed *own, const struct search *search, uint64_t code)
{
    size_t low = search->first, high = search->end;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (record_key(own->records, middle, own->format.width) <= code)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* `counts` has, for each probe, how many of the job's candidates are at most it. */
static void narrow(const struct bucketed *own, struct search *search, const uint64_t *counts,
                   size_t n_probes)
{
    const struct search old = *search;
    size_t passed = 0;
    while (passed < n_probes && counts[passed] <= old.wanted)
        passed++;
    if (passed > 0) {
        search->low = probe_of(&old, passed - 1, n_probes) + 1;
        search->first = end_of_code(own, &old, search->low - 1);
        search->wanted -= counts[passed - 1];
    }
    if (passed < n_probes) {
        search->high = probe_of(&old, passed, n_probes);
        search->end = end_of_code(own, &old, search->high);
    }
}

static peal_status run_searches(const struct agreement *agreement, const struct bucketed *own,
                                struct search *searches, size_t count, uint64_t *counts)
{
    for (;;) {
        size_t n_open = 0, used = 0;
        for (size_t i = 0; i < count; i++)
            n_open += is_open(&searches[i]);
        if (!n_open)
            return PEAL_OK;
        size_t n_probes = size_max(1, size_min(PROBES_PER_ROUND / n_open, MAX_PROBES));
        for (const struct search *search = searches; search < searches + count; search++)
            for (size_t probe = 0; is_open(search) && probe < n_probes; probe++)
                counts[used++] =
                    end_of_code(own, search, probe_of(search, probe, n_probes)) - search->first;
        peal_status status = agreement_allreduce(agreement, counts, used, REDUCE_U64, REDUCE_SUM);
        if (status != PEAL_OK)
            return status;
        used = 0;
        for (struct search *search = searches; search < searches + count; search++)
            if (is_open(search))
                narrow(own, search, counts + used++ * n_probes, n_probes);
    }
}

static peal_status share_ties(const struct agreement *agreement, const struct search *searches,
                              size_t count, uint64_t *before, size_t *cuts)
{
    for (size_t i = 0; i < count; i++)
        before[i] = searches[i].end - searches[i].first;
    peal_status status = agreement_scan(agreement, before, count, REDUCE_U64, REDUCE_SUM, false);
    for (size_t i = 0; i < count; i++) {
        size_t wanted = searches[i].wanted - size_min(searches[i].wanted, before[i]);
        size_t cut = searches[i].first + size_min(wanted, searches[i].end - searches[i].first);
        cuts[i + 1] = size_max(cut, cuts[i]); /* whatever other hosts have sent */
    }
    return status;
}

peal_status cuts_find(struct agreement *agreement, const struct bucketed *own,
                      struct work_array *spare, size_t *cuts)
{
    size_t count = (size_t)topology()->n_pes - 1;
    cuts[0] = 0;
    cuts[count + 1] = own->starts[own->buckets.count];
    struct search *searches = must_calloc(count + 1, sizeof *searches);
    uint64_t *words = must_calloc(2 * count + PROBES_PER_ROUND, sizeof *words);
    if (!begin_searches(own, spare, searches, count, words))
        agreement_fail(agreement, PEAL_ERR_MEMORY);
    peal_status status = agreement_allreduce(agreement, words, 2 * count, REDUCE_U64, REDUCE_MIN);
    for (size_t i = 0; i < count; i++) {
        searches[i].high = ~words[2 * i + 1];
        searches[i].low = size_min(words[2 * i], searches[i].high);
    }
    if (status == PEAL_OK)
        status = run_searches(agreement, own, searches, count, words);
    if (status == PEAL_OK)
        status = share_ties(agreement, searches, count, words, cuts);
    free(words);
    free(searches);
    return status;
}
