/* Checks to make before calling a library that would crash for lack of a resource. Each ends the
 * job unless that much could be had now. `purpose` completes "cannot ...". */
#ifndef PEAL_BASE_PREFLIGHT_H
#define PEAL_BASE_PREFLIGHT_H

#include <stddef.h>

/* `count` is at most 32. */
void preflight_descriptors(size_t count, const char *purpose);
void preflight_addresses(size_t size, const char *purpose);

#endif
