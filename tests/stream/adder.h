/* A container that uses every hook of the engine: each context adds up the words that it gets. */
#ifndef PEAL_TESTS_STREAM_ADDER_H
#define PEAL_TESTS_STREAM_ADDER_H

#include "harness/job.h"

#include "aggregate/container_setup.h"
#include "aggregate/sender.h"

enum adder_tag {
    ADD,
    ADD_LATER,    /* held until the engine asks */
    RETURN_LATER, /* held, and then sent to endpoint 0 as ADD */
    ECHO,         /* the word is its source, and an ADD of 1 goes back there */
    DROP,         /* as if memory had run out */
    REJECT,
    ADDER_TAGS
};

struct adder {
    uint32_t handle;
    int releases;
    int64_t to_redistribute;
    struct part {
        struct hold hold;
        struct adder *adder;
        int context, finishes;
        int64_t sum, held_sum;
        uint64_t held, to_return;
    } parts[MAX_THREADS];
};

static inline void adder_send(const struct adder *adder, int context, unsigned tag,
                              uint32_t endpoint, int64_t word, int copies)
{
    struct sender sender = sender_open("adder_send", context, adder->handle, tag);
    for (int i = 0; i < copies; i++) {
        memcpy(sender_claim(&sender, endpoint, sizeof word), &word, sizeof word);
        sender_pace(&sender);
    }
    sender_close(&sender);
}

static inline uint64_t part_count(const struct hold *hold)
{
    const struct part *part = (const struct part *)hold;
    return part->held + part->to_return;
}

static inline void part_apply_some(struct hold *hold)
{
    struct part *part = (struct part *)hold;
    CHECK(part_count(hold) > 0);
    if (part->to_return) {
        part->to_return--;
        adder_send(part->adder, part->context, ADD, 0, 1, 1);
        return;
    }
    part->sum += part->held_sum;
    part->held = part->held_sum = 0;
}

static inline void part_finish(struct hold *hold)
{
    CHECK_EQUAL(part_count(hold), 0);
    ((struct part *)hold)->finishes++;
}

static inline bool adder_handle_run(void *state, const struct item_run *run)
{
    struct adder *adder = state;
    struct part *part = &adder->parts[run->context];
    const int64_t *words = (const int64_t *)run->items;
    CHECK_EQUAL(run->size, run->count * sizeof *words);
    for (size_t i = 0; i < run->count; i++) {
        part->sum += run->tag == ADD ? words[i] : 0;
        part->held_sum += run->tag == ADD_LATER ? words[i] : 0;
        if (run->tag == ECHO)
            CHECK_EQUAL(words[i], run->source);
    }
    if (run->tag == ADD_LATER || run->tag == RETURN_LATER) {
        *(run->tag == ADD_LATER ? &part->held : &part->to_return) += run->count;
        hold_note(run->context, &part->hold);
    }
    if (run->tag == ECHO)
        adder_send(adder, run->context, ADD, run->source, 1, (int)run->count);
    if (run->tag == DROP)
        container_note_loss(run->context, adder->handle);
    return run->tag != REJECT;
}

static inline int64_t adder_take_sum(struct adder *adder)
{
    int64_t sum = 0;
    for (struct part *part = adder->parts; part < adder->parts + MAX_THREADS; part++) {
        sum += part->sum;
        part->sum = 0;
    }
    return sum;
}

static inline void adder_resize(void *state, int old_count, int new_count)
{
    struct adder *adder = state;
    CHECK(old_count != new_count && new_count == container_contexts());
    adder->to_redistribute = adder_take_sum(adder);
}

/* Moves the sum, 1 at a time, to the last context of the next PE. */
static inline void adder_redistribute(void *state, const char *routine)
{
    const struct adder *adder = state;
    (void)routine;
    adder_send(adder, 0, ADD, container_endpoint(pe_after(me, 1), container_contexts() - 1), 1,
               (int)adder->to_redistribute);
}

static inline void adder_release(void *state)
{
    ((struct adder *)state)->releases++;
}

static const struct container_type adder_type = {CONTAINER_MAP, adder_handle_run, adder_resize,
                                                 adder_redistribute, adder_release};

static inline void adder_create(struct adder *adder)
{
    *adder = (struct adder){0};
    for (int context = 0; context < MAX_THREADS; context++)
        adder->parts[context] = (struct part){
            {.count = part_count, part_apply_some, part_finish}, adder, .context = context};
    struct container_description description = {&adder_type, .state = adder};
    for (int tag = 0; tag < ADDER_TAGS; tag++)
        description.item_sizes[tag] = sizeof(int64_t);
    CHECK_OK(container_create("adder_create", PEAL_OK, &description, &adder->handle));
}

static inline void adder_complete(const struct adder *adder)
{
    CHECK_OK(container_complete("adder_complete", PEAL_OK, adder->handle, &adder_type,
                                (struct checked_argument){0}));
}

static inline void adder_destroy(const struct adder *adder)
{
    CHECK_OK(container_destroy("adder_destroy", adder->handle, &adder_type));
    CHECK_EQUAL(adder->releases, 1);
}

#endif
