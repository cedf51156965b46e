/* Aggregated steps through the native interface and HABU, which share each thread's context. */
#include <habu.h>

#include "soak.h"

struct link {
    uint64_t value, hops_left;
};

static peal_array array;
static peal_handler native_chain;
static habu_mem_t habu_array;
static habu_op_t habu_chain;

static void pass_on_natively(const peal_call *call)
{
    struct link link = *(const struct link *)call->payload;
    *(uint64_t *)call->element += link.value;
    peal_place next = peal_at(array, (soak.me + 1) % soak.n_pes, call->target.index);
    if (link.hops_left--)
        CHECK_OK(peal_invoke(call->context, next, native_chain, &link, sizeof link, NULL));
}

static void pass_on_by_habu(habu_mem_t memory, int64_t index, void *payload, void *unused,
                            int context)
{
    (void)unused;
    struct link link = *(struct link *)payload;
    soak.memory[HABU_ARRAY][index] += link.value;
    if (link.hops_left--)
        habu_op(memory, index, (soak.me + 1) % soak.n_pes, habu_chain, &link, context);
}

static void perform_natively(struct actor *actor, const struct step *step)
{
    int context = actor->thread;
    peal_place place = peal_at(array, step->pe, step->word);
    peal_place result = peal_at(array, soak.me, step->result);
    uint64_t *indices = actor->buffer, *addends = indices + MAX_MANY;
    if (step->action == UPDATE) {
        CHECK_OK(peal_update(context, place, step->op, &step->value));
    } else if (step->action == CHAIN) {
        struct link link = {step->value, step->count};
        CHECK_OK(peal_invoke(context, place, native_chain, &link, sizeof link, NULL));
    } else if (step->action == MANY) {
        for (uint64_t i = 0; i < step->count; i++) {
            indices[i] = many_index(step, i);
            addends[i] = i;
        }
        CHECK_OK(peal_update_many(context, array, indices, step->count, PEAL_ADD, addends));
    } else if (step->count == 1) {
        CHECK_OK(peal_fetch(context, place, PEAL_GET, NULL, result));
    } else {
        CHECK_OK(peal_get_block(context, place, step->count, result));
    }
    if (step->variant % 16 == 0 && peal_context_poll(context) < PEAL_OK)
        FAIL("peal_context_poll failed");
}

static void perform_by_habu(int context, const struct step *step)
{
    int64_t word = (int64_t)step->word, result = (int64_t)step->result;
    struct link link = {step->value, step->count};
    if (step->action == UPDATE)
        habu_op(habu_array, word, step->pe, HABU_ADD, &link.value, context);
    else if (step->action == CHAIN)
        habu_op(habu_array, word, step->pe, habu_chain, &link, context);
    else if (step->action == MANY)
        for (uint64_t i = 0; i < step->count; i++)
            habu_op(habu_array, (int64_t)(many_index(step, i) % WORDS),
                    (int)(many_index(step, i) / WORDS), HABU_ADD, &i, context);
    else if (step->count == 1)
        habu_fop(habu_array, result, soak.me, habu_array, word, step->pe, HABU_GET, NULL, context);
    else
        habu_getv(habu_array, result, soak.me, habu_array, word, step->pe, (int64_t)step->count,
                  context);
    if (step->variant % 16 == 0)
        habu_poll(context);
}

void aggregated_perform(struct actor *actor, const struct step *step)
{
    if (step->space == ARRAY)
        perform_natively(actor, step);
    else
        perform_by_habu(actor->thread, step);
}

void aggregated_finish(const struct actor *actor)
{
    if (soak.phase % 2)
        habu_barrier(actor->thread);
    else
        CHECK_OK(peal_context_barrier(actor->thread));
}

void aggregated_open(void)
{
    habu_init(soak.n_threads);
    habu_set_num_contexts(soak.n_threads);
    habu_array = habu_register_memory(soak.memory[HABU_ARRAY], sizeof(uint64_t), WORDS);
    habu_chain = habu_register_op(pass_on_by_habu, sizeof(struct link), NULL);
    peal_array_options options = {.size = sizeof options, .type = PEAL_UINT64};
    CHECK_OK(peal_array_register(soak.memory[ARRAY], WORDS, &options, &array));
    CHECK_OK(peal_handler_register(pass_on_natively, sizeof(struct link), NULL, &native_chain));
}

void aggregated_close(void)
{
    CHECK_OK(peal_handler_unregister(native_chain));
    CHECK_OK(peal_array_unregister(array));
    habu_unregister_op(habu_chain);
    habu_unregister_memory(habu_array);
}
