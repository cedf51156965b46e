#include "explain.h"

#include "base/clock.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_GROUPS 24 /* of PEs that wait; the others are always listed */

/* Flags for each PE. */
enum mark {
    MEMBER = 1,  /* of the group being printed */
    AWAITED = 2, /* by that group */
    AWAITED_BY_ANY = 4,
    WAITS = 8,    /* has a thread that waits or polls */
    SUSPECT = 16, /* the user is told to look at it first */
    WORKS = 32,   /* has a thread that runs, and is not just waiting or polling */
};

struct explanation {
    FILE *out;
    int n_pes;
    uint8_t *marks;
};

static bool waits(enum activity activity)
{
    return activity <= OUTSIDE;
}

/* 0 for snapshots that belong on one line. */
static int compare_kinds(const struct snapshot *a, const struct snapshot *b)
{
    if (a->activity != b->activity)
        return a->activity < b->activity ? -1 : 1;
    if (a->activity > PROGRESSING && a->part != b->part)
        return a->part < b->part ? -1 : 1;
    int order = a->activity == PROGRESSING ? 0 : strcmp(a->wait.routine, b->wait.routine);
    return order ? order : strverscmp(a->wait.object, b->wait.object);
}

static int compare(const void *left, const void *right)
{
    const struct snapshot *a = left, *b = right;
    int order = compare_kinds(a, b);
    return order ? order : a->pe - b->pe;
}

static size_t group_size(const struct snapshot *first, const struct snapshot *end)
{
    const struct snapshot *each = first;
    while (each < end && compare_kinds(first, each) == 0)
        each++;
    return (size_t)(each - first);
}

/* Groups threads by routine and object. If that makes too many groups, as when every PE waits on a
 * different word, it groups by routine alone. */
static void sort_into_groups(struct snapshot *snapshots, size_t count)
{
    qsort(snapshots, count, sizeof *snapshots, compare);
    size_t groups = 0;
    for (size_t i = 0; i < count; i += group_size(snapshots + i, snapshots + count))
        groups += waits(snapshots[i].activity);
    if (groups <= MAX_GROUPS)
        return;
    for (size_t i = 0; i < count; i++) {
        struct wait_description *wait = &snapshots[i].wait;
        struct text both = {0};
        wait_format_details(&both, wait, "", "; ", "");
        memcpy(wait->state, both.chars, sizeof wait->state - 1);
        *wait->object = '\0';
    }
    qsort(snapshots, count, sizeof *snapshots, compare);
}

static int count_marked(const struct explanation *explanation, enum mark mark)
{
    int count = 0;
    for (int pe = 0; pe < explanation->n_pes; pe++)
        count += (explanation->marks[pe] & mark) != 0;
    return count;
}

static void print_marked(const struct explanation *explanation, enum mark mark)
{
    struct pe_list list = {0};
    struct text line = {0};
    for (int pe = 0; pe < explanation->n_pes; pe++)
        if (explanation->marks[pe] & mark)
            pe_list_add(&list, pe);
    pe_list_format(&line, &list);
    fputs(line.chars, explanation->out);
}

/* Marks a group's members and the PEs that they wait for. Returns whether members also wait for
 * each other. Such waits are not listed: in a collective or a lock's queue they all lead to some PE
 * outside the group. */
static bool mark_group(const struct explanation *explanation, const struct snapshot *group,
                       size_t size)
{
    bool mutual = false;
    for (int pe = 0; pe < explanation->n_pes; pe++)
        explanation->marks[pe] &= (uint8_t) ~(MEMBER | AWAITED);
    for (size_t i = 0; i < size; i++)
        explanation->marks[group[i].pe] |= MEMBER;
    for (size_t i = 0; i < size; i++) {
        const struct wait_description *wait = &group[i].wait;
        for (const int *pe = wait->pes; pe < wait->pes + wait->n_pes; pe++) {
            if (explanation->marks[*pe] & MEMBER)
                mutual |= *pe != group[i].pe;
            else
                explanation->marks[*pe] |= AWAITED | AWAITED_BY_ANY;
        }
    }
    for (int pe = 0; group->activity == AT_LAUNCHER && pe < explanation->n_pes; pe++)
        if (!(explanation->marks[pe] & MEMBER))
            explanation->marks[pe] |= AWAITED | AWAITED_BY_ANY;
    return mutual;
}

static void print_duration(FILE *out, const struct snapshot *group, size_t size)
{
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < size; i++) {
        least = size_min(least, group[i].ns);
        most = size_max(most, group[i].ns);
    }
    if (most - least >= 100 * MILLISECOND)
        fprintf(out, ", for %.1f to %.1f s", (double)least / SECOND, (double)most / SECOND);
    else
        fprintf(out, ", for %.1f s", (double)most / SECOND);
}

static void print_details(FILE *out, const struct snapshot *group, size_t size)
{
    const struct wait_description *wait = &group->wait;
    bool alike = true;
    for (size_t i = 1; i < size; i++)
        alike &= strcmp(group[i].wait.state, wait->state) == 0;
    if (*wait->object || *wait->state)
        fprintf(out, "\n      %s%s", wait->object, *wait->object && *wait->state ? "; " : "");
    if (*wait->state && !alike)
        fprintf(out, "on PE %d, for one: ", group->pe);
    fputs(wait->state, out);
}

static void print_group(const struct explanation *explanation, const struct snapshot *group,
                        size_t size)
{
    static const char may_poll[] = "; it may be in a loop that polls with ";
    /* Each activity's description, and the text before the routine's name if that is known. */
    static const char *const phrases[][2] = {
        [WAITING] = {"waiting", " in "},
        [AT_LAUNCHER] = {"waiting in initialization or finalization", NULL},
        [POLLING] = {"polling", " with "},
        [OUTSIDE] = {"waiting", " in "},
        [WORKING] = {"running handlers or other work", ", in "},
        [PROGRESSING] = {"making progress", ", with short waits as in "},
        [STARTING] = {"initializing", NULL},
        [COMPUTING] = {"not in Peal: computing, or spinning on memory", may_poll},
        [BLOCKED] = {"not in Peal: asleep, or blocked in a system call", may_poll},
        [STOPPED] = {"stopped by a signal or a debugger", ", in "},
        [UNINITIALIZED] = {"not in Peal: never initialized it", NULL},
        [FINALIZED] = {"not in Peal: finalized, and still running", NULL},
        [EXITED] = {"exited", NULL},
    };
    FILE *out = explanation->out;
    enum activity activity = group->activity;
    bool mutual = mark_group(explanation, group, size);
    fputs("  ", out);
    print_marked(explanation, MEMBER);
    if (size > (size_t)count_marked(explanation, MEMBER))
        fprintf(out, ", %zu threads", size);
    else if (activity > PROGRESSING && group->part != WHOLE_PE)
        fputs(group->part == MAIN_THREAD ? ", main thread" : ", another thread", out);
    fprintf(out, ": %s", phrases[activity][0]);
    if (phrases[activity][1] && *group->wait.routine)
        fprintf(out, "%s%s", phrases[activity][1], group->wait.routine);
    if (count_marked(explanation, AWAITED) > 0) {
        fputs(", for ", out);
        print_marked(explanation, AWAITED);
    } else if (mutual) {
        fputs(", for each other", out);
    }
    if (activity <= WORKING && activity != AT_LAUNCHER)
        print_duration(out, group, size);
    print_details(out, group, size);
    fputc('\n', out);
}

/* Marks as suspects the PEs that are not merely waiting, and that have all the marks in `required`.
 * False if there are none. */
static bool mark_unblocked(const struct explanation *explanation, unsigned required)
{
    for (uint8_t *marks = explanation->marks; marks < explanation->marks + explanation->n_pes;
         marks++)
        if ((*marks & (WAITS | WORKS)) != WAITS && (*marks & required) == required)
            *marks |= SUSPECT;
    return count_marked(explanation, SUSPECT) > 0;
}

static bool mark_all_that(const struct explanation *explanation, enum activity activity,
                          const struct snapshot *snapshots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (snapshots[i].activity == activity)
            explanation->marks[snapshots[i].pe] |= SUSPECT;
    return count_marked(explanation, SUSPECT) > 0;
}

/* This never claims a deadlock, since two samples cannot prove one: a message may be in flight, or
 * a thread may wake. The PEs detect deadlocks themselves, and end the job. */
static void print_conclusion(const struct explanation *explanation,
                             const struct snapshot *snapshots, size_t count)
{
    const char *state = NULL;
    if (mark_unblocked(explanation, AWAITED_BY_ANY) || mark_unblocked(explanation, 0))
        state = "not waiting";
    else if (mark_all_that(explanation, OUTSIDE, snapshots, count))
        state = "waiting for something outside the job";
    else if (mark_all_that(explanation, POLLING, snapshots, count))
        state = "polling";
    const struct snapshot *first = NULL;
    for (const struct snapshot *each = snapshots; each < snapshots + count; each++)
        if ((explanation->marks[each->pe] & SUSPECT) && (!first || each->pe < first->pe))
            first = each;
    if (!state || !first) {
        fputs("  Every PE is waiting, and no other thread is running.\n", explanation->out);
        return;
    }
    fputs("  Look first at ", explanation->out);
    print_marked(explanation, SUSPECT);
    fprintf(explanation->out, ", which %s %s",
            count_marked(explanation, SUSPECT) > 1 ? "are" : "is", state);
    if (first->process)
        fprintf(explanation->out, " (PE %d is process %d)", first->pe, first->process);
    fputs(".\n", explanation->out);
}

char *explain(struct snapshot *snapshots, size_t count, int n_pes, uint64_t job_ns)
{
    char *result;
    size_t length, listed = 0, unlisted = 0;
    struct explanation explanation = {allocated(open_memstream(&result, &length)), n_pes,
                                      allocated(calloc((size_t)n_pes, 1))};
    fprintf(explanation.out, "pealrun: the job after %.1f s:\n", (double)job_ns / SECOND);
    sort_into_groups(snapshots, count);
    for (size_t i = 0; i < count; i++) {
        enum activity activity = snapshots[i].activity;
        if (activity <= COMPUTING)
            explanation.marks[snapshots[i].pe] |= waits(activity) ? WAITS : WORKS;
    }
    for (size_t i = 0, size; i < count; i += size) {
        size = group_size(snapshots + i, snapshots + count);
        if (!waits(snapshots[i].activity) || listed++ < MAX_GROUPS) {
            print_group(&explanation, snapshots + i, size);
        } else {
            mark_group(&explanation, snapshots + i, size);
            unlisted += size;
        }
    }
    if (unlisted)
        fprintf(explanation.out, "  %zu more threads wait in other routines.\n", unlisted);
    if (count_marked(&explanation, WAITS) > 0)
        print_conclusion(&explanation, snapshots, count);
    free(explanation.marks);
    return allocated(fclose(explanation.out) == 0 ? result : NULL);
}
