#include "transport/direct.h"

#include <stdlib.h>

#include "base/log.h"
#include "transport/ucx_api.h"

/* A ping waits behind this much, so it must cross a slow link well within the link time-out. */
#define MAX_BYTES ((size_t)16 << 20)
#define MAX_TRANSFERS 256

struct direct_window {
    struct direct_window *next;
    int pe;
    ucp_rkey_h key;
};

struct exposure {
    struct exposure *next;
    ucp_mem_h memory;
    void *key;
};

struct transfer {
    int pe;
    size_t weight;
    atomic_size_t *pending;
};

static struct direct_window *windows;
static struct exposure *exposures;
static atomic_size_t under_way; /* in bytes */

static const void *direct_expose(void *base, size_t size, size_t *key_size)
{
    struct exposure exposure = {0};
    ucp_mem_map_params_t range = {
        .field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH,
        .address = base,
        .length = size,
    };
    lock_acquire(&ucx.lock);
    if (ucx.ucp_mem_map(ucx.context, &range, &exposure.memory) == UCS_OK) {
        ucx_check(ucx.ucp_rkey_pack(ucx.context, exposure.memory, &exposure.key, key_size),
                  "make a key");
        exposure.next = exposures;
        exposures = must_calloc(1, sizeof *exposures);
        *exposures = exposure;
    }
    lock_release(&ucx.lock);
    return exposure.key;
}

static struct direct_window *direct_attach(int pe, const void *key)
{
    struct direct_window *window = must_calloc(1, sizeof *window);
    lock_acquire(&ucx.lock);
    *window = (struct direct_window){windows, pe, NULL};
    ucx_check(ucx.ucp_ep_rkey_unpack(ucx_endpoint(pe), key, &window->key), "use a PE's key");
    windows = window;
    lock_release(&ucx.lock);
    return window;
}

void ucx_direct_close(void)
{
    for (struct direct_window *window; (window = windows); free(window)) {
        windows = window->next;
        ucx.ucp_rkey_destroy(window->key);
    }
    for (struct exposure *exposure; (exposure = exposures); free(exposure)) {
        exposures = exposure->next;
        ucx.ucp_rkey_buffer_release(exposure->key);
        ucx.ucp_mem_unmap(ucx.context, exposure->memory);
    }
}

static void on_done(void *request, ucs_status_t status, void *argument)
{
    struct transfer *transfer = argument;
    int transfer_pe = transfer->pe;
    ucx_check_peer(status, transfer_pe);
    under_way -= transfer->weight;
    if (transfer->pending)
        --*transfer->pending;
    free(transfer);
    if (request) {
        ucx_note_completion(transfer_pe);
        ucx.ucp_request_free(request);
    }
}

/* Takes the lock, which end_call releases. */
static ucp_request_param_t begin_call(int pe, size_t size, atomic_size_t *pending)
{
    struct transfer *transfer = must_calloc(1, sizeof *transfer);
    *transfer = (struct transfer){pe, size_max(size, MAX_BYTES / MAX_TRANSFERS), pending};
    under_way += transfer->weight;
    if (pending)
        ++*pending;
    lock_acquire(&ucx.lock);
    return (ucp_request_param_t){.op_attr_mask =
                                     UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA,
                                 .cb.send = on_done,
                                 .user_data = transfer};
}

static bool end_call(const ucp_request_param_t *params, ucs_status_ptr_t result)
{
    if (!UCS_PTR_IS_PTR(result))
        on_done(NULL, UCS_OK, params->user_data);
    lock_release(&ucx.lock);
    return !UCS_PTR_IS_ERR(result);
}

static bool direct_put(struct direct_window *window, uint64_t address, const void *source,
                       size_t size, atomic_size_t *pending)
{
    ucp_request_param_t params = begin_call(window->pe, size, pending);
    return end_call(&params, ucx.ucp_put_nbx(ucx_endpoint(window->pe), source, size, address,
                                             window->key, &params));
}

static bool direct_get(struct direct_window *window, uint64_t address, void *target, size_t size,
                       atomic_size_t *pending)
{
    ucp_request_param_t params = begin_call(window->pe, size, pending);
    return end_call(&params, ucx.ucp_get_nbx(ucx_endpoint(window->pe), target, size, address,
                                             window->key, &params));
}

static void direct_flush(int pe, atomic_size_t *pending)
{
    ucp_request_param_t params = begin_call(pe, 0, pending);
    ucs_status_ptr_t result = ucx.ucp_ep_flush_nbx(ucx_endpoint(pe), &params);
    if (UCS_PTR_IS_ERR(result))
        ucx_check_peer(UCS_PTR_STATUS(result), pe);
    end_call(&params, result);
}

static bool direct_is_full(void)
{
    return under_way >= MAX_BYTES;
}

const struct direct ucx_direct = {direct_expose, direct_attach, direct_put,
                                  direct_get,    direct_flush,  direct_is_full};
