#include "base/resources.h"

#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"

static rlim_t limit_of(int resource)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    (void)getrlimit((unsigned)resource, &limit);
    return limit.rlim_cur;
}

static void add_size_limit(struct text *text, int resource, char option, const char *of)
{
    rlim_t limit = limit_of(resource);
    if (limit != RLIM_INFINITY)
        text_add(text, "; ulimit -%c allows %s %s", option, text_amount(limit).chars, of);
}

struct cause resources_cause(int error)
{
    struct text text = {0};
    text_add(&text, "%s", strerror(error));
    if (error == EMFILE || error == ETOOMANYREFS)
        text_add(&text, "; ulimit -n allows %zu file descriptors", (size_t)limit_of(RLIMIT_NOFILE));
    if (error == EFBIG)
        add_size_limit(&text, RLIMIT_FSIZE, 'f', "in a file, and shared memory counts as one");
    if (error == ENOMEM || error == EAGAIN) {
        add_size_limit(&text, RLIMIT_AS, 'v', "of address space");
        add_size_limit(&text, RLIMIT_DATA, 'd', "of data");
    }
    struct cause cause = {""};
    memcpy(cause.chars, text.chars, sizeof cause.chars - 1);
    return cause;
}

static rlim_t descriptors_before, descriptors_raised_to;

void resources_allow_descriptors(size_t total)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= total)
        return;
    descriptors_before = limit.rlim_cur;
    limit.rlim_cur = descriptors_raised_to = size_min(total, limit.rlim_max);
    (void)setrlimit(RLIMIT_NOFILE, &limit);
}

void resources_restore_descriptors(void)
{
    struct rlimit limit;
    if (descriptors_raised_to && getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
        limit.rlim_cur == descriptors_raised_to) {
        limit.rlim_cur = descriptors_before;
        (void)setrlimit(RLIMIT_NOFILE, &limit);
    }
    descriptors_raised_to = 0;
}

void resources_require_descriptors(size_t count, const char *purpose)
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

void resources_require_addresses(size_t size, const char *purpose)
{
    void *room = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        log_fatal("cannot %s, which takes about %s more of address space: %s", purpose,
                  text_amount(size).chars, resources_cause(errno).chars);
    munmap(room, size);
}

/* The first object reported is the program. */
static int note_loader(struct dl_phdr_info *program, size_t size, void *has_loader)
{
    (void)size;
    for (size_t i = 0; i < program->dlpi_phnum; i++)
        *(bool *)has_loader |= program->dlpi_phdr[i].p_type == PT_INTERP;
    return 1;
}

bool resources_libc_is_static(void)
{
    bool has_loader = false;
    dl_iterate_phdr(note_loader, &has_loader);
    return !has_loader;
}
