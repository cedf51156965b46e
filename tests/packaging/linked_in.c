/* What a copy of Peal inside the program could get wrong: the order of constructors, globals that
 * share pages with Peal's own, fork, and names that Peal uses inside. */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../harness/check.h"

int hosts = 7, segments;
static long arrivals, departures;

int log_fatal(void)
{
    return hosts;
}

__attribute__((constructor)) static void before_main(void)
{
    shmem_init();
    shmem_long_atomic_inc(&arrivals, 0);
}

__attribute__((destructor)) static void after_main(void)
{
    shmem_long_atomic_inc(&departures, 0);
    shmem_barrier_all();
    if (shmem_my_pe() == 0)
        printf("%ld arrived, %ld departed\n", arrivals, departures);
}

static void fork_a_writer(void)
{
    pid_t child = fork();
    if (child == 0) {
        hosts = 0;
        _exit(0);
    }
    int status;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    CHECK(log_fatal() == 7);
}

int main(void)
{
    int me = shmem_my_pe(), pes = shmem_n_pes(), next = (me + 1) % pes;
    shmem_int_p(&segments, me, next);
    shmem_barrier_all();
    CHECK(segments == (me + pes - 1) % pes);
    fork_a_writer();
    CHECK(shmem_int_g(&hosts, next) == 7);
    if (me == 0)
        printf("the next PE's globals are %s\n", shmem_ptr(&hosts, next) ? "mapped" : "apart");
    return 0;
}
