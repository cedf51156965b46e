/* job-exits CASE: the ways in which a PE can end. exits.sh judges those that fail the job. */
#include "harness/job.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int64_t *heap;

/* Every PE has heard from the last one when this returns. */
static void start(void)
{
    CHECK_OK(peal_init());
    note_job();
    heap = symmetric(sizeof *heap);
    CHECK_OK(peal_atomic(n_pes - 1, heap, PEAL_INT64, PEAL_INC, NULL, NULL));
    CHECK_OK(peal_barrier());
}

static void finalize(void)
{
    CHECK_OK(peal_finalize());
}

static void plain(void)
{
    start();
    puts("started");
    finalize();
}

static void child_finalizes(void)
{
    start();
    CHECK_EQUAL(atexit(finalize), 0);
    if (me == 0) {
        for (int i = 0; i < 100; i++) /* the child must leave their answers to us */
            CHECK_OK(peal_atomic(n_pes - 1, heap, PEAL_INT64, PEAL_ADD, &(int64_t){0}, NULL));
        pid_t child = fork();
        CHECK(child >= 0);
        if (child == 0) {
            alarm(20);
            exit(EXIT_SUCCESS);
        }
        int status = -1;
        CHECK_EQUAL(waitpid(child, &status, 0), child);
        CHECK_EQUAL(status, 0);
    }
    CHECK_EQUAL(sum_over_pes(*heap), n_pes);
}

static void read_the_heap(void)
{
    CHECK_EQUAL(*heap, me == n_pes - 1 ? 2 * n_pes : 0);
}

/* A program that does not finalize keeps its heap for a handler that was registered first. */
static void heap_outlives_main(void)
{
    CHECK_EQUAL(atexit(read_the_heap), 0);
    start();
    CHECK_OK(peal_barrier());
    CHECK_OK(peal_atomic(n_pes - 1, heap, PEAL_INT64, PEAL_INC, NULL, NULL));
    CHECK_OK(peal_barrier());
}

static void exchange_and_finalize(void)
{
    CHECK_EQUAL(sum_over_pes(1), n_pes);
    CHECK_OK(peal_free(heap));
    finalize();
}

static void finish_unless_first(void)
{
    if (me != 0)
        exchange_and_finalize();
}

/* The handler runs as a C++ static object's destructor would; PE 0 does the same from main. */
static void handler_uses_the_job(void)
{
    CHECK_EQUAL(atexit(finish_unless_first), 0);
    start();
    if (me == 0)
        exchange_and_finalize();
}

static peal_key keys[MAX_PES];
static int links_run;

static void next_link(peal_status status, void *unused)
{
    (void)unused;
    CHECK_OK(status);
    peal_async async = {.size = sizeof async, .callback = next_link};
    if (++links_run < 5)
        CHECK_OK(peal_region_atomic(&keys[pe_after(me, 1)], 0, PEAL_INT64, PEAL_INC, NULL, NULL,
                                    &async));
}

static void chained_callbacks(void)
{
    start();
    CHECK_OK(peal_region_register(heap, sizeof *heap, &keys[me]));
    CHECK_OK(peal_put(pe_after(me, -1), &keys[me], &keys[me], sizeof *keys));
    CHECK_OK(peal_barrier());
    next_link(PEAL_OK, NULL);
    finalize();
    CHECK_EQUAL(links_run, 5);
}

/* If any thread of Peal's or UCX's left the signal unblocked, it would end the PE. */
static void signals_stay_blocked(void)
{
    start();
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    CHECK_EQUAL(pthread_sigmask(SIG_BLOCK, &wanted, NULL), 0);
    CHECK_EQUAL(kill(getpid(), SIGUSR1), 0);
    sleep_microseconds(20000);
    CHECK_EQUAL(sigtimedwait(&wanted, NULL, &(struct timespec){10, 0}), SIGUSR1);
    finalize();
}

/* The others never reach a barrier, so a handler that waited for them would hang. */
static void failure_with_a_finalizing_handler(void)
{
    CHECK_EQUAL(atexit(finalize), 0);
    start();
    if (me == n_pes - 1)
        exit(3);
    sleep(60);
}

/* The others go on using the last PE, and would wait for it for ever. */
static void lose_the_last_pe(int signal)
{
    start();
    CHECK_OK(peal_barrier());
    if (me == n_pes - 1)
        CHECK_EQUAL(raise(signal), 0);
    for (int i = 0; i < 1000000; i++)
        CHECK_OK(peal_atomic(n_pes - 1, heap, PEAL_INT64, PEAL_INC, NULL, NULL));
    finalize();
}

static void killed(void)
{
    lose_the_last_pe(SIGKILL);
}

static void stopped(void)
{
    lose_the_last_pe(SIGSTOP);
}

/* The progress thread answers for it. */
static void busy(void)
{
    start();
    if (me == n_pes - 1)
        sleep_microseconds(1600000);
    finalize();
}

int main(int argc, char **argv)
{
    static const test_case cases[] = {
        {"plain", plain},
        {"child_finalizes", child_finalizes},
        {"heap_outlives_main", heap_outlives_main},
        {"failure_with_a_finalizing_handler", failure_with_a_finalizing_handler},
        {"handler_uses_the_job", handler_uses_the_job},
        {"chained_callbacks", chained_callbacks},
        {"signals_stay_blocked", signals_stay_blocked},
        {"killed", killed},
        {"stopped", stopped},
        {"busy", busy},
        {0},
    };
    return run_named_case(cases, argc, argv);
}
