/* Usage: ending FAILING-PE
 * Each PE leaves a write of "PE n" to the file disk.n, and PE 0 ends the job, for ending.sh. The
 * failing PE's write is past the end. */
#include <shmem.h>
#include <stdio.h>

#include "support.h"

int main(int argc, char **argv)
{
    assert_int_equal(argc, 2);
    shmem_init();
    int pe = shmem_my_pe();
    char path[32];
    (void)snprintf(path, sizeof path, "disk.%d", pe);
    peal_device_options options = {sizeof options, .flags = PEAL_DEVICE_WRITE | PEAL_DEVICE_CACHED};
    peal_device *device;
    assert_ok(peal_device_open(path, &options, &device));
    peal_command command = {PEAL_COMMAND_WRITE, PEAL_SUBMIT_MORE,
                            pe == strtol(argv[1], NULL, 10) ? BLOCK : 0, new_buffer(device, BLOCK)};
    (void)snprintf(command.buffer.data, BLOCK, "PE %d", pe);
    assert_ok(peal_queue_submit(new_queue(device, 0, 0), &command, &(peal_queue_request){0}));
    shmem_barrier_all();
    if (pe == 0)
        shmem_global_exit(0);
    shmem_barrier_all();
    abort();
}
