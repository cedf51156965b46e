#include "explain.h"

#include "base/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_GROUPS 24 /* of PEs that wait; the others are always listed */
#define MAX_RANGES 12

/* For each PE. */
enum mark {
    MEMBER = 1,  /* of the group at hand */
    AWAITED = 2, /* by that group */
    WANTED = 4,  /* by any group */
    WAITS = 8,   /* has a thread that waits or polls */
    SUSPECT = 16,
    WORKS = 32, /* has a thread that runs, and is not just waiting or polling */
};

struct text {
    FILE *out;
    int n_pes;
    uint8_t *marks;
};

static bool waits(enum activity activity)
{
    return activity <= OUTSIDE;
}

/* 0 for sightings that belong on one line. */
static int compare_kinds(const struct sighting *a, const struct sighting *b)
{
    if (a->activity != b->activity)
        return a->activity < b->activity ? -1 : 1;
    if (a->activity > ADVANCING && a->part != b->part)
        return a->part < b->part ? -1 : 1;
    int order = a->activity == ADVANCING ? 0 : strcmp(a->post.what, b->post.what);
    return order ? order : strverscmp(a->post.note.object, b->post.note.object);
}

static int compare(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    int order = compare_kinds(a, b);
    return order ? order : a->pe - b->pe;
}

static size_t group_size(const struct sighting *first, const struct sighting *end)
{
    const struct sighting *each = first;
    while (each < end && compare_kinds(first, each) == 0)
        each++;
    return (size_t)(each - first);
}

/* When every PE waits on a word of its own, the routine alone makes the group. */
static void sort_into_groups(struct sighting *sightings, size_t count)
{
    qsort(sightings, count, sizeof *sightings, compare);
    size_t groups = 0;
    for (size_t i = 0; i < count; i += group_size(sightings + i, sightings + count))
        groups += waits(sightings[i].activity);
    if (groups <= MAX_GROUPS)
        return;
    for (size_t i = 0; i < count; i++) {
        struct wait_note *note = &sightings[i].post.note;
        char both[2 * sizeof note->state + 2];
        snprintf(both, sizeof both, "%s%s%s", note->object,
                 *note->object && *note->state ? "; " : "", note->state);
        memcpy(note->state, both, sizeof note->state - 1);
        *note->object = '\0';
    }
    qsort(sightings, count, sizeof *sightings, compare);
}

static int count_marked(const struct text *text, enum mark mark)
{
    int count = 0;
    for (int pe = 0; pe < text->n_pes; pe++)
        count += (text->marks[pe] & mark) != 0;
    return count;
}

static void print_marked(const struct text *text, enum mark mark)
{
    int left = count_marked(text, mark), ranges = 0;
    fputs(left == 1 ? "PE " : "PEs ", text->out);
    for (int pe = 0; pe < text->n_pes && ranges < MAX_RANGES; pe++) {
        if (!(text->marks[pe] & mark))
            continue;
        int first = pe;
        while (pe + 1 < text->n_pes && (text->marks[pe + 1] & mark))
            pe++;
        fprintf(text->out, "%s%d", ranges++ ? "," : "", first);
        if (pe > first)
            fprintf(text->out, "-%d", pe);
        left -= pe - first + 1;
    }
    if (left > 0)
        fprintf(text->out, " and %d more", left);
}

/* Returns whether members wait for other members. Those are not named: in a collective or a
 * lock's queue they only pass on the wait for someone else. */
static bool mark_group(const struct text *text, const struct sighting *group, size_t size)
{
    bool mutual = false;
    for (int pe = 0; pe < text->n_pes; pe++)
        text->marks[pe] &= (uint8_t) ~(MEMBER | AWAITED);
    for (size_t i = 0; i < size; i++)
        text->marks[group[i].pe] |= MEMBER;
    for (size_t i = 0; i < size; i++) {
        const struct wait_note *note = &group[i].post.note;
        for (const int *pe = note->pes; pe < note->pes + note->n_pes; pe++) {
            if (text->marks[*pe] & MEMBER)
                mutual |= *pe != group[i].pe;
            else
                text->marks[*pe] |= AWAITED | WANTED;
        }
    }
    for (int pe = 0; group->activity == AT_LAUNCHER && pe < text->n_pes; pe++)
        if (!(text->marks[pe] & MEMBER))
            text->marks[pe] |= AWAITED | WANTED;
    return mutual;
}

static void print_duration(FILE *out, const struct sighting *group, size_t size)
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

static void print_details(FILE *out, const struct sighting *group, size_t size)
{
    const struct wait_note *note = &group->post.note;
    bool alike = true;
    for (size_t i = 1; i < size; i++)
        alike &= strcmp(group[i].post.note.state, note->state) == 0;
    if (*note->object || *note->state)
        fprintf(out, "\n      %s%s", note->object, *note->object && *note->state ? "; " : "");
    if (*note->state && !alike)
        fprintf(out, "on PE %d, for one: ", group->pe);
    fputs(note->state, out);
}

static void print_group(const struct text *text, const struct sighting *group, size_t size)
{
    /* What is said, and what leads to the routine's name if there is one. */
    static const char *const words[][2] = {
        [WAITING] = {"waiting", " in "},
        [AT_LAUNCHER] = {"waiting in initialization or finalization", NULL},
        [POLLING] = {"polling", " with "},
        [OUTSIDE] = {"waiting", " in "},
        [SERVING] = {"running handlers or other work", ", in "},
        [ADVANCING] = {"making progress", ", with short waits as in "},
        [STARTING] = {"initializing", NULL},
        [COMPUTING] = {"not in Peal: computing, or spinning on memory", "; last polled with "},
        [BLOCKED] = {"not in Peal: asleep, or blocked in a system call", "; last polled with "},
        [STOPPED] = {"stopped by a signal or a debugger", ", in "},
        [UNINITIALIZED] = {"not in Peal: never initialized it", NULL},
        [FINALIZED] = {"not in Peal: finalized, and still running", NULL},
        [EXITED] = {"exited", NULL},
    };
    FILE *out = text->out;
    enum activity activity = group->activity;
    bool mutual = mark_group(text, group, size);
    fputs("  ", out);
    print_marked(text, MEMBER);
    if (size > (size_t)count_marked(text, MEMBER))
        fprintf(out, ", %zu threads", size);
    else if (activity > ADVANCING && group->part != WHOLE_PE)
        fputs(group->part == MAIN_THREAD ? ", main thread" : ", another thread", out);
    fprintf(out, ": %s", words[activity][0]);
    if (words[activity][1] && *group->post.what)
        fprintf(out, "%s%s", words[activity][1], group->post.what);
    if (count_marked(text, AWAITED) > 0) {
        fputs(", for ", out);
        print_marked(text, AWAITED);
    } else if (mutual) {
        fputs(", for each other", out);
    }
    if (activity <= SERVING && activity != AT_LAUNCHER)
        print_duration(out, group, size);
    print_details(out, group, size);
    fputc('\n', out);
}

/* Those that others name, if any of them is free to act; failing that, all that are. */
static const struct sighting *mark_suspects(const struct text *text,
                                            const struct sighting *sightings, size_t count)
{
    const struct sighting *first = NULL;
    for (int named = 1; named >= 0 && !first; named--) {
        for (const struct sighting *each = sightings; each < sightings + count; each++) {
            uint8_t *marks = &text->marks[each->pe];
            if ((*marks & (WAITS | WORKS)) == WAITS || (named && !(*marks & WANTED)))
                continue;
            *marks |= SUSPECT;
            first = first && first->pe < each->pe ? first : each;
        }
    }
    return first;
}

static const struct sighting *mark_all_that(const struct text *text, enum activity activity,
                                            const struct sighting *sightings, size_t count)
{
    const struct sighting *first = NULL;
    for (const struct sighting *each = sightings; each < sightings + count; each++) {
        if (each->activity != activity)
            continue;
        text->marks[each->pe] |= SUSPECT;
        first = first && first->pe < each->pe ? first : each;
    }
    return first;
}

static void print_suspects(const struct text *text, const struct sighting *first, const char *state)
{
    fputs("  Look first at ", text->out);
    print_marked(text, SUSPECT);
    fprintf(text->out, ", which %s %s", count_marked(text, SUSPECT) > 1 ? "are" : "is", state);
    if (first->process)
        fprintf(text->out, " (PE %d is process %d)", first->pe, first->process);
    fputs(".\n", text->out);
}

/* A short watch cannot show a deadlock: a message may be on its way, or a thread may wake. The PEs
 * find those themselves, by counting, and end the job. */
static void print_conclusion(const struct text *text, const struct sighting *sightings,
                             size_t count)
{
    const struct sighting *first;
    if (count_marked(text, WAITS) == 0)
        return;
    if ((first = mark_suspects(text, sightings, count)))
        print_suspects(text, first, "not waiting");
    else if ((first = mark_all_that(text, OUTSIDE, sightings, count)))
        print_suspects(text, first, "waiting for something outside the job");
    else if ((first = mark_all_that(text, POLLING, sightings, count)))
        print_suspects(text, first, "polling");
    else
        fputs("  Every PE is waiting, and no other thread is running.\n", text->out);
}

char *explain(struct sighting *sightings, size_t count, int n_pes, uint64_t job_ns)
{
    char *result;
    size_t length, listed = 0, unlisted = 0;
    struct text text = {allocated(open_memstream(&result, &length)), n_pes,
                        allocated(calloc((size_t)n_pes, 1))};
    fprintf(text.out, "pealrun: the job after %.1f s:\n", (double)job_ns / SECOND);
    sort_into_groups(sightings, count);
    for (size_t i = 0; i < count; i++) {
        enum activity activity = sightings[i].activity;
        if (activity <= COMPUTING)
            text.marks[sightings[i].pe] |= waits(activity) ? WAITS : WORKS;
    }
    for (size_t i = 0, size; i < count; i += size) {
        size = group_size(sightings + i, sightings + count);
        if (!waits(sightings[i].activity) || listed++ < MAX_GROUPS) {
            print_group(&text, sightings + i, size);
        } else {
            mark_group(&text, sightings + i, size);
            unlisted += size;
        }
    }
    if (unlisted)
        fprintf(text.out, "  %zu more threads wait in other routines.\n", unlisted);
    print_conclusion(&text, sightings, count);
    free(text.marks);
    return allocated(fclose(text.out) == 0 ? result : NULL);
}
