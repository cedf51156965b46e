/* Usage: explain_stuck ROLE...
 * PE i takes role i, and PEs past the last role take the first. Each adds its process's number to
 * the file "pids" as it starts on its role, which lasts until the file "go" exists. */
#include <peal.h>
#include <pthread.h>
#include <shmem.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TIMEOUT_SECONDS 50
#define THREADS 3

static long flag, lock;

static void announce(void)
{
    FILE *file = fopen("pids", "a");
    if (!file || fprintf(file, "%d\n", getpid()) < 0 || fclose(file) != 0)
        abort();
}

static bool may_go(void)
{
    return access("go", F_OK) == 0;
}

static void sleep_until_go(void)
{
    while (!may_go())
        usleep(150000);
}

static void *wait_for_flag(void *unused)
{
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 4);
    return unused;
}

static void wait_in_threads(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, wait_for_flag, NULL) != 0)
            abort();
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void *put_for_ever(void *unused)
{
    static long target;
    for (;;)
        shmem_long_p(&target, 1, 0);
    return unused;
}

static void put_in_a_thread(bool and_wait)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, put_for_ever, NULL) != 0)
        abort();
    if (and_wait)
        wait_for_flag(NULL);
    pthread_join(thread, NULL);
}

static peal_array array;
static peal_handler forwarder;

static void forward(const peal_call *call)
{
    peal_place next = peal_at(array, (shmem_my_pe() + 1) % shmem_n_pes(), 0);
    if (peal_invoke(call->context, next, forwarder, NULL, 0, NULL) != PEAL_OK)
        abort();
}

static void forward_for_ever(void)
{
    static int64_t word;
    peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    if (peal_array_register(&word, 1, &options, &array) != PEAL_OK ||
        peal_handler_register(forward, 0, NULL, &forwarder) != PEAL_OK)
        abort();
    shmem_barrier_all();
    forward(&(peal_call){0});
    peal_context_barrier(0);
}

static void play(const char *role)
{
    if (strcmp(role, "sleep") == 0 || strcmp(role, "hold") == 0)
        sleep_until_go();
    else if (strcmp(role, "compute") == 0)
        while (!may_go())
            continue;
    else if (strcmp(role, "stop") == 0)
        raise(SIGSTOP);
    else if (strcmp(role, "test") == 0)
        while (!shmem_long_test(&flag, SHMEM_CMP_EQ, 4))
            continue;
    else if (strcmp(role, "fetch") == 0)
        while (shmem_long_atomic_fetch(&flag, 0) != 4)
            continue;
    else if (strcmp(role, "word") == 0)
        wait_for_flag(NULL);
    else if (strcmp(role, "threads") == 0)
        wait_in_threads();
    else if (strcmp(role, "puts") == 0 || strcmp(role, "puts_and_word") == 0)
        put_in_a_thread(strcmp(role, "puts") != 0);
    else if (strcmp(role, "forward") == 0)
        forward_for_ever();
    else if (strcmp(role, "global_exit") == 0)
        shmem_global_exit(0);
    else if (strcmp(role, "lock") == 0)
        shmem_set_lock(&lock);
    else if (strcmp(role, "barriers") == 0)
        for (;;)
            shmem_barrier_all();
    else if (strcmp(role, "barrier") != 0)
        abort();
}

int main(int argc, char **argv)
{
    alarm(TIMEOUT_SECONDS);
    const char *rank = getenv("PMI_RANK");
    long pe = rank ? strtol(rank, NULL, 10) : 0;
    const char *role = argv[pe + 1 < argc ? pe + 1 : 1];
    if (strcmp(role, "late") == 0) {
        announce();
        sleep_until_go();
        role = "barrier";
    }
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    if (strcmp(role, "hold") == 0)
        shmem_set_lock(&lock);
    shmem_barrier_all();
    announce();
    play(role);
    shmem_barrier_all();
    shmem_finalize();
    return 0;
}
