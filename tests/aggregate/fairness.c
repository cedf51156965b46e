/* Handlers that send themselves again until another operation has run. However many they are, and
 * wherever that operation waits, it must get its turn. A failure here is a time-out. */
#include "suites.h"

/* With their payload, these fill more batches than may be in flight. */
#define SPINNERS 6000
#define PAYLOAD 120

static table words;
static peal_handler spinner, starter;
static uint64_t flag; /* the word that they wait for, on each PE */
static int64_t finished;

static void send_spinner(int context, int step)
{
    int payload[PAYLOAD / sizeof(int)] = {step};
    CHECK_OK(peal_invoke(context, peal_at(words.array, pe_after(me, step), flag), spinner, payload,
                         PAYLOAD, NULL));
}

static void spin(const peal_call *call)
{
    if (*(const int64_t *)call->element)
        finished++;
    else
        send_spinner(call->context, *(const int *)call->payload);
}

static void raise_next_flag(int context)
{
    CHECK_OK(peal_update(context, peal_at(words.array, pe_after(me, 1), flag), PEAL_INC, NULL));
}

static void spin_then_raise(int context, int count, int step)
{
    for (int i = 0; i < count; i++)
        send_spinner(context, step);
    raise_next_flag(context);
}

static void start(const peal_call *call)
{
    const int *given = call->payload;
    spin_then_raise(call->context, given[0], given[1]);
}

static void begin(uint64_t n_words)
{
    words = table_open(n_words);
    spinner = handler_of(spin, PAYLOAD, NULL);
    starter = handler_of(start, 2 * sizeof(int), NULL);
    finished = 0;
    flag = 0;
}

static void end(int count)
{
    CHECK_OK(peal_context_barrier(0));
    CHECK_EQUAL(sum_over_pes(finished), count * n_pes);
    CHECK_OK(peal_handler_unregister(starter));
    CHECK_OK(peal_handler_unregister(spinner));
    table_close(words);
}

/* Each spinner goes `step` PEs further every time. */
static void try_spinners(int count, int step, bool by_handler)
{
    begin(1);
    if (by_handler)
        CHECK_OK(peal_invoke(0, peal_at(words.array, me, 0), starter, (int[]){count, step},
                             2 * sizeof(int), NULL));
    else
        spin_then_raise(0, count, step);
    end(count);
}

static void few_spinners(void)
{
    for (int i = 0; i < 4; i++)
        try_spinners(3, i % 2, i / 2);
}

static void hopping_from_a_handler(void)
{
    try_spinners(SPINNERS, 1, true);
}

static void hopping_from_the_program(void)
{
    try_spinners(SPINNERS, 1, false);
}

/* Nothing fills the send buffer that holds the flag. */
static void staying_from_a_handler(void)
{
    try_spinners(SPINNERS, 0, true);
}

static void staying_from_the_program(void)
{
    try_spinners(SPINNERS, 0, false);
}

/* The flag is among updates that their owner keeps for cache blocking. */
static void flag_is_blocked(void)
{
    enum {
        WORDS = LARGE_PART / sizeof(int64_t),
        COUNT = 40000
    };
    static uint64_t indices[COUNT];
    begin(WORDS);
    flag = random_at(1, COUNT - 100) % WORDS;
    for (size_t i = 0; i < COUNT; i++)
        CHECK_OK(peal_global_index(peal_at(words.array, me, random_at(1, i) % WORDS), &indices[i]));
    CHECK_OK(peal_update_many(0, words.array, indices, COUNT, PEAL_INC, NULL));
    send_spinner(0, 0);
    end(1);
}

const test_case fairness_cases[] = {
    {"few_spinners", few_spinners},
    {"hopping_from_a_handler", hopping_from_a_handler},
    {"hopping_from_the_program", hopping_from_the_program},
    {"staying_from_a_handler", staying_from_a_handler},
    {"staying_from_the_program", staying_from_the_program},
    {"flag_is_blocked", flag_is_blocked},
    {0},
};
