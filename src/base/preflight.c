#include "base/preflight.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/log.h"
#include "base/resources.h"
#include "base/text.h"

void preflight_descriptors(size_t count, const char *purpose)
{
    int taken[32];
    count = size_min(count, COUNT_OF(taken));
    for (size_t i = 0; i < count; i++)
        if ((taken[i] = eventfd(0, EFD_CLOEXEC)) < 0)
            log_fatal("cannot %s, which takes %zu more file descriptor%s: %s", purpose, count,
                      text_plural(count), resources_cause(errno).chars);
    while (count)
        close(taken[--count]);
}

void preflight_addresses(size_t size, const char *purpose)
{
    void *room = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        log_fatal("cannot %s, which takes about %s more of address space: %s", purpose,
                  text_amount(size).chars, resources_cause(errno).chars);
    munmap(room, size);
}
