/* Public structs whose first field is their size, so that later versions can add fields. A new
 * field must go past the old size, never into padding, which an older caller may have left
 * uninitialized. */
#ifndef PEAL_BASE_OPTIONS_H
#define PEAL_BASE_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Copies a caller's struct into `own`, which has `own_size` bytes. Fields that an older caller
 * lacks become 0, their default; for NULL, all do. False if the caller's size is invalid, or if a
 * newer caller sets a field that this library does not know. */
bool options_read(void *own, size_t own_size, const void *given);

/* The reverse, for a struct that Peal fills in, whose fields end `own_end` bytes into `own`. Keeps
 * the caller's size and writes nothing past it; fields that this library lacks become 0. False,
 * with nothing written, for NULL or an invalid size. */
bool options_write(void *given, const void *own, size_t own_end);

#define OPTIONS_END(type, last_field) \
    (offsetof(type, last_field) + sizeof(((type *)NULL)->last_field))

/* Put this beside each struct's reader. A field added in trailing padding would not change the
 * size, so the reader could not tell it from an older caller's uninitialized bytes. */
#define OPTIONS_END_WITH(type, last_field)                        \
    _Static_assert(OPTIONS_END(type, last_field) == sizeof(type), \
                   #type " ends with " #last_field ", and no padding")

#endif
