/* Usage: explain_traffic known|gets finalize|exit|ENDING [ARGUMENT]...
 * An ENDING is how the last PE fails afterwards, or PE 0 if there is an ARGUMENT: kill, hang,
 * status, mistake or global_exit.
 * Traffic whose report can be checked exactly; report.py holds the same figures. */
#include <peal.h>
#include <pthread.h>
#include <shmem.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/check.h"

#define WORDS 64
#define THREADS 2

static long words[WORDS], sum;
static char block[100000];
static int64_t table[WORDS], results[WORDS + 600];
static int me, n_pes, next;

static void *add_to_pe_0(void *unused)
{
    for (int i = 0; i < 500; i++)
        shmem_long_atomic_add(&sum, 1, 0);
    return unused;
}

static void one_sided(void)
{
    static const char source[sizeof block];
    long local[WORDS];
    for (int i = 0; i <= me; i++)
        shmem_long_p(&words[0], i, next);
    shmem_putmem(block, source, sizeof block, next);
    for (int i = 0; i < 20; i++)
        (void)shmem_long_g(&words[1], next);
    shmem_long_get_nbi(local, words + 4, 3, next);
    (void)shmem_long_atomic_fetch_inc(&words[2], next);
    shmem_quiet();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK_OK(pthread_create(&threads[i], NULL, add_to_pe_0, NULL));
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void ignore(const peal_call *call)
{
    (void)call;
}

/* Combined, packed or one by one, each counts once, and its reply does not count. */
static void in_bulk(peal_array array, peal_array replies)
{
    static uint64_t indices[5000];
    static int64_t values[1004];
    for (size_t i = 0; i < 5000; i++)
        indices[i] = (uint64_t)next * WORDS + i % WORDS;
    CHECK_OK(peal_update_many(0, array, indices, 5000, PEAL_INC, NULL));
    CHECK_OK(peal_scatter_value(0, array, PEAL_PUT, indices, 1000, 1));
    CHECK_OK(peal_update_many(0, array, indices, 3, PEAL_INC, NULL));
    CHECK_OK(peal_gather(0, array, indices, 1000, values));
    CHECK_OK(peal_gather(0, array, indices, 4, values + 1000));
    CHECK_OK(
        peal_fetch_many(0, array, indices, 600, PEAL_GET, NULL, peal_at(replies, next, WORDS)));
}

static void ignore_items(const peal_items *items)
{
    (void)items;
}

static void on_streams(void)
{
    static const char items[100 * 12];
    int pes[100];
    peal_stream fixed, varying;
    peal_stream_options options = {sizeof options, 12, .handler = ignore_items};
    CHECK_OK(peal_stream_create(&options, &fixed));
    options.item_size = PEAL_VARIABLE_SIZE;
    CHECK_OK(peal_stream_create(&options, &varying));
    for (int i = 0; i < 100; i++)
        pes[i] = next;
    CHECK_OK(peal_stream_send_many(0, fixed, pes, items, NULL, 100));
    for (int i = 0; i < 10; i++)
        CHECK_OK(peal_stream_send(0, varying, next, items, i % 2 ? 3 : 500));
}

static void aggregated(void)
{
    peal_array array, replies;
    peal_handler handler;
    peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    CHECK_OK(peal_array_register(table, WORDS, &options, &array));
    CHECK_OK(peal_array_register(results, WORDS + 600, &options, &replies));
    CHECK_OK(peal_handler_register(ignore, 24, NULL, &handler));
    for (int pe = 0; pe < n_pes; pe++)
        for (int i = 0; i < 10000; i++)
            CHECK_OK(peal_update(0, peal_at(array, pe, i % WORDS), PEAL_INC, NULL));
    for (int i = 0; i < 30; i++)
        CHECK_OK(peal_fetch(0, peal_at(array, next, i), PEAL_GET, NULL, peal_at(replies, me, i)));
    for (int i = 0; i < 7; i++)
        CHECK_OK(peal_invoke(0, peal_at(array, next, i), handler, (char[24]){0}, 24, NULL));
    in_bulk(array, replies);
    on_streams();
    CHECK_OK(peal_context_barrier(0));
}

static void fail_by(const char *ending)
{
    if (strcmp(ending, "kill") == 0)
        raise(SIGKILL);
    else if (strcmp(ending, "hang") == 0)
        sleep(50);
    else if (strcmp(ending, "status") == 0)
        exit(3);
    else if (strcmp(ending, "mistake") == 0)
        shmem_long_p(&sum, 0, n_pes);
    else if (strcmp(ending, "global_exit") == 0)
        shmem_global_exit(0);
}

int main(int argc, char **argv)
{
    int provided;
    if (argc < 3 || shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided) != 0 || chdir("/") != 0)
        return EXIT_FAILURE;
    me = shmem_my_pe();
    n_pes = shmem_n_pes();
    next = (me + 1) % n_pes;
    if (strcmp(argv[1], "known") == 0) {
        one_sided();
        aggregated();
        if (me == n_pes - 1)
            usleep(200000);
        shmem_barrier_all();
    } else {
        for (int i = 0; i < 1000; i++)
            (void)shmem_long_g(&words[1], next);
    }
    if (strcmp(argv[2], "finalize") != 0 && strcmp(argv[2], "exit") != 0) {
        shmem_barrier_all();
        if (me == (argc > 3 ? 0 : n_pes - 1))
            fail_by(argv[2]);
    }
    if (strcmp(argv[2], "finalize") == 0)
        shmem_finalize();
    return 0;
}
