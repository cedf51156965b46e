/* Old names, until their users have moved. */
#include "base/event_count.h"
#include "progress/peer_state.h"
#define wait_note wait_description
#define wait_note_pe wait_description_add_pe
#define WAIT_FOR_PE(pe) ((pe) + 1)
#define VIGIL_PATIENCE WAIT_STALL_TIME
#define vigils_open waits_open
#define vigils_close waits_close
#define vigils_leave peer_state_finalize
#define vigils_abandon peer_state_ignore_peers
#define waits_finalize peer_state_finalize
#define waits_abandon peer_state_ignore_peers
struct waiter {
    const char *what;
    wait_describer *explain;
    const void *subject;
    int whom;
    bool on_memory;
    unsigned spins;
    uint64_t idle_since;
    struct wait wait;
};
struct vigil {
    struct waiter waiter;
    bool on_any_store;
};
static inline struct wait *legacy_wait(struct waiter *old)
{
    old->wait.routine = old->what;
    old->wait.describe = old->explain;
    old->wait.subject = old->subject;
    old->wait.pe = old->whom - 1;
    old->wait.flags |= old->on_memory ? WAIT_ON_MEMORY : 0;
    return &old->wait;
}
static inline void wait_step(struct waiter *old)
{
    wait_poll(legacy_wait(old));
    old->spins = old->wait.spins;
    old->idle_since = old->wait.idle_since;
}
static inline void legacy_restart(struct waiter *old)
{
    wait_restart(legacy_wait(old));
    old->idle_since = old->spins = 0;
}
#define wait_restart(w) _Generic((w), struct waiter * : legacy_restart, default : wait_restart)(w)
static inline bool vigil_step(struct vigil *old)
{
    old->waiter.wait.flags |= WAIT_ON_PEER | (old->on_any_store ? WAIT_ON_USER_WORD : 0);
    return wait_poll(legacy_wait(&old->waiter));
}
#define vigil_end(old) wait_end(&(old)->waiter.wait)
#define vigil_restart(old) legacy_restart(&(old)->waiter)
static inline bool vigil_has_lost(int pe)
{
    return peer_state_first_finalized(&(struct wait_description){.n_pes = 1, .pes = {pe}}) >= 0;
}
_Noreturn void vigil_fail(const char *what, const struct wait_note *note, int pe);
#include "base/settings.h"
#define wait_patience() setting_duration(SETTING_WAIT_WARNING)
