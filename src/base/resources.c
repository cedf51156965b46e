#include "base/resources.h"

#include <errno.h>
#include <link.h>
#include <string.h>

struct rlimit resources_limit(unsigned resource)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    (void)getrlimit(resource, &limit);
    return limit;
}

bool resources_raise_limit(unsigned resource, rlim_t wanted)
{
    struct rlimit limit = resources_limit(resource);
    struct rlimit raised = {size_min(wanted, limit.rlim_max), limit.rlim_max};
    return raised.rlim_cur > limit.rlim_cur && setrlimit(resource, &raised) == 0;
}

static void add_size_limit(struct text *text, unsigned resource, char option, const char *of)
{
    rlim_t limit = resources_limit(resource).rlim_cur;
    if (limit != RLIM_INFINITY)
        text_add(text, "; ulimit -%c allows %s %s", option, text_amount(limit).chars, of);
}

struct text resources_cause(int error)
{
    struct text text = {0};
    text_add(&text, "%s", strerror(error));
    if (error == EMFILE || error == ETOOMANYREFS)
        text_add(&text, "; ulimit -n allows %zu file descriptors",
                 (size_t)resources_limit(RLIMIT_NOFILE).rlim_cur);
    if (error == EFBIG)
        add_size_limit(&text, RLIMIT_FSIZE, 'f', "in a file, and shared memory counts as one");
    if (error == ENOMEM || error == EAGAIN) {
        add_size_limit(&text, RLIMIT_AS, 'v', "of address space");
        add_size_limit(&text, RLIMIT_DATA, 'd', "of data");
    }
    return text;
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
