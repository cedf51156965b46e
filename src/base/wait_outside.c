#include "base/wait_outside.h"

#include <poll.h>
#include <string.h>

#include "base/clock.h"
#include "base/wait_board.h"

#define LONGEST_SLEEP_MS 250

static atomic_bool is_expected;

void wait_outside_expect(void)
{
    is_expected = true;
}

bool wait_outside_is_expected(void)
{
    return is_expected;
}

static uint64_t warn_if_due(const char *routine, const struct wait_note *note, uint64_t since)
{
    static THREAD_LOCAL uint64_t warned_of; /* the `since` of that wait */
    uint64_t patience = wait_patience();
    if (!patience || warned_of == since)
        return UINT64_MAX;
    if (clock_now() < since + patience)
        return since + patience;
    warned_of = since;
    wait_warn("waiting in", routine, note);
    return UINT64_MAX;
}

uint64_t wait_outside_begin(const char *routine, const char *awaited, uint64_t since,
                            enum outside_kind kind)
{
    struct wait_note note = {0};
    memccpy(stpcpy(note.object, "for "), awaited, '\0', sizeof note.object - sizeof "for ");
    wait_note_work(); /* a loop that sleeps here is not just polling the job */
    board_open_without_job();
    struct board_slot *slot = board_slot();
    if (slot) {
        board_beat(slot);
        board_post(routine, POST_OUTSIDE, since, &note);
    }
    board_set_resting(slot, true);
    return kind == OUTSIDE_OWED ? warn_if_due(routine, &note, since) : UINT64_MAX;
}

void wait_outside_end(void)
{
    board_set_resting(board_own_slot, false);
}

bool wait_outside_for_input(int descriptor, const char *routine, const char *awaited,
                            uint64_t since)
{
    wait_outside_begin(routine, awaited, since, OUTSIDE_OWED);
    int ready = poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, LONGEST_SLEEP_MS);
    wait_outside_end();
    return ready > 0;
}
