/* The message ring, through two laps of four lines: messages arrive whole, once and in order. Each
 * side stops when it would have to wait, and other executions let it get further. */
#include "ring/ring.h"

#include "model.h"

#define CAPACITY (4 * CACHE_LINE)
#define ONE_LINE (CACHE_LINE - RING_HEADER)
#define TWO_LINES (2 * CACHE_LINE - RING_HEADER)

/* The fourth ends where the first left payload, and the last needs padding. */
static const size_t sizes[] = {TWO_LINES, ONE_LINE, ONE_LINE, ONE_LINE, TWO_LINES, TWO_LINES};

static alignas(CACHE_LINE) char memory[sizeof(struct ring) + CAPACITY];
static struct ring_end writer, reader;
static size_t sent, received;

/* The first message's payload would pass for the header that takes its place in the next lap. */
static uint64_t word_of(size_t message)
{
    return message ? message : ring_line_header(CAPACITY + CACHE_LINE, 0);
}

static void write_all(const void *by_lines)
{
    for (; sent < COUNT_OF(sizes); sent++) {
        size_t size = sizes[sent];
        uint64_t *line = by_lines && size == ONE_LINE ? ring_stage_line(&writer) : NULL;
        if (by_lines && !line && !ring_has_room(&writer, size))
            return;
        uint64_t *room = line ? line : ring_stage(&writer, size);
        REQUIRE(room || !by_lines);
        if (!room)
            return;
        for (size_t i = 0; i < size / sizeof *room; i++)
            room[i] = word_of(sent);
        if (line)
            ring_publish_line(&writer, line, sent);
        else
            ring_publish(&writer, size, sent);
    }
}

static void read_all(const void *unused)
{
    (void)unused;
    struct ring_message message;
    for (enum ring_result result; (result = ring_peek(&reader, &message)) != RING_EMPTY;
         received++) {
        REQUIRE(result == RING_MESSAGE && received < COUNT_OF(sizes));
        REQUIRE(message.kind == received && message.size == sizes[received]);
        for (size_t i = 0; i < message.size / sizeof(uint64_t); i++)
            REQUIRE(((const uint64_t *)message.data)[i] == word_of(received));
        ring_consume(&reader, message.size);
    }
}

static void read_the_rest(const void *unused)
{
    read_all(unused);
    REQUIRE(received == sent);
}

static void set_up(const void *by_lines)
{
    writer = reader = (struct ring_end){.ring = (struct ring *)memory, .capacity = CAPACITY};
    model_add_thread(write_all, by_lines);
    model_add_thread(read_all, NULL);
    model_add_last(read_the_rest, NULL);
}

void check_ring(void)
{
    model_check(&(struct model){
        "messages of any size", set_up, NULL, EXHAUSTIVE,
        .mutations = MUTATIONS(WEAKEN(ring_publish, RELEASE), WEAKEN(ring_look, ACQUIRE),
                               WEAKEN(ring_release, RELEASE), WEAKEN(ring_has_bytes, ACQUIRE))});
    model_check(&(struct model){"messages of one line", set_up, "by lines", EXHAUSTIVE,
                                .mutations = MUTATIONS(WEAKEN(ring_publish_line, RELEASE))});
}
