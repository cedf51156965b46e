/* Hashing of keys. A key's head is its first 8 bytes, or all of a shorter key, and the rest is its
 * tail. Given the tail, the hash is a one-to-one function of the head, and has as many bytes. So a
 * key travels and is stored with its hash in place of its head. Such a hashed key is no longer than
 * the key, and is never hashed again.
 *
 * A hash of fewer than 8 bytes lies at the top of its 64-bit word, with zeros below.
 *
 * Short keys are handled with masks, because branches on their sizes would be mispredicted. The
 * loads and stores then reach outside the key, as each function says. */
#ifndef PEAL_CONTAINER_TABLE_KEY_H
#define PEAL_CONTAINER_TABLE_KEY_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

#define KEY_HEAD 8
#define KEY_BLOCK 16 /* tails are read this many bytes at a time */
#define KEY_SLACK (KEY_HEAD + KEY_BLOCK)

/* Odd multipliers, and their inverses modulo 2^64. */
#define KEY_FIRST UINT64_C(0xd6e8feb86659fd93)
#define KEY_FIRST_INVERSE UINT64_C(0xcfee444d8b59a89b)
#define KEY_SECOND UINT64_C(0x9fb21c651e98df25)
#define KEY_SECOND_INVERSE UINT64_C(0x02ab9c720d1024ad)
#define KEY_SEED UINT64_C(0x2d358dccaa6c78a5)

ALWAYS_INLINE uint64_t key_load(const unsigned char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

ALWAYS_INLINE void key_store(unsigned char *bytes, uint64_t word)
{
    memcpy(bytes, &word, sizeof word);
}

ALWAYS_INLINE uint64_t multiply_high(uint64_t a, uint64_t b)
{
    return (uint64_t)((__uint128_t)a * b >> 64);
}

ALWAYS_INLINE size_t key_head_size(size_t size)
{
    return size_min(size, KEY_HEAD);
}

/* A block of zeros, one of ones and one of zeros. Every mask is a window on it. */
ALWAYS_INLINE const unsigned char *key_masks(void)
{
    static const uint64_t masks[] = {0, 0, UINT64_MAX, UINT64_MAX, 0, 0};
    return (const unsigned char *)masks;
}

/* A block whose first `count` bytes are ones, and one whose last `count` bytes are. */
ALWAYS_INLINE const unsigned char *key_mask_first(size_t count)
{
    return key_masks() + 2 * KEY_BLOCK - count;
}

ALWAYS_INLINE const unsigned char *key_mask_last(size_t count)
{
    return key_masks() + count;
}

ALWAYS_INLINE uint64_t key_head_mask(size_t head_size)
{
    return key_load(key_mask_last(head_size) + 8);
}

ALWAYS_INLINE unsigned key_head_shift(size_t head_size)
{
    return (unsigned)(64 - 8 * head_size) % 64;
}

ALWAYS_INLINE uint64_t key_absorb(uint64_t digest, uint64_t word)
{
    __uint128_t product = (__uint128_t)(digest ^ word) * KEY_FIRST;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Reads up to KEY_BLOCK bytes past the tail. */
ALWAYS_INLINE uint64_t key_digest(const unsigned char *tail, size_t size)
{
    uint64_t digest = KEY_SEED + size * KEY_SECOND;
    for (; size > KEY_BLOCK; size -= KEY_BLOCK, tail += KEY_BLOCK)
        digest = key_absorb(key_absorb(digest, key_load(tail)), key_load(tail + 8));
    const unsigned char *mask = key_mask_first(size);
    digest = key_absorb(digest, key_load(tail) & key_load(mask));
    return key_absorb(digest, key_load(tail + 8) & key_load(mask + 8));
}

/* Adds the upper half of a head to its lower half. It is its own inverse. */
ALWAYS_INLINE uint64_t key_fold(uint64_t head, size_t head_size)
{
    return head ^ (head >> 4 * head_size & key_head_mask(head_size));
}

ALWAYS_INLINE uint64_t key_mix(uint64_t head, size_t head_size)
{
    return key_fold(key_fold(head, head_size) * KEY_FIRST, head_size) * KEY_SECOND;
}

/* Reads up to KEY_SLACK bytes past the key. */
ALWAYS_INLINE uint64_t hash_of_key(const unsigned char *key, size_t size)
{
    size_t head_size = key_head_size(size);
    uint64_t head = key_load(key) << key_head_shift(head_size);
    head ^= key_digest(key + KEY_HEAD, size - head_size);
    return key_mix(head & key_head_mask(head_size), head_size);
}

/* The same as hash_of_key for a key of 8 bytes. */
ALWAYS_INLINE uint64_t hash_of_word(uint64_t key)
{
    return key_mix(key ^ key_absorb(key_absorb(KEY_SEED, 0), 0), KEY_HEAD);
}

/* Writes the hashed key. Reads and writes up to KEY_SLACK bytes past the end. */
ALWAYS_INLINE void key_write_hashed(unsigned char *hashed, const unsigned char *key, size_t size,
                                    uint64_t hash)
{
    key_store(hashed, hash >> key_head_shift(key_head_size(size)));
    size_t done = KEY_HEAD;
    do
        memcpy(hashed + done, key + done, KEY_BLOCK);
    while ((done += KEY_BLOCK) < size);
}

/* The hash of a hashed key. Reads up to 8 bytes before it. */
ALWAYS_INLINE uint64_t key_read_hash(const unsigned char *hashed, size_t size)
{
    size_t head_size = key_head_size(size);
    return key_load(hashed + head_size - 8) & key_head_mask(head_size);
}

/* Whether two tails are equal. Reads up to KEY_BLOCK bytes before each. */
ALWAYS_INLINE bool key_tails_equal(const unsigned char *a, const unsigned char *b, size_t size)
{
    uint64_t difference = 0;
    for (; size > KEY_BLOCK; size -= KEY_BLOCK, a += KEY_BLOCK, b += KEY_BLOCK)
        difference |= (key_load(a) ^ key_load(b)) | (key_load(a + 8) ^ key_load(b + 8));
    const unsigned char *mask = key_mask_last(size);
    difference |= (key_load(a + size - 16) ^ key_load(b + size - 16)) & key_load(mask);
    difference |= (key_load(a + size - 8) ^ key_load(b + size - 8)) & key_load(mask + 8);
    return !difference;
}

/* Writes the head of the key that has this hash and the tail at key + KEY_HEAD. Reads and writes up
 * to KEY_SLACK bytes past the key. */
ALWAYS_INLINE void key_restore(unsigned char *key, size_t size, uint64_t hash)
{
    size_t head_size = key_head_size(size);
    uint64_t head = key_fold(hash * KEY_SECOND_INVERSE, head_size) * KEY_FIRST_INVERSE;
    head = key_fold(head, head_size) ^ key_digest(key + KEY_HEAD, size - head_size);
    key_store(key, head >> key_head_shift(head_size));
}

#endif
