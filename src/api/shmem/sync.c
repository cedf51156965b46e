/* OpenSHMEM: point-to-point synchronization. */
#include <inttypes.h>
#include <stdio.h>

#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "base/hash.h"
#include "base/text.h"
#include "batch/word.h"
#include "memory/symmetric.h"
#include "progress/polling.h"
#include "progress/wait.h"

struct condition {
    const char *routine;
    const void *ivars;
    size_t nelems, size;
    bool is_signed;
    const int *status; /* unless NULL, nonzero for each variable to leave out */
    int cmp;
    const void *values;
    bool is_vector; /* there is a value for each variable */
};
#define CONDITION(T, ivars, nelems, status, cmp, values, is_vector)                        \
    (&(struct condition){CALLER, ivars, nelems, sizeof(T), (T)-1 < 1, status, cmp, values, \
                         is_vector})
#define SINGLE(T, ivar, cmp) CONDITION(T, ivar, 1, NULL, cmp, &cmp_value, false)

enum mode {
    TEST,
    WAIT
};

static void begin(const struct condition *condition, const char *name)
{
    const char *routine = condition->routine;
    size_t size = require_count(routine, condition->nelems, condition->size);
    require_symmetric(routine, name, condition->ivars, size, topology()->pe);
    if (size && (uintptr_t)condition->ivars & (condition->size - 1))
        require_word(routine, name, condition->ivars, condition->size, topology()->pe);
    if (size)
        require_pointer(routine, "cmp_values", condition->values);
    if (condition->cmp < SHMEM_CMP_EQ || condition->cmp > SHMEM_CMP_LE)
        log_fatal("%s: cmp %d is not a SHMEM_CMP_ comparison", routine, condition->cmp);
    sessions_drain();
}

/* Acquire, so that whatever another PE put before it changed the variable is seen afterwards. */
static uint64_t load(const struct condition *condition, const void *array, size_t i)
{
    const void *word = (const char *)array + i * condition->size;
    if (condition->size == sizeof(uint16_t))
        return __atomic_load_n((const uint16_t *)word, __ATOMIC_ACQUIRE);
    return word_load_atomic(word, condition->size);
}

/* Maps the values of any integer type, in order, onto unsigned ones. */
static uint64_t sort_key(const struct condition *condition, uint64_t bits)
{
    return (bits << (64 - 8 * condition->size)) ^ ((uint64_t)condition->is_signed << 63);
}

static bool satisfies(const struct condition *condition, uint64_t seen, uint64_t value)
{
    uint64_t left = sort_key(condition, seen), right = sort_key(condition, value);
    switch (condition->cmp) {
    case SHMEM_CMP_EQ:
        return left == right;
    case SHMEM_CMP_NE:
        return left != right;
    case SHMEM_CMP_GT:
        return left > right;
    case SHMEM_CMP_GE:
        return left >= right;
    case SHMEM_CMP_LT:
        return left < right;
    default:
        return left <= right;
    }
}

static bool is_included(const struct condition *condition, size_t i)
{
    return !condition->status || !condition->status[i];
}

static bool is_met(const struct condition *condition, size_t i)
{
    return satisfies(condition, load(condition, condition->ivars, i),
                     load(condition, condition->values, condition->is_vector ? i : 0));
}

static void add_value(struct text *text, const struct condition *condition, uint64_t bits)
{
    size_t spare = 64 - 8 * condition->size;
    if (condition->is_signed)
        text_add(text, "%" PRId64, (int64_t)(bits << spare) >> spare);
    else
        text_add(text, "%" PRIu64, bits);
}

static void describe(const void *subject, struct wait_description *description)
{
    static const char *const signs[] = {
        [SHMEM_CMP_EQ] = "==", [SHMEM_CMP_NE] = "!=", [SHMEM_CMP_GT] = ">",
        [SHMEM_CMP_GE] = ">=", [SHMEM_CMP_LT] = "<",  [SHMEM_CMP_LE] = "<="};
    const struct condition *condition = subject;
    char address[64];
    symmetric_describe(address, sizeof address, condition->ivars);
    size_t i = 0;
    while (i + 1 < condition->nelems && (!is_included(condition, i) || is_met(condition, i)))
        i++;
    struct text state = {0};
    if (condition->nelems == 1) {
        (void)snprintf(description->object, sizeof description->object, "the word at %s", address);
        text_add(&state, "it holds ");
    } else {
        (void)snprintf(description->object, sizeof description->object, "%zu words from %s",
                       condition->nelems, address);
        text_add(&state, "word %zu holds ", i);
    }
    add_value(&state, condition, load(condition, condition->ivars, i));
    text_add(&state, ", and must be %s ", signs[condition->cmp]);
    add_value(&state, condition, load(condition, condition->values, condition->is_vector ? i : 0));
    memcpy(description->state, state.chars, sizeof description->state - 1);
}

static struct wait wait_for(const struct condition *condition)
{
    return wait_begin_described(
        condition->routine, WAIT_ON_PEER | WAIT_ON_MEMORY | WAIT_ON_USER_WORD, describe, condition);
}

/* Makes progress after a failed check. Returns whether to check again, which a test does once. */
static bool try_again(struct wait *wait, enum mode mode, bool *polled)
{
    if (mode == WAIT) {
        wait_poll(wait);
        return true;
    }
    if (*polled)
        return false;
    polling_for(wait);
    return *polled = true;
}

static NOINLINE int find_all(const struct condition *condition, const char *name, enum mode mode)
{
    begin(condition, name);
    size_t i = 0;
    while (i < condition->nelems && (!is_included(condition, i) || is_met(condition, i)))
        i++;
    if (i == condition->nelems) {
        wait_note_work();
        return 1;
    }
    struct wait wait = wait_for(condition);
    bool polled = false;
    for (; i < condition->nelems; i++)
        while (is_included(condition, i) && !is_met(condition, i))
            if (!try_again(&wait, mode, &polled))
                return 0;
    wait_end(&wait);
    wait_note_work();
    return 1;
}

/* Gives the indices of variables that meet the condition, searching cyclically from `first`. */
static size_t find(const struct condition *condition, enum mode mode, size_t first, size_t *indices,
                   size_t max_found)
{
    struct wait wait = wait_for(condition);
    bool polled = false, any_included = false;
    size_t found = 0;
    do {
        for (size_t n = 0, i = first; n < condition->nelems && found < max_found; n++) {
            any_included |= is_included(condition, i);
            if (is_included(condition, i) && is_met(condition, i))
                indices[found++] = i;
            i = i + 1 < condition->nelems ? i + 1 : 0;
        }
    } while (!found && any_included && try_again(&wait, mode, &polled));
    wait_end(&wait);
    if (found)
        wait_note_work();
    return found;
}

/* Repeated calls must in the end return every variable that meets the condition. Round robin could
 * starve one if the program alternates between sets, so the search starts at a random index. */
static NOINLINE size_t find_any(const struct condition *condition, enum mode mode)
{
    static THREAD_LOCAL uint64_t calls;
    begin(condition, "ivars");
    size_t index = SIZE_MAX;
    if (condition->nelems > 0)
        find(condition, mode, hash_mix(calls++, 0) % condition->nelems, &index, 1);
    return index;
}

static NOINLINE size_t find_some(const struct condition *condition, enum mode mode, size_t *indices)
{
    begin(condition, "ivars");
    if (condition->nelems > 0)
        require_pointer(condition->routine, "indices", indices);
    return find(condition, mode, 0, indices, condition->nelems);
}

/* Returns the value that ended the wait. */
static NOINLINE uint64_t wait_until(const struct condition *condition, const char *name)
{
    begin(condition, name);
    uint64_t seen, value = load(condition, condition->values, 0);
    if (satisfies(condition, seen = load(condition, condition->ivars, 0), value))
        return seen;
    struct wait wait = wait_for(condition);
    while (!satisfies(condition, seen = load(condition, condition->ivars, 0), value))
        wait_poll(&wait);
    wait_end(&wait);
    return seen;
}

/* shmem_TYPENAME_wait_until, shmem_TYPENAME_test */
#define ON_ONE(T, NAME)                                                   \
    NO_CONTEXT(void, NAME##_wait_until, (T * ivar, int cmp, T cmp_value), \
               wait_until(SINGLE(T, ivar, cmp), "ivar"))                  \
    NO_CONTEXT(int, NAME##_test, (T * ivar, int cmp, T cmp_value),        \
               return find_all(SINGLE(T, ivar, cmp), "ivar", TEST))
PEAL_SHMEM_SYNC_TYPES(ON_ONE)

/* `parameters` lie between nelems and cmp. The last arguments follow the condition in the call. */
#define ON_ARRAY(T, result, name, parameters, call, ...)                                          \
    NO_CONTEXT(result, name, (T * ivars, size_t nelems, UNPACK parameters, int cmp, T cmp_value), \
               call(CONDITION(T, ivars, nelems, status, cmp, &cmp_value, false), __VA_ARGS__))    \
    NO_CONTEXT(result, name##_vector,                                                             \
               (T * ivars, size_t nelems, UNPACK parameters, int cmp, const T *cmp_values),       \
               call(CONDITION(T, ivars, nelems, status, cmp, cmp_values, true), __VA_ARGS__))

/* shmem_TYPENAME_wait_until_all, shmem_TYPENAME_wait_until_any, shmem_TYPENAME_wait_until_some,
 * shmem_TYPENAME_test_all, shmem_TYPENAME_test_any, shmem_TYPENAME_test_some; each with _vector */
#define ON_MANY(T, NAME)                                                                           \
    ON_ARRAY(T, void, NAME##_wait_until_all, (const int *status), find_all, "ivars", WAIT)         \
    ON_ARRAY(T, size_t, NAME##_wait_until_any, (const int *status), return find_any, WAIT)         \
    ON_ARRAY(T, size_t, NAME##_wait_until_some, (size_t * indices, const int *status),             \
             return find_some, WAIT, indices)                                                      \
    ON_ARRAY(T, int, NAME##_test_all, (const int *status), return find_all, "ivars", TEST)         \
    ON_ARRAY(T, size_t, NAME##_test_any, (const int *status), return find_any, TEST)               \
    ON_ARRAY(T, size_t, NAME##_test_some, (size_t * indices, const int *status), return find_some, \
             TEST, indices)
PEAL_SHMEM_SYNC_TYPES(ON_MANY)

ROUTINE(uint64_t, shmem_signal_wait_until, uint64_t *sig_addr, int cmp, uint64_t cmp_value)
{
    return wait_until(SINGLE(uint64_t, sig_addr, cmp), "sig_addr");
}

/* Deprecated: shmem_TYPENAME_wait */
#define OLD_WAIT(T, NAME)                                  \
    NO_CONTEXT(void, NAME##_wait, (T * ivar, T cmp_value), \
               wait_until(SINGLE(T, ivar, SHMEM_CMP_NE), "ivar"))
PEAL_SHMEM_OLD_SYNC_TYPES(OLD_WAIT)

ROUTINE(void, shmem_wait, long *ivar, long cmp_value)
{
    wait_until(SINGLE(long, ivar, SHMEM_CMP_NE), "ivar");
}

ROUTINE(void, shmem_wait_until, long *ivar, int cmp, long cmp_value)
{
    wait_until(SINGLE(long, ivar, cmp), "ivar");
}
