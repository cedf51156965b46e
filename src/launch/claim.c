#include "launch/claim.h"

#include "base/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLAIM_VARIABLE "_PEAL_CLAIMED"

struct place {
    char text[512];
};

/* A launcher that the PE itself starts changes these, so its processes are not held back. */
static struct place current_place(void)
{
    static const char *const variables[] = {"PMI_RANK",      "PMI_SIZE",      "PMIX_RANK",
                                            "SLURM_PROCID",  "SLURM_STEP_ID", "SLURM_JOB_ID",
                                            "PMIX_NAMESPACE"};
    struct place place = {""};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        size_t used = strlen(place.text);
        snprintf(place.text + used, sizeof place.text - used, "%s/", value ? value : "");
    }
    return place;
}

void claim_place(void)
{
    struct place place = current_place();
    setenv(CLAIM_VARIABLE, place.text, 1);
}

bool claim_is_inherited(void)
{
    const char *claimed = getenv(CLAIM_VARIABLE);
    struct place place = current_place();
    return claimed && strcmp(claimed, place.text) == 0;
}
