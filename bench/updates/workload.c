/* Allocates the table and draws the accesses. */
#include "workload.h"

#include "alloc.h"
#include "options.h"

#include <shmem.h>

/* The output function of the SplitMix64 generator. */
static uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

uint64_t workload_random(uint64_t stream, uint64_t position)
{
    return mix(mix(mix(bench_settings.seed) + stream) +
               (position + 1) * UINT64_C(0x9e3779b97f4a7c15));
}

/* A random number below `bound`, which is at most 2^32. */
static uint64_t draw(uint64_t stream, uint64_t position, uint64_t bound)
{
    return (workload_random(stream, position) >> 32) * bound >> 32;
}

uint64_t workload_offset(uint64_t stream, uint64_t position, uint64_t bound, bool skewed)
{
    if (!skewed)
        return draw(stream, position, bound);
    /* Any octave alike, any rank in it alike, and then kept with a chance of octave / rank. */
    uint64_t octaves = 64 - (uint64_t)__builtin_clzll(bound);
    for (uint64_t bits = workload_random(stream, position);; bits = mix(bits + 1)) {
        uint64_t octave = UINT64_C(1) << (bits >> 32) % octaves;
        uint64_t rank = octave | (bits & (octave - 1));
        if (rank <= bound && mix(~bits) % rank < octave)
            return rank * 2654435761U % bound; /* a prime, so that no two ranks meet */
    }
}

/* Streams 0 to pes - 1 give the offsets on each PE; the next gives the shifts. */
static int pe_shift(const struct workload *load, size_t i)
{
    return (int)draw((uint64_t)load->pes, i, (uint64_t)load->pes);
}

static uint64_t offset_on(const struct workload *load, int pe, size_t i)
{
    return workload_offset((uint64_t)pe, i, load->words - load->block + 1, load->skewed);
}

int workload_sender(const struct workload *load, size_t i)
{
    return (load->pe + load->pes - pe_shift(load, i)) % load->pes;
}

void workload_plan(struct workload *load, size_t count, size_t block, bool skewed)
{
    if (count == load->count && block == load->block && skewed == load->skewed)
        return;
    load->count = count;
    load->block = block;
    load->skewed = skewed;
    for (size_t i = 0; i < count; i++) {
        int target = (load->pe + pe_shift(load, i)) % load->pes;
        load->indices[i] = global_index(load, target, offset_on(load, target, i));
        load->arrivals[i] = offset_on(load, load->pe, i);
    }
}

void workload_create(struct workload *load, unsigned log2_words, size_t updates)
{
    size_t words = (size_t)1 << log2_words, bytes = updates * sizeof(uint64_t);
    *load = (struct workload){
        .pe = shmem_my_pe(),
        .pes = shmem_n_pes(),
        .shift = log2_words,
        .mask = words - 1,
        .words = words,
        .updates = updates,
    };
    load->table = bench_symmetric_alloc(words * sizeof *load->table);
    load->scratch = bench_symmetric_alloc(bytes);
    load->signals =
        bench_symmetric_alloc((size_t)load->pes * SIGNAL_STRIDE * sizeof *load->signals);
    load->indices = bench_private_alloc(bytes, NULL);
    load->arrivals = bench_private_alloc(bytes, NULL);
    load->values = bench_private_alloc(bytes, NULL);
    load->addends = bench_private_alloc(bytes, NULL);
    for (size_t i = 0; i < updates; i++)
        load->addends[i] = ADDEND;
    for (size_t i = 0; i < words; i++)
        load->table[i] = initial_word(global_index(load, load->pe, i));
}

void workload_destroy(struct workload *load)
{
    size_t bytes = load->updates * sizeof(uint64_t);
    bench_private_free(load->addends, bytes);
    bench_private_free(load->values, bytes);
    bench_private_free(load->arrivals, bytes);
    bench_private_free(load->indices, bytes);
    shmem_free(load->signals);
    shmem_free(load->scratch);
    shmem_free(load->table);
}
