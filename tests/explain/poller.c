/* Usage: explain_poller leave|finalize|stay LOOP
 * PE 0 goes round a loop for ever. The other PEs exit at once, or finalize, or stay and go round it
 * too. */
#include <gasnetex.h>
#include <habu.h>
#include <peal.h>
#include <sched.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define WORDS 4093 /* as many as there are fetches from one sample to the next, at the least */

static long flag, lock, table[WORDS];
static uint64_t signal_word;
static peal_key key;
static int other;
static unsigned long turn;

static void test(void)
{
    shmem_long_test(&flag, SHMEM_CMP_NE, 0);
}

static void test_any(void)
{
    shmem_long_test_any(table, 3, NULL, SHMEM_CMP_NE, 0);
}

static void test_lock(void)
{
    shmem_test_lock(&lock);
}

static void fetch(void)
{
    shmem_long_atomic_fetch(&flag, other);
}

static void compare_swap(void)
{
    shmem_long_atomic_compare_swap(&flag, 1, 2, other);
}

static void get(void)
{
    shmem_long_g(&table[turn % 3], other);
}

static void region_get(void)
{
    peal_region_get(&key, 0, &(long){0}, sizeof(long), NULL);
}

static void signal_fetch(void)
{
    shmem_signal_fetch(&signal_word);
}

static void progress(void)
{
    peal_progress();
}

static void poll_habu(void)
{
    habu_poll(0);
}

static void poll_gasnet(void)
{
    gasnet_AMPoll();
}

static void yield(void)
{
    test();
    sched_yield();
}

static void sleep_briefly(void)
{
    fetch();
    usleep(2000);
}

static void use_cpu(long microseconds)
{
    for (clock_t start = clock(); clock() - start < microseconds;)
        continue;
}

static void compute(void)
{
    test();
    use_cpu(500);
}

/* The computing stands for a slow wake-up. */
static void sleep_long(void)
{
    compute();
    usleep(300000);
}

/* Sleeps for $SLEEP_US microseconds. About once a second it is slow to wake. */
static void sleep_as_told(void)
{
    const char *told = getenv("SLEEP_US");
    unsigned long microseconds = told ? strtoul(told, NULL, 10) : 1;
    static time_t woke_at;
    test();
    usleep((useconds_t)microseconds);
    time_t now = time(NULL);
    if (woke_at && now != woke_at)
        use_cpu(5000);
    woke_at = now;
}

static void put(void)
{
    test();
    shmem_long_p(&table[0], 1, other);
}

static void count(void)
{
    shmem_long_atomic_fetch_inc(&flag, other);
}

static void scan(void)
{
    shmem_long_g(&table[turn % WORDS], other);
}

static void pass(void)
{
    test();
    shmem_long_test(&flag, SHMEM_CMP_EQ, 0);
}

static void ignore(gex_Token_t token)
{
    (void)token;
}

static gex_TM_t team;
static gex_AM_Entry_t entry = {.gex_fnptr = (gex_AM_Fn_t)ignore,
                               .gex_flags = GEX_FLAG_AM_SHORT | GEX_FLAG_AM_REQUEST};

static void request(void)
{
    gex_AM_RequestShort0(team, (gex_Rank_t)other, entry.gex_index, 0);
    gasnet_AMPoll();
}

#define LOOP(name)  \
    {               \
#name, name \
    }
static const struct loop {
    const char *name;
    void (*step)(void);
} loops[] = {
    LOOP(test),          LOOP(test_any),   LOOP(test_lock),     LOOP(fetch),    LOOP(compare_swap),
    LOOP(get),           LOOP(region_get), LOOP(signal_fetch),  LOOP(progress), LOOP(poll_habu),
    LOOP(poll_gasnet),   LOOP(yield),      LOOP(sleep_briefly), LOOP(compute),  LOOP(put),
    LOOP(count),         LOOP(scan),       LOOP(pass),          LOOP(request),  LOOP(sleep_long),
    LOOP(sleep_as_told),
};

static void start(const struct loop *loop)
{
    shmem_init();
    other = (shmem_my_pe() + 1) % shmem_n_pes();
    if (loop->step == poll_habu)
        habu_init(1);
    if (loop->step == poll_gasnet || loop->step == request) {
        gex_Client_t client;
        gex_EP_t endpoint;
        if (gex_Client_Init(&client, &endpoint, &team, "POLLER", NULL, NULL, 0) != GASNET_OK ||
            gex_EP_RegisterHandlers(endpoint, &entry, 1) != GASNET_OK)
            abort();
    }
    if (peal_region_register(&flag, sizeof flag, &key) != PEAL_OK)
        abort();
    if (shmem_my_pe() == 1)
        shmem_set_lock(&lock);
    shmem_barrier_all();
    FILE *file = fopen("pids", "a");
    if (!file || fprintf(file, "%d\n", getpid()) < 0 || fclose(file) != 0)
        abort();
}

int main(int argc, char **argv)
{
    alarm(50);
    const struct loop *loop = loops, *end = loops + sizeof loops / sizeof *loops;
    while (argc == 3 && loop < end && strcmp(loop->name, argv[2]) != 0)
        loop++;
    if (argc != 3 || loop == end)
        return EXIT_FAILURE;
    start(loop);
    if (shmem_my_pe() > 0 && strcmp(argv[1], "stay") != 0) {
        if (strcmp(argv[1], "finalize") == 0)
            shmem_finalize();
        return 0;
    }
    for (;; turn++)
        loop->step();
}
