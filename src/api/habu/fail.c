#include "api/habu/fail.h"

#include <habu.h>
#include <inttypes.h>

#include "base/log.h"
#include "job/job.h"

void require_habu(const char *routine)
{
    if (!job_running() && job_has_run())
        log_fatal("%s: HABU is not initialized: called after shmem_finalize", routine);
    if (!job_running() || !habu_get_max_contexts())
        log_fatal("%s: HABU is not initialized: call shmem_init, then habu_init", routine);
}

void require_context(const char *routine, int context)
{
    require_habu(routine);
    if (context_check(context) != PEAL_OK)
        log_fatal("%s: context %d is out of range: %d are active", routine, context,
                  contexts_count());
}

const struct array *require_memory(const char *routine, unsigned memory)
{
    if (LIKELY(array_of(memory)->handle))
        return array_of(memory);
    require_habu(routine);
    log_fatal("%s: unknown memory handle %u: it was unregistered, or never registered", routine,
              memory);
}

void require_element(const char *routine, const char *role, struct element_ref ref, unsigned op,
                     uint64_t count)
{
    const struct array *array = require_memory(routine, ref.array);
    peal_status status = element_check(ref, op, count);
    if (status == PEAL_ERR_HANDLE)
        log_fatal("%s: %s memory %u has been freed", routine, role, ref.array);
    if (status == PEAL_ERR_PE)
        log_fatal("%s: %s PE %d is out of range: the job has %d", routine, role, ref.pe,
                  topology()->n_pes);
    if (status == PEAL_ERR_OVERFLOW)
        log_fatal("%s: count %" PRId64 " is negative or overflows", routine, (int64_t)count);
    if (status != PEAL_OK)
        log_fatal("%s: %s index %" PRId64 " with count %" PRIu64
                  " is out of range: memory %u has %" PRIu64 " elements on PE %d",
                  routine, role, (int64_t)ref.index, count, ref.array,
                  array_bound(array, array_count_on(array, ref.pe), op), ref.pe);
}

void require_ok(const char *routine, peal_status status)
{
    if (status == PEAL_ERR_STATE)
        log_fatal("%s: not allowed in a handler", routine);

    if (status == PEAL_ERR_ARGUMENT)
        log_fatal("%s: invalid argument: a NULL pointer, or item sizes that differ", routine);
    if (status < PEAL_OK)
        log_fatal("%s: %s", routine, peal_status_string(status));
}

void require_set_up(const struct setup_call *call, peal_status status)
{
    if (call->mismatch.length)
        log_fatal("%s: the arguments differ between PEs: %s", call->routine, call->mismatch.chars);
    require_ok(call->routine, status);
}
