/* Moving blocks of unequal sizes between all the job's PEs, from and to any memory. A call that
 * returns a status first reaches its agreement, and writes nothing unless that is PEAL_OK. A PE
 * whose own status is an error may give any blocks. */
#ifndef PEAL_COLL_TRANSFER_H
#define PEAL_COLL_TRANSFER_H

#include "coll/agreement.h"

/* What passes between this PE and one other, in bytes. */
struct transfer {
    const char *source;
    char *target;
    size_t send_size, receive_size;
};

/* `transfers` has an entry for each PE, this one included. This tells each PE its send_size, and
 * sets every receive_size. It checks nothing but the signature. */
void transfer_sizes(const struct agreement *agreement, struct transfer *transfers);

/* Sends and receives them all. */
peal_status transfer_all(const struct agreement *agreement, const struct transfer *transfers);

/* The same, where every PE sends one block to all, and the targets follow each other. */
peal_status transfer_allgather(const struct agreement *agreement, const struct transfer *transfers);

peal_status transfer_broadcast(const struct agreement *agreement, void *memory, size_t size,
                               int root);

#endif
