/* Allocates the benchmarks' private memory. */
#include "alloc.h"

#include "job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

#define HUGE_PAGE ((size_t)2 << 20)

size_t bench_proc_bytes(const char *path, const char *field, size_t otherwise)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return otherwise;
    size_t bytes = otherwise;
    char line[256];
    while (fgets(line, sizeof line, file))
        if (strncmp(line, field, strlen(field)) == 0)
            bytes = strtoull(line + strlen(field), NULL, 10) * 1024;
    fclose(file);
    return bytes;
}

static size_t huge_bytes_held(void)
{
    return bench_proc_bytes("/proc/self/smaps_rollup", "AnonHugePages:", 0);
}

static size_t round_to_huge_page(size_t size)
{
    return (size + HUGE_PAGE - 1) & ~(HUGE_PAGE - 1);
}

void *bench_private_alloc(size_t size, bool *huge)
{
    size = round_to_huge_page(size);
    char *mapping = MAP_FAILED;
    if (size < bench_proc_bytes("/proc/meminfo", "MemAvailable:", SIZE_MAX))
        mapping = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                       -1, 0);
    if (mapping == MAP_FAILED)
        bench_fail("no room for %zu bytes of private memory", size);
    size_t lead = round_to_huge_page((uintptr_t)mapping) - (uintptr_t)mapping;
    char *memory = mapping + lead;
    if (lead)
        munmap(mapping, lead);
    munmap(memory + size, HUGE_PAGE - lead);

    size_t held = huge ? huge_bytes_held() : 0;
    madvise(memory, size, MADV_HUGEPAGE);
    memset(memory, 0, size);
    madvise(memory, size, MADV_COLLAPSE); /* works even where transparent huge pages are off */
    if (huge)
        *huge = huge_bytes_held() >= held + size;
    return memory;
}

void bench_private_free(void *memory, size_t size)
{
    munmap(memory, round_to_huge_page(size));
}
