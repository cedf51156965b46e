/* Random sends on several streams at once, mixed with updates of an array. Each PE replays every
 * sender's draws to learn what it must receive. */
#include "suites.h"

#include <stdlib.h>
#include <string.h>

#define STREAMS 6
#define STEPS 24
#define STEP_BYTES 40000
#define STEP_ITEMS 2500

/* An order-independent summary of items. */
struct digest {
    uint64_t count, sum;
};

struct trial {
    uint64_t seed;
    int contexts;
    struct tested {
        peal_stream handle;
        size_t item_size;
        size_t longest; /* if sizes vary */
        bool concurrent;
        struct digest received[MAX_THREADS], expected[MAX_THREADS];
    } streams[STREAMS];
    peal_array array;
    int64_t updates, expected_updates;
};

/* Items for one stream, which are sent one by one or together. */
struct step {
    struct tested *stream;
    bool is_bulk, has_updates;
    size_t count;
    int pes[STEP_ITEMS];
    uint64_t offsets[STEP_ITEMS + 1];
    unsigned char bytes[STEP_BYTES + PEAL_MAX_PAYLOAD + 16];
};

static void digest_add(struct digest *digest, const unsigned char *item, size_t size)
{
    uint64_t hash = size;
    for (size_t done = 0; done < size; done += 8) {
        uint64_t word = 0;
        memcpy(&word, item + done, size - done < 8 ? size - done : 8);
        hash = random_at(hash, word);
    }
    digest->count++;
    digest->sum += random_at(hash, 0);
}

static void receive(const peal_items *items)
{
    struct tested *stream = items->user;
    bool varies = stream->item_size == PEAL_VARIABLE_SIZE;
    CHECK(items->stream == stream->handle && items->count > 0 && (uintptr_t)items->items % 8 == 0);
    CHECK_EQUAL(items->offsets != NULL, varies);
    for (size_t i = 0; i < items->count; i++) {
        size_t start = varies ? items->offsets[i] : i * stream->item_size;
        digest_add(&stream->received[items->context], (const unsigned char *)items->items + start,
                   varies ? items->offsets[i + 1] - start : stream->item_size);
    }
}

static void draw_step(struct step *step, struct trial *trial, int pe, int context, int number)
{
    uint64_t seed = random_at(trial->seed, 1000 + (pe * MAX_THREADS + context) * STEPS + number);
    struct tested *stream = step->stream = &trial->streams[random_at(seed, 0) % STREAMS];
    step->is_bulk = random_at(seed, 1) % 2;
    step->has_updates = !step->is_bulk && random_at(seed, 2) % 3 == 0;
    size_t wanted = random_at(seed, 3) % (random_at(seed, 4) % 3 ? STEP_ITEMS : 20);
    int favorite = random_at(seed, 5) % 4 ? -1 : (int)(random_at(seed, 6) % n_pes);
    uint64_t end = step->offsets[0] = random_at(seed, 7) % 8;
    for (step->count = 0; step->count < wanted && end < STEP_BYTES; step->count++) {
        uint64_t bits = random_at(seed, 8 + step->count);
        step->pes[step->count] = favorite >= 0 ? favorite : (int)((bits >> 32) % n_pes);
        end += stream->item_size != PEAL_VARIABLE_SIZE ? stream->item_size
               : bits % 8 < 2                          ? bits % 8 * stream->longest
                                                       : (bits >> 8) % (stream->longest + 1);
        step->offsets[step->count + 1] = end;
    }
    for (size_t i = 0; i < end; i += 8)
        memcpy(step->bytes + i, &(uint64_t){random_at(~seed, i)}, 8);
}

static void send_step(const struct trial *trial, int context, const struct step *step)
{
    peal_stream handle = step->stream->handle;
    bool varies = step->stream->item_size == PEAL_VARIABLE_SIZE;
    if (step->is_bulk)
        CHECK_OK(peal_stream_send_many(context, handle, step->pes,
                                       step->bytes + (varies ? 0 : step->offsets[0]),
                                       varies ? step->offsets : NULL, step->count));
    for (size_t i = 0; !step->is_bulk && i < step->count; i++) {
        CHECK_OK(peal_stream_send(context, handle, step->pes[i], step->bytes + step->offsets[i],
                                  step->offsets[i + 1] - step->offsets[i]));
        if (step->has_updates)
            CHECK_OK(peal_update(context, peal_at(trial->array, step->pes[i], 0), PEAL_INC, NULL));
    }
}

static void send_all(int context, void *argument)
{
    struct trial *trial = argument;
    struct step *step = zeroed(1, sizeof *step);
    for (int number = 0; number < STEPS; number++) {
        draw_step(step, trial, me, context, number);
        send_step(trial, context, step);
        if (number == (int)(trial->seed % (2 * STEPS)))
            CHECK(peal_context_poll(context) >= PEAL_OK);
    }
    free(step);
    if (trial->contexts > 1 || trial->seed % 3 == 0)
        CHECK_OK(peal_context_barrier(context));
    else if (trial->seed % 3 == 1)
        CHECK_OK(peal_barrier());
}

static void replay(struct trial *trial)
{
    struct step *step = zeroed(1, sizeof *step);
    for (int each = 0; each < n_pes * trial->contexts * STEPS; each++) {
        int context = each / STEPS % trial->contexts;
        draw_step(step, trial, each / STEPS / trial->contexts, context, each % STEPS);
        for (size_t i = 0; i < step->count; i++) {
            if (step->pes[i] != me)
                continue;
            digest_add(&step->stream->expected[step->stream->concurrent ? context : 0],
                       step->bytes + step->offsets[i], step->offsets[i + 1] - step->offsets[i]);
            trial->expected_updates += step->has_updates;
        }
    }
    free(step);
}

static void run_trial(uint64_t seed, int contexts)
{
    static const size_t sizes[] = {1, 2, 3, 4, 7, 8, 8, 12, 16, 17, 32, 33, 1001, PEAL_MAX_PAYLOAD};
    static const size_t longest[] = {0, 1, 9, 40, 700, PEAL_MAX_PAYLOAD};
    describe("trial %#llx with %d contexts", (unsigned long long)seed, contexts);
    struct trial trial = {seed, .contexts = contexts};
    for (size_t i = 0; i < STREAMS; i++) {
        struct tested *stream = &trial.streams[i];
        uint64_t bits = random_at(seed, i);
        stream->item_size = bits % 3 ? sizes[(bits >> 8) % COUNT_OF(sizes)] : PEAL_VARIABLE_SIZE;
        stream->longest = longest[(bits >> 8) % COUNT_OF(longest)];
        stream->concurrent = bits >> 63;
        stream->handle = stream_of(stream->item_size, receive, stream, stream->concurrent);
    }
    CHECK_OK(peal_contexts_set(contexts)); /* streams outlast the contexts */
    peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    CHECK_OK(peal_array_register(&trial.updates, 1, &options, &trial.array));
    replay(&trial);

    run_threads(contexts, send_all, &trial);
    /* Some trials have had no barrier, so that a set-up call must complete them. */
    if (contexts == 1 && seed % 3 == 2)
        CHECK_OK(peal_stream_destroy(stream_of(1, receive, NULL, false)));
    CHECK_EQUAL(trial.updates, trial.expected_updates);
    for (struct tested *stream = trial.streams; stream < trial.streams + STREAMS; stream++) {
        for (int context = 0; context < MAX_THREADS; context++) {
            CHECK_EQUAL(stream->received[context].count, stream->expected[context].count);
            CHECK_EQUAL(stream->received[context].sum, stream->expected[context].sum);
        }
    }
    for (size_t i = 0; i < STREAMS; i++)
        CHECK_OK(peal_stream_destroy(trial.streams[i].handle));
    CHECK_OK(peal_array_unregister(trial.array));
}

static uint64_t trial_seed(int number)
{
    const char *given = getenv("TEST_SEED");
    return random_at(given ? strtoull(given, NULL, 0) : 1, n_pes * 1000 + number);
}

static void random_trials(void)
{
    for (int number = 0; number < 24 / n_pes; number++)
        run_trial(trial_seed(number), 1);
}

static void random_trials_with_threads(void)
{
    for (int number = 0; number < 6 / n_pes; number++)
        run_trial(trial_seed(100 + number), 2 + (number + n_pes) % 3);
}

const test_case trial_cases[] = {{"random_trials", random_trials}, {0}};
const test_case trial_thread_cases[] = {{"random_trials_with_threads", random_trials_with_threads},
                                        {0}};
