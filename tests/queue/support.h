/* What the queue's tests share: a seeded disk, threads that check it, and faulty controllers. */
#ifndef PEAL_TESTS_QUEUE_SUPPORT_H
#define PEAL_TESTS_QUEUE_SUPPORT_H

#include "base/clock.h"
#include "base/hash.h"
#include "harness/unit.h"
#include "queue/emulator.h"

#define BLOCK 512

/* Far more threads than slots. ThreadSanitizer takes milliseconds to start each, so there only one
 * test has a thousand. */
#ifdef __SANITIZE_THREAD__
#define MANY_THREADS 64
#else
#define MANY_THREADS 1000
#endif

/* Every word of a disk at first; `version` tells later contents apart. */
void disk_fill(void *data, uint64_t offset, size_t size, uint64_t version);
bool disk_holds(const void *data, uint64_t offset, size_t size, uint64_t version);

peal_device_info device_info(const peal_device *device);
peal_queue_counts count(peal_queue *queue);
peal_buffer new_buffer(peal_device *device, size_t size);
peal_queue *new_queue(peal_device *device, uint32_t depth, int64_t timeout_ns);

/* Sleeps a little. Fails the test once it has been called for a minute in all. */
void sleep_briefly(void);

/* Returns the child's wait status, and skips the test if it exits with EXIT_SKIPPED. A failed
 * assertion there aborts it. */
int in_child(void (*body)(void));

/* Threads that run `body`, which returns NULL or what went wrong. */
struct group;
struct group *group_start(unsigned threads, const char *(*body)(void *shared, unsigned number),
                          void *shared);
void group_join(struct group *group);

/* Each thread has `blocks` of the device to itself. It writes, reads back, flushes and reads past
 * the end, with blocking calls and with several requests at once. Returns the commands sent. */
struct traffic {
    peal_device *device;
    peal_queue *const *queues;
    unsigned n_queues, threads, rounds, blocks;
};
uint64_t run_traffic(const struct traffic *traffic);

/* A disk in memory, whose controller takes PRP lists and completes in a random order, late. */
peal_device *open_shuffler(size_t size, uint32_t max_transfer, const peal_gpu *gpu);
extern _Atomic uint64_t shuffler_fetched, shuffler_served, shuffler_reordered;
extern atomic_bool shuffler_stopped; /* it fetches, and completes nothing */

/* A controller that does nothing by itself: the test fetches and posts for it. */
peal_device *open_manual(const peal_gpu *gpu);
void manual_reset(peal_device *device); /* so that closing does not wait for completions */
uint32_t manual_waiting(peal_queue *queue);
struct pealq_sqe manual_fetch(peal_queue *queue);
void manual_post(peal_queue *queue, uint32_t id, uint32_t status, uint32_t result);

#endif
