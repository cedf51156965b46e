#include "api/native/request.h"

#include <stdlib.h>

#include "base/log.h"
#include "job/job.h"
#include "progress/polling.h"
#include "progress/wait.h"
#include "rma/remote.h"
#include "rma/session.h"

struct peal_request {
    struct completion completion;
    int pe;
    void (*callback)(peal_status status, void *user);
    void *user;
    atomic_int holders; /* the program's handle, and the callback to come */
};

static void release_request(peal_request *request)
{
    /* Acquire and release: the other holder's last use comes before the free. */
    if (atomic_fetch_sub_explicit(&request->holders, 1, memory_order_acq_rel) == 1)
        free(request);
}

static void run_callback(struct completion *completion)
{
    peal_request *request = (peal_request *)completion;
    request->callback(completion_status(completion), request->user);
    release_request(request);
}

struct completion *request_begin(int pe, const peal_async *async)
{
    if (!async || (!async->request && !async->callback))
        return NULL;
    peal_request *request = must_calloc(1, sizeof *request);
    *request = (peal_request){
        .completion = {.pending = 1, .callback = async->callback ? run_callback : NULL},
        .pe = pe,
        .callback = async->callback,
        .user = async->user,
        .holders = (async->request != NULL) + (async->callback != NULL)};
    if (async->request)
        *async->request = request;
    return &request->completion;
}

peal_status peal_progress(void)
{
    if (!job_running())
        return PEAL_ERR_STATE;
    polling_in(__func__);
    completion_run_callbacks();
    return PEAL_OK;
}

peal_status peal_request_test(peal_request **request)
{
    if (!request || !*request)
        return PEAL_ERR_ARGUMENT;
    sessions_drain();
    const struct completion *completion = &(*request)->completion;
    if (!completion_is_done(completion))
        polling_in(__func__);
    bool complete = completion_is_done(completion);
    completion_run_callbacks();
    if (!complete)
        return PEAL_PENDING;
    wait_note_work();
    peal_status status = completion_status(completion);
    release_request(*request);
    *request = NULL;
    return status;
}

peal_status peal_request_wait(peal_request **request)
{
    if (request && *request && !completion_is_done(&(*request)->completion)) {
        struct wait wait = wait_begin(__func__, 0, (*request)->pe);
        remote_send_batch((*request)->pe);
        while (!completion_is_done(&(*request)->completion))
            wait_poll(&wait);
        wait_end(&wait);
    }
    return peal_request_test(request);
}
