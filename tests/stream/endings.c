/* Programs whose end is the subject, for mistakes/cases.sh. Each has 3 PEs.
 *
 *   stream-endings GROUP        lists the cases, each with the pattern of its line
 *   stream-endings GROUP CASE   runs one, which finalizes only if it says so */
#include "adder.h"
#include "suites.h"

#include <shmem.h>
#include <stdlib.h>

#define LAST (me == n_pes - 1)

static struct adder adder;
static int64_t handled;
static peal_stream stream;

static void finalize_handles_items(void)
{
    stream = stream_of(1, count_items, &handled, false);
    CHECK_OK(peal_stream_send(0, stream, pe_after(me, 1), "x", 1));
    CHECK_OK(peal_finalize());
    CHECK_EQUAL(handled, 1);
    peal_stream_options options = {sizeof options, 1, .handler = count_items};
    CHECK_EQUAL(peal_stream_create(&options, &stream), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_stream_send(0, stream, 0, "x", 1), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_stream_send_many(0, stream, &me, "x", NULL, 1), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_stream_destroy(stream), PEAL_ERR_STATE);
}

static void lose_an_operation(void)
{
    adder_create(&adder);
    if (me == 0)
        adder_send(&adder, 0, DROP, (uint32_t)n_pes - 1, 0, 1);
    shmem_barrier_all();
}

static void loss_reported_by_a_barrier(void)
{
    lose_an_operation();
    CHECK_EQUAL(peal_barrier(), PEAL_ERR_MEMORY);
    CHECK_OK(peal_finalize());
}

static void loss_reported_by_its_container(void)
{
    lose_an_operation();
    adder_complete(&adder);
    CHECK_EQUAL(container_report_loss(__func__, adder.handle), PEAL_ERR_MEMORY);
    adder_destroy(&adder);
    CHECK_OK(peal_finalize());
}

static void finalize_after_a_loss(void)
{
    lose_an_operation();
    adder_destroy(&adder);
    peal_finalize();
}

static void exit_after_a_second_loss(void)
{
    lose_an_operation();
    CHECK_EQUAL(peal_barrier(), PEAL_ERR_MEMORY);
    adder_send(&adder, 0, DROP, (uint32_t)me, 0, LAST);
    shmem_barrier_all();
}

static void exit_with_items(size_t item_size)
{
    stream = stream_of(item_size, count_items, &handled, false);
    for (size_t i = 0; LAST && i < 7; i++)
        CHECK_OK(peal_stream_send(0, stream, 1, "abcdefg", item_size == 3 ? 3 : i));
}

static void exit_with_fixed_items(void)
{
    exit_with_items(3);
}

static void exit_with_varying_items(void)
{
    exit_with_items(PEAL_VARIABLE_SIZE);
}

static void exit_with_a_hold(void)
{
    adder_create(&adder);
    adder.parts[0].held = LAST ? 5 : 0;
    hold_note(0, &adder.parts[0].hold);
}

static void a_container_rejects_a_run(void)
{
    adder_create(&adder);
    adder_send(&adder, 0, REJECT, 1, 0, LAST);
    peal_finalize();
}

static void different_calls_on_a_container(void)
{
    adder_create(&adder);
    if (LAST)
        adder_complete(&adder);
    else
        adder_destroy(&adder);
}

static void item_sizes_differ(void)
{
    peal_stream_options options = {sizeof options, LAST ? 8 : 4, .handler = count_items};
    CHECK_EQUAL(peal_stream_create(&options, &stream), PEAL_ERR_ARGUMENT);
}

static void kinds_differ(void)
{
    peal_stream_options of_stream = {sizeof of_stream, 8, .handler = count_items};
    peal_map_options of_map = {.size = sizeof of_map};
    peal_map map;
    CHECK_EQUAL(LAST ? peal_map_create(&of_map, &map) : peal_stream_create(&of_stream, &stream),
                PEAL_ERR_ARGUMENT);
}

static void check_maps_differ(peal_map_options last)
{
    peal_map_options others = {sizeof others, .value_type = PEAL_INT64};
    peal_map map;
    CHECK_EQUAL(peal_map_create(LAST ? &last : &others, &map), PEAL_ERR_ARGUMENT);
}

static void value_types_differ(void)
{
    check_maps_differ((peal_map_options){sizeof(peal_map_options), .value_type = PEAL_DOUBLE});
}

static void key_sizes_differ(void)
{
    check_maps_differ((peal_map_options){sizeof(peal_map_options), .key_size = PEAL_VARIABLE_SIZE});
}

enum {
    MANY = 100000
};
static int pes[MANY];

static void spoil_pes(const peal_items *items)
{
    (void)items;
    pes[MANY - 1] = n_pes;
}

static void a_handler_changes_the_input(void)
{
    static char items[MANY];
    for (int i = 0; i < MANY; i++)
        pes[i] = me;
    peal_stream_send_many(0, stream_of(1, spoil_pes, NULL, false), pes, items, NULL, MANY);
}

static void send_for_long(int thread, void *unused)
{
    (void)thread;
    (void)unused;
    for (long i = 0; i < 1000000000; i++)
        CHECK_OK(peal_stream_send(0, stream, me, "x", 1));
}

static void two_threads_share_a_context(void)
{
    stream = stream_of(1, count_items, &handled, false);
    if (LAST)
        run_threads(2, send_for_long, NULL);
    peal_finalize();
}

#define ENDING(group, name, pattern) \
    {                                \
        group, #name, name, pattern  \
    }
#define UNREPORTED "a container ran out of memory and dropped operations"

static const test_ending endings[] = {
    ENDING("correct", finalize_handles_items, ""),
    ENDING("correct", loss_reported_by_a_barrier, ""),
    ENDING("correct", loss_reported_by_its_container, ""),
    ENDING("correct", item_sizes_differ, "the item size is 4 on PE 0 and 8 on PE 2"),
    ENDING("correct", kinds_differ, "the kind of container is stream on PE 0 and map on PE 2"),
    ENDING("correct", value_types_differ, "type is PEAL_INT64 on PE 0 and PEAL_DOUBLE on PE 2"),
    ENDING("correct", key_sizes_differ, "key size is 8 on PE 0 and PEAL_VARIABLE_SIZE on PE 2"),
    ENDING("failing", finalize_after_a_loss, "PE 2: peal_finalize: " UNREPORTED),
    ENDING("failing", exit_after_a_second_loss, "PE 2: exit: " UNREPORTED),
    ENDING("failing", exit_with_fixed_items, "PE 2: exit: 7 aggregated operations never ran"),
    ENDING("failing", exit_with_varying_items, "PE 2: exit: 7 aggregated operations never ran"),
    ENDING("failing", exit_with_a_hold, "PE 2: exit: 5 aggregated operations never ran"),
    ENDING("failing", a_container_rejects_a_run, "PE 1: .*malformed batch"),
    ENDING("failing", different_calls_on_a_container, "adder_(complete|destroy)"),
    ENDING("failing", a_handler_changes_the_input, "peal_stream_send_many: the PEs or offsets"),
    ENDING("checked", two_threads_share_a_context, "PE 2: .*context 0 is used by two threads"),
};

int main(int argc, char **argv)
{
    return run_ending(endings, COUNT_OF(endings), argc, argv);
}
