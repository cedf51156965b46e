/* One table, with no job. Most cases use blocks of a few pages, so that it splits and merges often.
 */
#include "harness/unit.h"

#include "base/cpu.h"
#include "container/table_bucket.h"
#include "container/table_strip.h"

#define MAX_KEY 120
#define SMALL_BLOCK (64 * KIB)

typedef struct key {
    unsigned char before[KEY_BLOCK], bytes[MAX_KEY + KEY_SLACK];
    size_t size;
} key;

static struct table_pool pool;
static struct table table;

static void open_table(size_t key_size, size_t value_size, size_t block_size)
{
    pool = (struct table_pool){.block_size = block_size};
    table_init(&table, &pool, key_size, value_size, random_at(key_size, value_size));
}

static void close_table(void)
{
    table_release(&table);
    table_pool_release(&pool);
}

static key word_key(uint64_t word)
{
    key result = {.size = 8};
    key_store(result.bytes, hash_of_word(word));
    return result;
}

static unsigned char *insert(struct table *target, key one)
{
    return table_insert(target, one.bytes, one.size, &(bool){false});
}

TEST(a_key_comes_back_from_its_hash)
{
    for (size_t size = 0; size <= MAX_KEY; size++) {
        for (uint64_t trial = 0; trial < 20; trial++) {
            key plain, again, hashed;
            pattern_fill(&plain, sizeof plain, trial, 0);
            pattern_fill(&again, sizeof again, trial + 100, 0);
            memcpy(again.bytes, plain.bytes, size);
            uint64_t hash = hash_of_key(plain.bytes, size);
            assert_int_equal(hash, hash_of_key(again.bytes, size));
            if (size == 8)
                assert_int_equal(hash, hash_of_word(key_load(plain.bytes)));
            hashed = again;
            key_write_hashed(hashed.bytes, plain.bytes, size, hash);
            assert_int_equal(key_read_hash(hashed.bytes, size), hash);
            key_restore(hashed.bytes, size, hash);
            assert_ok(memcmp(hashed.bytes, plain.bytes, size));
        }
    }
}

TEST(every_byte_of_a_tail_counts)
{
    for (size_t size = KEY_HEAD; size <= MAX_KEY; size++) {
        key a = {0}, b;
        memset(&b, 0xff, sizeof b);
        memset(b.bytes + KEY_HEAD, 0, size - KEY_HEAD);
        assert_true(key_tails_equal(a.bytes + KEY_HEAD, b.bytes + KEY_HEAD, size - KEY_HEAD));
        for (size_t i = KEY_HEAD; i < size; i++) {
            b = a;
            b.bytes[i] = 0x80;
            assert_false(key_tails_equal(a.bytes + KEY_HEAD, b.bytes + KEY_HEAD, size - KEY_HEAD));
            assert_int_not_equal(hash_of_key(a.bytes, size), hash_of_key(b.bytes, size));
        }
    }
}

/* A hashed key. If there is a tail, several keys share each hash, the hash 0 included. */
static key numbered_key(size_t number)
{
    key result = {.size = table.key_size == TABLE_INDIRECT ? 12 + number % 100 : table.key_size};
    size_t head = key_head_size(result.size), sharing = result.size > KEY_HEAD ? 5 : 1;
    key_store(result.bytes, number / sharing * KEY_FIRST & UINT64_MAX >> key_head_shift(head));
    if (result.size > KEY_HEAD)
        result.bytes[result.size - 1] = (unsigned char)(number % sharing);
    return result;
}

typedef struct model {
    size_t n_keys, count;
    uint64_t *stamps; /* 0 for an absent key, or the stream of its value's bytes */
} model;

static void check_value(const model *self, size_t number, const unsigned char *value)
{
    assert_int_equal(value != NULL, self->stamps[number] != 0);
    assert_true(!value || pattern_matches(value, table.layout.value_size, self->stamps[number], 0));
}

static void put(model *self, size_t number, unsigned char *value, bool is_new, uint64_t stamp)
{
    assert_non_null(value);
    check_value(self, number, is_new ? NULL : value);
    self->count += is_new;
    pattern_fill(value, table.layout.value_size, self->stamps[number] = stamp | 1, 0);
}

static void run_strip(model *self, uint64_t *seed)
{
    static key keys[200];
    static struct key_strip strip;
    size_t numbers[COUNT_OF(keys)];
    const struct table_set set = {(struct table *[]){&table}, 0,
                                  random_next(seed) % 2 && cpu_has(CPU_AVX2)};
    strip.base = keys[0].bytes;
    strip.key_size = table.key_size;
    strip.stride = table.key_size == TABLE_INDIRECT ? 0 : sizeof(key);
    strip.count = 1 + random_next(seed) % COUNT_OF(keys);
    for (size_t i = 0; i < strip.count; i++) {
        numbers[i] = i && random_next(seed) % 4 == 0 ? numbers[random_next(seed) % i]
                                                     : random_next(seed) % self->n_keys;
        keys[i] = numbered_key(numbers[i]);
        strip.offsets[i] = (uint16_t)(keys[i].bytes - strip.base);
        strip.sizes[i] = (uint16_t)keys[i].size;
    }
    table_find_strip(set, &strip);
    for (size_t i = 0; i < strip.count; i++)
        check_value(self, numbers[i], strip.values[i]);
    bool has_left_over = table_insert_strip(set, &strip);
    for (size_t i = 0; i < strip.count; i++)
        if (strip.values[i])
            put(self, numbers[i], strip.values[i], strip.is_new[i], random_next(seed));
    for (size_t i = 0; i < strip.count; i++) {
        if (strip.values[i])
            continue;
        assert_true(has_left_over);
        unsigned char *value = table_insert(&table, keys[i].bytes, keys[i].size, &strip.is_new[i]);
        put(self, numbers[i], value, strip.is_new[i], random_next(seed));
    }
}

static void erase(model *self, size_t number)
{
    key one = numbered_key(number);
    check_value(self, number, table_find(&table, one.bytes, one.size));
    table_erase(&table, one.bytes, one.size);
    assert_null(table_find(&table, one.bytes, one.size));
    self->count -= self->stamps[number] != 0;
    self->stamps[number] = 0;
}

static void find_visited(const struct table_entry *entry, void *argument)
{
    key one = {.size = entry->key_size};
    size_t head = key_head_size(one.size);
    key_store(one.bytes, entry->hash >> key_head_shift(head));
    memcpy(one.bytes + KEY_HEAD, entry->tail, one.size - head);
    assert_ptr_equal(table_find(&table, one.bytes, one.size), entry->value);
    ++*(size_t *)argument;
}

static void grow_and_shrink(size_t key_size, size_t value_size)
{
    open_table(key_size, value_size, SMALL_BLOCK);
    size_t most = 12 * SMALL_BLOCK / table.layout.bucket_size;
    model self = {.n_keys = key_size < 3 ? size_min(most, (size_t)1 << 8 * key_size) : most};
    self.stamps = zeroed(self.n_keys, sizeof *self.stamps);
    uint64_t seed = table.salt;
    /* Each phase has its own number of erasures to a strip. */
    const size_t erasures[] = {10, 600, 40};
    for (size_t phase = 0; phase < COUNT_OF(erasures); phase++) {
        for (size_t step = 0; step < 1 + self.n_keys / (phase == 1 ? 200 : 50); step++) {
            run_strip(&self, &seed);
            for (size_t i = 0; i < erasures[phase]; i++)
                erase(&self, random_next(&seed) % self.n_keys);
        }
        size_t visited = 0;
        table_visit(&table, find_visited, &visited);
        assert_int_equal(visited, self.count);
        assert_int_equal(table_count(&table), self.count);
        assert_true(phase || key_size < 3 || table.n_subtables > 1);
    }
    for (size_t number = 0; number < self.n_keys; number++)
        erase(&self, number);
    assert_int_equal(table_count(&table) + pool.n_blocks, 0);
    free(self.stamps);
    close_table();
}

TEST(random_operations_match_a_model)
{
    static const size_t shapes[][2] = {{8, 8},
                                       {8, 4},
                                       {8, 0},
                                       {8, 24},
                                       {0, 8},
                                       {1, 0},
                                       {2, 8},
                                       {5, 3},
                                       {7, 8},
                                       {9, 0},
                                       {16, 8},
                                       {25, 4},
                                       {48, 8},
                                       {MAX_KEY, 0},
                                       {12, 200},
                                       {TABLE_INDIRECT, 8},
                                       {TABLE_INDIRECT, 100}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        grow_and_shrink(shapes[i][0], shapes[i][1]);
}

static size_t table_bytes(void)
{
    return table.n_subtables * (SUBTABLE_MARGIN + table.n_buckets * table.layout.bucket_size);
}

TEST(memory_is_at_most_twice_the_entries_at_every_size)
{
    open_table(8, 8, SMALL_BLOCK);
    for (uint64_t count = 1; count <= 700000; count++) {
        assert_non_null(insert(&table, word_key(count)));
        size_t slack = table.n_subtables == 1 ? 256 : table.n_subtables < 16 ? SMALL_BLOCK / 2 : 0;
        assert_true(table_bytes() <= 2 * 16 * count + slack);
    }
    close_table();
}

TEST(a_hint_saves_growth_and_wastes_no_memory)
{
    for (uint64_t count = 10; count < 400000; count = count * 7 / 2) {
        open_table(8, 8, table_block_size(8, 8));
        table_reserve(&table, count);
        size_t reserved = table_bytes();
        assert_true(reserved <= 2 * 16 * count + pool.block_size / 2);
        for (uint64_t i = 0; i < count; i++)
            assert_non_null(insert(&table, word_key(i)));
        assert_true(table_bytes() <= reserved + (count > 100000 ? pool.block_size : 0));
        close_table();
    }
}

/* Inserts a key, and returns how many buckets past its home it lies. */
static size_t insert_displaced(struct table *target, key one)
{
    uint64_t code = key_load(one.bytes) * target->salt;
    unsigned char *value = insert(target, one);
    size_t bucket = (size_t)(value - table_subtable_of(target, code)->buckets) / CACHE_LINE;
    return (bucket + target->n_buckets - code_home(code, target->n_buckets)) % target->n_buckets;
}

static struct table copy;

static void copy_entry(const struct table_entry *entry, void *displacement)
{
    key one = {.size = 8};
    key_store(one.bytes, entry->hash);
    *(size_t *)displacement += insert_displaced(&copy, one);
}

/* Random keys lie 0.75 buckets from home when they are inserted. */
TEST(patterned_keys_spread_like_random_ones)
{
    const uint64_t count = 40000, strides[] = {1,           1 << 12,           UINT64_C(1) << 32,
                                               0x100000001, UINT64_C(1) << 48, 1000000000,
                                               UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        open_table(8, 8, SMALL_BLOCK);
        size_t displacement = 0, owned[7] = {0};
        for (uint64_t number = 0; number < count; number++) {
            displacement += insert_displaced(&table, word_key(number * strides[i]));
            owned[multiply_high(hash_of_word(number * strides[i]), COUNT_OF(owned))]++;
        }
        assert_in_range(displacement, 0, count);
        for (size_t pe = 0; pe < COUNT_OF(owned); pe++)
            assert_in_range(owned[pe], count / 7 * 19 / 20, count / 7 * 21 / 20);

        table_init(&copy, &pool, 8, 8, random_at(i, 1));
        displacement = 0;
        table_drain(&table, copy_entry, &displacement);
        assert_in_range(displacement, 0, count);
        assert_int_equal(table_count(&copy), count);
        assert_int_equal(pool.n_blocks, copy.n_subtables);
        table_release(&copy);
        close_table();
    }
}

TEST(keys_with_one_hash_are_refused_when_they_fill_a_subtable)
{
    open_table(MAX_KEY, 0, SMALL_BLOCK);
    key one = {.bytes = {1}, .size = MAX_KEY};
    uint64_t count = 0;
    while (count < 10000 && insert(&table, one))
        key_store(one.bytes + KEY_HEAD, ++count);
    assert_int_equal(count, table_limit(table.n_buckets));
    assert_int_equal(table_count(&table), count);
    assert_int_equal(pool.n_blocks, 1);
    close_table();
}

static int compare_words(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* The tables here have no buckets. */
TEST(more_than_2_to_the_32_entries)
{
    struct table vast = {.n_buckets = 4095, .n_subtables = 1 << 20};
    vast.subtables = zeroed(vast.n_subtables, sizeof *vast.subtables);
    assert_int_equal(table_count(&vast), UINT64_C(13308) << 20);
    free(vast.subtables);

    /* Keys of one owner among 2^20, over 2^41 buckets. With 32 bits of hash, 10 pairs would meet.
     */
    const size_t count = 300000;
    uint64_t *places = zeroed(count, sizeof *places);
    for (size_t i = 0; i < count; i++) {
        uint64_t code = (hash_of_word((uint64_t)i << 20) >> 20) * (random_at(5, 0) | 1);
        assert_true(code_position(code) >> POSITION_BITS == 0);
        places[i] = (code_position(code) >> (POSITION_BITS - 29)) * 4095 + code_home(code, 4095);
    }
    qsort(places, count, sizeof *places, compare_words);
    for (size_t i = 1; i < count; i++)
        assert_int_not_equal(places[i - 1], places[i]);
    assert_int_equal(code_position(UINT64_MAX) >> (POSITION_BITS - 29), (1 << 29) - 1);
    free(places);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_comes_back_from_its_hash),
        cmocka_unit_test(every_byte_of_a_tail_counts),
        cmocka_unit_test(random_operations_match_a_model),
        cmocka_unit_test(memory_is_at_most_twice_the_entries_at_every_size),
        cmocka_unit_test(a_hint_saves_growth_and_wastes_no_memory),
        cmocka_unit_test(patterned_keys_spread_like_random_ones),
        cmocka_unit_test(keys_with_one_hash_are_refused_when_they_fill_a_subtable),
        cmocka_unit_test(more_than_2_to_the_32_entries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
