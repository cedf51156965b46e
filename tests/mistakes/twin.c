/* Built several times, as programs whose globals match or do not. It also runs short of things.
 *   twin [MIB]   allocates that much, and says whether it could */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef SWAPPED
long second = 2, first = 1;
#else
long first = 1, second = 2;
#endif

#ifndef WORDS
#define WORDS 4
#endif
long table[WORDS];

#ifndef FACTOR
#define FACTOR 3
#endif

int main(int argc, char **argv)
{
    shmem_init();
    if (argc > 1 && !shmem_malloc((size_t)strtol(argv[1], NULL, 10) << 20) && shmem_my_pe() == 0)
        puts("no room");
    shmem_long_p(table, first * FACTOR + second, (shmem_my_pe() + 1) % shmem_n_pes());
    shmem_finalize();
    return table[0] == 0;
}
