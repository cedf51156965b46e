/* Keeps direct atomics exact on memory that its owner also updates with plain instructions.
 *
 * The owner does so only in a plain section. A thread that is about to use an atomic in a guarded
 * range first claims the range's PE: it waits for that PE's plain sections to end, and no further
 * one begins until the thread releases its claims. */
#ifndef PEAL_CORE_EXCLUSION_H
#define PEAL_CORE_EXCLUSION_H

#include <stdbool.h>
#include <stddef.h>

#define EXCLUSION_SLOTS 255

/* Collective. Guards `size` bytes of this PE's memory, under a number that is the same on every
 * PE. A PE may give none. Once a barrier has followed, no atomic there goes unnoticed. */
void exclusion_guard(const char *routine, unsigned slot, const void *start, size_t size);
void exclusion_unguard(unsigned slot);

/* Begins a plain section, which must not wait or run the program's code. False if this PE is
 * claimed: then the caller must use atomics, and has nothing to end. */
bool exclusion_begin_plain(void);
void exclusion_end_plain(void);

/* Gives up the calling thread's claims. Its next atomic in a guarded range claims again. */
void exclusion_release_claims(void);

#endif
