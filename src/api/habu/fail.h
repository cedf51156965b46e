/* HABU has no way to return an error, so a bad argument ends the job. */
#ifndef PEAL_API_HABU_FAIL_H
#define PEAL_API_HABU_FAIL_H

#include "aggregate/registration.h"

/* Each returns only if its argument is good. */
void require_habu(const char *routine);
void require_context(const char *routine, int context);
const struct array *require_memory(const char *routine, unsigned memory);
void require_element(const char *routine, const char *role, struct element_ref ref, unsigned op,
                     uint64_t count);
void require_ok(const char *routine, peal_status status);
void require_set_up(const struct setup_call *call, peal_status status);

#endif
