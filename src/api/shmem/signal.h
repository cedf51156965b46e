/* Put-with-signal, for the standard's routines and the extensions alike. */
#ifndef PEAL_API_SHMEM_SIGNAL_H
#define PEAL_API_SHMEM_SIGNAL_H

#include "rma/rma.h"

void signal_put(void *dest, const void *source, size_t nelems, uint64_t *sig_addr, uint64_t signal,
                int sig_op, int pe, size_t element_size, enum rma_mode mode, const char *routine);

#endif
