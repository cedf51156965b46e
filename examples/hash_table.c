/* A distributed hash table with linear probing. Handlers run where a slot lives, one at a time, so
 * they need no locks; a request that finds another key there is passed on to the next slot.
 *
 *     pealcc hash_table.c -o hash_table && pealrun -n 4 ./hash_table */
#include <peal.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    KEYS_PER_PE = 10000,
    SLOTS_PER_PE = 2 * KEYS_PER_PE,
    NOT_FOUND = -1
};

typedef struct entry {
    uint64_t key; /* 0 in an empty slot */
    int64_t value;
} entry;

static peal_array table;
static peal_handler insert, look_up;

static void require(peal_status status)
{
    if (status != PEAL_OK) {
        fprintf(stderr, "hash_table: %s\n", peal_status_string(status));
        exit(EXIT_FAILURE);
    }
}

static peal_place home_of(uint64_t key)
{
    uint64_t hash = key * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9U >> 32;
    return peal_at(table, PEAL_GLOBAL, hash % (SLOTS_PER_PE * (uint64_t)peal_n_pes()));
}

/* The following slot on this PE, or the first of the next PE. */
static peal_place after(peal_place slot)
{
    if (slot.index + 1 < SLOTS_PER_PE)
        return peal_at(table, slot.pe, slot.index + 1);
    return peal_at(table, (slot.pe + 1) % peal_n_pes(), 0);
}

static void on_insert(const peal_call *call)
{
    entry *slot = call->element;
    const entry *wanted = call->payload;
    if (slot->key == 0 || slot->key == wanted->key)
        *slot = *wanted;
    else
        require(
            peal_invoke(call->context, after(call->target), insert, wanted, sizeof *wanted, NULL));
}

/* Whichever slot ends the search answers the original caller directly. */
static void on_look_up(const peal_call *call)
{
    const entry *slot = call->element;
    const uint64_t *key = call->payload;
    const int64_t not_found = NOT_FOUND;
    if (slot->key == *key)
        require(peal_reply(call, &slot->value));
    else if (slot->key == 0)
        require(peal_reply(call, &not_found));
    else
        require(peal_invoke(call->context, after(call->target), look_up, key, sizeof *key,
                            &call->reply));
}

int main(void)
{
    require(peal_init());
    int me = peal_my_pe();

    static entry slots[SLOTS_PER_PE];
    peal_array_options slot_options = {
        .size = sizeof slot_options, .type = PEAL_BYTES, .item_size = sizeof(entry)};
    require(peal_array_register(slots, SLOTS_PER_PE, &slot_options, &table));
    require(peal_handler_register(on_insert, sizeof(entry), NULL, &insert));
    require(peal_handler_register(on_look_up, sizeof(uint64_t), NULL, &look_up));

    /* Replies land in an array too. */
    static int64_t values[KEYS_PER_PE];
    peal_array_options value_options = {.size = sizeof value_options, .type = PEAL_INT64};
    peal_array answers;
    require(peal_array_register(values, KEYS_PER_PE, &value_options, &answers));

    /* Each PE has a range of keys, and maps the even ones to their squares. */
    uint64_t first = 2 + (uint64_t)me * KEYS_PER_PE;
    for (uint64_t key = first; key < first + KEYS_PER_PE; key += 2) {
        entry item = {key, (int64_t)(key * key)};
        require(peal_invoke(0, home_of(key), insert, &item, sizeof item, NULL));
    }
    require(peal_context_barrier(0)); /* every insert has run, however far it had to probe */

    for (uint64_t key = first; key < first + KEYS_PER_PE; key++) {
        peal_place answer = peal_at(answers, me, key - first);
        require(peal_invoke(0, home_of(key), look_up, &key, sizeof key, &answer));
    }
    require(peal_context_barrier(0)); /* every reply has landed */

    int wrong = 0;
    for (uint64_t key = first; key < first + KEYS_PER_PE; key++)
        wrong += values[key - first] != (key % 2 ? NOT_FOUND : (int64_t)(key * key));
    printf("PE %d: %d look-ups, %d wrong\n", me, KEYS_PER_PE, wrong);

    require(peal_finalize()); /* releases the arrays and the handlers */
    return wrong != 0;
}
