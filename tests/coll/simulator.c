#include "simulator.h"

#include "harness/unit.h"

static bool overlap(const char *a, size_t a_size, const char *b, size_t b_size)
{
    return a_size && b_size && a < b + b_size && b < a + a_size;
}

static void finish(struct collective *member, struct step *step)
{
    step->finished = true;
    member->unfinished--;
}

/* Stands for the message: from here on the step's `target` is a copy of what it sends. */
static void start_send(const struct collective *member, struct step *send, bool is_local)
{
    if (send->size > (is_local ? SCHEDULE_EAGER_LOCAL : SCHEDULE_FRAGMENT))
        for (const struct step *step = member->steps + member->round;
             step < member->steps + member->round_end; step++)
            CHECK(step->kind == STEP_SEND ||
                  !overlap(step->target, step->size, send->source, send->size));
    send->target = send->size ? memcpy(malloc(send->size), send->source, send->size) : NULL;
}

static void combine(const struct collective *member, struct step *step, const void *left,
                    const void *right)
{
    CHECK_EQUAL(step->size % member->reduction.item_size, 0);
    member->reduction.combine(step->target, left, right, step->size / member->reduction.item_size);
}

static void start_round(struct collective *member, int pe, const int *host_of, int count)
{
    member->round = member->round_end;
    while (!member->steps[member->round_end++].ends_round)
        continue;
    member->unfinished = member->round_end - member->round;
    struct step *first = member->steps + member->round, *end = member->steps + member->round_end;
    for (struct step *step = first; step < end; step++) {
        if (step->kind == STEP_SEND) {
            CHECK(step->pe >= 0 && step->pe < count && step->pe != pe);
            start_send(member, step, host_of[step->pe] == host_of[pe]);
        }
    }
    for (struct step *step = first; step < end; step++) {
        if (step->kind == STEP_COPY) {
            memmove(step->target, step->source, step->size);
            finish(member, step);
        } else if (step->kind == STEP_PROGRAM) {
            CHECK_EQUAL(end - first, 1);
            combine(member, step, step->source, step->target);
            finish(member, step);
        }
    }
}

/* Matches a receive of PE `pe` with the sender's oldest send to it, if that has started. */
static bool receive(struct collective *members, int pe, struct step *step)
{
    struct collective *sender = &members[step->pe];
    for (struct step *send = sender->steps + sender->round;
         send < sender->steps + sender->round_end; send++) {
        if (send->kind != STEP_SEND || send->finished || send->pe != pe)
            continue;
        CHECK_EQUAL(send->size, step->size);
        if (step->kind == STEP_REDUCE_LEFT)
            combine(&members[pe], step, send->target, step->source);
        else if (step->kind == STEP_REDUCE_RIGHT)
            combine(&members[pe], step, step->source, send->target);
        else if (step->size)
            memcpy(step->target, send->target, step->size);
        free(send->target);
        finish(sender, send);
        finish(&members[pe], step);
        return true;
    }
    return false;
}

void simulate(struct collective *members, const int *host_of, int count)
{
    for (int pe = 0; pe < count; pe++)
        schedule_end_round(&members[pe]);
    for (bool moved = true; moved;) {
        moved = false;
        for (int pe = 0; pe < count; pe++) {
            struct collective *member = &members[pe];
            for (; !member->unfinished && member->round_end < member->n_steps; moved = true)
                start_round(member, pe, host_of, count);
            for (uint32_t i = member->round; i < member->round_end; i++)
                if (member->steps[i].kind >= STEP_RECEIVE && !member->steps[i].finished)
                    moved |= receive(members, pe, &member->steps[i]);
        }
    }
    for (int pe = 0; pe < count; pe++) {
        if (members[pe].unfinished)
            FAIL("PE %d is stuck in the round that starts at step %u", pe, members[pe].round);
        if (members[pe].steps != members[pe].first_steps)
            free(members[pe].steps);
        free(members[pe].scratch);
    }
}
