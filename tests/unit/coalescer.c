/* When a coalescer sends. Each byte of a batch stands for a record, and costs a credit. */
#include "rma/coalescer.h"

#include "harness/unit.h"
#include "transport/topology.h"

#define WINDOW 10

static struct coalescer_set set;
static unsigned n_batches, last_size;

static uint32_t transmit(struct coalescer *coalescer, struct buffer *batch)
{
    (void)coalescer;
    n_batches++;
    last_size = batch->size;
    buffer_put(batch);
    return last_size;
}

static int open_set(void **state)
{
    (void)state;
    topology_state.n_pes = 3;
    n_batches = 0;
    set = (struct coalescer_set){
        .record_size = sizeof(struct coalescer), .window = WINDOW, .transmit = transmit};
    coalescer_set_open(&set);
    return 0;
}

static int close_set(void **state)
{
    (void)state;
    coalescer_set_close(&set);
    return 0;
}

static void append(struct coalescer *coalescer)
{
    if (!coalescer->open) {
        coalescer->open = buffer_get(WINDOW);
        coalescer->open->size = 0;
    }
    coalescer->open->size++;
}

static void submit(struct coalescer *coalescer, unsigned count)
{
    while (count--) {
        append(coalescer);
        coalescer_submit(coalescer);
    }
}

TEST(records_gather_until_the_last_acknowledgement)
{
    assert_null(coalescer_find(&set, 1));
    struct coalescer *coalescer = coalescer_create(&set, 1);
    submit(coalescer, 3);
    assert_true(n_batches == 1 && last_size == 1);
    coalescer_send(coalescer);
    submit(coalescer, 4);
    assert_true(coalescer_acknowledge(coalescer, 1));
    assert_true(n_batches == 2 && last_size == 2);
    assert_true(coalescer_acknowledge(coalescer, 2));
    assert_true(n_batches == 3 && last_size == 4);
}

TEST(an_acknowledgement_sends_only_submitted_records)
{
    struct coalescer *coalescer = coalescer_create(&set, 0);
    append(coalescer);
    assert_true(coalescer_acknowledge(coalescer, 0));
    assert_int_equal(n_batches, 0);
}

TEST(the_window_holds_while_the_totals_wrap)
{
    struct coalescer *coalescer = coalescer_create(&set, 0);
    coalescer->sent = coalescer->acknowledged = UINT32_MAX - 3;
    for (unsigned sent = 0; sent < WINDOW; sent++) {
        assert_true(coalescer_has_credit(coalescer));
        submit(coalescer, 1);
        coalescer_send(coalescer);
    }
    assert_false(coalescer_has_credit(coalescer));
    assert_false(coalescer_acknowledge(coalescer, WINDOW + 1));
    assert_true(coalescer_acknowledge(coalescer, 1));
    assert_true(coalescer_has_credit(coalescer));
}

TEST(a_set_sends_every_open_batch)
{
    for (int pe = 0; pe < 3; pe++)
        submit(coalescer_create(&set, pe), 1);
    for (unsigned round = 1; round <= 2; round++) {
        assert_false(coalescer_set_has_deferred(&set));
        submit(coalescer_find(&set, 0), 2);
        submit(coalescer_find(&set, 2), 2);
        assert_true(coalescer_set_has_deferred(&set));
        coalescer_set_send(&set);
        assert_int_equal(n_batches, 3 + 2 * round);
    }
}

#define WITH_SET(test) cmocka_unit_test_setup_teardown(test, open_set, close_set)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_SET(records_gather_until_the_last_acknowledgement),
        WITH_SET(an_acknowledgement_sends_only_submitted_records),
        WITH_SET(the_window_holds_while_the_totals_wrap),
        WITH_SET(a_set_sends_every_open_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
