/* Every PE adds its number to a counter on PE 0.
 *
 *     pealcc hello.c -o hello && pealrun -n 4 ./hello */
#include <shmem.h>
#include <stdio.h>

static int total; /* every PE has its own copy of a global, which the others can reach */

int main(void)
{
    shmem_init();
    int me = shmem_my_pe(), n_pes = shmem_n_pes();
    shmem_int_atomic_add(&total, me, 0);
    shmem_barrier_all(); /* every addition has landed */
    printf("Hello from PE %d of %d; the numbers add up to %d\n", me, n_pes, shmem_int_g(&total, 0));
    shmem_finalize();
    return me == 0 && total != n_pes * (n_pes - 1) / 2;
}
