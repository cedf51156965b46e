/* Usage: soak SEED PHASES THREADS [PE MICROSECONDS]
 * With the last two, that PE is killed so long after its start. */
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <shmem.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "soak.h"

#define STALL_INTERVAL_US 5000
#define ROUTES 6

struct soak soak;

static const struct route *const routes[ROUTES] = {
    &openshmem_route, &context_route, &native_route, &region_route, &gasnet_route, &message_route};
static struct actor actors[MAX_THREADS];

/* A signal stalls a thread at any instruction, even under one of the library's locks. */
static void stall(int number)
{
    static _Atomic uint64_t stalls;
    int error = errno;
    uint64_t bits = mix(soak.seed + number, stalls++);
    nanosleep(&(struct timespec){0, (long)(bits % (bits >> 58 ? 1000000 : 20000000))}, NULL);
    errno = error;
}

static void allow_stalls(int how)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGALRM);
    pthread_sigmask(how, &set, NULL);
}

/* Writes of this actor that may not have landed. */
struct unsettled {
    size_t count;
    struct {
        const struct step *step;
        const struct route *route;
    } writes[STEPS];
};

static bool overlap(const struct step *a, const struct step *b)
{
    return a->space == b->space && a->pe == b->pe && a->word < b->word + b->count &&
           b->word < a->word + a->count;
}

/* Orders a step after those that it overlaps, by the weakest means that the interfaces offer. */
static void order(struct actor *actor, struct unsettled *unsettled, const struct step *step,
                  const struct route *route)
{
    size_t kept = 0;
    for (size_t i = 0; i < unsettled->count; i++) {
        const struct route *earlier = unsettled->writes[i].route;
        bool conflict = overlap(unsettled->writes[i].step, step);
        if (conflict && !(earlier == route && route->fence && step->action == PUT)) {
            earlier->complete(actor);
            continue;
        }
        if (conflict)
            route->fence(actor);
        unsettled->writes[kept++] = unsettled->writes[i];
    }
    unsettled->count = kept;
    if (step->action == PUT) {
        unsettled->writes[kept].step = step;
        unsettled->writes[unsettled->count++].route = route;
    }
}

static void perform_one_sided(struct actor *actor, struct unsettled *unsettled,
                              const struct step *step)
{
    const struct route *route;
    uint64_t choice = step->variant;
    do
        route = routes[(choice = mix(choice, 0)) % ROUTES];
    while (!route->serves(step));
    order(actor, unsettled, step, route);
    for (uint64_t i = 0; i < step->count; i++)
        actor->buffer[i] = step->value + i;
    uint64_t got = route->perform(actor, step);
    if (step->action == GET)
        got = checksum(actor->buffer, step->count);
    if (step->action == TICKET)
        actor->ticket_sum += got;
    else if ((step->action == GET || step->action == EXCHANGE) && got != step->expected)
        FAIL("thread %d, step %td: %s read %" PRIu64 " words wrongly, from word %" PRIu64
             " of space %d on PE %d",
             actor->thread, step - actor->script, route->name, step->count, step->word, step->space,
             step->pe);
}

static void *act(void *argument)
{
    struct actor *actor = argument;
    struct unsettled unsettled = {0};
    allow_stalls(SIG_UNBLOCK);
    for (const struct step *step = actor->script; step < actor->script + STEPS; step++) {
        if (step->space < ARRAY)
            perform_one_sided(actor, &unsettled, step);
        else
            aggregated_perform(actor, step);
    }
    for (size_t i = 0; i < ROUTES; i++)
        routes[i]->complete(actor);
    aggregated_finish(actor);
    collectives_perform(actor->thread);
    allow_stalls(SIG_BLOCK);
    return NULL;
}

static void run_phase(void)
{
    uint64_t ticket_sum = model_run_phase(actors);
    pthread_t threads[MAX_THREADS];
    for (int i = 0; i < soak.n_threads; i++) {
        actors[i].thread = i;
        actors[i].ticket_sum = 0;
        CHECK_OK(pthread_create(&threads[i], NULL, act, &actors[i]));
    }
    uint64_t mine = 0;
    for (int i = 0; i < soak.n_threads; i++) {
        CHECK_OK(pthread_join(threads[i], NULL));
        mine += actors[i].ticket_sum;
    }
    shmem_barrier_all();
    model_compare();
    uint64_t all = segment_sum(mine);
    if (all != ticket_sum)
        FAIL("the tickets add up to %" PRIu64 ", but to %" PRIu64 " in the model", all, ticket_sum);
    collectives_on_new_team();
}

static void open_all(void)
{
    static uint64_t globals[WORDS];
    int provided;
    CHECK_OK(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided));
    soak.me = shmem_my_pe();
    soak.n_pes = shmem_n_pes();
    check_context.pe = soak.me;
    check_context.n_pes = soak.n_pes;
    if (soak.n_pes > MAX_PES || soak.n_threads < 1 || soak.n_threads > MAX_THREADS)
        FAIL("it takes up to %d PEs, of 1 to %d threads", MAX_PES, MAX_THREADS);
    soak.memory[HEAP] = shmem_malloc(sizeof globals);
    soak.memory[GLOBALS] = globals;
    soak.memory[PRIVATE] = malloc(sizeof globals);
    soak.memory[SEGMENT] = segment_open(actors);
    soak.memory[ARRAY] = malloc(sizeof globals);
    soak.memory[HABU_ARRAY] = shmem_malloc(sizeof globals);
    for (int space = 0; space < SPACES; space++)
        if (!soak.memory[space])
            FAIL("no memory for space %d", space);
    model_open();
    one_sided_open();
    aggregated_open();
    coll_open();
    shmem_barrier_all();
}

static void close_all(void)
{
    coll_close();
    aggregated_close();
    one_sided_close();
    segment_close();
    model_close();
    free(soak.memory[PRIVATE]);
    free(soak.memory[ARRAY]);
    shmem_finalize();
}

static void be_killed_after(long microseconds)
{
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec time = {
        .it_value = {microseconds / 1000000, microseconds % 1000000 * 1000 + 1}};
    CHECK_OK(timer_create(CLOCK_MONOTONIC, &event, &timer));
    CHECK_OK(timer_settime(timer, 0, &time, NULL));
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 6)
        FAIL("usage: soak SEED PHASES THREADS [PE MICROSECONDS]");
    const char *rank = getenv("PMI_RANK");
    bool doomed = argc == 6 && rank && strcmp(rank, argv[4]) == 0;
    if (doomed)
        be_killed_after(strtol(argv[5], NULL, 10));
    soak.seed = strtoull(argv[1], NULL, 10);
    soak.n_threads = (int)strtol(argv[3], NULL, 10);

    allow_stalls(SIG_BLOCK);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = stall}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, STALL_INTERVAL_US}, {0, STALL_INTERVAL_US}},
              NULL);
    open_all();
    for (long phases = strtol(argv[2], NULL, 10); soak.phase < phases; soak.phase++) {
        describe("seed %" PRIu64 ", phase %d", soak.seed, soak.phase);
        run_phase();
    }
    close_all();
    if (doomed)
        pause();
    return 0;
}
