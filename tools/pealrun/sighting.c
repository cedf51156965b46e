#include "sighting.h"

#include "base/clock.h"
#include "board.h"
#include "tasks.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define WATCH_TIME (200 * MILLISECOND)
#define MAX_SIGHTINGS (BOARD_THREADS + 2) /* of one PE */
#define READ_ATTEMPTS 1000

/* A PE as it was when the watch began. */
struct glance {
    char state;
    struct tasks tasks;
    struct counts {
        unsigned beats, works;
    } counts[BOARD_THREADS];
};

static unsigned slots_in(const struct board *board)
{
    return (unsigned)size_min(board->n_slots, BOARD_THREADS);
}

/* Behind a wrapper the PE is not pealrun's own child. */
static pid_t process_of(const struct pe *pe, const struct board *board)
{
    pid_t process = board->process;
    return pe->pid && process > 0 && process_status(process).state ? process : pe->pid;
}

static void make_printable(char *text, size_t size)
{
    text[size - 1] = '\0';
    for (; *text; text++)
        if (!isprint((unsigned char)*text))
            *text = '?';
}

/* A thread that was stopped in the middle of a post gives a torn one, which is still safe. */
static void read_post(const struct board_slot *slot, int n_pes, struct post *post)
{
    for (int attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
        unsigned version = slot->version;
        memcpy(post, &slot->post, sizeof *post);
        atomic_thread_fence(memory_order_acquire); /* pairs with board_post */
        if (version % 2 == 0 && slot->version == version)
            break;
    }
    struct wait_note *note = &post->note;
    make_printable(post->what, sizeof post->what);
    make_printable(note->object, sizeof note->object);
    make_printable(note->state, sizeof note->state);
    unsigned given = (unsigned)size_min(note->n_pes, WAIT_NOTE_PES);
    note->n_pes = 0;
    for (unsigned i = 0; i < given; i++)
        if (note->pes[i] < n_pes)
            wait_note_pe(note, note->pes[i]);
}

static enum activity activity_inside(const struct sighting *seen, bool has_worked)
{
    if (seen->post.kind != POST_POLLING && seen->ns < WATCH_TIME)
        return ADVANCING;
    if (seen->post.kind == POST_OUTSIDE)
        return OUTSIDE;
    return has_worked ? SERVING : seen->post.kind == POST_POLLING ? POLLING : WAITING;
}

/* Whether the slot's thread is in Peal. If not, `seen` keeps its post only if that is a poll. */
static bool sight_thread(const struct board_slot *slot, struct counts before, int n_pes,
                         struct sighting *seen)
{
    read_post(slot, n_pes, &seen->post);
    uint64_t now = clock_now();
    seen->ns = now - size_min(seen->post.since, now);
    seen->activity = activity_inside(seen, slot->works != before.works);
    bool inside = *seen->post.what && (slot->resting || slot->beats != before.beats);
    if (!inside && seen->post.kind != POST_POLLING)
        *seen->post.what = '\0';
    return inside;
}

/* Peal's own threads are named "peal-...". A program's threads inherit the first one's name. */
static bool others_have_run(const struct tasks *tasks, const struct tasks *before, pid_t process)
{
    for (const struct task *task = tasks->list; task < tasks->list + tasks->count; task++)
        if (task->thread && task->thread != process && task_has_run(task, before) &&
            (strncmp(task->status.name, "peal-", strlen("peal-")) != 0 ||
             strcmp(task->status.name, tasks->list->status.name) == 0))
            return true;
    return false;
}

static enum activity activity_outside(const struct pe *pe, const struct board *board, bool runs)
{
    if (pe->in_barrier)
        return AT_LAUNCHER;
    if (pe->phase == PE_STARTED)
        return UNINITIALIZED;
    if (pe->phase == PE_FINALIZED)
        return FINALIZED;
    if (board->process && !board->started)
        return STARTING;
    return runs ? COMPUTING : BLOCKED;
}

/* Writes the PE's sightings, its main thread's first, and returns how many. */
static size_t sight_pe(const struct job *job, int pe, const struct board *board,
                       const struct glance *before, struct sighting *out)
{
    struct sighting blank = {.pe = pe, .process = process_of(&job->pes[pe], board)};
    char state = process_status(blank.process).state;
    struct tasks tasks = tasks_of(blank.process);
    bool main_is_inside = false;
    size_t count = 1;
    out[0] = blank;
    for (unsigned i = 0; blank.process && i < slots_in(board); i++) {
        pid_t thread = board->slots[i].thread;
        struct task *task = tasks_find(&tasks, thread);
        if (!task && blank.process == board->process)
            continue; /* free, or left by an earlier process of the same wrapper */
        struct sighting seen = blank;
        bool inside =
            thread && sight_thread(&board->slots[i], before->counts[i], job->n_pes, &seen);
        if (inside && task)
            task->thread = 0; /* it is accounted for */
        if (thread == board->process) {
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
            *out->post.what = '\0';
        count = 1;
    } else if (!main_is_inside || job->pes[pe].in_barrier) {
        out->activity =
            activity_outside(&job->pes[pe], board, state == 'R' || before->state == 'R');
        if (out->activity == AT_LAUNCHER)
            *out->post.what = '\0';
    }
    for (size_t i = 0; i < count; i++) {
        out[i].part = count == 1 ? WHOLE_PE : i == 0 ? MAIN_THREAD : OTHER_THREAD;
        if (out[i].activity != WAITING && out[i].activity != OUTSIDE)
            out[i].post.note = (struct wait_note){0};
    }
    return count;
}

struct sighting *sightings_take(const struct job *job, size_t *count)
{
    size_t n_pes = (size_t)job->n_pes, size = n_pes * sizeof(struct board), capacity = 0;
    struct board *boards = mmap(NULL, size, PROT_READ, MAP_SHARED, board_file, 0);
    if (boards == MAP_FAILED)
        return NULL;
    struct glance *glances = allocated(calloc(n_pes, sizeof *glances));
    for (size_t pe = 0; pe < n_pes; pe++) {
        pid_t process = process_of(&job->pes[pe], &boards[pe]);
        glances[pe].state = process_status(process).state;
        glances[pe].tasks = tasks_of(process);
        for (unsigned i = 0; i < slots_in(&boards[pe]); i++)
            glances[pe].counts[i] =
                (struct counts){boards[pe].slots[i].beats, boards[pe].slots[i].works};
    }
    usleep(WATCH_TIME / MICROSECOND);

    struct sighting *sightings = NULL;
    *count = 0;
    for (size_t pe = 0; pe < n_pes; pe++) {
        if (capacity < *count + MAX_SIGHTINGS) {
            capacity = 2 * capacity + MAX_SIGHTINGS;
            sightings = allocated(realloc(sightings, capacity * sizeof *sightings));
        }
        *count += sight_pe(job, (int)pe, &boards[pe], &glances[pe], sightings + *count);
        free(glances[pe].tasks.list);
    }
    free(glances);
    munmap(boards, size);
    return sightings;
}
