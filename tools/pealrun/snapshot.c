#include "snapshot.h"

#include "base/clock.h"
#include "job.h"
#include "proc.h"
#include "shared_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SAMPLE_GAP (200 * MILLISECOND)
#define MAX_SNAPSHOTS (WAIT_TABLE_SLOTS + 2) /* of one PE */

/* Relaxed: the table's atomics guard no other data. */
#define SAMPLE(field) atomic_load_explicit(&(field), memory_order_relaxed)

/* A PE as it was at the first sample. */
struct first_sample {
    char state;
    struct tasks tasks;
    struct counts {
        unsigned heartbeat, work;
    } counts[WAIT_TABLE_SLOTS];
};

static struct counts counts_of(const struct wait_slot *slot)
{
    return (struct counts){SAMPLE(slot->heartbeat), SAMPLE(slot->work)};
}

static unsigned slots_in(const struct wait_table *table)
{
    return (unsigned)size_min(SAMPLE(table->n_slots), WAIT_TABLE_SLOTS);
}

/* Behind a wrapper script, the PE is not pealrun's own child, so prefer the id in its table. */
static pid_t process_of(const struct pe *pe, const struct wait_table *table)
{
    pid_t process = SAMPLE(table->process);
    return pe->pid && process > 0 && process_status(process).state ? process : pe->pid;
}

static enum activity activity_inside(enum wait_entry_kind kind, uint64_t ns, bool has_worked)
{
    if (kind != ENTRY_POLLING && ns < SAMPLE_GAP)
        return PROGRESSING;
    if (kind == ENTRY_OUTSIDE)
        return OUTSIDE;
    return has_worked ? WORKING : kind == ENTRY_POLLING ? POLLING : WAITING;
}

/* Whether the slot's thread is in Peal. If not, `seen` names a routine only if it last polled. */
static bool snapshot_thread(const struct wait_slot *slot, struct counts before, int n_pes,
                            struct snapshot *seen)
{
    struct wait_entry entry = wait_slot_read(slot, n_pes);
    struct counts after = counts_of(slot);
    uint64_t now = clock_now();
    seen->wait = entry.description;
    seen->ns = now - size_min(entry.since, now);
    seen->activity = activity_inside(entry.kind, seen->ns, after.work != before.work);
    bool inside =
        *seen->wait.routine && (SAMPLE(slot->off_core) || after.heartbeat != before.heartbeat);
    if (!inside && entry.kind != ENTRY_POLLING)
        *seen->wait.routine = '\0';
    return inside;
}

/* Whether any of the program's other threads has run. Peal's own are named "peal-...", but so are
 * the program's if it has such a name itself. */
static bool others_have_run(const struct tasks *tasks, const struct tasks *before, pid_t process)
{
    for (const struct task *task = tasks->list; task < tasks->list + tasks->count; task++)
        if (task->thread && task->thread != process && task_has_run(task, before) &&
            (strncmp(task->status.name, "peal-", strlen("peal-")) != 0 ||
             strcmp(task->status.name, tasks->list->status.name) == 0))
            return true;
    return false;
}

static enum activity activity_outside(const struct pe *pe, const struct wait_table *table,
                                      bool runs)
{
    if (pe->in_barrier)
        return AT_LAUNCHER;
    if (pe->phase == PE_STARTED)
        return UNINITIALIZED;
    if (pe->phase == PE_FINALIZED)
        return FINALIZED;
    if (SAMPLE(table->process) && !SAMPLE(table->started))
        return STARTING;
    return runs ? COMPUTING : BLOCKED;
}

/* Writes the PE's snapshots, its main thread's first, and returns how many. */
static size_t snapshot_pe(const struct job *job, int pe, const struct wait_table *table,
                          const struct first_sample *before, struct snapshot *out)
{
    struct snapshot blank = {.pe = pe, .process = process_of(&job->pes[pe], table)};
    char state = process_status(blank.process).state;
    struct tasks tasks = tasks_of(blank.process);
    bool main_is_inside = false;
    size_t count = 1;
    out[0] = blank;
    for (unsigned i = 0; blank.process && i < slots_in(table); i++) {
        pid_t thread = SAMPLE(table->slots[i].thread);
        struct task *task = tasks_find(&tasks, thread);
        if (!task && blank.process == SAMPLE(table->process))
            continue; /* free, or left by an earlier process of the same wrapper */
        struct snapshot seen = blank;
        bool inside =
            thread && snapshot_thread(&table->slots[i], before->counts[i], job->n_pes, &seen);
        if (inside && task)
            task->thread = 0; /* it is accounted for */
        if (thread == SAMPLE(table->process)) {
            out[0] = seen;
            main_is_inside = inside;
        } else if (inside) {
            out[count++] = seen;
        }
    }
    if (others_have_run(&tasks, &before->tasks, blank.process)) {
        out[count] = blank;
        out[count++].activity = COMPUTING;
    }
    free(tasks.list);
    if (!blank.process) {
        out->activity = EXITED;
    } else if (tolower(state) == 't') {
        out->activity = STOPPED;
        if (!main_is_inside)
            *out->wait.routine = '\0';
        count = 1;
    } else if (!main_is_inside || job->pes[pe].in_barrier) {
        out->activity =
            activity_outside(&job->pes[pe], table, state == 'R' || before->state == 'R');
        if (out->activity == AT_LAUNCHER)
            *out->wait.routine = '\0';
    }
    for (size_t i = 0; i < count; i++) {
        out[i].part = count == 1 ? WHOLE_PE : i == 0 ? MAIN_THREAD : OTHER_THREAD;
        if (out[i].activity != WAITING && out[i].activity != OUTSIDE)
            out[i].wait = wait_description_of(out[i].wait.routine);
    }
    return count;
}

struct snapshot *snapshots_take(const struct job *job, size_t *count)
{
    size_t n_pes = (size_t)job->n_pes, size = n_pes * sizeof(struct wait_table), capacity = 0;
    struct wait_table *tables = shared_file_map_tables(job->n_pes);
    if (!tables)
        return NULL;
    struct first_sample *first = allocated(calloc(n_pes, sizeof *first));
    for (size_t pe = 0; pe < n_pes; pe++) {
        pid_t process = process_of(&job->pes[pe], &tables[pe]);
        first[pe].state = process_status(process).state;
        first[pe].tasks = tasks_of(process);
        for (unsigned i = 0; i < slots_in(&tables[pe]); i++)
            first[pe].counts[i] = counts_of(&tables[pe].slots[i]);
    }
    usleep(SAMPLE_GAP / MICROSECOND);

    struct snapshot *snapshots = NULL;
    *count = 0;
    for (size_t pe = 0; pe < n_pes; pe++) {
        if (capacity < *count + MAX_SNAPSHOTS) {
            capacity = 2 * capacity + MAX_SNAPSHOTS;
            snapshots = allocated(realloc(snapshots, capacity * sizeof *snapshots));
        }
        *count += snapshot_pe(job, (int)pe, &tables[pe], &first[pe], snapshots + *count);
        free(first[pe].tasks.list);
    }
    free(first);
    munmap(tables, size);
    return snapshots;
}
