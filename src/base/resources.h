/* The limits that the process runs under, for messages that say which one to raise. */
#ifndef PEAL_BASE_RESOURCES_H
#define PEAL_BASE_RESOURCES_H

#include <stdbool.h>
#include <stddef.h>

/* strerror, and then the limit that is likely to blame. Valid until the statement ends. */
struct cause {
    char chars[192];
};
struct cause resources_cause(int error);

/* Raises the limit on open files to `total`, if it is lower and may be raised. */
void resources_allow_descriptors(size_t total);

/* Undoes that, unless the limit has been changed since. Both are for one thread at a time. */
void resources_restore_descriptors(void);

/* End the job unless so many descriptors, at most 32, or bytes of addresses could be had now. For
 * use before a library that would crash. `purpose` completes "cannot ...". */
void resources_require_descriptors(size_t count, const char *purpose);
void resources_require_addresses(size_t size, const char *purpose);

/* Whether the C library is linked into the program. UCX and PMIx would load a second, and crash. */
bool resources_libc_is_static(void);

#endif
