#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/resources.h"
#include "base/text.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25 /* Linux 6.1 */
#endif

int memory_create(const char *label, size_t size)
{
    if (size > resources_limit(RLIMIT_FSIZE).rlim_cur) {
        errno = EFBIG; /* ftruncate would raise SIGXFSZ */
        return -1;
    }
    int fd = memfd_create(label, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd >= 0 && (ftruncate(fd, (off_t)size) != 0 ||
                    fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)) {
        descriptor_close(fd);
        return -1;
    }
    return fd;
}

void *memory_map(int fd, size_t size, size_t offset, size_t alignment)
{
    /* Reserve too much, map at the aligned address within that, and give the rest back. */
    size = round_up(size, (size_t)sysconf(_SC_PAGESIZE));
    char *room = mmap(NULL, size + alignment, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return NULL;
    size_t skip = -((uintptr_t)room + offset) & (alignment - 1);
    int kind = fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    if (mmap(room + skip, size, PROT_READ | PROT_WRITE, kind | MAP_FIXED, fd, 0) == MAP_FAILED) {
        munmap(room, size + alignment);
        return NULL;
    }
    if (skip)
        munmap(room, skip);
    munmap(room + skip + size, alignment - skip);
    return room + skip;
}

void *memory_map_private(size_t size)
{
    void *start = memory_map(-1, size, 0, HUGE_PAGE);
    if (start)
        madvise(start, size, MADV_HUGEPAGE);
    return start;
}

void memory_commit(void *start, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t offset = 0; offset < size; offset += page)
        (void)((volatile char *)start)[offset];
}

bool memory_make_huge(void *start, size_t size)
{
    /* The kernel collapses a range into a huge page only if one of its pages is present. We ask for
     * one at a time, so that one failure does not affect the rest. */
    bool all = true;
    for (char *page = start; page < (char *)start + size; page += HUGE_PAGE) {
        memory_commit(page, 1);
        all &= madvise(page, HUGE_PAGE, MADV_COLLAPSE) == 0;
    }
    return all;
}

bool memory_huge_pages_work(void)
{
    int fd = memory_create("peal-probe", HUGE_PAGE);
    if (fd < 0)
        return false;
    void *page = memory_map(fd, HUGE_PAGE, 0, HUGE_PAGE);
    close(fd);
    if (!page)
        return false;
    bool works = memory_make_huge(page, HUGE_PAGE);
    munmap(page, HUGE_PAGE);
    return works;
}

void memory_copy_streaming(void *target, const void *source, size_t size)
{
    size_t done = 0;
#ifdef __x86_64__
    done = size_min(size, -(uintptr_t)target % CACHE_LINE);
    memcpy(target, source, done);
    for (; size - done >= CACHE_LINE; done += CACHE_LINE) {
#pragma GCC unroll 4
        for (size_t i = done; i < done + CACHE_LINE; i += sizeof(__m128i))
            _mm_stream_si128((__m128i *)((char *)target + i),
                             _mm_loadu_si128((const __m128i *)((const char *)source + i)));
    }
#endif
    memcpy((char *)target + done, (const char *)source + done, size - done);
}

/* Uses loads, because a CPU drops prefetches that come this fast, and several streams, because one
 * does not saturate memory. The values are not used, so races with writers are harmless. */
__attribute__((no_sanitize("thread"))) void memory_warm(const void *start, size_t size)
{
    enum {
        STREAMS = 4
    };
    const volatile char *bytes = start;
    size_t each = size / STREAMS;
    for (size_t offset = 0; offset < each; offset += CACHE_LINE) {
#pragma GCC unroll 4
        for (size_t stream = 0; stream < STREAMS; stream++)
            (void)bytes[stream * each + offset];
    }
}

size_t memory_total(void)
{
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

static size_t read_number(const char *folder, const char *name, const char *label, size_t fallback)
{
    char text[4096];
    text_read_file(text, sizeof text, "%s/%s", folder, name);
    return text_number_after(text, label, 10, fallback);
}

struct cgroup_files {
    const char *controller, *root, *limit, *usage, *active_cache, *inactive_cache;
};

/* The least memory left under the limit of a cgroup or of any of its ancestors. The page cache
 * counts as free. */
static size_t cgroup_headroom(const struct cgroup_files *files, const char *group)
{
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s%s", files->root, group);
    size_t headroom = SIZE_MAX;
    while (strlen(folder) >= strlen(files->root)) {
        size_t limit = read_number(folder, files->limit, "", SIZE_MAX);
        if (limit < memory_total()) {
            size_t used = read_number(folder, files->usage, "", 0);
            used -= size_min(used, read_number(folder, "memory.stat", files->active_cache, 0));
            used -= size_min(used, read_number(folder, "memory.stat", files->inactive_cache, 0));
            headroom = size_min(headroom, limit - size_min(limit, used));
        }
        *strrchr(folder, '/') = '\0';
    }
    return headroom;
}

size_t memory_available(void)
{
    static const struct cgroup_files versions[] = {
        {"::", "/sys/fs/cgroup", "memory.max", "memory.current", "\nactive_file ",
         "\ninactive_file "},
        {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
         "total_active_file ", "total_inactive_file "},
    };
    /* The fallback, for when /proc cannot be read. It counts the page cache as in use. */
    struct sysinfo system;
    size_t unused = sysinfo(&system) == 0 ? system.freeram * system.mem_unit : memory_total();
    size_t available = read_number("/proc", "meminfo", "MemAvailable:", unused >> 10) << 10;
    char groups[2 * PATH_MAX], *rest = groups;
    text_read_file(groups, sizeof groups, "/proc/self/cgroup");
    for (const char *line; (line = strsep(&rest, "\n"));) {
        for (size_t i = 0; i < COUNT_OF(versions); i++) {
            const char *match = strstr(line, versions[i].controller);
            if (match) {
                const char *group = match + strlen(versions[i].controller);
                available = size_min(available, cgroup_headroom(&versions[i], group));
            }
        }
    }
    return available;
}
