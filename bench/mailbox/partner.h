/* The process at the other end of a round trip, and the rounds of requests that are sent to it. */
#ifndef BENCH_MAILBOX_PARTNER_H
#define BENCH_MAILBOX_PARTNER_H

#include "measure.h"

#include <sys/types.h>

enum {
    MESSAGE_WORDS = 8
};

struct partner {
    pid_t pid;
    int socket;
};

/* Collective. Pins this process to one core, and chooses another for partners. */
void partner_choose_cores(void);

/* Runs `body` in a child on that core, with a socket to this process, until it is stopped. */
struct partner partner_start(void (*body)(struct partner parent, void *argument), void *argument);
void partner_stop(struct partner partner);

void partner_tell(struct partner partner, const void *data, size_t size);
void partner_hear(struct partner partner, void *data, size_t size);

/* Now and then in a spin: lets a partner on the same core run, and fails if it has died. */
void partner_check(struct partner partner);

/* Makes room for so many more descriptors, or fails. */
void need_open_files(size_t count);

/* One request from one client. Returns 1 if the reply was wrong. */
typedef uint64_t round_trip(void *argument, size_t client, uint64_t serial);

/* Nanoseconds for each of a round's requests, each from a randomly chosen client. */
struct bench_sample time_round_trips(round_trip *trip, void *argument, size_t clients);

static inline void write_message(uint64_t *message, uint64_t serial)
{
    for (size_t i = 0; i < MESSAGE_WORDS; i++)
        message[i] = serial + i;
}

static inline uint64_t message_is_wrong(const uint64_t *message, uint64_t serial)
{
    uint64_t difference = 0;
    for (size_t i = 0; i < MESSAGE_WORDS; i++)
        difference |= message[i] ^ (serial + i);
    return difference != 0;
}

/* The round-trip floor. */
void floor_start(void);
void floor_stop(void);
struct bench_sample floor_sample(void *unused);

#endif
