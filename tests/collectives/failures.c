/* One PE gives a bad argument. Every PE must return the same error, with nothing changed. */
#include "suites.h"

#define COUNT 100000

static int64_t data[COUNT];
static int pes[COUNT];
static size_t counts[MAX_PES];
static peal_result result;

static void check_failure(peal_status status, peal_status expected, int line)
{
    describe("line %d", line);
    CHECK_EQUAL(status, expected);
    CHECK(all_zero(&result, sizeof result));
    CHECK(data[0] == me + 1 && data[COUNT - 1] == me + 1);
}

#define FAILS(expected, call) check_failure(call, PEAL_ERR_##expected, __LINE__)

static void prepare(void)
{
    for (size_t i = 0; i < COUNT; i++)
        data[i] = me + 1;
    for (int pe = 0; pe < n_pes; pe++)
        counts[pe] = COUNT / MAX_PES;
}

static void bad_arguments_on(bool odd, size_t count)
{
    void *memory = odd ? NULL : data;
    peal_result *out = odd ? NULL : &result;
    size_t too_many = odd ? SIZE_MAX / 4 : count;
    FAILS(ARGUMENT, peal_allreduce(memory, count, PEAL_INT64, PEAL_ADD));
    FAILS(ARGUMENT, peal_allreduce(data, count, odd ? PEAL_BYTES : PEAL_INT64, PEAL_ADD));
    FAILS(ARGUMENT, peal_allreduce(data, count, odd ? (peal_type)-1 : PEAL_INT64, PEAL_ADD));
    FAILS(ARGUMENT, peal_allreduce(data, count, PEAL_INT64, odd ? PEAL_SWAP : PEAL_ADD));
    FAILS(ARGUMENT, peal_scan(data, count, PEAL_DOUBLE, odd ? PEAL_XOR : PEAL_ADD));
    FAILS(OVERFLOW, peal_exclusive_scan(data, too_many, PEAL_INT64, PEAL_ADD));
    FAILS(ARGUMENT, peal_broadcast(memory, count * 8, 0));
    FAILS(PE, peal_broadcast(data, count * 8, odd ? n_pes : 0));
    FAILS(OVERFLOW, peal_broadcast(data, odd ? SIZE_MAX : count * 8, 0));
    FAILS(ARGUMENT, peal_allgather(memory, count, 8, &result));
    FAILS(ARGUMENT, peal_allgather(data, count, odd ? 0 : 8, &result));
    FAILS(ARGUMENT, peal_allgather(data, count, 8, out));
    FAILS(OVERFLOW, peal_allgather(data, too_many, 8, &result));
    FAILS(PE, peal_gather_to(odd ? -1 : 0, data, count, 8, &result));
    FAILS(ARGUMENT, peal_exchange(memory, counts, 8, &result));
    FAILS(ARGUMENT, peal_exchange(data, odd ? NULL : counts, 8, &result));
    FAILS(ARGUMENT, peal_exchange(data, counts, 8, out));
    FAILS(ARGUMENT, peal_exchange_by_pe(data, odd ? NULL : pes, count, 8, &result));
    FAILS(ARGUMENT, peal_sort(memory, NULL, count, PEAL_INT64, 0, &result));
    FAILS(ARGUMENT, peal_sort(data, odd ? data : NULL, count, PEAL_INT64, 0, &result));
    FAILS(ARGUMENT, peal_sort(data, memory, count, PEAL_INT64, 8, &result));
    FAILS(ARGUMENT, peal_sort(data, NULL, count, odd ? PEAL_BYTES : PEAL_INT64, 0, &result));
    FAILS(ARGUMENT, peal_sort(data, NULL, count, PEAL_INT64, 0, out));
    FAILS(OVERFLOW, peal_sort(data, NULL, too_many, PEAL_INT64, 0, &result));

    pes[count - 1] = odd ? n_pes : 0;
    FAILS(PE, peal_exchange_by_pe(data, pes, count, 8, &result));
    pes[count - 1] = odd ? -1 : 0;
    FAILS(PE, peal_exchange_by_pe(data, pes, count, 8, &result));
    pes[count - 1] = 0;
    counts[n_pes - 1] = odd ? SIZE_MAX : 1;
    FAILS(OVERFLOW, peal_exchange(data, counts, 1, &result));
    counts[n_pes - 1] = 1;
}

static void bad_arguments(void)
{
    prepare();
    bad_arguments_on(me == 0, 2);
    bad_arguments_on(me == n_pes - 1, COUNT);
}

static void different_arguments_on(bool odd, size_t count)
{
    FAILS(ARGUMENT, peal_allreduce(data, odd ? 0 : count, PEAL_INT64, PEAL_ADD));
    FAILS(ARGUMENT, peal_allreduce(data, odd ? 1000 : count, PEAL_INT64, PEAL_ADD));
    FAILS(ARGUMENT, peal_allreduce(data, count, odd ? PEAL_UINT64 : PEAL_INT64, PEAL_ADD));
    FAILS(ARGUMENT, peal_allreduce(data, count, PEAL_INT64, odd ? PEAL_MAX : PEAL_ADD));
    FAILS(ARGUMENT, peal_scan(data, count - odd, PEAL_INT64, PEAL_ADD));
    FAILS(ARGUMENT, peal_broadcast(data, odd ? 1000 : count * 8, 0));
    FAILS(ARGUMENT, peal_broadcast(data, count * 8, odd));
    FAILS(ARGUMENT, peal_allgather(data, count, odd ? 3 : 8, &result));
    FAILS(ARGUMENT, peal_gather_to(odd, data, count, 8, &result));
    FAILS(ARGUMENT, peal_exchange(data, counts, odd ? 4 : 8, &result));
    FAILS(ARGUMENT, peal_sort(data, NULL, count, odd ? PEAL_DOUBLE : PEAL_INT64, 0, &result));
    FAILS(ARGUMENT, peal_sort(data, odd ? NULL : data, count, PEAL_INT64, odd ? 0 : 8, &result));
}

static void different_arguments(void)
{
    prepare();
    if (n_pes > 1) {
        different_arguments_on(me == 0, COUNT);
        different_arguments_on(me == n_pes - 1, 2);
    }
}

static void check_refusals(void)
{
    FAILS(STATE, peal_allreduce(data, 1, PEAL_INT64, PEAL_ADD));
    FAILS(STATE, peal_scan(data, 1, PEAL_INT64, PEAL_ADD));
    FAILS(STATE, peal_broadcast(data, 8, 0));
    FAILS(STATE, peal_allgather(data, 1, 8, &result));
    FAILS(STATE, peal_gather_to(0, data, 1, 8, &result));
    FAILS(STATE, peal_exchange(data, counts, 8, &result));
    FAILS(STATE, peal_exchange_by_pe(data, pes, 1, 8, &result));
    FAILS(STATE, peal_sort(data, NULL, 1, PEAL_INT64, 0, &result));
}

static void call_from_handler(const peal_call *call)
{
    check_refusals();
    ++*(int64_t *)call->element;
}

static void in_a_handler(void)
{
    prepare();
    int64_t calls = 0;
    peal_array array;
    peal_handler handler;
    peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    CHECK_OK(peal_array_register(&calls, 1, &options, &array));
    CHECK_OK(peal_handler_register(call_from_handler, 0, NULL, &handler));
    CHECK_OK(peal_invoke(0, peal_at(array, pe_after(me, 1), 0), handler, NULL, 0, NULL));
    CHECK_OK(peal_handler_unregister(handler));
    CHECK_OK(peal_array_unregister(array));
    CHECK_EQUAL(calls, 1);
}

static void a_result_outlives_the_job(void)
{
    prepare();
    peal_result held;
    CHECK_OK(peal_allgather(data, COUNT, sizeof *data, &held));
    CHECK_OK(peal_finalize());
    check_refusals();
    CHECK_EQUAL(((int64_t *)held.items)[held.count - 1], n_pes);
    peal_result_free(&held);
    peal_result_free(&held);
    peal_result_free(NULL);
    CHECK_OK(peal_init());
    CHECK_OK(peal_allreduce(data, 1, PEAL_INT64, PEAL_MAX));
    CHECK_EQUAL(data[0], n_pes);
}

const test_case failure_cases[] = {
    {"bad_arguments", bad_arguments},
    {"different_arguments", different_arguments},
    {"in_a_handler", in_a_handler},
    {"a_result_outlives_the_job", a_result_outlives_the_job},
    {0},
};
