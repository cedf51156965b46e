/* Combining at the sender. During a long call, a direct-mapped cache merges the updates of frequent
 * keys, and each is sent once at the end. That saves most of the work if there are few keys, and
 * keeps a hot key from swamping its owner.
 *
 * The update that puts a key in the cache is still sent. So a line whose value is the operation's
 * identity holds nothing, and any key may take it. A key keeps its line only if it comes again
 * before another does, which favors the most frequent. */
#ifndef PEAL_CONTAINER_MAP_COMBINER_H
#define PEAL_CONTAINER_MAP_COMBINER_H

#include "container/map.h"

struct combiner {
    const struct map *map;
    uint64_t *lines; /* NULL if the call combines nothing */
    size_t n_lines, key_words;
    unsigned shift;
    peal_type type; /* of the lines' values */
    peal_op op;
    uint64_t identity;
    size_t tried, hits; /* in the current sample */
    size_t to_bypass;   /* keys to let through before the next sample */
    size_t last_bypass;
};

/* For a call with this many keys. It cannot fail, but may decide to combine nothing. */
struct combiner combiner_open(const struct map *map, unsigned tag, size_t count);

/* If there are lines: whether the next `count` keys are to go through combiner_filter. */
bool combiner_wants(struct combiner *combiner, size_t count);

/* Merges what it can of `count` updates from `first` on; `operands` are theirs. Lists the others in
 * `missed`, counting from `first`, and returns how many they are. */
size_t combiner_filter(struct combiner *combiner, struct map_keys keys, size_t first, size_t count,
                       const void *operands, uint16_t *missed);

/* An update that stands for those that a line has merged. An increment has become an addition. */
struct combined {
    const void *key;
    size_t key_size;
    uint64_t operand;
};

/* False if the line holds nothing to send. */
bool combiner_read_line(const struct combiner *combiner, struct map_keys keys, size_t line,
                        struct combined *update);

void combiner_close(struct combiner *combiner);

#endif
