/* Memory that is freed or moved while it is registered. No operation may land in its next use. */
#include "suites.h"

#include <habu.h>
#include <shmem.h>

#define WORDS 512
#define SIZE (WORDS * sizeof(int64_t))

static void add_to_each_word(peal_array array)
{
    for (uint64_t i = 0; i < WORDS; i++)
        CHECK_OK(peal_update_value(0, peal_at(array, pe_after(me, 1), i), PEAL_ADD, 42));
}

static void ignore(const peal_call *call)
{
    (void)call;
}

static void check_takes_nothing(peal_array array)
{
    static const uint64_t indices[100];
    static int64_t results[100];
    table other = table_open(100);
    peal_handler handler = handler_of(ignore, 0, NULL);
    peal_place gone = peal_at(array, pe_after(me, 1), 0), live = peal_at(other.array, me, 0);
    CHECK_EQUAL(peal_update_value(0, gone, PEAL_ADD, 42), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_fetch(0, gone, PEAL_INC, NULL, live), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_fetch(0, live, PEAL_INC, NULL, gone), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_scatter_value(0, array, PEAL_ADD, indices, 100, 1), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_gather(0, array, indices, 100, results), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_fetch_many(0, other.array, indices, 100, PEAL_INC, NULL, gone),
                PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_put_block(0, gone, results, 100), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_get_block(0, live, 100, gone), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_invoke(0, gone, handler, NULL, 0, NULL), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_invoke(0, live, handler, NULL, 0, &gone), PEAL_ERR_HANDLE);
    CHECK_OK(peal_handler_unregister(handler));
    CHECK(all_zero(other.words, sizeof results));
    table_close(other);
}

static void freed_with_operations_staged(void)
{
    for (int native = 0; native < 2; native++) {
        int64_t *old = symmetric(2 * SIZE);
        peal_array array = array_of(old + WORDS * native, WORDS, PEAL_INT64, PEAL_BLOCK, 0);
        add_to_each_word(array);
        if (native)
            CHECK_OK(peal_free(old));
        else
            shmem_free(old);
        CHECK_EQUAL(peal_update_value(0, peal_at(array, pe_after(me, 1), 0), PEAL_ADD, 42),
                    PEAL_ERR_HANDLE);
        int64_t *fresh = symmetric(2 * SIZE);
        check_takes_nothing(array);
        CHECK_OK(peal_array_unregister(array));
        CHECK(all_zero(fresh, 2 * SIZE));
        CHECK_OK(peal_free(fresh));
    }
}

/* The block after it makes it move as it grows. */
static void moved_or_shrunk(void)
{
    static const size_t sizes[] = {64 * SIZE, SIZE / 4};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int64_t *old = symmetric(SIZE), *after = symmetric(SIZE);
        peal_array array = array_of(old, WORDS, PEAL_INT64, PEAL_BLOCK, 0);
        add_to_each_word(array);
        int64_t *resized = shmem_realloc(old, sizes[i]);
        CHECK(resized && (resized != old || sizes[i] < SIZE));
        int64_t *fresh = symmetric(SIZE / 2);
        check_takes_nothing(array);
        CHECK_OK(peal_array_unregister(array));
        for (size_t word = 0; word < WORDS && word < sizes[i] / sizeof *old; word++)
            CHECK_EQUAL(resized[word], 42);
        CHECK(all_zero(fresh, SIZE / 2) && all_zero(after, SIZE));
        shmem_free(fresh);
        shmem_free(after);
        shmem_free(resized);
    }
}

static void shrunk_round_the_array(void)
{
    int64_t *block = symmetric(4 * SIZE);
    peal_array array = array_of(block, WORDS, PEAL_INT64, PEAL_BLOCK, 0);
    add_to_each_word(array);
    CHECK(shmem_realloc(block, SIZE) == block);
    add_to_each_word(array);
    CHECK_OK(peal_array_unregister(array));
    for (size_t word = 0; word < WORDS; word++)
        CHECK_EQUAL(block[word], 84);
    shmem_free(block);
}

/* Each round's table takes the last one's place, and has neighbours that come and go. Every other
 * one is of unknown length. */
static void habu_never_unregisters(void)
{
    for (int round = 0; round < 4; round++) {
        int64_t *before = symmetric(SIZE), *words = symmetric(SIZE), *after = symmetric(SIZE);
        habu_mem_t memory = habu_register_memory(words, sizeof *words, round % 2 ? WORDS : 0);
        shmem_free(before);
        shmem_free(after);
        for (int i = 0; i < WORDS; i++)
            habu_op(memory, i, pe_after(me, 1), HABU_INC, NULL, 0);
        habu_barrier(0);
        for (int i = 0; i < WORDS; i++)
            CHECK_EQUAL(words[i], 1);
        habu_op(memory, 0, pe_after(me, 1), HABU_INC, NULL, 0);
        shmem_free(words);
    }
}

const test_case freeing_cases[] = {
    {"freed_with_operations_staged", freed_with_operations_staged},
    {"moved_or_shrunk", moved_or_shrunk},
    {"shrunk_round_the_array", shrunk_round_the_array},
    {"habu_never_unregisters", habu_never_unregisters},
    {0},
};
