#include "coll/shm_barrier.h"

#include <sys/mman.h>

#include "coll/schedule.h"
#include "progress/message.h"
#include "progress/peer_wait.h"
#include "rma/session.h"
#include "transport/local.h"
#include "transport/topology.h"
#include "transport/transport.h"

/* Each PE reads every flag, so past this the O(log P) schedule wins. */
#define MAX_PES 16
#define BYTES_PER_PE ((size_t)64 << 10)

/* Holds episode << 32 | the team's sequence number. A PE can be one pass ahead of another, so two
 * flags take turns. */
struct flag {
    alignas(CACHE_LINE) _Atomic uint64_t word;
    _Atomic uint64_t signature; /* these are written first */
    _Atomic uint32_t routine;
};

static struct {
    char *memory;
    size_t size;
    uint32_t episode;
} shm_barrier;

void shm_barrier_open(void)
{
    shm_barrier.size = BYTES_PER_PE * (size_t)topology()->n_pes;
    shm_barrier.episode = 0;
    if (topology()->n_hosts == 1 && topology()->n_pes <= MAX_PES)
        shm_barrier.memory = local_map_shared("peal-gate", &shm_barrier.size, BYTES_PER_PE);
}

void shm_barrier_close(void)
{
    if (shm_barrier.memory)
        munmap(shm_barrier.memory, shm_barrier.size);
    shm_barrier.memory = NULL;
}

static struct flag *flag_of(int pe)
{
    return &((struct flag *)shm_barrier.memory)[2 * pe + (int)(shm_barrier.episode % 2)];
}

/* The first PE from `pe` on that has not come, or the job's size. One that has come at another of
 * the team's turns counts as missing, and the probe finds out what it has called meanwhile. */
static int first_missing(int pe, uint64_t word, struct named_signature mine)
{
    for (; pe < topology()->n_pes && flag_of(pe)->word == word; pe++) {
        uint64_t theirs = atomic_load_explicit(&flag_of(pe)->signature, memory_order_relaxed);
        if (UNLIKELY(theirs != mine.signature))
            signature_mismatch(mine, pe, (struct named_signature){theirs, flag_of(pe)->routine});
    }
    return pe;
}

static void explain(const void *subject, struct wait_note *note)
{
    uint64_t word = *(const uint64_t *)subject;
    team_describe_call(note->object, sizeof note->object, team_world()->id, team_name(team_world()),
                       (uint32_t)word);
    for (int pe = 0; pe < topology()->n_pes; pe++)
        if (flag_of(pe)->word != word)
            wait_note_pe(note, pe);
}

static COLD void probe(uint64_t word, struct named_signature mine)
{
    for (int pe = 0; (pe = first_missing(pe, word, mine)) < topology()->n_pes; pe++)
        schedule_probe_barrier(team_world(), (uint32_t)word, mine, pe);
}

static NOINLINE void await_the_rest(const char *routine, int missing, uint64_t word,
                                    struct named_signature mine)
{
    struct vigil vigil = {.waiter = {.what = routine, .explain = explain, .subject = &word}};
    while ((missing = first_missing(missing, word, mine)) < topology()->n_pes)
        if (vigil_step(&vigil))
            probe(word, mine);
    vigil_end(&vigil);
}

bool shm_barrier_wait(const char *routine, uint64_t signature)
{
    if (!shm_barrier.memory)
        return false;
    sessions_drain();
    message_show_order();
    struct named_signature mine = {signature, signature_routine(routine)};
    uint64_t word = (uint64_t)++shm_barrier.episode << 32 | team_world()->sequence++;
    struct flag *flag = flag_of(topology()->pe);
    atomic_store_explicit(&flag->signature, mine.signature, memory_order_relaxed);
    atomic_store_explicit(&flag->routine, mine.routine, memory_order_relaxed);
    /* Sequentially consistent, as the loads are: the last to come sees that all have. */
    flag->word = word;
    int missing = first_missing(0, word, mine);
    for (int pe = 0; missing == topology()->n_pes && pe < topology()->n_pes; pe++)
        if (pe != topology()->pe)
            shm_wake_pe(pe);
    if (missing < topology()->n_pes)
        await_the_rest(routine, missing, word, mine);
    message_show_order();
    return true;
}
