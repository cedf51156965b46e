/* Three ways for a server to learn of a request that has been written into its memory: a
 * notification that carries the offset, an array of 32-bit offsets, and an array of byte flags.
 * All else is the same: one UCX endpoint stands for every client, and replies come back alike. */
#include "cases.h"
#include "ucx_pair.h"

#ifdef BENCH_UCX_LIBDIR
#include <string.h>

/* A network may write a word a byte at a time, so an offset is marked at both ends. */
#define MARKS UINT32_C(0x80000001)
#define TURN_SHIFT 23
#define LAST_REQUEST 0

enum {
    POLLS_BEFORE_PROGRESS = 64,
    POLLS_BEFORE_CHECK = 1 << 14
};

enum way {
    NOTIFY,
    OFFSETS,
    FLAGS
};

/* Each side has one, and uses its own half. */
struct memory {
    atomic_uchar flags[MAX_CLIENTS + CACHE_LINE];
    atomic_uint offsets[MAX_CLIENTS + CACHE_LINE];
    uint64_t requests[MAX_CLIENTS][MESSAGE_WORDS];
    uint64_t reply[MESSAGE_WORDS];
    atomic_uchar replies; /* counts them, around */
};

static struct {
    const struct mailbox_case *present;
    enum way way;
    struct partner other;
    struct memory *memory;
    uint32_t notified;
    size_t cursor;
    unsigned char replies;
    unsigned char turns[MAX_CLIENTS]; /* of each client's last request, from 1 to 255 */
} run;

static uint32_t offset_of_request(size_t client)
{
    return (uint32_t)(offsetof(struct memory, requests) + client * sizeof run.memory->requests[0]);
}

static void on_notification(uint32_t offset)
{
    run.notified = offset;
}

static void keep_waiting(unsigned polls)
{
    if (polls % POLLS_BEFORE_PROGRESS == 0)
        pair_progress();
    if (polls % POLLS_BEFORE_CHECK == 0)
        partner_check(run.other);
}

/* In shared memory a put is a memcpy, which may store twice, even after the server has cleared the
 * first. So an offset or a flag also says which of its client's turns it is. */
static bool is_new_turn(size_t client, unsigned char turn)
{
    bool is_new = run.turns[client] != turn;
    run.turns[client] = turn;
    return is_new;
}

/* Each poll gives the offset of a request, or 0. */
static uint32_t poll_notification(void)
{
    pair_progress();
    uint32_t offset = run.notified;
    run.notified = 0;
    return offset;
}

/* A word that is set has a byte that is set, so the vector forms serve for words as they are. */
static uint32_t poll_offsets(void)
{
    const struct form *form = run.present->form;
    atomic_uint *words = run.memory->offsets;
    size_t count = run.present->clients, width = sizeof *words;
    size_t found =
        form->words ? form->words(words, run.cursor, count)
                    : form->bytes((atomic_uchar *)words, run.cursor * width, count * width) / width;
    run.cursor = found < count ? found + 1 : 0;
    uint32_t word = found < count ? atomic_load_explicit(&words[found], memory_order_acquire) : 0;
    if ((word & MARKS) != MARKS || !atomic_compare_exchange_strong(&words[found], &word, 0) ||
        !is_new_turn(found, (unsigned char)(word >> TURN_SHIFT)))
        return 0;
    return (word & ~MARKS) % (UINT32_C(1) << TURN_SHIFT);
}

static uint32_t poll_flags(void)
{
    atomic_uchar *flags = run.memory->flags;
    size_t count = run.present->clients, found = run.present->form->bytes(flags, run.cursor, count);
    run.cursor = found < count ? found + 1 : 0;
    unsigned char turn = found < count ? atomic_exchange(&flags[found], 0) : 0;
    return turn && is_new_turn(found, turn) ? offset_of_request(found) : 0;
}

static void serve(struct partner parent, void *unused)
{
    (void)unused;
    static uint32_t (*const polls[])(void) = {poll_notification, poll_offsets, poll_flags};
    run.other = parent;
    run.memory = pair_open(parent, sizeof *run.memory, on_notification);
    for (;;) {
        partner_hear(parent, &(char){0}, 1);
        for (bool last = false; !last;) {
            uint32_t offset;
            for (unsigned count = 1; !(offset = polls[run.way]()); count++)
                keep_waiting(count);
            const uint64_t *request = (const uint64_t *)((char *)run.memory + offset);
            last = request[0] == LAST_REQUEST;
            run.replies++;
            pair_put(offsetof(struct memory, reply), request, sizeof run.memory->reply);
            pair_put(offsetof(struct memory, replies), &run.replies, 1);
        }
    }
}

static uint64_t ask(void *unused, size_t client, uint64_t serial)
{
    (void)unused;
    uint64_t request[MESSAGE_WORDS];
    write_message(request, serial);
    unsigned char turn = run.turns[client] = (unsigned char)(run.turns[client] % 255 + 1);
    uint32_t offset = offset_of_request(client);
    uint32_t marked = offset | (uint32_t)turn << TURN_SHIFT | MARKS;
    pair_put(offset, request, sizeof request);
    if (run.way == NOTIFY)
        pair_notify(offset);
    else if (run.way == OFFSETS)
        pair_put(offsetof(struct memory, offsets) + client * sizeof marked, &marked, sizeof marked);
    else
        pair_put(offsetof(struct memory, flags) + client, &turn, 1);

    run.replies++;
    for (unsigned count = 1;
         atomic_load_explicit(&run.memory->replies, memory_order_acquire) != run.replies; count++)
        keep_waiting(count);
    return message_is_wrong(run.memory->reply, serial);
}

static struct bench_sample sample(void *unused)
{
    partner_tell(run.other, "", 1);
    struct bench_sample result = time_round_trips(ask, unused, run.present->clients);
    result.wrong += ask(unused, 0, LAST_REQUEST);
    return result;
}

static void measure(const struct mailbox_case *present, enum way way)
{
    memset(&run, 0, sizeof run);
    run.present = present;
    run.way = way;
    run.other = partner_start(serve, NULL);
    run.memory = pair_open(run.other, sizeof *run.memory, on_notification);
    bench_measure(
        &(struct bench_measurement){present->name, "ns", NULL, sample, floor_sample, NULL});
    pair_close();
    partner_stop(run.other);
}

void measure_notify(const struct mailbox_case *present)
{
    measure(present, NOTIFY);
}

void measure_offsets(const struct mailbox_case *present)
{
    measure(present, OFFSETS);
}

void measure_flags(const struct mailbox_case *present)
{
    measure(present, FLAGS);
}
#endif
