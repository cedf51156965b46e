/* Loads libucp when it is first needed, so that a program on one host runs without it. */
#ifndef PEAL_UCX_LIBRARY_H
#define PEAL_UCX_LIBRARY_H

#include <stdbool.h>
#include <ucp/api/ucp.h>

#include "base/compiler.h"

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
    X(ucp_request_free);               \
    X(ucp_rkey_buffer_release);        \
    X(ucp_rkey_destroy);               \
    X(ucp_rkey_pack);                  \
    X(ucp_worker_arm);                 \
    X(ucp_worker_create);              \
    X(ucp_worker_destroy);             \
    X(ucp_worker_get_address);         \
    X(ucp_worker_get_efd);             \
    X(ucp_worker_progress);            \
    X(ucp_worker_release_address);     \
    X(ucp_worker_set_am_recv_handler); \
    X(ucp_worker_signal);              \
    X(ucs_status_string)

#define UCX_POINTER(name) __typeof__(name) *name
struct libucp {
    UCX_FUNCTIONS(UCX_POINTER);
};
#undef UCX_POINTER

extern HIDDEN struct libucp libucp;

/* Fills in the functions, once, from any thread. Returns NULL, or why UCX cannot be used. */
const char *libucp_load(void);

/* False if this process was forked from one that had loaded UCX, whose threads it then lacks. */
bool libucp_is_usable(void);

#endif
