/* The least an OpenSHMEM program can do. bench/compare times it from launch to exit. */
#include <shmem.h>

int main(void)
{
    shmem_init();
    shmem_finalize();
    return 0;
}
