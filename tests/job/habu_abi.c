/* A program that brings its own declarations of HABU, as many do, and calls every symbol. */
#include "harness/job.h"

#include <limits.h>
#include <shmem.h>

#define CYCLIC_PE (INT_MIN + 65)

typedef unsigned char byte;
extern byte HABU_PUT, HABU_ADD, HABU_INC, HABU_GET, HABU_FADD;
int habu_init(int);
void habu_stats(int);
void habu_barrier(int);
int64_t habu_poll(int);
void habu_set_num_contexts(int);
int habu_get_max_contexts(void);
int habu_get_num_contexts(void);
void habu_op(byte, int64_t, int, byte, void *, int);
void habu_fop(byte, int64_t, int, byte, int64_t, int, byte, void *, int);
void habu_putv(byte, int64_t, int, void *, int64_t, int);
void habu_getv(byte, int64_t, int, byte, int64_t, int, int64_t, int);
byte habu_register_memory(void *, int, int64_t);
void habu_unregister_memory(byte);
int64_t habu_local_reference(byte, int64_t);
byte habu_register_op(void (*)(byte, int64_t, void *, void *, int), int, void *);
byte habu_register_fop(void (*)(byte, int64_t, int, byte, int64_t, void *, void *, int), int,
                       void *);
void habu_unregister_op(byte);
void habu_unregister_fop(byte);
void *habu_handle_to_pointer(byte);
int habu_sizeof_item(byte);

static void store_product(byte memory, int64_t index, void *payload, void *factor, int context)
{
    CHECK_EQUAL(context, 0);
    ((int64_t *)habu_handle_to_pointer(memory))[index] = *(int64_t *)payload * *(int64_t *)factor;
}

static void reply_with_sum(byte return_memory, int64_t return_index, int return_pe, byte memory,
                           int64_t index, void *payload, void *unused, int context)
{
    CHECK(unused == NULL);
    int64_t sum = habu_local_reference(memory, index) + *(int64_t *)payload;
    habu_op(return_memory, return_index, return_pe, HABU_PUT, &sum, context);
}

int main(void)
{
    shmem_init();
    habu_init(2);
    note_job();
    habu_set_num_contexts(1);
    CHECK(habu_get_max_contexts() == 2 && habu_get_num_contexts() == 1);

    int64_t words[10] = {40, 50};
    int64_t seven = 7;
    int next = pe_after(me, 1);
    byte memory = habu_register_memory(words, 8, 10);
    byte op = habu_register_op(store_product, 8, &seven);
    byte fop = habu_register_fop(reply_with_sum, 8, NULL);
    CHECK_EQUAL(habu_sizeof_item(memory), 8);
    habu_fop(memory, 2, me, memory, 1, next, HABU_FADD, &seven, 0);
    habu_op(memory, 3 * n_pes + next, CYCLIC_PE, HABU_ADD, &seven, 0);
    habu_op(memory, 3, next, HABU_INC, NULL, 0);
    habu_op(memory, 4, next, op, &seven, 0);
    habu_fop(memory, 5, me, memory, 0, next, fop, &seven, 0);
    habu_fop(memory, 6, me, memory, 0, next, HABU_GET, NULL, 0);
    habu_putv(memory, 7, next, &seven, 1, 0);
    habu_getv(memory, 8, me, memory, 0, next, 1, 0);
    habu_poll(0);
    habu_barrier(0);

    const int64_t expected[] = {40, 57, 50, 8, 49, 47, 40, 7, 40, 0};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        CHECK_EQUAL(words[i], expected[i]);
    habu_stats(0);
    habu_unregister_fop(fop);
    habu_unregister_op(op);
    habu_unregister_memory(memory);
    shmem_finalize();
    return 0;
}
