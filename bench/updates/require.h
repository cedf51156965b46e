/* Ends the job if a native call fails. */
#ifndef BENCH_UPDATES_REQUIRE_H
#define BENCH_UPDATES_REQUIRE_H

#include "job.h"

#include <peal.h>

static inline void require(peal_status status)
{
    if (status != PEAL_OK)
        bench_fail("a native call failed: %s", peal_status_string(status));
}

#endif
