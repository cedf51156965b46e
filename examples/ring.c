/* OpenSHMEM's hello: a token goes once round the ring of PEs, and each adds its number.
 *
 *     pealcc ring.c -o ring && pealrun -n 4 ./ring */
#include <shmem.h>
#include <stdio.h>

/* Globals are symmetric: every PE has its own copy, which the others can write. */
static long token;
static uint64_t arrived;

int main(void)
{
    shmem_init();
    int me = shmem_my_pe();
    int n_pes = shmem_n_pes();

    if (me != 0)
        shmem_signal_wait_until(&arrived, SHMEM_CMP_EQ, 1);
    printf("Hello from PE %d of %d\n", me, n_pes);

    /* The next PE sees the signal only after the data has landed. */
    long passed = token + me;
    shmem_long_put_signal(&token, &passed, 1, &arrived, 1, SHMEM_SIGNAL_SET, (me + 1) % n_pes);

    int wrong = 0;
    if (me == 0) {
        shmem_signal_wait_until(&arrived, SHMEM_CMP_EQ, 1);
        wrong = token != (long)n_pes * (n_pes - 1) / 2;
        printf("The token came back as %ld: %s\n", token, wrong ? "WRONG" : "correct");
    }
    shmem_finalize();
    return wrong;
}
