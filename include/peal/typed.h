/* Aggregated calls that take the types of their arguments into account; peal.h includes this.
 *
 * Indices and row starts are arrays of 32- or 64-bit integers, signed or not. Operands and results
 * may also be float or double. Any other pointer, void * included, does not compile. Operands are
 * converted to the array's type. Each macro evaluates its arguments once, and returns what
 * peal_bulk_issue does. They need C11 or C++. */
#include <peal.h>

#ifndef PEAL_TYPED_H
#define PEAL_TYPED_H

/* Applies op with `value` to the element at `place`. */
#define peal_update_value(context, place, op, value) \
    peal_typed_update(context, place, op, PEAL_TYPED_VALUE(value))

/* For each i below `count`, applies op with operands[i] to global index indices[i]. */
#define peal_scatter(context, array, op, indices, count, operands)                              \
    peal_typed_scatter(context, array, op, indices, PEAL_INDEX_TYPE_OF(indices), 0, PEAL_BYTES, \
                       count, operands, PEAL_TYPE_OF(operands), PEAL_PER_INDEX)

/* The same with one value for all. */
#define peal_scatter_value(context, array, op, indices, count, value)                         \
    peal_typed_scatter_value(context, array, op, indices, PEAL_INDEX_TYPE_OF(indices), count, \
                             PEAL_TYPED_VALUE(value))

/* The same with one operand for each row of a CSR matrix. Row r has the indices from
 * indices[row_starts[r]] up to indices[row_starts[r + 1]], and the operand operands[r]. */
#define peal_scatter_rows(context, array, op, indices, row_starts, n_rows, operands)             \
    peal_typed_scatter(context, array, op, indices, PEAL_INDEX_TYPE_OF(indices), row_starts,     \
                       PEAL_INDEX_TYPE_OF(row_starts), n_rows, operands, PEAL_TYPE_OF(operands), \
                       PEAL_PER_ROW)

/* For each i below `count`, sets results[i] to the element at global index indices[i]. `results`
 * is any memory, of the array's type, and is filled by the time the operations are complete. */
#define peal_gather(context, array, indices, count, results)                                \
    peal_typed_gather(context, array, indices, PEAL_INDEX_TYPE_OF(indices), count, results, \
                      PEAL_TYPE_OF(results))

/* ---- The rest serves the macros above. ---- */

typedef struct peal_typed_value {
    peal_type type;
    union {
        uint64_t peal_integer;
        double peal_real;
    } as;
} peal_typed_value;

static inline peal_typed_value peal_typed_unsigned(uint64_t peal_number)
{
    peal_typed_value peal_made = {PEAL_UINT64, {peal_number}};
    return peal_made;
}

static inline peal_typed_value peal_typed_signed(int64_t peal_number)
{
    peal_typed_value peal_made = {PEAL_INT64, {(uint64_t)peal_number}};
    return peal_made;
}

static inline peal_typed_value peal_typed_real(double peal_number)
{
    peal_typed_value peal_made = {PEAL_DOUBLE, {0}};
    peal_made.as.peal_real = peal_number;
    return peal_made;
}

/* X(C type, its peal_type, how a value of it is taken) */
#define PEAL_TYPED_INTEGERS(X)                         \
    X(int, PEAL_INT32, peal_typed_signed)              \
    X(unsigned, PEAL_UINT32, peal_typed_unsigned)      \
    X(long, PEAL_INT64, peal_typed_signed)             \
    X(unsigned long, PEAL_UINT64, peal_typed_unsigned) \
    X(long long, PEAL_INT64, peal_typed_signed)        \
    X(unsigned long long, PEAL_UINT64, peal_typed_unsigned)
#define PEAL_TYPED_NUMBERS(X) \
    PEAL_TYPED_INTEGERS(X)    \
    X(float, PEAL_FLOAT, peal_typed_real) X(double, PEAL_DOUBLE, peal_typed_real)

#ifdef __cplusplus
extern "C++" {
/* Only declared: the length of the array that each would return is the peal_type. */
#define PEAL_TYPED_INDEX(T, type, take) char(&peal_typed_index(const T *))[type];
#define PEAL_TYPED_NUMBER(T, type, take)                          \
    char(&peal_typed_number(const T *))[type];                    \
    static inline peal_typed_value peal_typed_take(T peal_number) \
    {                                                             \
        return take(peal_number);                                 \
    }
PEAL_TYPED_INTEGERS(PEAL_TYPED_INDEX)
PEAL_TYPED_NUMBERS(PEAL_TYPED_NUMBER)
}
#define PEAL_INDEX_TYPE_OF(pointer) static_cast<peal_type>(sizeof(peal_typed_index(pointer)))
#define PEAL_TYPE_OF(pointer) static_cast<peal_type>(sizeof(peal_typed_number(pointer)))
#define PEAL_TYPED_VALUE(value) peal_typed_take(value)
#else
#define PEAL_TYPED_TYPE(T, type, take) , T : type
#define PEAL_TYPED_TAKE(T, type, take) , T : take
#define PEAL_INDEX_TYPE_OF(pointer) _Generic(*(pointer)PEAL_TYPED_INTEGERS(PEAL_TYPED_TYPE))
#define PEAL_TYPE_OF(pointer) _Generic(*(pointer)PEAL_TYPED_NUMBERS(PEAL_TYPED_TYPE))
#define PEAL_TYPED_VALUE(value) _Generic(+(value)PEAL_TYPED_NUMBERS(PEAL_TYPED_TAKE))(value)
#endif

#ifdef __cplusplus
extern "C" {
#endif
peal_status peal_typed_update(int context, peal_place target, peal_op op, peal_typed_value value);
peal_status peal_typed_scatter(int context, peal_array array, peal_op op, const void *indices,
                               peal_type index_type, const void *row_starts,
                               peal_type row_start_type, size_t count, const void *operands,
                               peal_type operand_type, peal_operand_layout layout);
peal_status peal_typed_scatter_value(int context, peal_array array, peal_op op, const void *indices,
                                     peal_type index_type, size_t count, peal_typed_value value);
peal_status peal_typed_gather(int context, peal_array array, const void *indices,
                              peal_type index_type, size_t count, void *results,
                              peal_type result_type);
#ifdef __cplusplus
}
#endif

#endif
