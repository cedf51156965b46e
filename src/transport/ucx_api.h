/* UCX, loaded only by a job that spans hosts, and the state that ucx.c and ucx_direct.c share. */
#ifndef PEAL_TRANSPORT_UCX_API_H
#define PEAL_TRANSPORT_UCX_API_H

#include <ucp/api/ucp.h>

#include "base/lock.h"

#define UCX_FUNCTIONS(X)               \
    X(ucp_am_recv_data_nbx);           \
    X(ucp_am_send_nbx);                \
    X(ucp_cleanup);                    \
    X(ucp_config_modify);              \
    X(ucp_config_read);                \
    X(ucp_config_release);             \
    X(ucp_context_print_info);         \
    X(ucp_ep_close_nbx);               \
    X(ucp_ep_create);                  \
    X(ucp_ep_flush_nbx);               \
    X(ucp_ep_rkey_unpack);             \
    X(ucp_get_nbx);                    \
    X(ucp_get_version);                \
    X(ucp_init_version);               \
    X(ucp_mem_map);                    \
    X(ucp_mem_unmap);                  \
    X(ucp_put_nbx);                    \
    X(ucp_request_check_status);       \
    X(ucp_request_free);               \
    X(ucp_rkey_buffer_release);        \
    X(ucp_rkey_destroy);               \
    X(ucp_rkey_pack);                  \
    X(ucp_worker_arm);                 \
    X(ucp_worker_create);              \
    X(ucp_worker_destroy);             \
    X(ucp_worker_fence);               \
    X(ucp_worker_get_address);         \
    X(ucp_worker_get_efd);             \
    X(ucp_worker_progress);            \
    X(ucp_worker_release_address);     \
    X(ucp_worker_set_am_recv_handler); \
    X(ucp_worker_signal);              \
    X(ucs_status_string)

#define UCX_POINTER(name) __typeof__(name) *name // NOLINT(bugprone-macro-parentheses)
struct ucx {
    UCX_FUNCTIONS(UCX_POINTER);
    ucp_context_h context;
    ucp_worker_h worker;
    struct lock lock; /* the worker is single-entry */
};
#undef UCX_POINTER

extern HIDDEN struct ucx ucx;

/* Fills in the functions, once, from any thread. Returns NULL, or why UCX cannot be used. */
const char *ucx_load(void);

/* Whether this process was forked from one that had loaded UCX, which then cannot work here. */
bool ucx_is_inherited(void);

/* Loads UCX and makes the context and the worker. The job ends if that fails. */
void ucx_start(void);
void ucx_stop(void);

/* Ends the job unless the status is UCS_OK. */
void ucx_check(ucs_status_t status, const char *what);

/* These need the lock. The endpoint is connected on first use. */
ucp_ep_h ucx_endpoint(int pe);
void ucx_check_peer(ucs_status_t status, int pe);
void ucx_note_completion(int pe); /* it counts as progress, and as a sign of life */

/* Releases what ucx_direct.c holds, before the endpoints close. */
void ucx_direct_close(void);

#endif
