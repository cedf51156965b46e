/* Each byte has one owner, however it is reached. A handler is told its context. The owner of a
 * built-in operation shows when one thread polls the contexts in turn: its poll changes the word.
 */
#include "suites.h"

#include <habu.h>
#include <string.h>

#define SIZE ((size_t)120000)
#define NOBODY 0xff

static _Alignas(64) unsigned char memory[SIZE];
static unsigned char owners[SIZE];
static int contexts;

static void note_owner(const void *start, size_t size, int context)
{
    size_t first = (size_t)((const unsigned char *)start - memory);
    for (size_t byte = first; byte < first + size; byte++) {
        if (owners[byte] != NOBODY)
            CHECK_EQUAL(context, owners[byte]);
        owners[byte] = (unsigned char)context;
    }
}

static void forget_owners(void)
{
    memset(owners, NOBODY, sizeof owners);
}

static bool is_divided(size_t start, size_t size)
{
    return memchr(owners + start, 0, size) && memchr(owners + start, 1, size);
}

/* After increments through context 0 of `count` words that were zero. */
static void watch_words(unsigned char *words, size_t count, size_t size)
{
    for (size_t seen = 0; seen < count;) {
        for (int context = 0; context < contexts; context++) {
            CHECK(peal_context_poll(context) >= 0);
            for (unsigned char *word = words; word < words + count * size; word += size) {
                if (all_zero(word, size))
                    continue;
                note_owner(word, size, context);
                memset(word, 0, size);
                seen++;
            }
        }
    }
}

static void note_habu_item(habu_mem_t of, int64_t index, void *payload, void *user, int context)
{
    (void)payload, (void)user;
    size_t size = (size_t)habu_sizeof_item(of);
    note_owner(memory + (size_t)index * size, size, context);
}

static const size_t item_sizes[] = {4, 8, 12, 16, 24};

static void by_item_and_by_word(void)
{
    habu_op_t note = habu_register_op(note_habu_item, 0, NULL);
    for (contexts = 2; contexts <= MAX_THREADS; contexts++) {
        habu_set_num_contexts(contexts);
        for (size_t i = 0; i < 2 * COUNT_OF(item_sizes); i++) {
            bool known = i % 2;
            size_t size = item_sizes[i / 2], items = known ? 1003 : SIZE / 24;
            describe("%d contexts, items of %zu, length known: %d", contexts, size, known);
            habu_mem_t of = habu_register_memory(memory, (int)size, known ? (int64_t)items : 0);
            forget_owners();
            for (size_t word = 0; word < items * size / 8; word++)
                habu_op(of, (int64_t)word, me, HABU_INC, NULL, 0);
            watch_words(memory, items * size / 8, 8);
            for (size_t item = 0; item < items; item++)
                habu_op(of, (int64_t)item, pe_after(me, 1), note, NULL, 0);
            CHECK_OK(peal_barrier());
            CHECK(is_divided(0, items * size) && !memchr(owners, NOBODY, items * size));
            habu_unregister_memory(of);
        }
    }
    habu_unregister_op(note);
}

typedef struct view {
    size_t start, count;
    peal_type type;
    size_t item_size;
} view;

static void note_item(const peal_call *call)
{
    note_owner(call->element, *(const size_t *)call->payload, call->context);
}

static void visit(view of, peal_array array, peal_handler note)
{
    static uint64_t indices[SIZE / 4];
    for (uint64_t i = 0; i < of.count; i++)
        CHECK_OK(peal_global_index(peal_at(array, me, i), &indices[i]));
    if (of.type != PEAL_BYTES) {
        CHECK_OK(peal_update_many(0, array, indices, of.count, PEAL_INC, NULL));
        watch_words(memory + of.start, of.count, of.item_size);
    }
    for (uint64_t i = 0; i < of.count; i++)
        CHECK_OK(peal_invoke(0, peal_at(array, pe_after(me, 1), i), note, &of.item_size,
                             sizeof of.item_size, NULL));
    CHECK_OK(peal_barrier());
}

static void check_views(const view views[3], peal_handler note)
{
    static const view apart = {100000, 499, PEAL_INT64, 8};
    peal_array handles[4];
    for (size_t i = 0; i < 4; i++) {
        view of = i < 3 ? views[i] : apart;
        handles[i] = array_of(memory + of.start, of.count, of.type, i % 2, of.item_size);
    }
    /* Owners are worked out both as arrays come and as the number of contexts changes. */
    for (int round = 0; round < 2; round++) {
        if (round)
            CHECK_OK(peal_contexts_set(contexts = contexts == 2 ? 3 : 2));
        forget_owners();
        for (size_t i = 0; i < 4; i++)
            visit(i < 3 ? views[i] : apart, handles[i], note);
        CHECK(is_divided(apart.start, apart.count * apart.item_size));
    }
    for (size_t i = 1; i < 4; i++)
        CHECK_OK(peal_array_unregister(handles[i]));
    forget_owners();
    visit(views[0], handles[0], note);
    CHECK(is_divided(views[0].start, views[0].count * views[0].item_size));
    CHECK_OK(peal_array_unregister(handles[0]));
}

static void through_overlapping_arrays(void)
{
    /* In the last set, the first two differ only on PE 0, and the third meets them elsewhere. */
    const view sets[][3] = {
        {{0, 1000, PEAL_INT64, 8}, {0, 1000, PEAL_UINT64, 8}, {0, 2000, PEAL_INT32, 4}},
        {{0, 1000, PEAL_INT64, 8}, {0, 700, PEAL_INT64, 8}, {0, 0, PEAL_INT64, 8}},
        {{0, 1000, PEAL_INT64, 8}, {7992, 1000, PEAL_INT64, 8}, {7992, 1000, PEAL_INT64, 8}},
        {{0, 1001, PEAL_INT64, 8}, {0, 2002, PEAL_INT32, 4}, {0, 667, PEAL_BYTES, 12}},
        {{800, 600, PEAL_INT32, 4}, {0, 500, PEAL_BYTES, 24}, {11000, 400, PEAL_UINT64, 8}},
        {{0, 1000, PEAL_INT64, 8},
         {me == 0 ? 80 : 40000, 1000, PEAL_INT64, 8},
         {me == 0 ? 20000 : 0, 1000, PEAL_INT64, 8}},
    };
    peal_handler note = handler_of(note_item, sizeof(size_t), NULL);
    CHECK_OK(peal_contexts_set(contexts = 2));
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        describe("set %zu", i);
        check_views(sets[i], note);
    }
    CHECK_OK(peal_handler_unregister(note));
}

/* Slices of one array, first alone and then with the whole, which takes them all to context 0. */
static void among_hundreds_of_arrays(void)
{
    enum {
        SLICES = 600,
        SLICE = 64
    };
    static peal_array slices[SLICES];
    const view whole = {0, SLICES * SLICE, PEAL_BYTES, 1};
    peal_handler note = handler_of(note_item, sizeof(size_t), NULL);
    peal_array all = 0;
    CHECK_OK(peal_contexts_set(contexts = 2));
    for (size_t i = 0; i < SLICES; i++)
        slices[i] = array_of(memory + i * SLICE, 2 + i % 7, PEAL_BYTES, PEAL_BLOCK, 8);
    for (size_t round = 0, left = SLICES; round < 3; round++) {
        if (round == 1)
            all = array_of(memory, whole.count, whole.type, PEAL_BLOCK, whole.item_size);
        if (round == 2)
            CHECK_OK(peal_array_unregister(all));
        while (round == 2 && left > SLICES - 2) /* with so many, one removal is not enough */
            CHECK_OK(peal_array_unregister(slices[--left]));
        forget_owners();
        for (size_t i = 0; i < left; i += 13) {
            view slice = {i * SLICE, 2 + i % 7, PEAL_BYTES, 8};
            visit(slice, slices[i], note);
            CHECK_EQUAL(is_divided(slice.start, SLICE), round != 1);
        }
        while (round == 2 && left)
            CHECK_OK(peal_array_unregister(slices[--left]));
    }
    CHECK_OK(peal_handler_unregister(note));
}

static void note_index(habu_mem_t of, int64_t index, void *payload, void *user, int context)
{
    (void)of, (void)payload, (void)user;
    note_owner(memory + index, 1, context);
}

static void note_indices(habu_mem_t of, size_t count, habu_op_t note)
{
    for (size_t index = 0; index < count; index++)
        habu_op(of, (int64_t)index, me, note, NULL, 0);
    CHECK_OK(peal_barrier());
    CHECK(!memchr(owners, NOBODY, count));
}

/* Whatever their items, and even if a third array overlaps only one of them. */
static void arrays_of_one_length_are_divided_alike(void)
{
    enum {
        LENGTH = 1002
    };
    habu_op_t note = habu_register_op(note_index, 0, NULL);
    habu_set_num_contexts(2);
    habu_mem_t wide = habu_register_memory(memory, 8, LENGTH);
    habu_mem_t narrow = habu_register_memory(memory + SIZE / 2, 4, LENGTH), view = 0;
    for (int overlapped = 0; overlapped < 2; overlapped++) {
        if (overlapped)
            view = habu_register_memory(memory + 80, 8, 10);
        forget_owners();
        note_indices(wide, LENGTH, note);
        note_indices(narrow, LENGTH, note);
        CHECK_EQUAL(is_divided(0, LENGTH), !overlapped);
    }
    habu_unregister_memory(view);
    habu_unregister_memory(narrow);
    habu_unregister_memory(wide);
    habu_unregister_op(note);
}

/* Nor does memory with no base overlap anything, a block that is freed included. */
static void unknown_lengths_do_not_overlap(void)
{
    habu_op_t note = habu_register_op(note_index, 0, NULL);
    habu_set_num_contexts(2);
    habu_mem_t all[] = {habu_register_memory(memory, 8, 0),
                        habu_register_memory(memory + SIZE / 2, 8, 0),
                        habu_register_memory(me ? NULL : memory + SIZE - 8, 8, me ? 0 : 1)};
    CHECK_OK(peal_free(symmetric(64)));
    for (size_t i = 0; i < 2; i++) {
        forget_owners();
        note_indices(all[i], SIZE / 2 / 8 - 1, note);
        CHECK(is_divided(0, SIZE / 2 / 8 - 1));
    }
    memset(memory, 0, SIZE);
    habu_op(all[2], 0, 0, HABU_INC, NULL, 0);
    CHECK_OK(peal_barrier());
    CHECK_EQUAL(memory[SIZE - 8], me ? 0 : n_pes);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        habu_unregister_memory(all[i]);
    habu_unregister_op(note);
}

enum {
    RACED_ITEMS = 402,
    RACE_ROUNDS = 10
};

typedef struct race {
    habu_mem_t items, shifted;
    habu_op_t bump;
    size_t size;
} race;

static void bump_first_word(habu_mem_t of, int64_t index, void *payload, void *user, int context)
{
    (void)payload, (void)user, (void)context;
    ((int64_t *)habu_handle_to_pointer(of))[index * habu_sizeof_item(of) / 8]++;
}

/* Without `shifted`, the third way is the second again. */
static void bump_three_ways(int context, void *argument)
{
    const race *self = argument;
    for (int i = 0; i < RACE_ROUNDS * RACED_ITEMS; i++) {
        int64_t item = i % RACED_ITEMS, word = item * (int64_t)self->size / 8;
        int pe = pe_after(me, i / RACED_ITEMS);
        habu_op(self->items, item, pe, self->bump, NULL, context);
        habu_op(self->items, word, pe, HABU_INC, NULL, context);
        habu_op(self->shifted, word + (self->shifted != self->items), pe, HABU_INC, NULL, context);
    }
    habu_barrier(context);
}

static void threads_lose_nothing(void)
{
    static int64_t words[1 + 3 * RACED_ITEMS];
    race self = {.bump = habu_register_op(bump_first_word, 0, NULL)};
    habu_set_num_contexts(contexts = 3);
    for (size_t i = 0; i < 2 * COUNT_OF(item_sizes); i++) {
        self.size = item_sizes[i / 2];
        describe("items of %zu, overlapped: %zu", self.size, i % 2);
        self.items = habu_register_memory(words + 1, (int)self.size, RACED_ITEMS);
        self.shifted = i % 2 ? habu_register_memory(words, 8, COUNT_OF(words)) : self.items;
        run_threads(contexts, bump_three_ways, &self);
        for (size_t item = 0; item < RACED_ITEMS; item++)
            words[1 + item * self.size / 8] -= 3 * RACE_ROUNDS * contexts;
        CHECK(all_zero(words, sizeof words));
        if (i % 2)
            habu_unregister_memory(self.shifted);
        habu_unregister_memory(self.items);
    }
    habu_unregister_op(self.bump);
}

const test_case owner_cases[] = {
    {"by_item_and_by_word", by_item_and_by_word},
    {"through_overlapping_arrays", through_overlapping_arrays},
    {"among_hundreds_of_arrays", among_hundreds_of_arrays},
    {"arrays_of_one_length_are_divided_alike", arrays_of_one_length_are_divided_alike},
    {"unknown_lengths_do_not_overlap", unknown_lengths_do_not_overlap},
    {0},
};

const test_case owner_thread_cases[] = {{"threads_lose_nothing", threads_lose_nothing}, {0}};
