/* What a thread allocates for itself, and gives back when it exits. */
#ifndef PEAL_API_GASNET_THREAD_H
#define PEAL_API_GASNET_THREAD_H

#include "api/gasnet/events.h"

struct client_thread {
    struct access_set implicit; /* its NBI operations, outside any access region */
    struct access_set *region;
    void *staging; /* for negotiated payloads that cannot be written in a ring */
    size_t staging_size;
};

struct client_thread *client_thread(void);

#endif
