/* Built several times, as programs whose globals match or do not. It also runs short of things.
 *   variant heap MIB       allocates that much, and says if it could not
 *   variant memory|files   uses up all of them, then calls every PE */
#include <habu.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static void use_up(const char *what)
{
    void *volatile kept;
    if (strcmp(what, "files") == 0) {
        for (int i = 0; i < 100000 && dup(STDIN_FILENO) >= 0; i++)
            continue;
    } else {
        habu_init(1);
        for (size_t size = (size_t)1 << 30; size >= 1024; size /= 2)
            for (int i = 0; i < 100000 && (kept = malloc(size)); i++)
                continue;
        habu_op(habu_register_memory(table, 8, 4), 1, 0, HABU_INC, NULL, 0);
        habu_barrier(0);
    }
    for (int pe = 0; pe < shmem_n_pes(); pe++)
        shmem_long_g(table, pe);
}

int main(int argc, char **argv)
{
    shmem_init();
    if (argc == 3 && !shmem_malloc((size_t)strtol(argv[2], NULL, 10) << 20) && shmem_my_pe() == 0)
        puts("no room");
    if (argc == 2)
        use_up(argv[1]);
    shmem_long_p(table, first * FACTOR + second, (shmem_my_pe() + 1) % shmem_n_pes());
    shmem_finalize();
    return table[0] == 0;
}
