#include "container/map_combiner.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "batch/word.h"

#define MIN_KEYS 32768
#define KEYS_PER_LINE 8
/* A hit saves more with keys other than words, so their cache is larger, and pays with fewer hits.
 */
#define MAX_WORD_LINES 16384
#define MAX_LINES 65536
#define WORD_KEYS_PER_HIT 4
#define KEYS_PER_HIT 7
/* After each sample with fewer hits, twice as many keys bypass the cache as after the last. */
#define SAMPLE 8192
#define MAX_BYPASS (64 * SAMPLE)
#define GROUP 64

/* A line is a key and then a value. A key of 8 bytes is one word. Any other is three, padded with
 * zeros, and with its size in the last byte. If it does not fit, the words are its hash, its size,
 * and its offset in the call's keys with IS_REFERENCE. */
#define LONG_WORDS 3
#define MAX_INLINE (8 * LONG_WORDS - 1)
#define IS_REFERENCE (UINT64_C(1) << 63)

static uint64_t bits_of(peal_type type, double number)
{
    union word word = {0};
    if (type == PEAL_FLOAT)
        word.f32 = (float)number;
    else
        word.f64 = number;
    return word.bits;
}

static uint64_t identity_of(peal_type type, peal_op op)
{
    if (word_is_floating(type))
        return bits_of(type, op == PEAL_ADD ? -0.0 : op == PEAL_MIN ? INFINITY : -INFINITY);
    uint64_t ones = UINT64_MAX >> (64 - 8 * word_size(type));
    uint64_t least = word_is_signed(type) ? ones / 2 + 1 : 0;
    return op == PEAL_MIN ? ones ^ least : op == PEAL_MAX ? least : 0;
}

static size_t size_of_lines(const struct combiner *self)
{
    return self->n_lines * (self->key_words + 1) * sizeof *self->lines;
}

struct combiner combiner_open(const struct map *map, unsigned tag, size_t count)
{
    struct combiner self = {.map = map, .key_words = map->key_size == 8 ? 1 : LONG_WORDS};
    /* A set's insertions are counted like increments, and the counts are thrown away. */
    bool puts = tag == PEAL_MAP_PUT || tag == PEAL_MAP_PUT_IF_ABSENT;
    bool counts = tag == PEAL_MAP_INC || (puts && !map->value_size);
    if (count < MIN_KEYS || !(counts || map_op_needs_numbers(tag)))
        return self;
    self.type = counts ? PEAL_UINT64 : map->value_type;
    self.op = counts ? PEAL_INC : (peal_op)tag;
    self.identity = identity_of(self.type, self.op);
    size_t most = self.key_words == 1 ? MAX_WORD_LINES : MAX_LINES;
    self.shift = (unsigned)__builtin_clzl(size_min(count / KEYS_PER_LINE, most)) + 1;
    size_t n_lines = (size_t)1 << (64 - self.shift), words = self.key_words + 1;
    self.n_lines = n_lines;
    size_t size = size_of_lines(&self);
    if (!(self.lines =
              size < HUGE_PAGE ? aligned_alloc(CACHE_LINE, size) : memory_map_private(size)))
        return self;
    if (size < HUGE_PAGE)
        memset(self.lines, 0, size);
    for (size_t line = 0; self.identity && line < n_lines; line++)
        self.lines[line * words + self.key_words] = self.identity;
    self.lines[0] = 1; /* the key of zeros belongs in this line, and has not been sent */
    return self;
}

bool combiner_wants(struct combiner *self, size_t count)
{
    if (self->tried >= SAMPLE) {
        bool pays =
            self->hits * (self->key_words == 1 ? WORD_KEYS_PER_HIT : KEYS_PER_HIT) >= self->tried;
        self->to_bypass = self->last_bypass =
            pays ? 0 : size_min(2 * self->last_bypass + 2 * SAMPLE, MAX_BYPASS);
        self->tried = self->hits = 0;
    }
    bool wants = !self->to_bypass;
    self->to_bypass -= size_min(self->to_bypass, count);
    return wants;
}

struct line_key {
    uint64_t words[LONG_WORDS];
};

/* False if the key is too near the end of the keys for loads that reach past it. */
ALWAYS_INLINE bool read_key(struct map_keys keys, size_t key_size, uint64_t end_of_all, size_t i,
                            struct line_key *key)
{
    static const uint64_t masks[2 * LONG_WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX};
    if (key_size == 8) {
        *key = (struct line_key){{key_load(keys.bytes + 8 * i)}};
        return true;
    }
    bool strings = key_size == PEAL_VARIABLE_SIZE;
    uint64_t start = strings ? keys.offsets[i] : i * key_size;
    uint64_t size = strings ? keys.offsets[i + 1] - start : key_size;
    if (UNLIKELY(start + size + KEY_SLACK > end_of_all))
        return false;
    if (UNLIKELY(size > MAX_INLINE)) {
        if (size > PEAL_MAX_KEY)
            return false;
        map_prefetch_keys(keys.bytes + start, true);
        *key =
            (struct line_key){{hash_of_key(keys.bytes + start, size), size, start | IS_REFERENCE}};
        return true;
    }
    map_prefetch_keys(keys.bytes + start, false);
    const unsigned char *mask = (const unsigned char *)masks + sizeof *key - size;
#pragma GCC unroll 3
    for (size_t word = 0; word < LONG_WORDS; word++)
        key->words[word] = key_load(keys.bytes + start + 8 * word) & key_load(mask + 8 * word);
    key->words[LONG_WORDS - 1] |= size << 56;
    return true;
}

/* The passes are apart for the reason given in table_strip.c. */
struct group {
    size_t count;
    uint64_t *values[GROUP]; /* of the keys' lines */
    uint64_t missed;         /* a bit for each key */
    uint64_t unused;         /* stands in for the value of a key that has no line */
};

ALWAYS_INLINE void find_lines(struct combiner self, struct map_keys keys, size_t key_size,
                              uint64_t end_of_all, size_t first, struct group *group)
{
    size_t words = key_size == 8 ? 1 : LONG_WORDS;
    uint64_t missed = 0;
    for (size_t i = group->count; i-- > 0;) {
        struct line_key key;
        uint64_t *value = &group->unused, difference = 1;
        if (LIKELY(read_key(keys, key_size, end_of_all, first + i, &key))) {
            bool is_reference = key.words[2] >= IS_REFERENCE;
            uint64_t hash = UNLIKELY(is_reference)
                                ? key.words[0]
                                : key.words[0] * KEY_SECOND + key.words[1] * KEY_FIRST +
                                      key.words[2] * KEY_SEED;
            uint64_t *line = self.lines + (hash >> self.shift) * (words + 1);
            difference = line[0] ^ key.words[0];
            if (words > 1)
                difference |=
                    (line[1] ^ key.words[1]) |
                    (UNLIKELY(is_reference) ? ~line[2] & IS_REFERENCE : line[2] ^ key.words[2]);
            if (UNLIKELY(is_reference) && !difference)
                difference = memcmp(keys.bytes + (line[2] - IS_REFERENCE),
                                    keys.bytes + (key.words[2] - IS_REFERENCE), key.words[1]) != 0;
            value = line + words;
        }
        group->values[i] = value;
        missed = 2 * missed + (difference != 0);
    }
    group->missed = missed;
}

ALWAYS_INLINE void merge_as(peal_type type, peal_op op, const struct group *group,
                            const unsigned char *operands)
{
    uint64_t hits = ~group->missed & UINT64_MAX >> (GROUP - group->count);
    for (size_t size = word_size(type); hits; hits &= hits - 1) {
        size_t i = (size_t)__builtin_ctzll(hits);
        word_apply_plain(group->values[i], type, op,
                         op == PEAL_INC ? 0 : word_load(operands + i * size, size), 0);
    }
}

static void merge(const struct combiner *self, const struct group *group, const void *operands)
{
    if (self->op == PEAL_INC)
        merge_as(PEAL_UINT64, PEAL_INC, group, NULL);
    else if (self->op == PEAL_ADD && (self->type == PEAL_INT64 || self->type == PEAL_UINT64))
        merge_as(PEAL_UINT64, PEAL_ADD, group, operands);
    else if (self->op == PEAL_ADD && self->type == PEAL_DOUBLE)
        merge_as(PEAL_DOUBLE, PEAL_ADD, group, operands);
    else
        merge_as(self->type, self->op, group, operands);
}

ALWAYS_INLINE size_t filter_as(struct combiner *self, struct map_keys keys, size_t key_size,
                               size_t first, size_t count, const char *operands, uint16_t *missed)
{
    size_t words = key_size == 8 ? 1 : LONG_WORDS, n_missed = 0;
    uint64_t end_of_all = map_keys_end(keys, key_size), identity = self->identity;
    struct group group;
    group.unused = ~identity;
    for (size_t done = 0; done < count; done += GROUP) {
        group.count = size_min(count - done, GROUP);
        /* The next call's keys, or their offsets. The hardware stops at the end of a page. */
        const char *later = key_size == 8 ? (const char *)keys.bytes : (const char *)keys.offsets;
        for (size_t i = 0; (key_size == 8 || key_size == PEAL_VARIABLE_SIZE) && i < GROUP;
             i += CACHE_LINE / 8)
            __builtin_prefetch(later + 8 * (first + count + done + i), 0, 2);
        find_lines(*self, keys, key_size, end_of_all, first + done, &group);
        merge(self, &group, operands + (self->op == PEAL_INC ? 0 : done * word_size(self->type)));
        for (uint64_t mask = group.missed; mask; mask &= mask - 1) {
            size_t i = (size_t)__builtin_ctzll(mask);
            struct line_key key;
            missed[n_missed++] = (uint16_t)(done + i);
            if (*group.values[i] == identity &&
                read_key(keys, key_size, end_of_all, first + done + i, &key))
                memcpy(group.values[i] - words, &key, 8 * words);
        }
    }
    self->tried += count;
    self->hits += count - n_missed;
    return n_missed;
}

size_t combiner_filter(struct combiner *self, struct map_keys keys, size_t first, size_t count,
                       const void *operands, uint16_t *missed)
{
    size_t key_size = self->map->key_size;
    if (key_size == 8)
        return filter_as(self, keys, 8, first, count, operands, missed);
    if (key_size == PEAL_VARIABLE_SIZE)
        return filter_as(self, keys, PEAL_VARIABLE_SIZE, first, count, operands, missed);
    return filter_as(self, keys, key_size, first, count, operands, missed);
}

bool combiner_read_line(const struct combiner *self, struct map_keys keys, size_t line,
                        struct combined *update)
{
    const uint64_t *key = self->lines + line * (self->key_words + 1);
    uint64_t value = key[self->key_words];
    if (value == self->identity || !self->map->value_size)
        return false;
    if (self->op == PEAL_INC && word_is_floating(self->map->value_type))
        value = bits_of(self->map->value_type, (double)value);
    if (self->key_words == 1)
        *update = (struct combined){key, 8, value};
    else if (key[2] >= IS_REFERENCE)
        *update = (struct combined){keys.bytes + (key[2] - IS_REFERENCE), key[1], value};
    else
        *update = (struct combined){key, key[2] >> 56, value};
    return true;
}

void combiner_close(struct combiner *self)
{
    if (self->lines && size_of_lines(self) >= HUGE_PAGE)
        munmap(self->lines, size_of_lines(self));
    else
        free(self->lines);
}
