/* Ends the job with one message, when every PE knows that it has failed. */
#ifndef KMERS_FAIL_H
#define KMERS_FAIL_H

#include <peal.h>
#include <stdio.h>
#include <stdlib.h>

/* Collective. The PEs that pass a cause print it, after the file's name unless that is NULL. */
_Noreturn static inline void fail(const char *path, const char *cause)
{
    if (cause)
        fprintf(stderr, "kmers: %s%s%s\n", path ? path : "", path ? ": " : "", cause);
    peal_finalize();
    exit(1);
}

/* For the status of a collective call, which is the same on every PE. */
static inline void require(peal_status status)
{
    if (status != PEAL_OK)
        fail(NULL, peal_my_pe() == 0 ? peal_status_string(status) : NULL);
}

/* Collective. Fails if PE 0 passes a cause. */
static inline void fail_with_pe_0(const char *path, const char *cause)
{
    int failed = cause != NULL;
    require(peal_broadcast(&failed, sizeof failed, 0));
    if (failed)
        fail(path, peal_my_pe() == 0 ? cause : NULL);
}

/* For the status of any other call. The launcher ends the other PEs. */
static inline void require_here(peal_status status)
{
    if (status != PEAL_OK) {
        fprintf(stderr, "kmers: %s\n", peal_status_string(status));
        exit(1);
    }
}

#endif
