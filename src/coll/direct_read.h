/* Reading another local PE's ordinary memory, with one copy by the kernel (cross memory attach).
 * That needs the right to ptrace, so a caller must have another way too. */
#ifndef PEAL_COLL_DIRECT_READ_H
#define PEAL_COLL_DIRECT_READ_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Its pointers are addresses in that process. */
struct direct_source {
    pid_t process;
    const void *identity;
    const void *data;
};

/* For the PE whose memory it is, to pass to the reader. */
struct direct_source direct_source_of(const void *data);

/* For one thread at a time, and a `pe` below SHM_BARRIER_MAX_PES. If it returns false, it may have
 * written part of the target. */
bool direct_read(void *target, int pe, struct direct_source source, size_t size);

#endif
