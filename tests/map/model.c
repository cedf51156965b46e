#include "model.h"

#include <stdlib.h>
#include <string.h>

#define ZERO_STRINGS 70 /* the first strings are all zeros, and differ only in length */

static size_t draw_length(const model *self, size_t number)
{
    if (self->key_size != PEAL_VARIABLE_SIZE)
        return self->key_size;
    if (number <= ZERO_STRINGS)
        return number < ZERO_STRINGS ? number : PEAL_MAX_KEY;
    return 3 + random_at(self->seed, number) % (self->max_length - 2);
}

/* Keys differ only in three bytes, which lie anywhere. The others are all zeros or all ones. */
static void write_key(const model *self, size_t number, unsigned char *key, size_t size)
{
    bool is_zeros = self->key_size == PEAL_VARIABLE_SIZE && number < ZERO_STRINGS;
    memset(key, self->seed % 2 && !is_zeros ? 0xff : 0, size);
    size_t width = size < 3 ? size : 3, first = self->seed / 2 % (size - width + 1);
    for (size_t i = 0; i < width && !is_zeros; i++)
        key[first + i] ^= (unsigned char)(number >> 8 * i);
}

void model_open(model *self)
{
    if (self->key_size < 3 && self->n_keys > (size_t)1 << 8 * self->key_size)
        self->n_keys = (size_t)1 << 8 * self->key_size;
    self->offsets = zeroed(self->n_keys + 1, sizeof *self->offsets);
    for (size_t i = 0; i < self->n_keys; i++)
        self->offsets[i + 1] = self->offsets[i] + draw_length(self, i);
    self->keys = zeroed(self->offsets[self->n_keys] + 1, 1);
    for (size_t i = 0; i < self->n_keys; i++)
        write_key(self, i, self->keys + self->offsets[i], model_key_size(self, i));
    self->values = zeroed(self->n_keys * self->value_size + 1, 1);
    self->is_present = zeroed(self->n_keys, sizeof(bool));
}

void model_close(model *self)
{
    free(self->offsets);
    free(self->keys);
    free(self->values);
    free(self->is_present);
}

size_t model_key_size(const model *self, size_t number)
{
    return self->offsets[number + 1] - self->offsets[number];
}

/* Holds any value of any type exactly. */
typedef __int128 wide;

typedef union number {
    uint64_t u64;
    int64_t i64;
    uint32_t u32;
    int32_t i32;
    double f64;
    float f32;
} number_bits;

static wide load(const model *self, const void *value)
{
    number_bits bits = {0};
    memcpy(&bits, value, self->value_size);
    switch (self->value_type) {
    case PEAL_INT32:
        return bits.i32;
    case PEAL_INT64:
        return bits.i64;
    case PEAL_DOUBLE:
        return (int64_t)bits.f64;
    case PEAL_FLOAT:
        return (int64_t)bits.f32;
    default:
        return bits.u64;
    }
}

static void store(const model *self, void *value, wide number)
{
    number_bits bits = {(uint64_t)number};
    if (self->value_type == PEAL_DOUBLE)
        bits.f64 = (double)(int64_t)number;
    else if (self->value_type == PEAL_FLOAT)
        bits.f32 = (float)(int64_t)number;
    memcpy(value, &bits, self->value_size);
}

void model_draw_value(const model *self, uint64_t bits, unsigned char *value)
{
    bool is_small = self->value_type >= PEAL_DOUBLE || bits % 2;
    if (self->value_type == PEAL_BYTES)
        pattern_fill(value, self->value_size, bits, 0);
    else
        store(self, value, is_small ? (wide)(bits % 101) - 50 : (wide)bits);
}

static void add_bytes(unsigned char *value, const unsigned char *operand, size_t size)
{
    for (size_t i = 0; i < size; i++)
        value[i] += operand[i];
}

void model_combine(void *value, const void *operand, void *user)
{
    const model *self = user;
    CHECK(self->value_size % 8 || ((uintptr_t)value | (uintptr_t)operand) % 8 == 0);
    add_bytes(value, operand, self->value_size);
}

void model_update(model *self, peal_map_op op, size_t number, const unsigned char *operand)
{
    unsigned char *value = self->values + number * self->value_size;
    bool was_present = self->is_present[number];
    self->is_present[number] = op != PEAL_MAP_ERASE;
    if (op == PEAL_MAP_ERASE || (op == PEAL_MAP_PUT_IF_ABSENT && was_present))
        return;
    if (op == PEAL_MAP_INC)
        store(self, value, was_present ? load(self, value) + 1 : 1);
    else if (op == PEAL_MAP_ADD && was_present)
        store(self, value, load(self, value) + load(self, operand));
    else if (op == PEAL_MAP_COMBINE && was_present)
        add_bytes(value, operand, self->value_size);
    else if (op == PEAL_MAP_PUT || !was_present ||
             (op == PEAL_MAP_MIN ? load(self, operand) < load(self, value)
                                 : load(self, operand) > load(self, value)))
        memcpy(value, operand, self->value_size);
}

static uint64_t digest(uint64_t sum, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U + 1;
    return random_at(sum, size);
}

static peal_map_entry entry_of(const model *self, size_t number)
{
    return (peal_map_entry){self->keys + self->offsets[number], model_key_size(self, number),
                            self->values + number * self->value_size};
}

static uint64_t digest_entry(const model *self, peal_map_entry entry)
{
    return digest(digest(1, entry.key, entry.key_size), entry.value, self->value_size);
}

typedef struct visit {
    const model *model;
    peal_map map;
    uint64_t count, sum;
    const size_t *order;
    size_t k;
} visit;

static void sum_entry(const peal_map_entry *entry, void *user)
{
    visit *all = user;
    size_t size = all->model->value_size;
    int owner = -1;
    CHECK_OK(peal_map_owner(all->map, entry->key, entry->key_size, &owner));
    CHECK_EQUAL(owner, me);
    CHECK(!size || size % 4 || (uintptr_t)entry->value % (size % 8 ? 4 : 8) == 0);
    all->count++;
    all->sum += digest_entry(all->model, *entry);
}

static int compare_entries(const void *first, const void *second, void *user)
{
    const model *self = user;
    peal_map_entry a = entry_of(self, *(const size_t *)first);
    peal_map_entry b = entry_of(self, *(const size_t *)second);
    if (load(self, a.value) != load(self, b.value))
        return load(self, a.value) > load(self, b.value) ? -1 : 1;
    if (self->key_size == 8)
        return *(const uint64_t *)a.key < *(const uint64_t *)b.key ? -1 : 1;
    int order = memcmp(a.key, b.key, a.key_size < b.key_size ? a.key_size : b.key_size);
    return order ? order : (int)a.key_size - (int)b.key_size;
}

static void match_entry(const peal_map_entry *entry, void *user)
{
    visit *top = user;
    CHECK(top->count < top->k);
    CHECK_EQUAL(digest_entry(top->model, *entry),
                digest_entry(top->model, entry_of(top->model, top->order[top->count++])));
}

void model_check(const model *self, peal_map map, size_t k)
{
    size_t *order = zeroed(self->n_keys, sizeof *order), count = 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < self->n_keys; i++) {
        if (self->is_present[i]) {
            order[count++] = i;
            sum += digest_entry(self, entry_of(self, i));
        }
    }
    CHECK_EQUAL(size_of(map), count);
    visit all = {self, .map = map};
    CHECK_OK(peal_map_for_each(map, sum_entry, &all));
    CHECK_EQUAL(sum_over_pes((int64_t)all.count), count);
    CHECK_EQUAL(sum_over_pes((int64_t)all.sum), sum);
    if (self->value_type != PEAL_BYTES && k) {
        qsort_r(order, count, sizeof *order, compare_entries, (void *)self);
        visit top = {self, .order = order, .k = k < count ? k : count};
        CHECK_OK(peal_map_top(map, k, match_entry, &top));
        CHECK_EQUAL(top.count, top.k);
    }
    free(order);
}
