/* A user's program, valid as C and as C++, that needs every interface and libm. */
#include <habu.h>
#include <math.h>
#include <peal.h>
#include <shmem.h>
#include <shmemx.h>
#include <stdio.h>

static long arrivals;
static int64_t updates;

int main(void)
{
    shmem_init();
    habu_init(1);
    int pes = shmem_n_pes();

    habu_mem_t memory = habu_register_memory(&updates, sizeof updates, 1);
    habu_op(memory, 0, 0, HABU_INC, NULL, 0);
    habu_barrier(0);
    habu_unregister_memory(memory);
    shmem_long_atomic_add(&arrivals, 1, 0);
    shmem_barrier_all();

    int agree = shmemx_local_npes() == pes;
    if (peal_my_pe() == 0) {
        agree = agree && arrivals == pes && updates == pes;
        if (agree)
            printf("all %d PEs agree; their logarithm is %g\n", pes, log2(pes));
    }
    shmem_finalize();
    return agree ? 0 : 1;
}
