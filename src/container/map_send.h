/* Hashing keys, and sending them to their owners. Only the map's own files use this. */
#ifndef PEAL_CONTAINER_MAP_SEND_H
#define PEAL_CONTAINER_MAP_SEND_H

#include "aggregate/sender.h"
#include "container/map.h"

/* The sender is open for this tag. */
void map_send_key(const struct sender *sender, const struct map *map, unsigned tag, const void *key,
                  size_t size, const void *operand);

/* For MAP_FIND, `operands` points to the first key's id, and the others' ids count up from it. */
void map_send_keys(struct sender *sender, const struct map *map, unsigned tag, struct map_keys keys,
                   const void *operands);

#endif
