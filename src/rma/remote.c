#include "rma/remote.h"

#include <stdlib.h>

#include "base/lock.h"
#include "base/log.h"
#include "base/stats.h"
#include "base/wait.h"
#include "progress/message.h"
#include "rma/session.h"
#include "rma/target.h"
#include "transport/topology.h"

/* Batches not yet answered, the open ones included: how many to one PE, and their buffers' bytes
 * to all. Batching needs two for each PE in use, so in a larger job they are smaller. */
#define PEER_WINDOW (topology()->n_pes <= 64 ? 8U : 2U)
#define WINDOW ((size_t)16 << 20)
#define MIN_BATCH 512
#define BYTES_PER_LANDING 16 /* of a batch */

/* Where fetched bytes go, or who waits for an operation that fetches none. */
struct landing {
    char *target;
    struct completion *completion;
    uint32_t size, run;
};

/* A batch, from its first record to its answer. */
struct flight {
    struct flight *older, *newer; /* among all */
    struct flight *next;          /* to the same PE */
    uint64_t serial;
    int pe;
    uint32_t n_runs, fetched;
    uint32_t weight, most_landings;
    struct buffer *landings;
};

struct peer {
    struct batch_writer writer; /* the last flight's, while it is open */
    struct flight *first, *last;
    uint32_t n_flights;
    bool failed;
};

static struct {
    struct lock lock;
    struct peer **peers;
    struct flight *oldest, *newest;
    size_t batch_size, weight;
    _Atomic uint64_t serial, fenced; /* of the newest flight: now, and at the last fence */
    atomic_uint n_flights, n_to_local, n_failed;
} state;

static struct peer *peer_of(int pe)
{
    if (UNLIKELY(!state.peers[pe])) {
        state.peers[pe] = must_calloc(1, sizeof(struct peer));
        if (topology()->local_rank_of[pe] >= 0)
            messages_serve_local();
    }
    return state.peers[pe];
}

static void send_open_batch(int pe)
{
    struct peer *peer = state.peers[pe];
    if (!peer || !peer->writer.buffer)
        return;
    struct buffer *batch = batch_finish(&peer->writer);
    stats_batch(STATS_ONE_SIDED_BATCH, batch->size, state.batch_size);
    message_send(pe, MESSAGE_REQUESTS, batch);
}

static void weigh(struct flight *flight, size_t bytes)
{
    flight->weight += (uint32_t)bytes;
    state.weight += bytes;
}

static void open_flight(int pe, struct peer *peer, size_t payload_size)
{
    struct flight *flight = must_realloc(NULL, sizeof *flight);
    *flight = (struct flight){.older = state.newest, .serial = ++state.serial, .pe = pe};
    *(state.newest ? &state.newest->newer : &state.oldest) = flight;
    state.newest = flight;
    *(peer->first ? &peer->last->next : &peer->first) = flight;
    peer->last = flight;
    state.n_flights++;
    state.n_to_local += topology()->local_rank_of[pe] >= 0;
    size_t size = sizeof(struct run) + record_size(1, payload_size);
    bool alone = peer->n_flights++ == 0;
    batch_begin(&peer->writer, alone ? size : size_max(size, state.batch_size), 0);
    flight->most_landings = alone ? 1 : (uint32_t)(state.batch_size / BYTES_PER_LANDING);
    weigh(flight, size_max(MIN_BATCH, peer->writer.buffer->capacity));
}

static void close_flight(struct peer *peer)
{
    struct flight *flight = peer->first;
    peer->first = flight->next;
    peer->n_flights--;
    state.weight -= flight->weight;
    *(flight->older ? &flight->older->newer : &state.oldest) = flight->newer;
    *(flight->newer ? &flight->newer->older : &state.newest) = flight->older;
    if (flight->landings)
        buffer_put(flight->landings);
    /* These release the landed data to a caller that reads them without the lock. */
    state.n_to_local -= topology()->local_rank_of[flight->pe] >= 0;
    state.n_flights--;
    free(flight);
}

/* Whether the open batch takes one more record, in a run that is now selected. */
ALWAYS_INLINE bool fits(struct peer *peer, uint64_t key, size_t payload_size, size_t fetched)
{
    struct batch_writer *writer = &peer->writer;
    if (!writer->buffer)
        return false;
    struct flight *flight = peer->last;
    if (flight->fetched + fetched > TARGET_MAX_FETCHED ||
        (flight->landings &&
         flight->landings->size == flight->most_landings * sizeof(struct landing)))
        return false;
    if (LIKELY(writer->run && writer->key == key && writer->payload_size == payload_size))
        return batch_has_room(writer);
    bool selected = batch_select(writer, key, 1, payload_size);
    flight->n_runs += selected;
    return selected;
}

/* Drops the lock meanwhile. A full batch is also when a busy sender takes in its answers. */
static NOINLINE void make_room(int pe, struct peer *peer, uint64_t key, size_t payload_size,
                               size_t fetched)
{
    struct waiter waiter = {.what = "a one-sided operation, for its target to answer earlier ones",
                            .whom = WAIT_FOR_PE(pe)};
    do {
        bool full = peer->writer.buffer;
        if (!full && peer->n_flights < PEER_WINDOW && state.weight < WINDOW) {
            open_flight(pe, peer, payload_size);
            continue;
        }
        send_open_batch(pe);
        lock_release(&state.lock);
        if (full)
            message_progress(false);
        else
            wait_step(&waiter);
        lock_acquire(&state.lock);
    } while (!fits(peer, key, payload_size, fetched));
}

ALWAYS_INLINE void add_landing(struct peer *peer, void *target, size_t size,
                               struct completion *completion)
{
    struct flight *flight = peer->last;
    struct landing landing = {target, completion, (uint32_t)size, flight->n_runs - 1};
    flight->fetched += landing.size;
    if (!flight->landings) {
        flight->landings = buffer_get(flight->most_landings * sizeof landing);
        weigh(flight, flight->landings->capacity);
        flight->landings->size = 0;
    }
    struct landing *next = (struct landing *)(flight->landings->data + flight->landings->size);
    if (completion) {
        completion_retain(completion);
    } else if (flight->landings->size && next[-1].run == landing.run &&
               next[-1].target + next[-1].size == landing.target) {
        next[-1].size += landing.size;
        return;
    }
    *next = landing;
    flight->landings->size += (uint32_t)sizeof landing;
}

ALWAYS_INLINE void issue(struct remote at, peal_type type, peal_op op, const void *payload,
                         size_t payload_size, void *target, size_t fetched,
                         struct completion *completion)
{
    uint64_t key = access_key(at.region, type, op,
                              (fetched ? ACCESS_FETCHES : 0) | (completion ? TARGET_TRACKED : 0));
    if (fetched)
        sessions_drain();
    lock_acquire(&state.lock);
    struct peer *peer = peer_of(at.pe);
    if (UNLIKELY(!fits(peer, key, payload_size, fetched)))
        make_room(at.pe, peer, key, payload_size, fetched);
    uint64_t *record = batch_claim(&peer->writer);
    record[0] = at.offset;
    record_set_payload(record + 1, payload, payload_size);
    if (fetched || completion)
        add_landing(peer, target, fetched, completion);
    if (UNLIKELY(peer->n_flights == 1))
        send_open_batch(at.pe);
    lock_release(&state.lock);
}

void remote_put(struct remote at, const void *source, size_t size, struct completion *completion)
{
    for (size_t done = 0, piece; done < size; done += piece, at.offset += piece) {
        piece = size_min(size - done, MESSAGE_MAX / 2 - 32); /* two fill a batch */
        issue(at, PEAL_BYTES, PEAL_PUT, (const char *)source + done, piece, NULL, 0, completion);
    }
}

void remote_get(struct remote at, void *target, size_t size, struct completion *completion)
{
    for (uint64_t done = 0, piece; done < size; done += piece, at.offset += piece) {
        piece = size_min(size - done, TARGET_MAX_FETCHED / 2);
        issue(at, PEAL_BYTES, PEAL_GET, &piece, sizeof piece, (char *)target + done, piece,
              completion);
    }
}

void remote_atomic(struct remote at, peal_type type, const struct word_update *update, void *old,
                   struct completion *completion)
{
    size_t size = word_size(type);
    uint64_t operands[] = {update->operand, update->second};
    if (size == 4)
        operands[0] = (uint32_t)update->operand | update->second << 32;
    issue(at, type, update->op, operands, word_operand_count(update->op) * size, old,
          old ? size : 0, completion);
}

static void note_failure(struct peer *peer)
{
    state.n_failed += !peer->failed;
    peer->failed = true;
}

/* False if the results are not those of this flight. */
static bool land(const struct flight *flight, const struct buffer *results)
{
    const struct target_results *header = (const struct target_results *)results->data;
    if (results->size < sizeof *header ||
        (results->size - sizeof *header) / sizeof(uint16_t) < header->n_failed)
        return false;
    const unsigned char *data = results->data + sizeof *header,
                        *end = results->data + results->size;
    const unsigned char *data_end = end - header->n_failed * sizeof(uint16_t), *failed = data_end;
    size_t count = flight->landings ? flight->landings->size / sizeof(struct landing) : 0;

    for (size_t i = 0; i < count; i++) {
        const struct landing *landing = (const struct landing *)flight->landings->data + i;
        while (failed < end && (uint32_t)(failed[0] | failed[1] << 8) < landing->run)
            failed += sizeof(uint16_t);
        if (failed < end && (uint32_t)(failed[0] | failed[1] << 8) == landing->run) {
            if (landing->completion)
                completion_fail(landing->completion, PEAL_ERR_HANDLE);
        } else if (landing->size > (size_t)(data_end - data)) {
            return false;
        } else if (landing->size) {
            word_copy_in(landing->target, data, landing->size);
            data += landing->size;
        }
        if (landing->completion)
            completion_release(landing->completion);
    }
    return data == data_end;
}

static void handle_results(struct buffer *results)
{
    lock_acquire(&state.lock);
    struct peer *peer = state.peers[results->pe];
    if (!peer || !peer->first || !land(peer->first, results))
        message_reject(results, "answer");
    if (((const struct target_results *)results->data)->untracked_failed)
        note_failure(peer);
    close_flight(peer);
    if (peer->n_flights == 1)
        send_open_batch(results->pe);
    lock_release(&state.lock);
    buffer_put(results);
}

static void handle_requests(struct buffer *requests)
{
    message_show_order();
    struct buffer *results = access_serve(requests);
    message_show_order();
    if (!results)
        message_reject(requests, "batch");
    message_send(requests->pe, MESSAGE_RESULTS, results);
    buffer_put(requests);
}

void remote_send_batch(int pe)
{
    lock_acquire(&state.lock);
    send_open_batch(pe);
    lock_release(&state.lock);
}

peal_status remote_wait(int pe, struct completion *completion)
{
    remote_send_batch(pe);
    completion_release(completion);
    struct waiter waiter = {.what = "a get or a fetching atomic", .whom = WAIT_FOR_PE(pe)};
    while (!completion_is_done(completion))
        wait_step(&waiter);
    return completion_status(completion);
}

/* Sends the open batches of those PEs, and says whether any flight up to `serial` is left. */
static bool any_flight(int pe, bool local_only, uint64_t serial, bool hurry)
{
    bool found = false;
    lock_acquire(&state.lock);
    for (struct flight *flight = state.oldest;
         flight && flight->serial <= serial && (hurry || !found); flight = flight->newer) {
        if (pe != EVERY_PE ? flight->pe != pe
                           : local_only && topology()->local_rank_of[flight->pe] < 0)
            continue;
        found = true;
        if (hurry)
            send_open_batch(flight->pe);
    }
    lock_release(&state.lock);
    return found;
}

static void explain(const void *unused, struct wait_note *note)
{
    (void)unused;
    lock_acquire(&state.lock);
    for (const struct flight *flight = state.oldest; flight; flight = flight->newer)
        wait_note_pe(note, flight->pe);
    lock_release(&state.lock);
}

static void complete(const char *routine, int pe, bool local_only, uint64_t serial)
{
    struct waiter waiter = {
        .what = routine, .explain = pe == EVERY_PE ? explain : NULL, .whom = WAIT_FOR_PE(pe)};
    for (bool hurry = true; any_flight(pe, local_only, serial, hurry); hurry = false)
        wait_step(&waiter);
}

void remote_complete(const char *routine, int pe)
{
    if (state.n_flights)
        complete(routine, pe, false, state.serial);
}

void remote_complete_local(const char *routine)
{
    if (state.n_to_local)
        complete(routine, EVERY_PE, true, state.serial);
}

void remote_fence(void)
{
    if (!state.n_flights)
        return;
    lock_acquire(&state.lock);
    state.fenced = state.serial;
    lock_release(&state.lock);
    remote_complete_local("a fence");
}

void remote_complete_fenced(const char *routine, int pe)
{
    if (state.n_flights)
        complete(routine, pe, false, state.fenced);
}

void remote_note_failure(int pe)
{
    lock_acquire(&state.lock);
    note_failure(peer_of(pe));
    lock_release(&state.lock);
}

int remote_take_failure(int pe)
{
    if (!state.n_failed)
        return -1;
    int lowest = -1;
    lock_acquire(&state.lock);
    for (int each = pe == EVERY_PE ? 0 : pe; each < (pe == EVERY_PE ? topology()->n_pes : pe + 1);
         each++) {
        if (state.peers[each] && state.peers[each]->failed) {
            state.peers[each]->failed = false;
            state.n_failed--;
            lowest = lowest < 0 ? each : lowest;
        }
    }
    lock_release(&state.lock);
    return lowest;
}

bool remote_is_idle(void);
bool remote_is_idle(void)
{
    return !state.n_flights;
}

void remote_open(void)
{
    state.peers = must_calloc((size_t)topology()->n_pes, sizeof(struct peer *));
    state.batch_size = size_min(
        MESSAGE_MAX, size_max(MIN_BATCH, WINDOW / 2 / (size_t)topology()->n_pes & ~(size_t)7));
    message_handle(MESSAGE_REQUESTS, handle_requests);
    message_handle(MESSAGE_RESULTS, handle_results);
}

void remote_close(void)
{
    for (int pe = 0; pe < topology()->n_pes; pe++)
        free(state.peers[pe]);
    free(state.peers);
    state.n_failed = 0;
}
