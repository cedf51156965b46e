/* The back-off policy that every wait shares: when to yield the core, and when to sleep instead.
 *
 * A thread that yields to one that computes loses a whole time slice, while one that sleeps is
 * woken at once. So after such a yield, the thread's waits skip yielding for a while. */
#ifndef PEAL_BASE_YIELD_H
#define PEAL_BASE_YIELD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Yields once, or returns false if the caller should sleep instead. `now` is from clock_now.
 * `commands` is NULL, or counts the commands that other threads issue to whatever we wait for. A
 * time slice that went to those threads is no reason to stop yielding: if they all slept, the
 * other side would spend its time waking them. */
bool yield_try(uint64_t now, const _Atomic uint32_t *commands);

#endif
