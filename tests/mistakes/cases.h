/* Mistakes that end a job, and correct programs that look like them. Each runs on 3 PEs. */
#ifndef PEAL_TESTS_MISTAKES_CASES_H
#define PEAL_TESTS_MISTAKES_CASES_H

#include <habu.h>
#include <shmem.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/job.h"

#define WORLD SHMEM_TEAM_WORLD
#define ODD (me == 2)

/* A list ends with an empty one. */
struct mistake {
    const char *name;
    void (*commit)(void);
    const char *pattern; /* of the line, after "peal: "; for a correct program, of any warning */
};

/* Starts the pattern of a warning that a loaded machine may not give in time. */
#define PERHAPS "?"

#define CASE(name, pattern)  \
    {                        \
#name, name, pattern \
    }

extern const struct mistake collective_cases[], hang_cases[], misuse_cases[], checked_cases[],
    correct_cases[], gasnet_cases[];

/* A PE that has no part in the mistake, and must not delay its detection. */
static inline void stay_away(void)
{
    sleep(100);
}

/* PEs 0 and 2. */
shmem_team_t outer_pair(void);

/* Starts HABU with a table of 64 words. */
habu_mem_t habu_table(int contexts);
peal_array native_table(void);

#endif
