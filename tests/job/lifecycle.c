/* job-lifecycle CASE: the cases that start and end the job themselves, one in each process. */
#include "arrays.h"
#include "keys.h"

#include <shmem.h>
#include <shmemx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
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
    CHECK_EQUAL(process_status("Threads:"), 1);
    shmem_finalize();
}

static int listening_sockets(void)
{
    int count = 0;
    for (int fd = 0, end = (int)process_status("FDSize:"); fd < end; fd++) {
        int listens = 0;
        socklen_t size = sizeof listens;
        count += getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) == 0 && listens;
    }
    return count;
}

static bool ucx_is_loaded(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps);
    bool found = false;
    for (char line[1024]; fgets(line, sizeof line, maps);)
        found |= strstr(line, "/libucp.") || strstr(line, "/libucs.");
    CHECK_EQUAL(fclose(maps), 0);
    return found;
}

/* Not even for a region that is served by messages. */
static void no_network(void)
{
    int inherited = listening_sockets();
    shmem_init();
    use_the_job();
    region area = region_open(HOME_MALLOC, 8);
    CHECK_OK(peal_region_put(&area.keys[pe_after(me, 1)], 0, &in_data, sizeof in_data, NULL));
    bool one_host = shmemx_local_npes() == n_pes;
    CHECK_EQUAL(ucx_is_loaded(), !one_host);
    CHECK(!one_host || listening_sockets() == inherited);
    region_close(&area);
    shmem_finalize();
}

/* The same memory is registered again, in a later job. */
static void stale_key(void)
{
    peal_key key, keys[2][MAX_PES];
    for (int round = 0; round < 2; round++) {
        CHECK_EQUAL(peal_region_register(&in_bss, sizeof in_bss, &key), PEAL_ERR_STATE);
        CHECK_EQUAL(peal_progress(), PEAL_ERR_STATE);
        CHECK_OK(peal_init());
        note_job();
        CHECK_OK(peal_region_register(&in_bss, sizeof in_bss, &key));
        keys_exchange(key, keys[round]);
        const peal_key *first = &keys[0][pe_after(me, 1)];
        CHECK_EQUAL(peal_region_atomic(first, 0, PEAL_INT64, PEAL_INC, NULL, NULL, NULL),
                    round ? PEAL_ERR_HANDLE : PEAL_OK);
        CHECK_OK(peal_finalize());
        CHECK_EQUAL(peal_region_put(first, 0, &in_data, sizeof in_data, NULL), PEAL_ERR_STATE);
        CHECK_EQUAL(in_bss, 1);
    }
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
        {"no_network", no_network},
        {"stale_key", stale_key},
        {"forked_child", forked_child},
        {"untouched_bss", untouched_bss},
        {"sized_heap", sized_heap},
        {"plain", plain},
        {"bad_setting", bad_setting},
        {0},
    };
    return run_named_case(cases, argc, argv);
}
