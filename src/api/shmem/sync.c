/* OpenSHMEM: point-to-point synchronization. */
#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "base/wait.h"
#include "batch/word.h"

struct condition {
    const void *ivar;
    size_t size;
    bool is_signed;
    int cmp;
    uint64_t value;
};
#define CONDITION(T, ivar, cmp, value) \
    (&(struct condition){ivar, sizeof(T), (T)-1 < 1, cmp, (uint64_t)(value)})

static void require_condition(const char *routine, const char *name,
                              const struct condition *condition)
{
    require_word(routine, name, condition->ivar, condition->size, hosts.pe);
    if (condition->cmp < SHMEM_CMP_EQ || condition->cmp > SHMEM_CMP_LE)
        log_fatal("%s: cmp %d is not a SHMEM_CMP_ comparison", routine, condition->cmp);
}

/* Acquires, so that what was put before the variable changed is seen after it. */
static uint64_t look(const struct condition *condition)
{
    if (condition->size == sizeof(uint16_t))
        return __atomic_load_n((const uint16_t *)condition->ivar, __ATOMIC_ACQUIRE);
    return word_load_atomic(condition->ivar, condition->size);
}

/* Maps the values of any integer type, in order, onto unsigned ones. */
static uint64_t rank(const struct condition *condition, uint64_t bits)
{
    return (bits << (64 - 8 * condition->size)) ^ ((uint64_t)condition->is_signed << 63);
}

static bool satisfies(const struct condition *condition, uint64_t seen)
{
    uint64_t left = rank(condition, seen), right = rank(condition, condition->value);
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

/* Returns the value that ended the wait. */
static NOINLINE uint64_t wait_until(const char *routine, const char *name,
                                    const struct condition *condition)
{
    require_condition(routine, name, condition);
    struct waiter waiter = {.what = routine, .on_memory = true};
    uint64_t seen;
    while (!satisfies(condition, seen = look(condition)))
        wait_step(&waiter);
    return seen;
}

static NOINLINE int test(const char *routine, const struct condition *condition)
{
    require_condition(routine, "ivar", condition);
    if (satisfies(condition, look(condition)))
        return 1;
    wait_poll();
    return satisfies(condition, look(condition));
}

/* shmem_TYPENAME_wait_until */
#define WAIT_UNTIL(T, NAME)                                               \
    NO_CONTEXT(void, NAME##_wait_until, (T * ivar, int cmp, T cmp_value), \
               wait_until(CALLER, "ivar", CONDITION(T, ivar, cmp, cmp_value)))
PEAL_SHMEM_SYNC_TYPES(WAIT_UNTIL)

/* shmem_TYPENAME_test */
#define TEST(T, NAME)                                              \
    NO_CONTEXT(int, NAME##_test, (T * ivar, int cmp, T cmp_value), \
               return test(CALLER, CONDITION(T, ivar, cmp, cmp_value)))
PEAL_SHMEM_SYNC_TYPES(TEST)

/* Deprecated: shmem_TYPENAME_wait */
#define WAIT(T, NAME)                                      \
    NO_CONTEXT(void, NAME##_wait, (T * ivar, T cmp_value), \
               wait_until(CALLER, "ivar", CONDITION(T, ivar, SHMEM_CMP_NE, cmp_value)))
PEAL_SHMEM_OLD_SYNC_TYPES(WAIT)

ROUTINE(uint64_t, shmem_signal_wait_until, uint64_t *sig_addr, int cmp, uint64_t cmp_value)
{
    return wait_until(CALLER, "sig_addr", CONDITION(uint64_t, sig_addr, cmp, cmp_value));
}
