/* Public structs that start with their own size, so that they can grow. A new field goes past
 * the old size and never into padding, where an older caller may have left anything. */
#ifndef PEAL_BASE_OPTIONS_H
#define PEAL_BASE_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Copies a caller's struct into `own`, of this library's `own_size`. Fields that an older caller
 * lacks become 0, which is their default, and so does all of it for NULL. False if the caller's
 * size cannot be one, or if a newer caller sets a field that this library does not know. */
bool options_read(void *own, size_t own_size, const void *given);

/* The reverse, for a struct that Peal fills in, whose fields end `own_end` bytes into `own`. Keeps
 * the caller's size and writes nothing past it; fields that this library lacks become 0. False,
 * with nothing written, for NULL or a size that cannot be one. */
bool options_write(void *given, const void *own, size_t own_end);

#define OPTIONS_END(type, last_field) \
    (offsetof(type, last_field) + sizeof(((type *)NULL)->last_field))

/* Put this beside each struct's reader. A field added in trailing padding would not change the
 * size, so the reader could not tell it from an older caller's uninitialized bytes. */
#define OPTIONS_END_WITH(type, last_field)                        \
    _Static_assert(OPTIONS_END(type, last_field) == sizeof(type), \
                   #type " ends with " #last_field ", and no padding")

#endif
