/* OpenSHMEM: atomic memory operations. None depends on sign or floating point, so values are
 * bits, as in batch/word.h. */
#include <shmemx.h>

#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "rma/rma.h"

enum amo_form {
    AMO_POST,
    AMO_FETCH,
    AMO_FETCH_NBI
};

/* Fits one register, so that amo_slow has six arguments and a call of it is a jump. */
struct amo {
    int pe;
    uint8_t size, op;
    uint16_t form;
};

/* Not static, or GCC would split `amo` into its fields, and callers would need a stack frame. */
NOINLINE uint64_t amo_slow(void *dest, uint64_t operand, struct amo amo, uint64_t second,
                           void *fetch, const char *routine);
NOINLINE void amo_post_guarded(void *dest, uint64_t operand, struct amo amo, void *mapped,
                               struct session *session);
NOINLINE uint64_t amo_fetch_guarded(void *dest, uint64_t operand, struct amo amo, uint64_t second,
                                    void *fetch, void *mapped);

/* The slow path: a bad argument, a word that is not mapped here, or a session to drain first.
 * Returns what AMO_FETCH fetched. */
uint64_t amo_slow(void *dest, uint64_t operand, struct amo amo, uint64_t second, void *fetch,
                  const char *routine)
{
    uint64_t old = 0;
    if (amo.form == AMO_FETCH_NBI)
        require_pointer(routine, "fetch", fetch);
    bool now = amo.form == AMO_FETCH;
    peal_status status = rma_atomic(amo.pe, dest, unsigned_type(amo.size), amo.op, operand, second,
                                    now ? &old : fetch, now ? RMA_NOW : RMA_AT_QUIET);
    if (status != PEAL_OK) {
        require_word(routine, amo.op == PEAL_GET ? "source" : "dest", dest, amo.size, amo.pe);
        require_ok(routine, status);
    }
    return old;
}

/* These two are for a mapped word that its owner may be updating with plain instructions. */
void amo_post_guarded(void *dest, uint64_t operand, struct amo amo, void *mapped,
                      struct session *session)
{
    exclusion_claim_word(amo.pe, dest);
    if (session_is_open(session))
        session_post(session, mapped, operand, unsigned_type(amo.size), amo.op);
    else
        word_apply_atomic(mapped, unsigned_type(amo.size), amo.op, operand, 0);
}

uint64_t amo_fetch_guarded(void *dest, uint64_t operand, struct amo amo, uint64_t second,
                           void *fetch, void *mapped)
{
    exclusion_claim_word(amo.pe, dest);
    uint64_t old = rma_apply(mapped, unsigned_type(amo.size), amo.op, operand, second);
    if (amo.form == AMO_FETCH_NBI)
        word_store(fetch, amo.size, old);
    return old;
}

ALWAYS_INLINE void amo_post(const char *routine, struct session *session, peal_op op, uint8_t size,
                            void *dest, uint64_t operand, int pe)
{
    struct site site = site_of(dest);
    void *mapped = site_map_fast(pe, site, size);
    if (UNLIKELY(!mapped || ((uintptr_t)dest & (size - 1U))))
        amo_slow(dest, operand, (struct amo){pe, size, (uint8_t)op, AMO_POST}, 0, NULL, routine);
    else if (UNLIKELY(exclusion_in_hull(site)))
        amo_post_guarded(dest, operand, (struct amo){pe, size, (uint8_t)op, AMO_POST}, mapped,
                         session);
    else if (UNLIKELY(session_is_open(session)))
        session_post(session, mapped, operand, unsigned_type(size), op);
    else
        word_apply_atomic(mapped, unsigned_type(size), op, operand, 0);
}

/* `fetch` is for AMO_FETCH_NBI only. */
ALWAYS_INLINE uint64_t amo_fetch(const char *routine, enum amo_form form, peal_op op, uint8_t size,
                                 void *fetch, void *dest, uint64_t operand, uint64_t second, int pe)
{
    struct site site = site_of(dest);
    void *mapped = site_map_fast_to_fetch(pe, site, size);
    if (UNLIKELY(!mapped || ((uintptr_t)dest & (size - 1U)) || (form == AMO_FETCH_NBI && !fetch)))
        return amo_slow(dest, operand, (struct amo){pe, size, (uint8_t)op, (uint16_t)form}, second,
                        fetch, routine);
    if (UNLIKELY(exclusion_in_hull(site)))
        return amo_fetch_guarded(dest, operand, (struct amo){pe, size, (uint8_t)op, (uint16_t)form},
                                 second, fetch, mapped);
    uint64_t old = rma_apply(mapped, unsigned_type(size), op, operand, second);
    if (form == AMO_FETCH_NBI)
        word_store(fetch, size, old);
    return old;
}

/* Types of one size share the fetching forms, which would otherwise be compiled some 400 times. */
#define FETCHING(op, size)                                                                      \
    static NOINLINE uint64_t op##_fetch_##size(void *dest, uint64_t operand, int pe,            \
                                               uint64_t second, const char *routine)            \
    {                                                                                           \
        return amo_fetch(routine, AMO_FETCH, PEAL_##op, size, NULL, dest, operand, second, pe); \
    }                                                                                           \
    static NOINLINE void op##_nbi_##size(void *dest, uint64_t operand, int pe, uint64_t second, \
                                         void *fetch, const char *routine)                      \
    {                                                                                           \
        amo_fetch(routine, AMO_FETCH_NBI, PEAL_##op, size, fetch, dest, operand, second, pe);   \
    }
#define BOTH_SIZES(op) FETCHING(op, 4) FETCHING(op, 8)
BOTH_SIZES(GET)
BOTH_SIZES(SWAP)
BOTH_SIZES(COMPARE_SWAP)
BOTH_SIZES(INC)
BOTH_SIZES(ADD)
BOTH_SIZES(AND)
BOTH_SIZES(OR)
BOTH_SIZES(XOR)

/* A value's bits, and back. */
#define BITS(value) word_load(&(value), sizeof(value))
#define VALUE(T, number) \
    ((union {            \
         uint64_t bits;  \
         T value;        \
     }){number}          \
         .value)

/* The bodies of the three forms, within a routine that has `context`, `pe`, and for the last
 * `fetch`. */
#define POST(T, op, dest, operand) \
    amo_post(CALLER, &context->session, PEAL_##op, sizeof(T), dest, operand, pe)
#define FETCH(T, op, dest, operand, second) \
    VALUE(T, (sizeof(T) == 4 ? op##_fetch_4 : op##_fetch_8)(dest, operand, pe, second, CALLER))
#define FETCH_NBI(T, op, dest, operand, second) \
    (sizeof(T) == 4 ? op##_nbi_4 : op##_nbi_8)(dest, operand, pe, second, fetch, CALLER)

/* An operation with one operand that fetches, in its blocking and its non-blocking form. */
#define FETCH_FORMS(T, op, name)                                                                \
    ON_CONTEXT(T, name, (T * dest, T value, int pe), return FETCH(T, op, dest, BITS(value), 0)) \
    ON_CONTEXT(void, name##_nbi, (T * fetch, T * dest, T value, int pe),                        \
               FETCH_NBI(T, op, dest, BITS(value), 0))

/* The same, and the form that does not fetch. */
#define UPDATE(T, op, name, fetch_name)                                                 \
    ON_CONTEXT(void, name, (T * dest, T value, int pe), POST(T, op, dest, BITS(value))) \
    FETCH_FORMS(T, op, fetch_name)

/* shmem_TYPENAME_atomic_fetch, shmem_TYPENAME_atomic_fetch_nbi, shmem_TYPENAME_atomic_set,
 * shmem_TYPENAME_atomic_swap, shmem_TYPENAME_atomic_swap_nbi */
#define EXTENDED(T, NAME)                                                           \
    ON_CONTEXT(T, NAME##_atomic_fetch, (const T *source, int pe),                   \
               return FETCH(T, GET, (T *)source, 0, 0))                             \
    ON_CONTEXT(void, NAME##_atomic_fetch_nbi, (T * fetch, const T *source, int pe), \
               FETCH_NBI(T, GET, (T *)source, 0, 0))                                \
    ON_CONTEXT(void, NAME##_atomic_set, (T * dest, T value, int pe),                \
               POST(T, PUT, dest, BITS(value)))                                     \
    FETCH_FORMS(T, SWAP, NAME##_atomic_swap)
PEAL_SHMEM_EXTENDED_AMO_TYPES(EXTENDED)

/* shmem_TYPENAME_atomic_compare_swap, shmem_TYPENAME_atomic_compare_swap_nbi */
#define ATOMIC_COMPARE_SWAP(T, NAME)                                               \
    ON_CONTEXT(T, NAME##_atomic_compare_swap, (T * dest, T cond, T value, int pe), \
               return FETCH(T, COMPARE_SWAP, dest, BITS(cond), BITS(value)))       \
    ON_CONTEXT(void, NAME##_atomic_compare_swap_nbi,                               \
               (T * fetch, T * dest, T cond, T value, int pe),                     \
               FETCH_NBI(T, COMPARE_SWAP, dest, BITS(cond), BITS(value)))
PEAL_SHMEM_AMO_TYPES(ATOMIC_COMPARE_SWAP)

/* shmem_TYPENAME_atomic_inc, shmem_TYPENAME_atomic_fetch_inc and its _nbi */
#define ATOMIC_INC(T, NAME)                                                                      \
    ON_CONTEXT(void, NAME##_atomic_inc, (T * dest, int pe), POST(T, INC, dest, 0))               \
    ON_CONTEXT(T, NAME##_atomic_fetch_inc, (T * dest, int pe), return FETCH(T, INC, dest, 0, 0)) \
    ON_CONTEXT(void, NAME##_atomic_fetch_inc_nbi, (T * fetch, T * dest, int pe),                 \
               FETCH_NBI(T, INC, dest, 0, 0))
PEAL_SHMEM_AMO_TYPES(ATOMIC_INC)

/* shmem_TYPENAME_atomic_add, shmem_TYPENAME_atomic_fetch_add and its _nbi */
#define ATOMIC_ADD(T, NAME) UPDATE(T, ADD, NAME##_atomic_add, NAME##_atomic_fetch_add)
PEAL_SHMEM_AMO_TYPES(ATOMIC_ADD)

/* shmem_TYPENAME_atomic_and, shmem_TYPENAME_atomic_or, shmem_TYPENAME_atomic_xor, and
 * shmem_TYPENAME_atomic_fetch_and, shmem_TYPENAME_atomic_fetch_or, shmem_TYPENAME_atomic_fetch_xor,
 * each with its _nbi */
#define BITWISE(T, NAME)                                       \
    UPDATE(T, AND, NAME##_atomic_and, NAME##_atomic_fetch_and) \
    UPDATE(T, OR, NAME##_atomic_or, NAME##_atomic_fetch_or)    \
    UPDATE(T, XOR, NAME##_atomic_xor, NAME##_atomic_fetch_xor)
PEAL_SHMEM_BITWISE_AMO_TYPES(BITWISE)

/* Deprecated: shmem_TYPENAME_fetch, shmem_TYPENAME_set, shmem_TYPENAME_swap */
#define OLD_EXTENDED(T, NAME)                                         \
    ON_DEFAULT_CONTEXT(T, NAME##_fetch, (const T *source, int pe),    \
                       return FETCH(T, GET, (T *)source, 0, 0))       \
    ON_DEFAULT_CONTEXT(void, NAME##_set, (T * dest, T value, int pe), \
                       POST(T, PUT, dest, BITS(value)))               \
    ON_DEFAULT_CONTEXT(T, NAME##_swap, (T * dest, T value, int pe),   \
                       return FETCH(T, SWAP, dest, BITS(value), 0))
PEAL_SHMEM_EXTENDED_AMO_TYPES(OLD_EXTENDED)

/* Deprecated: shmem_TYPENAME_cswap, shmem_TYPENAME_inc, shmem_TYPENAME_finc, shmem_TYPENAME_add,
 * shmem_TYPENAME_fadd */
#define OLD(T, NAME)                                                                         \
    ON_DEFAULT_CONTEXT(T, NAME##_cswap, (T * dest, T cond, T value, int pe),                 \
                       return FETCH(T, COMPARE_SWAP, dest, BITS(cond), BITS(value)))         \
    ON_DEFAULT_CONTEXT(void, NAME##_inc, (T * dest, int pe), POST(T, INC, dest, 0))          \
    ON_DEFAULT_CONTEXT(T, NAME##_finc, (T * dest, int pe), return FETCH(T, INC, dest, 0, 0)) \
    ON_DEFAULT_CONTEXT(void, NAME##_add, (T * dest, T value, int pe),                        \
                       POST(T, ADD, dest, BITS(value)))                                      \
    ON_DEFAULT_CONTEXT(T, NAME##_fadd, (T * dest, T value, int pe),                          \
                       return FETCH(T, ADD, dest, BITS(value), 0))
PEAL_SHMEM_AMO_TYPES(OLD)

/* Cray's extensions. */
void shmemx_long_add_nb(long *dest, long value, int pe, void **handle)
{
    (void)handle;
    amo_post(__func__, &default_context.session, PEAL_ADD, sizeof *dest, dest, (uint64_t)value, pe);
}

void shmemx_long_fadd_nb(long *fetch, long *dest, long value, int pe, void **handle)
{
    (void)handle;
    amo_fetch(__func__, AMO_FETCH_NBI, PEAL_ADD, sizeof *dest, fetch, dest, (uint64_t)value, 0, pe);
}
