/* Starting the job, for the standard's routines and the extensions alike. */
#ifndef PEAL_API_SHMEM_SETUP_H
#define PEAL_API_SHMEM_SETUP_H

#include <peal.h>
#include <shmem.h>

/* The library is always thread-safe, so this is provided whatever was requested. */
#define THREAD_LEVEL SHMEM_THREAD_MULTIPLE

/* On failure, has said why on standard error. */
peal_status setup_start(const char *routine, int requested);

#endif
