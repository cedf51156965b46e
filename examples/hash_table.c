/* A distributed hash table: the PEs fill it together, and any of them can look up any key.
 *
 *     pealcc hash_table.c -o hash_table && pealrun -n 4 ./hash_table */
#include <peal.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    KEYS = 10000
};

static void require(peal_status status)
{
    if (status != PEAL_OK) {
        fprintf(stderr, "hash_table: %s\n", peal_status_string(status));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    require(peal_init());
    uint64_t me = (uint64_t)peal_my_pe(), n_pes = (uint64_t)peal_n_pes(), size;
    peal_map squares;
    peal_map_options options = {.size = sizeof options, .value_type = PEAL_UINT64};
    require(peal_map_create(&options, &squares));

    /* The PEs take turns to map the even keys, 0 among them, to their squares. */
    for (uint64_t key = 2 * me; key < KEYS; key += 2 * n_pes) {
        uint64_t square = key * key;
        require(peal_map_update(0, squares, PEAL_MAP_PUT, &key, sizeof key, &square));
    }
    require(peal_map_size(squares, &size)); /* every insert has run */

    static uint64_t keys[KEYS], values[KEYS];
    static uint8_t found[KEYS];
    for (uint64_t key = 0; key < KEYS; key++)
        keys[key] = key;
    require(peal_map_find_many(0, squares, keys, NULL, KEYS, values, found));
    require(peal_barrier()); /* every answer has come */

    int wrong = size != KEYS / 2;
    for (uint64_t key = 0; key < KEYS; key++)
        wrong += key % 2 ? found[key] : !found[key] || values[key] != key * key;
    printf("PE %d: %d look-ups, %d wrong\n", peal_my_pe(), KEYS, wrong);
    require(peal_finalize()); /* releases the map */
    return wrong != 0;
}
