#include "coll/shm_barrier.h"

#include <sys/mman.h>

#include "coll/schedule.h"
#include "progress/message.h"
#include "progress/wait.h"
#include "rma/session.h"
#include "transport/local.h"
#include "transport/topology.h"
#include "transport/transport.h"

/* The memory holds all the flags, and then all the stages. */
#define FLAG_BYTES_PER_PE ((size_t)64 << 10)

/* A PE can be one episode of the barrier ahead of another, so it has two flags, which alternate. */
struct flag {
    /* episode << 32 | the team's sequence number. Every access is sequentially consistent: each PE
     * stores its own and then loads all, so the last to arrive sees all and wakes the others. */
    alignas(CACHE_LINE) _Atomic uint64_t word;
    /* Relaxed: they are stored before `word`, and loaded after it. */
    _Atomic uint64_t signature;
    _Atomic uint32_t routine;
    /* Plain, like the stages: `word` publishes it, and its PE writes it again only after the next
     * barrier, which every reader has entered by then. */
    alignas(uint64_t) char note[SHM_NOTE_SIZE];
};

static struct {
    char *memory;
    size_t size;
    uint32_t episode;
} shm_barrier;

void shm_barrier_open(void)
{
    shm_barrier.size = (FLAG_BYTES_PER_PE + 2 * SHM_STAGE_SIZE) * (size_t)topology()->n_pes;
    shm_barrier.episode = 0;
    if (topology()->n_hosts == 1 && topology()->n_pes <= SHM_BARRIER_MAX_PES)
        shm_barrier.memory = local_map_shared("peal-barrier", &shm_barrier.size, FLAG_BYTES_PER_PE);
}

void shm_barrier_close(void)
{
    if (shm_barrier.memory)
        munmap(shm_barrier.memory, shm_barrier.size);
    shm_barrier.memory = NULL;
}

bool shm_barrier_exists(void)
{
    return shm_barrier.memory;
}

static size_t slot_of(int pe, uint32_t episode)
{
    return 2 * (size_t)pe + episode % 2;
}

static struct flag *flag_of(int pe)
{
    return (struct flag *)shm_barrier.memory + slot_of(pe, shm_barrier.episode);
}

static struct shm_post post_in(size_t slot)
{
    char *stages = shm_barrier.memory + FLAG_BYTES_PER_PE * (size_t)topology()->n_pes;
    return (struct shm_post){((struct flag *)shm_barrier.memory)[slot].note,
                             stages + slot * SHM_STAGE_SIZE};
}

struct shm_post shm_barrier_next_post(void)
{
    return post_in(slot_of(topology()->pe, shm_barrier.episode + 1));
}

struct shm_post shm_barrier_last_post(int pe)
{
    return post_in(slot_of(pe, shm_barrier.episode));
}

static bool has_arrived(int pe, uint64_t word)
{
    return atomic_load_explicit(&flag_of(pe)->word, memory_order_seq_cst) == word;
}

/* The first PE from `pe` on that has not arrived, or the job's size. One that has arrived with
 * another sequence number counts as missing, and the probe finds out what else it has called. */
static int first_missing(int pe, uint64_t word, struct named_signature mine)
{
    for (; pe < topology()->n_pes && has_arrived(pe, word); pe++) {
        uint64_t theirs = atomic_load_explicit(&flag_of(pe)->signature, memory_order_relaxed);
        if (UNLIKELY(theirs != mine.signature)) {
            uint32_t routine = atomic_load_explicit(&flag_of(pe)->routine, memory_order_relaxed);
            signature_mismatch(mine, pe, (struct named_signature){theirs, routine});
        }
    }
    return pe;
}

static void describe(const void *subject, struct wait_description *description)
{
    uint64_t word = *(const uint64_t *)subject;
    team_describe_call(description->object, sizeof description->object, team_world()->id,
                       team_name(team_world()), (uint32_t)word);
    for (int pe = 0; pe < topology()->n_pes; pe++)
        if (!has_arrived(pe, word))
            wait_description_add_pe(description, pe);
}

static COLD void probe(uint64_t word, struct named_signature mine)
{
    for (int pe = 0; (pe = first_missing(pe, word, mine)) < topology()->n_pes; pe++)
        schedule_probe_barrier(team_world(), (uint32_t)word, mine, pe);
}

static NOINLINE void await_the_rest(const char *routine, int missing, uint64_t word,
                                    struct named_signature mine)
{
    struct wait wait = wait_begin_described(routine, WAIT_ON_PEER, describe, &word);
    while ((missing = first_missing(missing, word, mine)) < topology()->n_pes)
        if (wait_poll(&wait))
            probe(word, mine);
    wait_end(&wait);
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
    atomic_store_explicit(&flag->word, word, memory_order_seq_cst);
    int missing = first_missing(0, word, mine);
    for (int pe = 0; missing == topology()->n_pes && pe < topology()->n_pes; pe++)
        if (pe != topology()->pe)
            shm_wake_pe(pe);
    if (missing < topology()->n_pes)
        await_the_rest(routine, missing, word, mine);
    message_show_order();
    return true;
}
