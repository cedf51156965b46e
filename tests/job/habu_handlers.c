/* HABU's user-defined operations, and its contexts. */
#include "suites.h"

#include <habu.h>
#include <sched.h>
#include <shmem.h>

enum {
    WORDS = 37,
    NO_HANDLE = 255
};

static void add_local_argument(habu_mem_t memory, int64_t index, void *payload, void *local_args,
                               int context)
{
    (void)payload;
    CHECK_EQUAL(context, 0);
    ((int64_t *)habu_handle_to_pointer(memory))[index] += *(int64_t *)local_args;
}

static void local_args_may_change(void)
{
    int64_t words[2] = {0};
    int64_t amount = -1;
    habu_mem_t memory = habu_register_memory(words, 8, 2);
    habu_op_t op = habu_register_op(add_local_argument, 0, &amount);
    for (int round = 0; round < 2; round++) {
        amount = 100 * round + me + 1;
        habu_op(memory, round, pe_after(me, 1), op, NULL, 0);
        habu_barrier(0);
        CHECK_EQUAL(words[round], amount);
    }
    habu_unregister_op(op);
    habu_unregister_memory(memory);
}

static void handlers_wait_for_a_habu_call(void)
{
    int64_t word = 0;
    int64_t one = 1;
    habu_mem_t memory = habu_register_memory(&word, 8, 1);
    habu_op_t op = habu_register_op(add_local_argument, 0, &one);
    for (int pe = 1; me == 0 && pe < n_pes; pe++)
        habu_op(memory, 0, pe, op, NULL, 0);
    for (int i = 0; me == 0 && i < 10; i++) {
        habu_poll(0);
        sleep_microseconds(1000);
    }
    meet_without_a_collective();
    shmem_quiet();
    CHECK_EQUAL(word, 0);
    habu_barrier(0);
    CHECK_EQUAL(word, me != 0);
    habu_unregister_op(op);
    habu_unregister_memory(memory);
}

/* Linear probing: a key walks the global indices until it finds a free item. The items are not
 * words, and the payload's size is odd. */
enum {
    KEY_SIZE = 13,
    KEYS = 300,
    SLOTS = 320
};

typedef struct slot {
    unsigned char key[KEY_SIZE];
} slot;

static int64_t next_slot(int64_t index)
{
    return (index * n_pes + me + 1) % ((int64_t)SLOTS * n_pes);
}

static bool claim(habu_mem_t memory, int64_t index, const slot *key)
{
    slot *slots = habu_handle_to_pointer(memory);
    bool vacant = all_zero(&slots[index], KEY_SIZE);
    if (vacant)
        slots[index] = *key;
    return vacant;
}

static void insert(habu_mem_t memory, int64_t index, void *payload, void *local_args, int context)
{
    if (!claim(memory, index, payload))
        habu_op(memory, next_slot(index), HABU_CDPE, *(habu_op_t *)local_args, payload, context);
}

static void insert_and_reply(habu_mem_t return_memory, int64_t return_index, int return_pe,
                             habu_mem_t memory, int64_t index, void *payload, void *local_args,
                             int context)
{
    int64_t place = index * n_pes + me;
    if (claim(memory, index, payload))
        habu_op(return_memory, return_index, return_pe, HABU_PUT, &place, context);
    else
        habu_fop(return_memory, return_index, return_pe, memory, next_slot(index), HABU_CDPE,
                 *(habu_op_t *)local_args, payload, context);
}

static int64_t key_digest(const slot *key)
{
    uint32_t digest = 0;
    for (size_t i = 0; i < KEY_SIZE; i++)
        digest = digest * 131 + key->key[i];
    return digest;
}

/* Odd keys ask where they ended up, half of them by HABU_CDPE, and are read back from there. */
static void recursive_probing(void)
{
    slot slots[SLOTS] = {0};
    slot copies[KEYS] = {0};
    int64_t places[KEYS] = {0};
    habu_mem_t memory = habu_register_memory(slots, KEY_SIZE, SLOTS);
    habu_mem_t copy_memory = habu_register_memory(copies, KEY_SIZE, KEYS);
    habu_mem_t place_memory = habu_register_memory(places, 8, KEYS);
    habu_op_t op = NO_HANDLE;
    habu_op_t fop = NO_HANDLE;
    op = habu_register_op(insert, KEY_SIZE, &op);
    fop = habu_register_fop(insert_and_reply, KEY_SIZE, &fop);

    int64_t balance = 0;
    for (int64_t i = 0; i < KEYS; i++) {
        slot key;
        pattern_fill(&key, KEY_SIZE, (uint64_t)(i * n_pes + me), 0);
        balance += key_digest(&key);
        int64_t home = key_digest(&key) % ((int64_t)SLOTS * n_pes);
        if (i % 2 == 0)
            habu_op(memory, home, HABU_CDPE, op, &key, 0);
        else
            habu_fop(place_memory, i % 4 == 1 ? i : i * n_pes + me, i % 4 == 1 ? me : HABU_CDPE,
                     memory, home, HABU_CDPE, fop, &key, 0);
    }
    habu_barrier(0);
    for (size_t i = 0; i < SLOTS; i++)
        balance -= key_digest(&slots[i]);
    CHECK_EQUAL(sum_over_pes(balance), 0);

    for (int64_t i = 1; i < KEYS; i += 2)
        habu_getv(copy_memory, i, me, memory, places[i], HABU_CDPE, 1, 0);
    habu_barrier(0);
    for (int64_t i = 1; i < KEYS; i += 2)
        CHECK(pattern_matches(&copies[i], KEY_SIZE, (uint64_t)(i * n_pes + me), 0));
    habu_unregister_fop(fop);
    habu_unregister_op(op);
    habu_unregister_memory(place_memory);
    habu_unregister_memory(copy_memory);
    habu_unregister_memory(memory);
}

static void reply_with_local_argument(habu_mem_t return_memory, int64_t return_index, int return_pe,
                                      habu_mem_t memory, int64_t index, void *payload,
                                      void *local_args, int context)
{
    (void)memory, (void)index, (void)payload;
    habu_op(return_memory, return_index, return_pe, HABU_PUT, local_args, context);
}

/* habu_unregister_op releases both kinds, so the second round finds as many as the first. */
static void op_handles_run_out_and_come_back(void)
{
    int64_t words[NO_HANDLE] = {0};
    int64_t numbers[NO_HANDLE + 1];
    habu_op_t ops[NO_HANDLE + 1];
    habu_mem_t memory = habu_register_memory(words, 8, NO_HANDLE);
    int counts[2] = {0};
    for (int round = 0; round < 2; round++) {
        int count = 0;
        for (; count < NO_HANDLE; count++) {
            numbers[count] = 1000 * round + count + 1;
            ops[count] = count % 2
                             ? habu_register_fop(reply_with_local_argument, 0, &numbers[count])
                             : habu_register_op(add_local_argument, 0, &numbers[count]);
            if (ops[count] == NO_HANDLE)
                break;
        }
        CHECK(count >= 200 && count < NO_HANDLE);
        for (int i = 0; i < count; i++) {
            if (i % 2)
                habu_fop(memory, i, me, memory, 0, pe_after(me, 1), ops[i], NULL, 0);
            else
                habu_op(memory, i, pe_after(me, 1), ops[i], NULL, 0);
        }
        habu_barrier(0);
        for (int i = 0; i < count; i++) {
            CHECK_EQUAL(words[i], numbers[i]);
            words[i] = 0;
            habu_unregister_op(ops[i]);
        }
        counts[round] = count;
    }
    CHECK_EQUAL(counts[1], counts[0]);
    habu_unregister_memory(memory);
}

enum {
    ROUNDS = 100
};

typedef struct counting {
    habu_mem_t memory;
    habu_op_t op;
} counting;

static _Thread_local int own_context;

/* Loses counts unless one thread at a time has the word. */
static void count_slowly(habu_mem_t memory, int64_t index, void *payload, void *local_args,
                         int context)
{
    (void)local_args;
    CHECK_EQUAL(context, own_context);
    int64_t count = habu_local_reference(memory, index);
    if (count % 500 == 0)
        sched_yield();
    ((int64_t *)habu_handle_to_pointer(memory))[index] = count + 1;
    habu_op(memory, index, pe_after(me, 1), HABU_ADD, payload, context);
}

static void count_from_thread(int context, void *argument)
{
    const counting *self = argument;
    int64_t ten = 10;
    own_context = context;
    for (int64_t i = 0; i < (int64_t)ROUNDS * WORDS * n_pes; i++)
        habu_op(self->memory, i % ((int64_t)WORDS * n_pes), HABU_CDPE, self->op, &ten, context);
    habu_poll(context);
    habu_barrier(context);
}

static void handlers_need_no_locks(void)
{
    static const int counts[] = {4, 2, 3, 1};
    int64_t words[WORDS] = {0};
    int64_t expected = 0;
    counting self = {.memory = habu_register_memory(words, 8, WORDS)};
    self.op = habu_register_op(count_slowly, 8, NULL);
    for (size_t round = 0; round < COUNT_OF(counts); round++) {
        describe("%d threads", counts[round]);
        habu_set_num_contexts(counts[round]);
        CHECK_EQUAL(habu_get_num_contexts(), counts[round]);
        run_threads(counts[round], count_from_thread, &self);
        expected += (int64_t)11 * ROUNDS * n_pes * counts[round];
        for (size_t i = 0; i < WORDS; i++)
            CHECK_EQUAL(words[i], expected);
    }
    habu_unregister_op(self.op);
    habu_unregister_memory(self.memory);
}

/* Atomicity is off, so every word has one writer. */
static void put_own_words(int context, void *argument)
{
    for (int64_t i = context; i < WORDS; i += MAX_THREADS)
        habu_op(*(habu_mem_t *)argument, i, pe_after(me, 1), HABU_PUT, &i, context);
    habu_barrier(context);
}

static void unknown_length_from_threads(void)
{
    int64_t words[WORDS] = {-1};
    habu_set_num_contexts(MAX_THREADS);
    habu_mem_t memory = habu_register_memory(words, 8, 0);
    run_threads(MAX_THREADS, put_own_words, &memory);
    for (size_t i = 0; i < WORDS; i++)
        CHECK_EQUAL(words[i], i);
    habu_unregister_memory(memory);
    habu_set_num_contexts(1);
}

const test_case habu_handler_cases[] = {
    {"local_args_may_change", local_args_may_change},
    {"handlers_wait_for_a_habu_call", handlers_wait_for_a_habu_call},
    {"recursive_probing", recursive_probing},
    {"op_handles_run_out_and_come_back", op_handles_run_out_and_come_back},
    {0},
};

const test_case habu_thread_cases[] = {
    {"handlers_need_no_locks", handlers_need_no_locks},
    {"unknown_length_from_threads", unknown_length_from_threads},
    {0},
};
