/* A thread's polls are sampled, and time is divided into intervals. An interval is idle if the
 * thread ran no handler, passed no test, fetched nothing new, and spent little more CPU time than
 * the polls themselves take; and if no thread of the PE issued a put or a posted atomic. */
#include "progress/polling.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/settings.h"
#include "base/threads.h"
#include "base/wait_outside.h"
#include "launch/launch.h"
#include "progress/deadlock.h"
#include "progress/progress.h"
#include "transport/topology.h"

#define INTERVAL (100 * MILLISECOND)
#define LAST_INTERVAL (5 * MILLISECOND) /* while another PE is about to end the job */
/* The most calls between two samples. They are primes, so that a loop that reads a few words in
 * turn has each of them sampled. */
#define MAX_TESTS 127
#define MAX_FETCHES 4093
#define JITTER 64
#define TIMED_POLLS 4   /* in each interval */
#define FEW_MESSAGES 32 /* in an interval: a stuck job has pings and probes */
#define COST_OF_SLEEP (200 * MICROSECOND)
/* An interval with too much CPU time cancels only this many idle ones, since it may be noise. */
#define BUSY_WEIGHT 4
/* For the same reason, pealrun is told of work only if this many of the last eight were busy. */
#define BUSY_OF_EIGHT 3
#define MAX_BYTES 64 /* a larger get is work */
#define HISTORY 32   /* and so is reading more addresses than this in turn */

struct sampler {
    int stride;
    uint64_t sampled_at;
};

/* A thread's counters at one moment. */
struct reading {
    uint64_t at, cpu_ns;
    unsigned work, writes;
    long sleeps; /* outside Peal's waits */
};

struct poller {
    struct sampler tests, fetches;
    struct reading start; /* of this interval */
    unsigned polls, n_timed;
    uint64_t timed_ns, timed_from;
    uint64_t idle_ns;       /* the sum of the idle intervals */
    uint8_t busy_intervals; /* a bit for each of the last eight */
    bool warned;
    const char *routine; /* of the last test */
    bool has_word;
    struct location word; /* the last that was fetched in this interval */
    uint64_t value;
    int pe;
    uint8_t next_sample;
    struct sample {
        uint16_t address, value; /* hashes */
    } history[HISTORY];
};

THREAD_LOCAL struct polling_counts polling_counts;

/* Allocated, since a library that is loaded late has little room for thread-local variables. */
static THREAD_LOCAL struct poller *self;

static atomic_bool exit_is_near; /* relaxed: it guards no data */

static const char fetching[] = "gets or atomics";

static struct reading take_reading(uint64_t now)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return (struct reading){now, clock_read(CLOCK_THREAD_CPUTIME_ID), wait_work_count(),
                            symmetric_count_writes(), usage.ru_nvcsw - wait_count_sleeps()};
}

/* The CPU time that sleeping may cost. Waking from a long sleep costs more, since the caches have
 * gone cold, so a loop that sleeps is always allowed 1% of the time. */
static uint64_t cost_of_sleeps(uint64_t sleeps, uint64_t length)
{
    return sleeps ? size_min(size_max(sleeps * COST_OF_SLEEP, length / 100), length / 2) : 0;
}

/* A timed poll includes the system call that times it, which leaves room for a loop that yields. */
static bool is_idle(const struct reading *start, const struct reading *end, uint64_t sleeps)
{
    uint64_t for_polls = 3 * self->timed_ns / self->n_timed * self->polls;
    uint64_t for_sleeps = cost_of_sleeps(sleeps, end->at - start->at);
    return start->at && end->work == start->work && end->writes == start->writes &&
           polling_counts.messages <= FEW_MESSAGES &&
           end->cpu_ns - start->cpu_ns <= for_polls + for_sleeps;
}

/* Whether the loop calls a test, and does not only fetch. */
static bool is_testing(void)
{
    return self->routine && self->tests.sampled_at + INTERVAL > self->start.at;
}

static struct wait_description describe_loop(const struct wait *wait)
{
    if (wait)
        return wait_describe(wait);
    struct wait_description loop = wait_description_of(is_testing() ? self->routine : fetching);
    if (!self->has_word)
        return loop;
    char where[64] = "an offset in a region";
    if (self->word.segment < SEGMENT_COUNT)
        symmetric_describe(where, sizeof where,
                           segment_get(self->word.segment)->base + self->word.offset);
    (void)snprintf(loop.object, sizeof loop.object, "the word at %s", where);
    (void)snprintf(loop.state, sizeof loop.state, "it holds %#" PRIx64, self->value);
    if (self->pe != topology()->pe)
        wait_description_add_pe(&loop, self->pe);
    return loop;
}

/* A loop that sleeps may be waiting for a file or a socket, so only one that spins is ended. */
static void handle_idle_loop(const struct wait *wait, uint64_t limit, bool spins)
{
    struct wait_description loop = describe_loop(wait);
    if (!self->warned)
        wait_warn("polling with", &loop, limit);
    self->warned = true;
    if (!spins || progress_in_handler() || wait_outside_is_expected())
        return;
    if (!is_testing())
        progress_poll(false); /* to receive the token: a fetch on this host does not poll */
    deadlock_note_polling(&loop);
}

static void end_interval(uint64_t now, const struct wait *wait)
{
    launch_require();
    struct reading end = take_reading(now);
    uint64_t length = now - self->start.at, limit = setting_duration(SETTING_WAIT_WARNING);
    uint64_t sleeps =
        end.sleeps > self->start.sleeps ? (uint64_t)(end.sleeps - self->start.sleeps) : 0;
    self->busy_intervals = (uint8_t)(self->busy_intervals << 1);
    if (is_idle(&self->start, &end, sleeps)) {
        self->idle_ns += length;
        progress_note_idle();
        if (limit && self->idle_ns >= limit)
            handle_idle_loop(wait, limit, sleeps * 1000 <= self->polls);
    } else if (self->start.at) {
        bool has_worked = end.work != self->start.work || end.writes != self->start.writes;
        self->idle_ns -= has_worked ? self->idle_ns : size_min(self->idle_ns, BUSY_WEIGHT * length);
        self->warned &= self->idle_ns > 0;
        self->busy_intervals |= 1;
        if (has_worked || __builtin_popcount(self->busy_intervals) >= BUSY_OF_EIGHT)
            wait_note_work();
    }
    self->start = end;
    self->start.work = wait_work_count();
    self->polls = polling_counts.messages = self->n_timed = 0;
    self->timed_ns = 0;
    self->has_word = false;
}

static void free_poller(void *poller)
{
    self = NULL;
    free(poller);
}

static void begin_sample(void)
{
    static struct thread_exit hook = {.release = free_poller};
    if (!self)
        thread_at_exit(&hook, self = must_calloc(1, sizeof *self));
    self->timed_from = self->n_timed < TIMED_POLLS ? clock_read(CLOCK_THREAD_CPUTIME_ID) : 0;
}

/* Returns how many calls to skip before the next sample: none, in a slow loop. */
static int end_sample(struct sampler *sampler, int max_stride, const struct wait *wait)
{
    if (self->timed_from) {
        self->timed_ns += clock_read(CLOCK_THREAD_CPUTIME_ID) - self->timed_from;
        self->n_timed++;
    }
    self->timed_from = 0; /* if this poll is inside another, the outer one is not timed */
    uint64_t now = clock_now(), gap = now - sampler->sampled_at;
    self->polls += (unsigned)sampler->stride;
    sampler->sampled_at = now;
    if (gap > 5 * MILLISECOND || !sampler->stride)
        sampler->stride = 1;
    else if (gap < MILLISECOND)
        sampler->stride = sampler->stride < max_stride / 2 ? 2 * sampler->stride + 1 : max_stride;
    bool is_urgent = atomic_load_explicit(&exit_is_near, memory_order_relaxed);
    if (self->n_timed && now - self->start.at >= (is_urgent ? LAST_INTERVAL : INTERVAL))
        end_interval(now, wait);
    return sampler->stride - 1;
}

void polling_sample_test(const char *routine, const struct wait *wait)
{
    begin_sample();
    polling_counts.messages += wait_poll_for_test(routine);
    self->routine = routine;
    polling_counts.tests_left = end_sample(&self->tests, MAX_TESTS, wait);
}

/* Whether this address held the same value when it was last sampled. */
static bool repeats(int pe, struct location source, const void *value, size_t size)
{
    struct sample seen = {(uint16_t)hash_mix(source.offset, source.segment << 32 | (uint64_t)pe),
                          (uint16_t)hash_bytes(size, value, size)};
    struct sample *sample = self->history;
    while (sample < self->history + HISTORY && sample->address != seen.address)
        sample++;
    if (sample == self->history + HISTORY)
        sample = &self->history[self->next_sample++ % HISTORY];
    bool same = sample->address == seen.address && sample->value == seen.value;
    *sample = seen;
    return same;
}

/* True if the fetch brought nothing new. */
static bool note_fetch(int pe, struct location source, const void *value, size_t size)
{
    if (!value || size > MAX_BYTES || !repeats(pe, source, value, size)) {
        wait_note_work();
        return false;
    }
    if (size == sizeof(uint32_t) || size == sizeof(uint64_t)) {
        self->has_word = true;
        self->word = source;
        self->value = 0;
        memcpy(&self->value, value, size); /* little-endian */
        self->pe = pe;
    }
    return true;
}

void polling_note_read(const uint64_t *word, uint64_t value)
{
    note_fetch(topology()->pe, symmetric_locate(word), &value, sizeof value);
}

void polling_expect_exit(void)
{
    atomic_store_explicit(&exit_is_near, true, memory_order_relaxed);
}

void polling_begin_fetch(void)
{
    symmetric_sample_after(MAX_FETCHES);
    begin_sample();
}

void polling_end_fetch(int pe, struct location source, const void *value, size_t size)
{
    if (!topology()->n_pes)
        return;
    /* A fetch from another host is a wait, and so is already in the table. So is a test. */
    if (note_fetch(pe, source, value, size) && self->idle_ns &&
        topology()->local_rank_of[pe] >= 0 && !is_testing())
        wait_publish_polling(fetching);
    int skipped = end_sample(&self->fetches, MAX_FETCHES, NULL);
    /* At a fixed stride, a scan of that many words would show the same one each time. */
    if (self->fetches.stride == MAX_FETCHES)
        skipped += (int)(hash_mix(self->fetches.sampled_at, 1) % JITTER);
    symmetric_sample_after(skipped);
}
