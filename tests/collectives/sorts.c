/* The sort, against the definition of a stable one. A key's origin is its position among all the
 * PEs' keys, and the model orders the origins with qsort. */
#include "suites.h"

#include <math.h>

enum shape {
    UNIFORM, /* any bits, so floating keys include NaNs */
    EQUAL,
    SMALL_RANGE,
    FEW_VALUES,
    RISING,
    FALLING,
    BELL,
    ANY_LENGTH, /* in bits */
    OUTLIERS,   /* nearly all keys in one bucket */
    SPARSE_BITS,
    EXTREMES,
    N_SHAPES
};

struct trial {
    int number;
    enum shape shape;
    peal_type type;
    size_t value_size, total;
};

static union number number_of_integer(peal_type type, int64_t integer)
{
    return is_floating(type) ? number_of_real(type, (double)integer)
                             : (union number){.i64 = integer};
}

/* Zeroes, infinities, NaNs and the integers' limits, with their neighbours. */
static union number extreme(peal_type type, uint64_t bits)
{
    uint64_t sign = (uint64_t)1 << (8 * type_size(type) - 1);
    uint64_t base = bits & 1 ? 0 : number_of_real(type, INFINITY).u64;
    return (union number){.u64 = (base + (bits >> 8) % 4 - 1) ^ (bits & 2 ? sign : 0)};
}

static union number key_of(const struct trial *trial, uint64_t stream, size_t origin)
{
    uint64_t bits = random_at(stream, origin);
    switch (trial->shape) {
    case UNIFORM:
        return (union number){.u64 = bits};
    case EQUAL:
        return (union number){.u64 = stream};
    case SMALL_RANGE:
        return number_of_integer(trial->type, (int64_t)(bits % 700) - (int64_t)(stream % 2) * 300);
    case FEW_VALUES:
        return (union number){.u64 = random_at(stream, bits % (stream % 2 ? 3 : 200))};
    case RISING:
        return number_of_integer(trial->type, (int64_t)origin / 3 * 7);
    case FALLING:
        return number_of_integer(trial->type, 1000 - (int64_t)origin);
    case BELL:
        return number_of_integer(trial->type, (int64_t)(bits % MIB + (bits >> 20) % MIB) -
                                                  (int64_t)((bits >> 40) % MIB + MIB / 2));
    case ANY_LENGTH:
        return (union number){.u64 = bits >> (64 - 8 * type_size(trial->type)) >> bits % 61};
    case OUTLIERS:
        return (union number){.u64 = bits % 50 ? bits >> 47 : bits};
    case SPARSE_BITS:
        return (union number){.u64 = bits & 0x8000100080001001U};
    default:
        return extreme(trial->type, bits);
    }
}

/* The first origin on `pe`. In two trials of three, some PEs have no keys, or one has them all. */
static size_t first_origin(const struct trial *trial, int pe)
{
    uint64_t layout = choose(trial->number, 1, 3), before = 0, sum = 0;
    int full = (int)choose(trial->number, 2, (uint64_t)n_pes);
    for (int other = 0; other < n_pes; other++) {
        uint64_t weight = layout == 0 ? 1 : layout == 1 ? stream_of(trial->number, other) % 3 : 0;
        sum += weight += other == full;
        before += other < pe ? weight : 0;
    }
    return sum ? trial->total * before / sum : 0;
}

struct entry {
    union number key;
    size_t origin;
};

static peal_type model_type;

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (number_less(model_type, a->key, b->key))
        return -1;
    return number_less(model_type, b->key, a->key) || a->origin > b->origin ? 1 : -1;
}

static void run_trial(struct trial trial)
{
    describe("trial %d: shape %d, type %d, values of %zu, %zu keys", trial.number, trial.shape,
             trial.type, trial.value_size, trial.total);
    uint64_t stream = stream_of(trial.number, 0);
    struct entry *model = zeroed(trial.total + 1, sizeof *model);
    for (size_t origin = 0; origin < trial.total; origin++)
        model[origin] = (struct entry){key_of(&trial, stream, origin), origin};

    /* The input is at odd addresses. */
    size_t first = first_origin(&trial, me), count = first_origin(&trial, me + 1) - first;
    size_t key_size = type_size(trial.type), value_size = trial.value_size;
    char *memory = zeroed(count + 1, key_size + value_size);
    char *keys = memory + 1, *values = keys + count * key_size;
    for (size_t i = 0; i < count; i++)
        memcpy(keys + i * key_size, &model[first + i].key, key_size);
    pattern_fill(values, count * value_size, stream, first * value_size);
    peal_result result;
    CHECK_OK(peal_sort(count ? keys : NULL, count && value_size ? values : NULL, count, trial.type,
                       value_size, &result));
    for (size_t i = 0; i < count; i++)
        CHECK(memcmp(keys + i * key_size, &model[first + i].key, key_size) == 0);
    CHECK(pattern_matches(values, count * value_size, stream, first * value_size));

    model_type = trial.type;
    qsort(model, trial.total, sizeof *model, compare_entries);
    size_t each = trial.total / (size_t)n_pes, extra = trial.total % (size_t)n_pes, pe = (size_t)me;
    const struct entry *expected = model + each * pe + (pe < extra ? pe : extra);
    CHECK_EQUAL(result.count, each + (pe < extra));
    CHECK(result.items && !result.counts && !result.values == !value_size);
    for (size_t i = 0; i < result.count; i++) {
        CHECK(memcmp((char *)result.items + i * key_size, &expected[i].key, key_size) == 0);
        CHECK(!value_size || pattern_matches((char *)result.values + i * value_size, value_size,
                                             stream, expected[i].origin * value_size));
    }
    peal_result_free(&result);
    free(memory);
    free(model);
}

static struct trial random_trial(int number, size_t least, size_t most)
{
    static const size_t value_sizes[] = {0, 0, 0, 1, 4, 7, 8, 9, 40};
    return (struct trial){number, number % N_SHAPES, PEAL_INT32 + (number + n_pes) % PEAL_FLOAT,
                          value_sizes[choose(number, 3, COUNT_OF(value_sizes))],
                          least + choose(number, 4, most - least + 1)};
}

static void hardly_any_keys(void)
{
    for (int number = 0; number < 3 * N_SHAPES; number++)
        run_trial(random_trial(number, 0, 2 * (size_t)n_pes));
}

/* Every shape with every type. */
static void one_bucket(void)
{
    for (int number = 0; number < PEAL_FLOAT * N_SHAPES; number++)
        run_trial(random_trial(number, 30, 2000));
}

static void several_buckets(void)
{
    for (int number = 0; number < N_SHAPES; number++)
        run_trial(random_trial(number + 100, 33000, 40000));
    run_trial((struct trial){200, EXTREMES, PEAL_DOUBLE, 0, 20000});
    run_trial((struct trial){201, SMALL_RANGE, PEAL_FLOAT, 4, 20000});
}

static void buckets_beyond_the_cache(void)
{
    run_trial((struct trial){300, OUTLIERS, PEAL_UINT64, 8, 90000});
    run_trial((struct trial){301, ANY_LENGTH, PEAL_UINT64, 2, 70000}); /* logarithmic cells */
}

const test_case sort_cases[] = {
    {"hardly_any_keys", hardly_any_keys},
    {"one_bucket", one_bucket},
    {"several_buckets", several_buckets},
    {"buckets_beyond_the_cache", buckets_beyond_the_cache},
    {0},
};

static void few_sorts(void)
{
    run_trial(random_trial(0, 5, 5));
    for (int number = 1; number < 5; number++)
        run_trial(random_trial(number, 100, 2000));
    run_trial((struct trial){5, BELL, PEAL_DOUBLE, 12, 13000});
}

const test_case few_sort_cases[] = {{"few_sorts", few_sorts}, {0}};
