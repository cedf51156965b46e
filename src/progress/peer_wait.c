/* A stalled waiter asks the PE that it waits for to say when it leaves the job. The answer comes
 * after all else that PE has sent, so a waiter that still needs it then will wait for ever. */
#include "progress/peer_wait.h"

#include <stdlib.h>

#include "base/lock.h"
#include "base/log.h"
#include "job/exit_flush.h"
#include "progress/deadlock.h"
#include "progress/message.h"
#include "transport/topology.h"

enum standing {
    UNASKED,
    ASKED,
    FINALIZING,
    EXITING
};

static struct {
    atomic_uchar *standings; /* for each PE */
    struct lock lock;
    struct buffer_queue questions;
    _Atomic enum standing own;
    atomic_bool abandoned;
} state;

/* A question is empty, and an answer is a standing. */
static void handle_leaving(struct buffer *message)
{
    if (message->size == 0) {
        lock_acquire(&state.lock);
        buffer_queue_push(&state.questions, message);
        lock_release(&state.lock);
        return;
    }
    state.standings[message->pe] = message->data[0] == EXITING ? EXITING : FINALIZING;
    buffer_put(message);
}

void vigils_open(void)
{
    state.standings = must_calloc((size_t)topology()->n_pes, sizeof *state.standings);
    state.own = UNASKED;
    message_handle(MESSAGE_LEAVING, handle_leaving);
    deadlock_open();
}

void vigils_close(void)
{
    deadlock_close();
    buffer_queue_discard(&state.questions);
    free((void *)state.standings);
}

void vigils_leave(bool by_exit)
{
    state.own = by_exit ? EXITING : FINALIZING;
}

void vigils_abandon(void)
{
    state.abandoned = true;
}

static void answer_questions(void)
{
    lock_acquire(&state.lock);
    struct buffer_queue questions = buffer_queue_take(&state.questions);
    lock_release(&state.lock);
    for (struct buffer *question; (question = buffer_queue_pop(&questions)); buffer_put(question)) {
        struct buffer *answer = buffer_get(1);
        answer->data[0] = (unsigned char)state.own;
        message_send(question->pe, MESSAGE_LEAVING, answer);
    }
}

bool vigil_has_lost(int pe)
{
    if (state.own != UNASKED || state.abandoned)
        return false;
    unsigned char standing = UNASKED;
    if (pe != topology()->pe &&
        atomic_compare_exchange_strong(&state.standings[pe], &standing, ASKED))
        message_send(pe, MESSAGE_LEAVING, buffer_get(0));
    return standing > ASKED;
}

void vigil_fail(const char *what, const struct wait_note *note, int pe)
{
    struct text wait = {0};
    deadlock_describe(&wait, what, note);
    log_fatal("%s: PE %d %s while PE %d waits for it in %s", what, pe,
              state.standings[pe] == EXITING ? "is exiting" : "has called finalize", topology()->pe,
              wait.chars);
}

/* True if the PE has left, and the waiter is to look once more before we believe that it waits. */
static bool suspects(struct stall *stall, const struct wait_note *note, int pe)
{
    if (!vigil_has_lost(pe))
        return false;
    if (stall->leaver == pe + 1)
        vigil_fail(stall->what, note, pe);
    stall->leaver = pe + 1;
    return true;
}

static bool wants_a_look(struct vigil *vigil)
{
    struct wait_note note = {0};
    wait_note_pe(&note, vigil->waiter.whom - 1);
    if (vigil->waiter.explain)
        vigil->waiter.explain(vigil->waiter.subject, &note);
    if (state.own != UNASKED)
        answer_questions();
    for (unsigned i = 0; i < note.n_pes; i++)
        if (suspects(vigil->stall, &note, note.pes[i]))
            return true;
    return deadlock_wants_a_look(vigil->stall, &note);
}

bool vigil_step_slowly(struct vigil *vigil)
{
    if (vigil->waiter.idle_since) /* its last step found nothing */
        farewell_note_idle();
    if (!vigil->stall) {
        uint64_t now = clock_now();
        if (!vigil->since)
            vigil->since = now;
        if (now - vigil->since >= VIGIL_PATIENCE) {
            vigil->stall = must_calloc(1, sizeof *vigil->stall);
            vigil->stall->what = vigil->waiter.what;
            vigil->stall->on_memory = vigil->waiter.on_memory;
            vigil->stall->on_any_store = vigil->on_any_store;
            deadlock_enter(vigil->stall);
            return true;
        }
    }
    if (!vigil->stall || !wants_a_look(vigil))
        wait_step(&vigil->waiter);
    return false;
}

void vigil_dismiss(struct vigil *vigil)
{
    deadlock_leave(vigil->stall);
    free(vigil->stall);
    vigil->stall = NULL;
}
