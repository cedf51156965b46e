/* Extensions to OpenSHMEM: those of Cray's that HABU programs use. */
#ifndef PEAL_SHMEMX_H
#define PEAL_SHMEMX_H

#include <shmem.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As shmem_init. Returns the thread level provided, which is SHMEM_THREAD_MULTIPLE. */
int shmemx_init_thread(int requested);

/* The number of PEs on this host. */
int shmemx_local_npes(void);

/* Threads need no registration, so this only checks that the library is initialized. */
void shmemx_thread_register(void);

/* Completes this thread's operations. */
void shmemx_thread_quiet(void);

/* Put `nelems` 64-bit words, or bytes, and then set the signal. */
void shmemx_put64_signal(void *dest, const void *source, size_t nelems, uint64_t *sig_addr,
                         uint64_t signal, int pe);
void shmemx_putmem_signal(void *dest, const void *source, size_t nelems, uint64_t *sig_addr,
                          uint64_t signal, int pe);

/* These are complete after the next quiet. `handle` is ignored, and may be NULL. */
void shmemx_put64_signal_nb(void *dest, const void *source, size_t nelems, uint64_t *sig_addr,
                            uint64_t signal, int pe, void **handle);
void shmemx_long_add_nb(long *dest, long value, int pe, void **handle);
void shmemx_long_fadd_nb(long *fetch, long *dest, long value, int pe, void **handle);

#ifdef __cplusplus
}
#endif

#endif
