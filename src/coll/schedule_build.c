/* Building the list of a collective's steps, before schedule.c runs them. */
#include <string.h>

#include "base/log.h"
#include "coll/schedule.h"

void schedule_begin(struct collective *collective, const char *routine, struct team *team,
                    uint64_t signature)
{
    memset(collective, 0, offsetof(struct collective, first_steps));
    collective->routine = routine;
    collective->team = team->id;
    collective->sequence = team->sequence++;
    collective->team_name = team_name(team);
    collective->signature = signature;
    collective->steps = collective->first_steps;
    collective->capacity = COUNT_OF(collective->first_steps);
}

void schedule_add(struct collective *collective, enum step_kind kind, int pe, void *target,
                  const void *source, size_t size)
{
    if (kind == STEP_COPY && (target == source || !size))
        return;
    if (collective->n_steps == collective->capacity) {
        bool first = collective->steps == collective->first_steps;
        collective->capacity *= 4;
        collective->steps = must_realloc(first ? NULL : collective->steps,
                                         collective->capacity * sizeof(struct step));
        if (first)
            memcpy(collective->steps, collective->first_steps, sizeof collective->first_steps);
    }
    collective->steps[collective->n_steps++] =
        (struct step){.kind = kind, .pe = pe, .target = target, .source = source, .size = size};
}

void schedule_add_copy(struct collective *collective, void *target, const void *source, size_t size)
{
    schedule_add(collective, STEP_COPY, -1, target, source, size);
}

void schedule_end_round(struct collective *collective)
{
    if (collective->n_steps)
        collective->steps[collective->n_steps - 1].ends_round = true;
}
