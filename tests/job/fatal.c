/* Bad input to OpenSHMEM and HABU, for fatal.sh.
 *   job-fatal               lists the cases, with the routine and the cause that each must name
 *   job-fatal CASE FILE     makes the last PE commit that mistake
 * The memory that a mistake could write is FILE, so that it can be examined after the job. */
#include "harness/job.h"

#include <fcntl.h>
#include <habu.h>
#include <shmem.h>
#include <shmemx.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum {
    WORDS = 8,
    UNKNOWN = 200
};

static long ones[2 * WORDS] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
static long *heap;
static long *witness;
static habu_mem_t memory, released_memory;
static habu_op_t stray_op, released_op;

static void go_astray(habu_mem_t target, int64_t index, void *payload, void *local_args,
                      int context)
{
    (void)payload, (void)local_args;
    habu_op(target, index + WORDS, 0, HABU_INC, NULL, context);
}

/* X(case, routine, a pattern for the cause, arguments) */
#define MISTAKES(X)                                                                           \
    X(put_pe, shmem_long_put, "PE", (heap, ones, 1, n_pes))                                   \
    X(get_pe, shmem_long_get, "PE", (witness, ones, 1, -1))                                   \
    X(p_pe, shmem_long_p, "PE", (heap, 1, n_pes))                                             \
    X(add_pe, shmem_long_atomic_add, "PE", (heap, 1, n_pes))                                  \
    X(cray_pe, shmemx_long_fadd_nb, "PE", (witness, ones, 1, -1, NULL))                       \
    X(put_address, shmem_putmem, "symmetric", (witness, ones, 8, me))                         \
    X(get_address, shmem_long_get_nbi, "symmetric", (witness, witness + 1, 1, 0))             \
    X(g_address, shmem_long_g, "symmetric", (witness, 0))                                     \
    X(add_address, shmem_long_atomic_fetch_add, "symmetric", (witness, 1, me))                \
    X(signal_address, shmem_putmem_signal, "symmetric",                                       \
      (heap, ones, 8, (uint64_t *)witness, 1, SHMEM_SIGNAL_SET, me))                          \
    X(past_the_heap, shmem_getmem, "symmetric", (witness, heap, MIB * MIB, 0))                \
    X(free_address, shmem_free, "symmetric|alloc", (witness))                                 \
    X(add_alignment, shmem_long_atomic_add, "align", ((long *)((char *)heap + 4), 1, 0))      \
    X(fetch_alignment, shmem_int_atomic_fetch_nbi, "align",                                   \
      ((int *)witness, (int *)((char *)ones + 2), 0))                                         \
    X(put_overflow, shmem_long_put, "overflow", (heap, ones, SIZE_MAX / 8 + 2, 0))            \
    X(get_overflow, shmem_get64, "overflow", (witness, ones, SIZE_MAX / 8 + 2, 0))            \
    X(op_pe, habu_op, "PE", (memory, 0, n_pes, HABU_INC, NULL, 0))                            \
    X(return_pe, habu_fop, "PE", (memory, 0, -1, memory, 0, 0, HABU_FADD, ones, 0))           \
    X(op_index, habu_op, "index", (memory, WORDS, me, HABU_ADD, ones, 0))                     \
    X(negative_index, habu_op, "index", (memory, -1, HABU_CDPE, HABU_PUT, ones, 0))           \
    X(cyclic_index, habu_op, "index", (memory, WORDS * n_pes, HABU_CDPE, HABU_PUT, ones, 0))  \
    X(return_index, habu_fop, "index", (memory, WORDS, me, memory, 0, 0, HABU_FADD, ones, 0)) \
    X(putv_index, habu_putv, "index", (memory, 1, me, ones, WORDS, 0))                        \
    X(getv_index, habu_getv, "index", (memory, 0, me, memory, 1, 0, WORDS, 0))                \
    X(putv_overflow, habu_putv, "overflow", (memory, 0, me, ones, ((int64_t)1 << 61) + 1, 0)) \
    X(unknown_memory, habu_op, "handle", (UNKNOWN, 0, 0, HABU_INC, NULL, 0))                  \
    X(released_memory, habu_putv, "handle", (released_memory, 0, 0, ones, 1, 0))              \
    X(unknown_op, habu_op, "handle", (memory, 0, 0, UNKNOWN, ones, 0))                        \
    X(released_op, habu_op, "handle", (memory, 0, 0, released_op, ones, 0))                   \
    X(query_handle, habu_handle_to_pointer, "handle", (UNKNOWN))                              \
    X(op_context, habu_op, "context", (memory, 0, 0, HABU_INC, NULL, 1))                      \
    X(barrier_context, habu_barrier, "context", (-1))                                         \
    X(in_a_handler, habu_op, "index", (memory, 0, me, stray_op, NULL, 0))

#define DEFINE_MISTAKE(name, routine, cause, arguments) \
    static void commit_##name(void)                     \
    {                                                   \
        (void)routine arguments;                        \
    }
MISTAKES(DEFINE_MISTAKE)

#define MISTAKE_ROW(name, routine, cause, arguments) {#name, #routine, cause, commit_##name},
static const struct {
    const char *name, *routine, *cause;
    void (*commit)(void);
} mistakes[] = {MISTAKES(MISTAKE_ROW)};

static void set_up(const char *file)
{
    shmem_init();
    habu_init(1);
    note_job();
    int descriptor = open(file, O_RDWR);
    CHECK(descriptor >= 0);
    witness = mmap(NULL, sizeof ones, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    CHECK(witness != MAP_FAILED);
    heap = shmem_malloc(sizeof ones);
    memory = habu_register_memory(witness, 8, WORDS);
    released_memory = habu_register_memory(witness, 8, WORDS);
    stray_op = habu_register_op(go_astray, 0, NULL);
    released_op = habu_register_op(go_astray, 0, NULL);
    habu_unregister_op(released_op);
    habu_unregister_memory(released_memory);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (argc < 3) {
            printf("%s %s %s\n", mistakes[i].name, mistakes[i].routine, mistakes[i].cause);
        } else if (strcmp(argv[1], mistakes[i].name) == 0) {
            set_up(argv[2]);
            if (me == n_pes - 1)
                mistakes[i].commit();
            habu_barrier(0);
            shmem_finalize();
        }
    }
    return 0;
}
