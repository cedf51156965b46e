/* The one client of a process, and the checks that every part of the interface makes. */
#ifndef PEAL_API_GASNET_CLIENT_H
#define PEAL_API_GASNET_CLIENT_H

#include <gasnetex.h>
#include <stdatomic.h>

#include "am/am.h"
#include "job/job.h"

struct gex_impl_client {
    atomic_bool running;
    char *name;
    gex_Flags_t flags;
    struct gex_impl_rank_info *local_pes;
    const void *cdata;
};

struct gex_impl_endpoint {
    const void *cdata;
};

extern HIDDEN struct gex_impl_client the_client;
extern HIDDEN struct gex_impl_endpoint the_endpoint;

/* This thread is between a prepare and its commit or cancel. */
extern HIDDEN THREAD_LOCAL bool client_has_descriptor;

ALWAYS_INLINE bool client_is_running(void)
{
    /* Acquire pairs with gex_impl_init, so that another thread sees the client set up. */
    return atomic_load_explicit(&the_client.running, memory_order_acquire);
}

/* Each ends the job unless its condition holds; `routine` names the caller. */
void require_running(const char *routine);
void require_client(const char *routine, gex_Client_t client);
void require_endpoint(const char *routine, gex_EP_t endpoint);
void require_no_flags(const char *routine, gex_Flags_t flags);

COLD _Noreturn void fail_restricted(const char *routine);

/* Not in a handler, under a handler-safe lock, or between a prepare and its commit. */
ALWAYS_INLINE void require_unrestricted(const char *routine)
{
    if (UNLIKELY(!am_may_run()))
        fail_restricted(routine);
}

/* Defines PREFIX_SetCData and PREFIX_QueryCData, for a handle that `require` checks. */
#define DEFINE_CDATA(PREFIX, require)                            \
    void PREFIX##_SetCData(PREFIX##_t handle, const void *value) \
    {                                                            \
        require(__func__, handle);                               \
        handle->cdata = value;                                   \
    }                                                            \
    void *PREFIX##_QueryCData(PREFIX##_t handle)                 \
    {                                                            \
        require(__func__, handle);                               \
        return (void *)handle->cdata;                            \
    }

/* Returns `error`, after a line on standard error unless the client has asked for silence. */
int report_error(int error, const char *format, ...) PRINTF_LIKE(2);

#endif
