#include "sighting.h"

#include "base/clock.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define WATCH_TIME (200 * MILLISECOND)
#define READ_ATTEMPTS 1000

/* A PE as it was when the watch began. */
struct glance {
    char state;
    unsigned beats[BOARD_THREADS];
};

static int board_file = -1;

int sightings_open(int n_pes)
{
    /* Past the limit on file sizes the kernel would signal. The job can do without a board. */
    size_t size = (size_t)n_pes * sizeof(struct board);
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < size)
        return -1;
    board_file = memfd_create("peal-board", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (board_file < 0 || ftruncate(board_file, (off_t)size) != 0 ||
        fcntl(board_file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)
        die(STATUS_FAILED, "cannot make memory to share with the PEs: %s", strerror(errno));
    return board_file;
}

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

/* Whether the slot's thread is in Peal. If not, `seen` keeps its post only if that is a poll. */
static bool sight_thread(const struct board_slot *slot, unsigned beats_before, int n_pes,
                         struct sighting *seen)
{
    read_post(slot, n_pes, &seen->post);
    uint64_t now = clock_now();
    seen->ns = now - size_min(seen->post.since, now);
    seen->activity = seen->post.kind == POST_POLLING ? POLLING
                     : seen->ns < WATCH_TIME         ? ADVANCING
                                                     : WAITING;
    bool inside = *seen->post.what && (slot->resting || slot->beats != beats_before);
    if (!inside && seen->post.kind != POST_POLLING)
        *seen->post.what = '\0';
    return inside;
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
    bool main_is_inside = false;
    size_t count = 1;
    out[0] = blank;
    for (unsigned i = 0; blank.process && i < slots_in(board); i++) {
        pid_t thread = board->slots[i].thread;
        struct sighting seen = blank;
        bool inside = thread && sight_thread(&board->slots[i], before->beats[i], job->n_pes, &seen);
        if (thread == board->process) {
            out[0] = seen;
            main_is_inside = inside;
        } else if (inside) {
            out[count++] = seen;
        }
    }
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
    }
    if (out->activity != WAITING)
        out->post.note = (struct wait_note){0};
    for (size_t i = 0; i < count; i++) {
        out[i].has_company = count > 1;
        if (out[i].activity == ADVANCING)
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
        glances[pe].state = process_status(process_of(&job->pes[pe], &boards[pe])).state;
        for (unsigned i = 0; i < slots_in(&boards[pe]); i++)
            glances[pe].beats[i] = boards[pe].slots[i].beats;
    }
    usleep(WATCH_TIME / MICROSECOND);

    struct sighting *sightings = NULL;
    *count = 0;
    for (size_t pe = 0; pe < n_pes; pe++) {
        if (capacity <= *count + BOARD_THREADS) {
            capacity = 2 * capacity + BOARD_THREADS + 1;
            sightings = allocated(realloc(sightings, capacity * sizeof *sightings));
        }
        *count += sight_pe(job, (int)pe, &boards[pe], &glances[pe], sightings + *count);
    }
    free(glances);
    munmap(boards, size);
    return sightings;
}
