/* The streams suite: items sent to random PEs, where a handler adds up their first words. Its floor
 * is a program that fills a buffer for each PE itself, and sends full ones with peal_invoke. */
#include "suite.h"

#include "alloc.h"
#include "job.h"
#include "measure.h"

#include <peal.h>
#include <string.h>

enum {
    MAX_WORDS = 8,
    BULK_ITEMS = 2048,
    BLOCK_WORDS = 1000
};

static uint64_t n_items;

static const struct bench_option options[] = {
    {"--items", "LOG2", "items that each PE sends in a round, as a power of two", "24", "14", 0, 40,
     .number = &n_items, .log2 = true},
    {0},
};

struct block {
    size_t used;
    uint64_t words[BLOCK_WORDS];
};

/* One case's state. An item's first word is random, and its others are 0. */
static struct {
    size_t words;
    uint64_t n_pes, expected_sum, received_sum;
    peal_stream stream;
    peal_array one_word;
    peal_handler block_handler;
    struct block *blocks;
} run;

static void require(peal_status status)
{
    if (status != PEAL_OK)
        bench_fail("streams: %s", peal_status_string(status));
}

static void add_words(const uint64_t *words, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0, stride = run.words; i < count; i += stride)
        sum += words[i];
    run.received_sum += sum;
}

static void handle_items(const peal_items *items)
{
    add_words(items->items, items->offsets ? items->offsets[items->count] / sizeof(uint64_t)
                                           : items->count * run.words);
}

static void handle_block(const peal_call *call)
{
    add_words(call->payload, call->payload_size / sizeof(uint64_t));
}

static uint64_t word_at(size_t i)
{
    uint64_t bits = i * UINT64_C(0x9e3779b97f4a7c15);
    return (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}

static int pe_of(uint64_t word, uint64_t n_pes)
{
    return (int)((word >> 32) * n_pes >> 32);
}

static void send_singly(const void *unused, struct bench_share share)
{
    (void)unused;
    uint64_t item[MAX_WORDS] = {0}, n_pes = run.n_pes;
    for (size_t i = share.begin, size = run.words * sizeof *item; i < share.end; i++) {
        item[0] = word_at(i);
        require(peal_stream_send(0, run.stream, pe_of(item[0], n_pes), item, size));
    }
}

static void send_in_bulk(const void *unused, struct bench_share share)
{
    (void)unused;
    static uint64_t items[BULK_ITEMS * MAX_WORDS];
    uint64_t n_pes = run.n_pes;
    int pes[BULK_ITEMS];
    memset(items, 0, sizeof items);
    for (size_t first = share.begin, words = run.words; first < share.end; first += BULK_ITEMS) {
        size_t count = share.end - first < BULK_ITEMS ? share.end - first : BULK_ITEMS;
        for (size_t i = 0; i < count; i++)
            pes[i] = pe_of(items[i * words] = word_at(first + i), n_pes);
        require(peal_stream_send_many(0, run.stream, pes, items, NULL, count));
    }
}

static void send_block(int pe)
{
    struct block *block = &run.blocks[pe];
    require(peal_invoke(0, peal_at(run.one_word, pe, 0), run.block_handler, block->words,
                        block->used * sizeof *block->words, NULL));
    block->used = 0;
}

/* A program knows its item's size, so `words` is a constant here. */
static inline __attribute__((always_inline)) void fill_blocks(struct bench_share share,
                                                              size_t words)
{
    struct block *blocks = run.blocks;
    for (size_t i = share.begin, n_pes = run.n_pes; i < share.end; i++) {
        int pe = pe_of(word_at(i), n_pes);
        struct block *block = &blocks[pe];
        size_t used = block->used;
        block->words[used] = word_at(i);
        memset(block->words + used + 1, 0, (words - 1) * sizeof *block->words);
        if ((block->used = used + words) > BLOCK_WORDS - words)
            send_block(pe);
    }
}

static void send_by_hand(const void *unused, struct bench_share share)
{
    (void)unused;
    if (run.words == 1)
        fill_blocks(share, 1);
    else if (run.words == 2)
        fill_blocks(share, 2);
    else
        fill_blocks(share, MAX_WORDS);
    for (int pe = 0; pe < (int)run.n_pes; pe++)
        send_block(pe);
}

static const struct stream_case {
    const char *name;
    bench_kernel *kernel;
    size_t words;
    bool varies;
} cases[] = {
    {"single/8", send_singly, 1, false},          {"single/16", send_singly, 2, false},
    {"single/64", send_singly, MAX_WORDS, false}, {"bulk/8", send_in_bulk, 1, false},
    {"bulk/16", send_in_bulk, 2, false},          {"bulk/64", send_in_bulk, MAX_WORDS, false},
    {"variable/16", send_singly, 2, true},        {0},
};

/* Every PE sends the same items, so each knows what it must receive. */
static uint64_t expected_sum(void)
{
    uint64_t sum = 0;
    int me = peal_my_pe();
    for (size_t i = 0; i < n_items; i++)
        sum += pe_of(word_at(i), run.n_pes) == me ? word_at(i) : 0;
    return sum * run.n_pes;
}

static struct bench_sample sample_kernel(bench_kernel *kernel)
{
    run.received_sum = 0;
    double seconds = bench_time(kernel, NULL, n_items);
    return (struct bench_sample){(double)(n_items * run.n_pes) / seconds / 1e6,
                                 bench_sum(run.received_sum != run.expected_sum)};
}

static struct bench_sample sample_case(void *present)
{
    return sample_kernel(((const struct stream_case *)present)->kernel);
}

static struct bench_sample sample_floor(void *unused)
{
    (void)unused;
    return sample_kernel(send_by_hand);
}

static void measure_case(struct stream_case present)
{
    size_t size = present.varies ? PEAL_VARIABLE_SIZE : present.words * sizeof(uint64_t);
    peal_stream_options described = {sizeof described, size, .handler = handle_items};
    run.words = present.words;
    require(peal_stream_create(&described, &run.stream));
    bench_measure(&(struct bench_measurement){present.name, "M/s", NULL, sample_case, sample_floor,
                                              &present});
    require(peal_stream_destroy(run.stream));
}

static const char *case_name(size_t number)
{
    return cases[number].name;
}

static const char *objection(void)
{
    return bench_settings.threads > 1 ? "streams runs on one thread" : NULL;
}

static void run_suite(void)
{
    static uint64_t word;
    peal_array_options one_word = {.size = sizeof one_word, .type = PEAL_UINT64};
    require(peal_array_register(&word, 1, &one_word, &run.one_word));
    require(peal_handler_register(handle_block, PEAL_VARIABLE_SIZE, NULL, &run.block_handler));
    run.n_pes = (uint64_t)peal_n_pes();
    run.blocks = bench_private_alloc(run.n_pes * sizeof *run.blocks, NULL);
    run.expected_sum = expected_sum();

    size_t rows = 0;
    for (const struct stream_case *present = cases; present->name; present++)
        rows += bench_selected(present->name);
    const struct bench_parameter parameters[] = {{"items", n_items}, {0}};
    bench_report_begin(bench_streams_suite.name, parameters, rows);
    for (const struct stream_case *present = cases; present->name; present++)
        if (bench_selected(present->name))
            measure_case(*present);
    bench_report_end();

    bench_private_free(run.blocks, run.n_pes * sizeof *run.blocks);
    require(peal_handler_unregister(run.block_handler));
    require(peal_array_unregister(run.one_word));
}

const struct bench_suite bench_streams_suite = {
    .name = "streams",
    .summary = "items sent to random PEs, beside a program that buffers them itself",
    .options = options,
    .case_name = case_name,
    .objection = objection,
    .run = run_suite,
};
