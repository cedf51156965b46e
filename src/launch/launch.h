/* The launcher: this PE's number, a key-value store and a barrier. A failure in any of these ends
 * the job with a message. Any thread may call them. */
#ifndef PEAL_LAUNCH_LAUNCH_H
#define PEAL_LAUNCH_LAUNCH_H

#include <stdbool.h>
#include <stddef.h>

/* Whether a launcher started this process. Reads only the environment and descriptors, so a
 * library constructor may call it. */
bool launch_present(void);

/* The first call connects, and later ones only return the numbers again. The connection lasts until
 * launch_close, since PMI cannot be initialized twice. Without a launcher this is PE 0 of 1. */
void launch_open(int *pe, int *n_pes);
void launch_close(void);

/* "none", "pealrun", "PMI-1" or "PMIx", after launch_open. */
const char *launch_name(void);

/* Tells pealrun whether other PEs may be waiting for this one. While they may, any exit fails the
 * job; otherwise the rest are left to finish. Other launchers are not told. */
void launch_set_running(bool running);

/* Publishes any number of bytes under a name of at most 24 characters, used once by each PE. They
 * can be read after the next launch_fence. This call and the next two need a launcher, which a job
 * of one PE may not have. */
void launch_put(const char *name, const void *value, size_t size);

/* What `pe` published, in memory that the caller frees. */
void *launch_get(int pe, const char *name, size_t *size);

/* A barrier of all PEs. Unless NULL, `progress` is called at least once a millisecond while it
 * waits. That function, and other threads, may call launch_get for what was put before an earlier
 * fence. */
void launch_fence(void (*progress)(void));

/* False once the launcher has gone. Does not block. */
bool launch_alive(void);

/* Ends this PE with a message if the launcher has gone. */
void launch_require(void);

/* Asks the launcher to end every PE, and the job with `status`, which may be 0. Returns, for the
 * caller to exit. Safe while another thread, or this one, is inside a launch call. */
void launch_abort(int status);

#endif
