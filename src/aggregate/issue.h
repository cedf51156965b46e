/* The program's side of a context: polling it, and issuing operations, which stages them and then,
 * outside a handler, applies back-pressure. The arguments have been checked. */
#ifndef PEAL_AGGREGATE_ISSUE_H
#define PEAL_AGGREGATE_ISSUE_H

#include "aggregate/stage.h"

/* context_make_room, unless the caller is a handler. */
void issue_make_room(const char *routine, int context);

static inline void issue_request(const char *routine, int context, const struct request *request)
{
    /* Room is made afterwards, because the handlers that run meanwhile may change the payload. */
    if (stage_request(routine, context, request))
        issue_make_room(routine, context);
}

static inline void issue_block(const char *routine, int context, struct request request,
                               uint64_t count)
{
    stage_block(routine, context, request, count, issue_make_room);
}

/* For `count` consecutive global indices of the request's target array. */
void issue_global_block(const char *routine, int context, struct request request, uint64_t index,
                        uint64_t count);

/* Runs what has arrived, and sends what is staged. Returns PEAL_OK if the context was idle, or else
 * PEAL_PENDING; PEAL_ERR_STATE in a handler. */
peal_status context_poll(const char *routine, int number);

#endif
