/* The collective calls on containers. They are set-up calls, as in registration.h: they start
 * aggregation if need be, complete all its operations first, and fail on every PE or on none. In a
 * handler or a visit, or with no job, they fail at once with PEAL_ERR_STATE.
 *
 * `problem` is what this PE has found wrong with its arguments, or PEAL_OK. If the PEs differ in a
 * checked argument, the call fails with PEAL_ERR_ARGUMENT, and PE 0 logs how. */
#ifndef PEAL_AGGREGATE_CONTAINER_SETUP_H
#define PEAL_AGGREGATE_CONTAINER_SETUP_H

#include "aggregate/container.h"
#include "aggregate/registration.h"

struct container_description {
    const struct container_type *type;
    void *state; /* not NULL; the caller's to free if the call fails */
    /* For each tag: from 1 to ITEM_MAX, ITEM_SIZE_VARIES, or 0 if the tag is not used. They must
     * follow from the checked arguments, so that the PEs agree. */
    uint16_t item_sizes[CONTAINER_TAGS];
    uint32_t uncounted_tags; /* bits: tags that the report leaves out, such as replies */
    struct checked_argument arguments[6]; /* unused ones are zeroed */
};

/* Fails with PEAL_ERR_LIMIT if no id is free. No run arrives before it has returned. */
peal_status container_create(const char *routine, peal_status problem,
                             const struct container_description *description, uint32_t *handle);

/* Calls the type's `release`. This and the next fail with PEAL_ERR_HANDLE, unless
 * container_exists, and with PEAL_ERR_ARGUMENT if the PEs name different containers. */
peal_status container_destroy(const char *routine, uint32_t handle,
                              const struct container_type *type);

/* The first step of any other collective call on a container. The job ends if the PEs give
 * different routines. `argument` may be zeroed. After PEAL_OK the caller may use every context's
 * part of the state, and no run arrives until its next aggregation call. The functions of
 * coll/collective.h are not such calls. */
peal_status container_complete(const char *routine, peal_status problem, uint32_t handle,
                               const struct container_type *type, struct checked_argument argument);

/* Collective, after container_complete. Returns PEAL_ERR_MEMORY if any PE has noted a loss in this
 * container, and the caller must pass that on to the program. Otherwise returns PEAL_OK. */
peal_status container_report_loss(const char *routine, uint32_t handle);

/* After container_complete, on every PE: container_report_loss starts afresh. */
void container_forget_loss(uint32_t handle);

/* A visit lets the program issue operations while the caller walks a container. It begins after
 * container_complete. Meanwhile the calling thread may use any context, and serves them all
 * whenever it waits or polls. It may make no collective call. Runs for this container are kept, in
 * memory that grows; any that do not fit are noted as a loss.
 *
 * Ending it is collective: it hands over the runs that were kept, and completes all operations. */
void container_begin_visit(const char *routine, uint32_t handle);
void container_end_visit(const char *routine);

#endif
