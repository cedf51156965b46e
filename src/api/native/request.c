#include "api/native/request.h"

#include <stdlib.h>

#include "base/lock.h"
#include "base/log.h"
#include "base/wait.h"
#include "job/job.h"
#include "progress/polling.h"
#include "rma/session.h"

struct peal_request {
    struct completion completion;
    struct peal_request *next;
    int pe;
    void (*callback)(peal_status status, void *user);
    void *user;
    atomic_bool complete;
    atomic_int holders; /* the program's handle, and the callback to come */
};

static struct {
    struct lock lock;
    peal_request *_Atomic first;
    peal_request *last;
} due;

static void let_go(peal_request *request)
{
    if (--request->holders == 0)
        free(request);
}

static void on_complete(struct completion *completion)
{
    peal_request *request = (peal_request *)completion;
    if (!request->callback) {
        request->complete = true;
        return;
    }
    /* Both at once: whoever sees it complete finds its callback due, and nobody frees it first. */
    lock_acquire(&due.lock);
    if (due.first)
        due.last->next = request;
    else
        due.first = request;
    due.last = request;
    request->complete = true;
    lock_release(&due.lock);
}

struct completion *request_begin(int pe, const peal_async *async)
{
    if (!async || (!async->request && !async->callback))
        return NULL;
    peal_request *request = must_calloc(1, sizeof *request);
    *request = (peal_request){.completion = {.pending = 1, .then = on_complete},
                              .pe = pe,
                              .callback = async->callback,
                              .user = async->user,
                              .holders = (async->request != NULL) + (async->callback != NULL)};
    if (async->request)
        *async->request = request;
    return &request->completion;
}

bool requests_run_callbacks(void)
{
    /* A callback that calls Peal leaves the rest to the loop it was called from. */
    static THREAD_LOCAL bool running;
    if (running || !due.first)
        return false;
    running = true;
    while (due.first) {
        lock_acquire(&due.lock);
        peal_request *request = due.first;
        if (request)
            due.first = request->next;
        lock_release(&due.lock);
        if (request) {
            request->callback(request->completion.status, request->user);
            let_go(request);
        }
    }
    running = false;
    wait_note_work();
    return true;
}

peal_status peal_progress(void)
{
    if (!job_running())
        return PEAL_ERR_STATE;
    polling_in(__func__);
    requests_run_callbacks();
    return PEAL_OK;
}

peal_status peal_request_test(peal_request **request)
{
    if (!request || !*request)
        return PEAL_ERR_ARGUMENT;
    sessions_drain();
    if (!(*request)->complete)
        polling_in(__func__);
    bool complete = (*request)->complete;
    requests_run_callbacks();
    if (!complete)
        return PEAL_PENDING;
    wait_note_work();
    peal_status status = (*request)->completion.status;
    let_go(*request);
    *request = NULL;
    return status;
}

peal_status peal_request_wait(peal_request **request)
{
    struct waiter waiter = {.what = __func__};
    if (request && *request && !(*request)->complete) {
        waiter.whom = WAIT_FOR_PE((*request)->pe);
        remote_hurry((*request)->pe);
    }
    while (request && *request && !(*request)->complete)
        wait_step(&waiter);
    return peal_request_test(request);
}
