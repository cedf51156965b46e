/* The doorbell, with the ring and the event count, as the shared-memory transport puts them
 * together: no message lies unseen while its receiver sleeps, and no sender sleeps beside room.
 * Each thread is a PE, and PE 0 receives. The source is included to reach its state. */
#define local_map_shared map_rings
#include "transport/shm.c" // NOLINT(bugprone-suspicious-include)

#include "model.h"

#define MAX_PES 3

struct traffic {
    int senders;
    unsigned messages; /* from each */
    size_t lines;      /* in a ring */
    bool was_busy;     /* the doorbells are set, and one more empty look clears them */
};

static void *rings;
static unsigned received[MAX_PES], total;

void *map_rings(const char *label, size_t *size, size_t alignment)
{
    (void)label, (void)alignment;
    if (!rings)
        rings = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(rings != MAP_FAILED);
    return rings;
}

static void deliver(struct buffer *message)
{
    REQUIRE(message->size == 1 && message->data[0] == received[message->pe]);
    received[message->pe]++;
    total++;
}

static void receive_all(const void *argument)
{
    const struct traffic *traffic = argument;
    while (total < traffic->senders * traffic->messages)
        shm_transport.sleep();
}

static void send_all(const void *argument)
{
    const struct traffic *traffic = argument;
    for (unsigned i = 0; i < traffic->messages; i++) {
        struct buffer *message = buffer_get(1);
        message->pe = 0;
        message->kind = 0;
        message->data[0] = i;
        shm_transport.send(message);
    }
    while (shm_transport.holds_back(0))
        shm_transport.sleep();
}

static void set_up(const void *argument)
{
    static int places[MAX_PES] = {0, 1, 2};
    const struct traffic *traffic = argument;
    rings = NULL;
    model_make_private(&shm, sizeof shm);
    for (int pe = 0; pe <= traffic->senders; pe++) {
        topology_state = (struct topology){.pe = pe,
                                           .n_local = traffic->senders + 1,
                                           .local_pes = places,
                                           .local_rank_of = places};
        shm_transport.open(deliver);
        shm.scan = doorbell_scan_for(CPU_SCALAR); /* the others are not made of C11's atomics */
        for (size_t place = 0; place < shm.count; place++) {
            struct local_pe *local_pe = &shm.local_pes[place];
            local_pe->writer.capacity = local_pe->reader.capacity = traffic->lines * CACHE_LINE;
            if (pe == 0 && place > 0 && traffic->was_busy) {
                doorbell_ring(&shm.page->doorbells[place]);
                local_pe->idle_polls = IDLE_POLLS - 1;
            }
        }
        model_add_thread(pe ? send_all : receive_all, traffic);
    }
}

void check_transport(void)
{
    model_check(&(struct model){"a first message", set_up, &(struct traffic){1, 1, 4, false},
                                EXHAUSTIVE,
                                .mutations = MUTATIONS(WEAKEN(event_count_prepare_wait, SEQ_CST))});
    model_check(&(struct model){
        "a message as the doorbell is cleared", set_up, &(struct traffic){1, 1, 4, true},
        EXHAUSTIVE,
        .mutations = MUTATIONS(WEAKEN(doorbell_ring, SEQ_CST), WEAKEN(doorbell_clear, SEQ_CST))});
    model_check(&(struct model){"two messages", set_up, &(struct traffic){1, 2, 4, true}, 3,
                                .mutations = MUTATIONS(WEAKEN(doorbell_clear, SEQ_CST))});
    model_check(&(struct model){"two senders", set_up, &(struct traffic){2, 1, 4, true}, 2,
                                .mutations = MUTATIONS(WEAKEN(doorbell_clear, SEQ_CST))});
    model_check(&(struct model){"a full ring", set_up, &(struct traffic){1, 3, 2, true}, 3,
                                .mutations = MUTATIONS(WEAKEN(receive_from, SEQ_CST))});
}
