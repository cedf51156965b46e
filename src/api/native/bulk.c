/* peal.h: one aggregated operation on many elements. Each call checks them all before it issues
 * any. */
#include "aggregate/bulk.h"
#include "aggregate/distribution.h"
#include "base/options.h"

static peal_status check_results(const struct input *input)
{
    peal_type type = array_of(input->array)->type;
    struct element_ref first = input->results.element;
    if (input->results.memory)
        return (uintptr_t)input->results.memory % word_size(type) ? PEAL_ERR_ALIGNMENT : PEAL_OK;
    if (first.pe == PEAL_GLOBAL)
        return PEAL_ERR_PE;
    peal_status status = element_check(first, PEAL_GET, input->end);
    return status == PEAL_OK && array_of(first.array)->type != type ? PEAL_ERR_ARGUMENT : status;
}

static peal_status issue(const char *routine, int number, peal_array array, peal_bulk *bulk,
                         const peal_place *results)
{
    struct input input = {.routine = routine,
                          .array = array_id(array),
                          .given = bulk,
                          .fetches = results || bulk->results,
                          .results.memory = bulk->results};
    if (results)
        input.results.element = element_as_given(*results);
    peal_status status = context_check(number);
    if (status == PEAL_OK)
        status = input_check(&input);
    if (status != PEAL_OK || input.first == input.end)
        return status;
    if (input.fetches && (status = check_results(&input)) != PEAL_OK)
        return status;
    if (!input_indices_exist(&input))
        return PEAL_ERR_RANGE;
    bulk_issue(&input, number);
    return PEAL_OK;
}

OPTIONS_END_WITH(peal_bulk, op);

peal_status peal_bulk_issue(int context, peal_array array, const peal_bulk *bulk)
{
    peal_bulk own;
    return bulk && options_read(&own, sizeof own, bulk)
               ? issue(__func__, context, array, &own, NULL)
               : PEAL_ERR_ARGUMENT;
}

peal_status peal_update_many(int context, peal_array array, const uint64_t *indices, size_t count,
                             peal_op op, const void *operands)
{
    return issue(__func__, context, array,
                 &(peal_bulk){.count = count, .indices = indices, .operands = operands, .op = op},
                 NULL);
}

peal_status peal_fetch_many(int context, peal_array array, const uint64_t *indices, size_t count,
                            peal_op op, const void *operands, peal_place results)
{
    return issue(__func__, context, array,
                 &(peal_bulk){.count = count, .indices = indices, .operands = operands, .op = op},
                 &results);
}

/* The functions behind peal/typed.h. Those that take one value refuse a compare-swap, which needs
 * two. */

peal_status peal_typed_scatter(int context, peal_array array, peal_op op, const void *indices,
                               peal_type index_type, const void *row_starts,
                               peal_type row_start_type, size_t count, const void *operands,
                               peal_type operand_type, peal_operand_layout layout)
{
    peal_bulk bulk = {.count = count,
                      .indices = indices,
                      .operands = operands,
                      .row_starts = row_starts,
                      .index_type = index_type,
                      .row_start_type = row_start_type,
                      .operand_type = operand_type,
                      .operand_layout = layout,
                      .op = op};
    return issue(layout == PEAL_PER_ROW ? "peal_scatter_rows" : "peal_scatter", context, array,
                 &bulk, NULL);
}

peal_status peal_typed_scatter_value(int context, peal_array array, peal_op op, const void *indices,
                                     peal_type index_type, size_t count, peal_typed_value value)
{
    peal_bulk bulk = {.count = count,
                      .indices = indices,
                      .operands = &value.as,
                      .index_type = index_type,
                      .operand_type = value.type,
                      .operand_layout = PEAL_PER_CALL,
                      .op = op};
    return op == PEAL_COMPARE_SWAP ? PEAL_ERR_ARGUMENT
                                   : issue("peal_scatter_value", context, array, &bulk, NULL);
}

peal_status peal_typed_gather(int context, peal_array array, const void *indices,
                              peal_type index_type, size_t count, void *results,
                              peal_type result_type)
{
    peal_bulk bulk = {.count = count,
                      .indices = indices,
                      .results = results,
                      .index_type = index_type,
                      .result_type = result_type,
                      .op = PEAL_GET};
    return issue("peal_gather", context, array, &bulk, NULL);
}

peal_status peal_typed_update(int context, peal_place target, peal_op op, peal_typed_value value)
{
    peal_type type = array_of(array_id(target.array))->type;
    if (op == PEAL_COMPARE_SWAP || (word_is_floating(value.type) && word_is_integer(type)))
        return PEAL_ERR_ARGUMENT;
    uint64_t operand = input_convert(&value.as, value.type, type);
    return peal_update(context, target, op, &operand);
}
