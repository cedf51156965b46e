/* HABU's memory handles and built-in operations. */
#include "suites.h"

#include <habu.h>
#include <sched.h>
#include <shmem.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORDS = 101,
    OPERATIONS = 5000,
    NO_HANDLE = 255
};

static int64_t global_words[WORDS];

/* Every other operation names its word by HABU_CDPE. */
static void add_and_increment(int64_t *words, int64_t declared_length)
{
    describe("add and increment, length %d", (int)declared_length);
    int64_t expected[WORDS] = {0};
    memset(words, 0, sizeof expected);
    habu_mem_t memory = habu_register_memory(words, sizeof *words, declared_length);
    for (int64_t i = 0; i < (int64_t)OPERATIONS * n_pes; i++) {
        int64_t index = (int64_t)(random_at(1, (uint64_t)i) % (WORDS * (uint64_t)n_pes));
        bool increment = random_at(2, (uint64_t)i) % 3 == 0;
        int64_t amount = increment ? 1 : (int64_t)random_at(3, (uint64_t)i) / 65536;
        if (index % n_pes == me)
            expected[index / n_pes] += amount;
        if (i / OPERATIONS == me)
            habu_op(memory, i % 2 ? index : index / n_pes, i % 2 ? HABU_CDPE : (int)(index % n_pes),
                    increment ? HABU_INC : HABU_ADD, increment ? NULL : &amount, 0);
    }
    habu_barrier(0);
    for (int i = 0; i < WORDS; i++) {
        CHECK_EQUAL(words[i], expected[i]);
        CHECK_EQUAL(habu_local_reference(memory, i), expected[i]);
    }
    CHECK(habu_handle_to_pointer(memory) == words);
    habu_unregister_memory(memory);
}

static void any_memory_of_known_or_unknown_length(void)
{
    int64_t on_stack[WORDS];
    int64_t *on_heap = shmem_malloc(sizeof on_stack);
    add_and_increment(on_stack, WORDS);
    add_and_increment(global_words, WORDS);
    add_and_increment(on_heap, WORDS);
    add_and_increment(on_heap, 0);
    add_and_increment(on_stack, -1);
    shmem_free(on_heap);
}

static void puts_and_gets(void)
{
    int64_t words[WORDS] = {0};
    int64_t copies[WORDS] = {0};
    habu_mem_t memory = habu_register_memory(words, 8, WORDS);
    habu_mem_t results = habu_register_memory(copies, 8, WORDS);
    int64_t first = (int64_t)me * WORDS;
    int64_t last = (int64_t)n_pes * WORDS - 1;
    for (int64_t i = first; i < first + WORDS; i++) {
        int64_t value = ~i;
        habu_op(memory, i, HABU_CDPE, HABU_PUT, &value, 0);
    }
    habu_barrier(0);
    for (int64_t i = 0; i < WORDS; i++)
        CHECK_EQUAL(words[i], ~(i * n_pes + me));

    for (int64_t i = first; i < first + WORDS; i++)
        habu_fop(results, last - i, HABU_CDPE, memory, i, HABU_CDPE, HABU_GET, NULL, 0);
    habu_barrier(0);
    for (int64_t i = 0; i < WORDS; i++)
        CHECK_EQUAL(copies[i], ~(last - (i * n_pes + me)));

    for (int64_t i = 0; i < WORDS; i++)
        habu_fop(results, i, pe_after(me, 2), memory, i, pe_after(me, 1), HABU_GET, NULL, 0);
    habu_barrier(0);
    for (int64_t i = 0; i < WORDS; i++)
        CHECK_EQUAL(copies[i], ~(i * n_pes + pe_after(me, -1)));
    habu_unregister_memory(results);
    habu_unregister_memory(memory);
}

/* Each ticket is then counted at its own word, which must end at exactly one. */
static void fetch_adds_form_a_permutation(void)
{
    int64_t counter = 0;
    int64_t step = 3;
    int64_t *tickets = zeroed(OPERATIONS, sizeof *tickets);
    int64_t *uses = zeroed(OPERATIONS, sizeof *uses);
    habu_mem_t counter_memory = habu_register_memory(&counter, 8, 1);
    habu_mem_t ticket_memory = habu_register_memory(tickets, 8, OPERATIONS);
    habu_mem_t use_memory = habu_register_memory(uses, 8, OPERATIONS);
    for (int i = 0; i < OPERATIONS; i++)
        habu_fop(ticket_memory, i, me, counter_memory, 0, n_pes - 1, HABU_FADD, &step, 0);
    habu_barrier(0);
    CHECK_EQUAL(counter, me == n_pes - 1 ? step * OPERATIONS * n_pes : 0);
    for (int i = 0; i < OPERATIONS; i++) {
        CHECK_EQUAL(tickets[i] % step, 0);
        habu_op(use_memory, tickets[i] / step, HABU_CDPE, HABU_INC, NULL, 0);
    }
    habu_barrier(0);
    for (int i = 0; i < OPERATIONS; i++)
        CHECK_EQUAL(uses[i], 1);
    habu_unregister_memory(use_memory);
    habu_unregister_memory(ticket_memory);
    habu_unregister_memory(counter_memory);
    free(uses);
    free(tickets);
}

/* HABU_CDPE places a vector's first item; the rest follow it on the same PE. */
static void move_vectors(size_t item_size, int64_t count, bool known_length, bool cyclic)
{
    describe("%d items of %zu bytes, known length %d, cyclic %d", (int)count, item_size,
             known_length, cyclic);
    size_t size = (size_t)count * item_size;
    char *source = zeroed(size, 1);
    char *items = zeroed(size + 2 * item_size, 1);
    char *copies = zeroed(size + 2 * item_size, 1);
    habu_mem_t memory = habu_register_memory(items, (int)item_size, known_length ? count + 2 : 0);
    habu_mem_t results = habu_register_memory(copies, (int)item_size, known_length ? count + 2 : 0);
    CHECK_EQUAL(habu_sizeof_item(memory), item_size);
    int next = pe_after(me, 1);
    int64_t index = cyclic ? n_pes + next : 1;

    pattern_fill(source, size, (uint64_t)me, 0);
    habu_putv(memory, index, cyclic ? HABU_CDPE : next, source, count, 0);
    memset(source, 0, size);
    habu_putv(memory, 0, next, source, 0, 0);
    habu_barrier(0);
    CHECK(pattern_matches(items + item_size, size, (uint64_t)pe_after(me, -1), 0));
    CHECK(all_zero(items, item_size) && all_zero(items + item_size + size, item_size));

    habu_getv(results, cyclic ? n_pes + me : 1, cyclic ? HABU_CDPE : me, memory, index,
              cyclic ? HABU_CDPE : next, count, 0);
    habu_barrier(0);
    CHECK(pattern_matches(copies + item_size, size, (uint64_t)me, 0));
    CHECK(all_zero(copies, item_size) && all_zero(copies + item_size + size, item_size));
    habu_unregister_memory(results);
    habu_unregister_memory(memory);
    free(copies);
    free(items);
    free(source);
}

static void vectors_of_many_item_sizes(void)
{
    static const size_t sizes[] = {1, 3, 4, 8, 24, 1001};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        move_vectors(sizes[i], 333, i % 3 != 0, i % 2);
    move_vectors(8, 200001, true, false);
}

static void built_ins_ignore_the_item_size(void)
{
    static const int sizes[] = {1, 4, 24};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        describe("built-ins on items of %d bytes", sizes[i]);
        int64_t words[24] = {[3] = INT64_MIN + me};
        int64_t value = -5;
        int next = pe_after(me, 1);
        habu_mem_t memory = habu_register_memory(words, sizes[i], (int)sizeof words / sizes[i]);
        habu_op(memory, 1, next, HABU_PUT, &value, 0);
        habu_op(memory, 2, next, HABU_ADD, &value, 0);
        habu_op(memory, 2, next, HABU_INC, NULL, 0);
        habu_fop(memory, 5, me, memory, 3, next, HABU_GET, NULL, 0);
        habu_barrier(0);
        const int64_t expected[24] = {0, -5, -4, INT64_MIN + me, 0, INT64_MIN + next};
        CHECK(memcmp(words, expected, sizeof words) == 0);
        habu_unregister_memory(memory);
    }
}

static void polling(void)
{
    static int finished;
    int64_t count = 0;
    habu_mem_t memory = habu_register_memory(&count, 8, 1);
    for (int i = 0; i < OPERATIONS; i++)
        habu_op(memory, 0, pe_after(me, i), HABU_INC, NULL, 0);
    while (count < OPERATIONS)
        if (habu_poll(0) == 0)
            sched_yield();
    for (int pe = 0; pe < n_pes; pe++)
        shmem_int_atomic_inc(&finished, pe);
    while (habu_poll(0) != 0 || shmem_int_atomic_fetch(&finished, me) < n_pes)
        sched_yield();
    habu_barrier(0);
    CHECK_EQUAL(count, OPERATIONS);
    habu_stats(0);
    habu_unregister_memory(memory);
}

static void memory_handles_run_out_and_come_back(void)
{
    int64_t words[NO_HANDLE] = {0};
    habu_mem_t handles[NO_HANDLE];
    for (int i = 0; i < NO_HANDLE; i++) {
        handles[i] = habu_register_memory(&words[i], 8, 1);
        CHECK(handles[i] != NO_HANDLE);
    }
    CHECK_EQUAL(habu_register_memory(global_words, 8, 1), NO_HANDLE);
    habu_mem_t freed = handles[77];
    habu_unregister_memory(freed);
    CHECK_EQUAL(habu_register_memory(&words[77], 8, 1), freed);
    for (int64_t i = 0; i < NO_HANDLE; i++)
        habu_op(handles[i], 0, pe_after(me, 1), HABU_ADD, &i, 0);
    habu_barrier(0);
    for (int i = 0; i < NO_HANDLE; i++) {
        CHECK_EQUAL(words[i], i);
        habu_unregister_memory(handles[i]);
    }
}

/* One heap and one job serve all three interfaces. */
static void mixing_the_interfaces(void)
{
    long *words = shmem_calloc(4, sizeof *words);
    const peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    peal_array array = 0;
    CHECK_OK(peal_array_register(words, 4, &options, &array));
    habu_mem_t memory = habu_register_memory(words, 8, 4);
    int next = pe_after(me, 1);
    CHECK(shmem_my_pe() == me && shmem_n_pes() == n_pes);
    for (int i = 0; i < 100; i++) {
        shmem_long_atomic_inc(&words[0], next);
        CHECK_OK(peal_atomic(next, &words[0], PEAL_INT64, PEAL_INC, NULL, NULL));
        habu_op(memory, 1, next, HABU_INC, NULL, 0);
        CHECK_OK(peal_update(0, peal_at(array, next, 2), PEAL_INC, NULL));
    }
    habu_barrier(0);
    shmem_barrier_all();
    CHECK(words[0] == 200 && words[1] == 100 && words[2] == 100 && words[3] == 0);
    habu_unregister_memory(memory);
    CHECK_OK(peal_array_unregister(array));
    CHECK_OK(peal_free(words));
}

const test_case habu_cases[] = {
    {"any_memory_of_known_or_unknown_length", any_memory_of_known_or_unknown_length},
    {"puts_and_gets", puts_and_gets},
    {"fetch_adds_form_a_permutation", fetch_adds_form_a_permutation},
    {"vectors_of_many_item_sizes", vectors_of_many_item_sizes},
    {"built_ins_ignore_the_item_size", built_ins_ignore_the_item_size},
    {"polling", polling},
    {"memory_handles_run_out_and_come_back", memory_handles_run_out_and_come_back},
    {"mixing_the_interfaces", mixing_the_interfaces},
    {0},
};
