/* job-lifecycle CASE: the cases that start and end the job themselves, one in each process. */
#include "arrays.h"

#include <shmem.h>
#include <shmemx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static long in_data = 42;
static long in_bss;
static char large_bss[256 * MIB];

/* One round of each kind of traffic. */
static void use_the_job(void)
{
    note_job();
    long *word = symmetric(sizeof *word);
    table count = table_open(1);
    shmem_long_p(word, me + 1, pe_after(me, 1));
    CHECK_OK(peal_update(0, peal_at(count.array, pe_after(me, 1), 0), PEAL_INC, NULL));
    CHECK_OK(peal_context_barrier(0));
    CHECK_EQUAL(sum_over_pes(count.words[0]), n_pes);
    CHECK_EQUAL(*word, pe_after(me, -1) + 1);
    table_close(count);
    CHECK_OK(peal_free(word));
}

static void check_not_running(void)
{
    const peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    peal_array array = 0;
    void *memory = NULL;
    long value = 1;
    CHECK(peal_my_pe() == -1 && peal_n_pes() == -1);
    CHECK_EQUAL(peal_finalize(), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_barrier(), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_flush_all(), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_alloc(8, &memory), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_put(0, &in_bss, &value, sizeof value), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_atomic(0, &in_bss, PEAL_INT64, PEAL_INC, NULL, NULL), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_array_register(&value, 1, &options, &array), PEAL_ERR_STATE);
    CHECK(peal_update(0, peal_at(1, 0, 0), PEAL_INC, NULL) < 0 && peal_context_barrier(0) < 0);
    CHECK_EQUAL(in_bss, 0);
}

/* Each round leaves memory, a handle and contexts behind for the last finalize to release. */
static void restart(void)
{
    peal_array stale = 0;
    for (long round = 0; round < 3; round++) {
        check_not_running();
        CHECK_OK(peal_init());
        CHECK_EQUAL(peal_update(0, peal_at(stale, 0, 0), PEAL_INC, NULL), PEAL_ERR_HANDLE);
        shmem_init();
        CHECK_OK(peal_init());
        CHECK_OK(peal_finalize());
        CHECK_OK(peal_finalize());
        use_the_job();

        CHECK_EQUAL(in_data, 42 + round);
        shmem_barrier_all();
        shmem_long_atomic_inc(&in_data, pe_after(me, 1));
        long *left = symmetric(sizeof *left);
        CHECK_EQUAL(*left, 0);
        *left = -1;
        stale = array_of(left, 1, PEAL_INT64, PEAL_BLOCK, 0);
        CHECK_OK(peal_contexts_set(2));
        shmem_finalize();
    }
    check_not_running();
}

static void alone(void)
{
    shmem_init();
    CHECK(shmem_my_pe() == 0 && shmem_n_pes() == 1 && shmemx_local_npes() == 1);
    use_the_job();
    CHECK_EQUAL(shmem_long_atomic_fetch_add(&in_data, 1, 0), 42);
    CHECK_EQUAL(in_data, 43);
    shmem_finalize();
}

static void no_thread(void)
{
    shmem_init();
    skip_if_sanitized("it may have threads of its own");
    use_the_job();
    bool one_host = shmemx_local_npes() == n_pes;
    long threads = process_status("Threads:");
    shmem_finalize();
    if (!one_host) {
        puts("skipped: the job spans hosts");
        exit(EXIT_SKIPPED);
    }
    CHECK_EQUAL(threads, 1);
}

/* The child keeps the values of the moment of the fork, and its own writes stay with it. */
static _Noreturn void be_the_child(int go)
{
    char byte;
    CHECK_EQUAL(read(go, &byte, 1), 1);
    CHECK(in_data == 42 && in_bss == 7 && large_bss[100 * MIB] == 9 && large_bss[200 * MIB] == 0);
    in_data = in_bss = -1;
    large_bss[0] = 1;
    exit(EXIT_SUCCESS); /* not _exit: Peal's exit handler must leave the parent's job alone */
}

static void fork_and_check(void)
{
    int go[2];
    CHECK_EQUAL(pipe(go), 0);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        close(go[1]);
        be_the_child(go[0]);
    }
    shmem_barrier_all();
    in_data = 43;
    shmem_long_p(&in_bss, 8, pe_after(me, 1));
    shmem_barrier_all();
    int status = -1;
    CHECK_EQUAL(write(go[1], "", 1), 1);
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    CHECK_EQUAL(status, 0);
    CHECK(in_data == 43 && in_bss == 8 && large_bss[0] == 0);
}

static void forked_child(void)
{
    shmem_init();
    note_job();
    in_bss = 7;
    /* A page that only another PE has touched. */
    shmem_char_p(&large_bss[100 * MIB], 9, pe_after(me, 1));
    shmem_barrier_all();
    fork_and_check();
    CHECK_EQUAL(shmem_long_g(&in_data, pe_after(me, 1)), 43);
    use_the_job();
    shmem_finalize();
}

/* Unlike the process's own figures, this counts pages that exist without being mapped here. */
static size_t resident_bytes(char *memory, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t pages = size / page - 1;
    unsigned char *present = zeroed(pages, 1);
    CHECK_EQUAL(mincore(memory + page - (uintptr_t)memory % page, pages * page, present), 0);
    size_t bytes = 0;
    for (size_t i = 0; i < pages; i++)
        bytes += present[i] & 1 ? page : 0;
    free(present);
    return bytes;
}

static void untouched_bss(void)
{
    shmem_init();
    note_job();
    skip_if_sanitized("its own records count as resident memory");
    char *last = &large_bss[sizeof large_bss - 1];
    shmem_char_p(last, (char)(me + 1), pe_after(me, 1));
    shmem_barrier_all();
    CHECK_EQUAL(*last, pe_after(me, -1) + 1);
    CHECK_EQUAL(shmem_char_g(&large_bss[77 * MIB], pe_after(me, 1)), 0);
    CHECK(process_status("VmHWM:") < (long)(sizeof large_bss / KIB / 4));
    CHECK(resident_bytes(large_bss, sizeof large_bss) < sizeof large_bss / 16);
    shmem_finalize();
}

/* Run with SHMEM_SYMMETRIC_SIZE=3.1M. */
static void sized_heap(void)
{
    shmem_init();
    note_job();
    for (int round = 0; round < 3; round++) {
        void *more = NULL;
        char *all = shmem_malloc(3250586);
        CHECK(all);
        CHECK_EQUAL(peal_alloc(3 * MIB, &more), PEAL_ERR_MEMORY);
        shmem_char_p(&all[3250585], (char)(round + 1), pe_after(me, 1));
        shmem_barrier_all();
        CHECK_EQUAL(all[3250585], round + 1);
        shmem_free(all);
        CHECK(!shmem_malloc(64 * MIB));
    }
    shmem_finalize();
}

static void plain(void)
{
    shmem_init();
    use_the_job();
    shmem_finalize();
}

static void bad_setting(void)
{
    CHECK_EQUAL(peal_init(), PEAL_ERR_SETTING);
    check_not_running();
}

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        {"restart", restart},
        {"alone", alone},
        {"no_thread", no_thread},
        {"forked_child", forked_child},
        {"untouched_bss", untouched_bss},
        {"sized_heap", sized_heap},
        {"plain", plain},
        {"bad_setting", bad_setting},
    };
    for (size_t i = 0; argc == 2 && i < COUNT_OF(cases); i++)
        if (strcmp(argv[1], cases[i].name) == 0) {
            describe("%s", cases[i].name);
            cases[i].run();
            return EXIT_SUCCESS;
        }
    fprintf(stderr, "usage: %s CASE\n", argv[0]);
    return EXIT_FAILURE;
}
