/* The process's resource limits: reading them, raising them, and naming them in messages. */
#ifndef PEAL_BASE_RESOURCES_H
#define PEAL_BASE_RESOURCES_H

#include <stdbool.h>
#include <sys/resource.h>

#include "base/text.h"

/* getrlimit, for an RLIMIT_ constant. */
struct rlimit resources_limit(unsigned resource);

/* Raises the soft limit towards `wanted`, up to the hard limit. False if it did not rise. */
bool resources_raise_limit(unsigned resource, rlim_t wanted);

/* strerror's text, followed by the ulimit that probably caused the error. */
struct text resources_cause(int error);

/* Whether libc is linked statically. UCX and PMIx would then load a second libc, and crash. */
bool resources_libc_is_static(void);

#endif
