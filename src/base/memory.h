/* Shareable memory, huge pages, and how much memory the kernel can really supply. */
#ifndef PEAL_BASE_MEMORY_H
#define PEAL_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#define HUGE_PAGE ((size_t)2 << 20)

/* A memfd of zeroes, which takes no memory until touched. Its size is sealed, since a process that
 * shrank it would kill the others with SIGBUS. Returns -1 on failure, with errno set. */
int memory_create(const char *label, size_t size);

/* Maps such a file, or private memory for an `fd` of -1, so that the byte at `offset` lands on a
 * multiple of `alignment`, a power of two. Returns NULL on failure. */
void *memory_map(int fd, size_t size, size_t offset, size_t alignment);

/* Private memory that gets huge pages as it is touched, for munmap. Returns NULL on failure. */
void *memory_map_private(size_t size);

/* Makes the kernel allocate the pages of a range of a shared mapping now. */
void memory_commit(void *start, size_t size);

/* The same with huge pages, for a range of whole ones. False if any could not be had. */
bool memory_make_huge(void *start, size_t size);
bool memory_huge_pages_work(void);

/* memcpy to memory that will not be read soon. It uses non-temporal stores where the CPU has them,
 * so the target is not read into the cache first. Release does not order those stores; call
 * memory_end_streaming before publishing them. */
void memory_copy_streaming(void *target, const void *source, size_t size);

static inline void memory_end_streaming(void)
{
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}

/* Brings a range into the caches, at the full speed of memory. */
void memory_warm(const void *start, size_t size);

/* The machine's memory, and what is left of it within this process's cgroup limits. */
size_t memory_total(void);
size_t memory_available(void);

#endif
