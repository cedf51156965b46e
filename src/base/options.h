/* Public structs that start with their own size, so that they can grow. */
#ifndef PEAL_BASE_OPTIONS_H
#define PEAL_BASE_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Copies a caller's struct into `own`, of this library's `own_size`. Fields that an older caller
 * lacks become 0, which is their default, and so does all of it for NULL. False if the caller's
 * size cannot be one, or if a newer caller sets a field that this library does not know. */
bool options_read(void *own, size_t own_size, const void *given);

#endif
