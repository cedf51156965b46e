/* What aggregation puts in a batch: the batch's header, and the key of each run. batch/batch.h has
 * the layout of runs and records. */
#ifndef PEAL_AGGREGATE_PROTOCOL_H
#define PEAL_AGGREGATE_PROTOCOL_H

#include <peal.h>

#include "aggregate/ids.h"
#include "batch/batch.h"

/* Records name arrays and user operations by id. This one is never in use. The ids below it are for
 * HABU, whose handles have one byte, and those above it for the native interface. */
#define NO_ID 255

/* An operation id is a peal_op, one of these, or a user operation's id. */
enum {
    OP_BLOCK = 11,    /* put a block; with OP_FETCHING, get one */
    OP_PACKED = 12,   /* a run of packed records; see packed.h */
    OP_RESULTS = 13,  /* previous values, for one of the receiver's gathers */
    OP_ITEMS = 14,    /* a container's items; see items.h */
    OP_FETCHING = 16, /* added to a peal_op or OP_BLOCK */
    OP_FIRST_USER = 32
};

static inline bool op_is_on_word(unsigned op)
{
    return op < OP_FIRST_USER && op % OP_FETCHING < OP_BLOCK;
}

/* From its low end, a run's key holds the operation, the array, these flags, the reply's array and
 * the reply's PE. A record starts with the final endpoint (if it is relayed), the index, and the
 * reply's index (with KEY_REPLY). */
#define KEY_REPLY (UINT64_C(1) << 2 * ID_BITS)
/* With KEY_REPLY: an endpoint takes the place of the reply's array and PE, and the reply's index is
 * a gather's slot id. */
#define KEY_GATHER (KEY_REPLY << 1)
#define KEY_REPLY_SHIFT (2 * ID_BITS + 2)
#define KEY_PE_SHIFT (KEY_REPLY_SHIFT + ID_BITS)
/* More than a job can have. */
#define KEY_PES (UINT32_C(1) << (64 - KEY_PE_SHIFT))

static inline uint64_t key_for(unsigned op, unsigned array)
{
    return op | array << ID_BITS;
}

/* A short path must test this before it makes a key from a PE that it has not checked. */
static inline bool key_holds_pe(int pe)
{
    return (unsigned)pe < KEY_PES;
}

static inline uint64_t key_with_reply(uint64_t key, unsigned array, int pe)
{
    return key | KEY_REPLY | (uint64_t)array << KEY_REPLY_SHIFT | (uint64_t)pe << KEY_PE_SHIFT;
}

static inline uint64_t key_with_gather(uint64_t key, uint32_t endpoint)
{
    return key | KEY_REPLY | KEY_GATHER | (uint64_t)endpoint << KEY_REPLY_SHIFT;
}

struct key_parts {
    unsigned op, array, reply_array;
    bool replies, gathers;
    int reply_pe; /* or the endpoint of a gather */
};

static inline struct key_parts key_parts(uint64_t key)
{
    bool gathers = key & KEY_GATHER;
    return (struct key_parts){.op = key % ID_COUNT,
                              .array = (key >> ID_BITS) % ID_COUNT,
                              .reply_array = gathers ? NO_ID : (key >> KEY_REPLY_SHIFT) % ID_COUNT,
                              .replies = key & KEY_REPLY,
                              .gathers = gathers,
                              .reply_pe = (int)(key >> (gathers ? KEY_REPLY_SHIFT : KEY_PE_SHIFT))};
}

/* A key of OP_ITEMS holds a tag and these flags instead, and then the container's handle. */
#define ITEM_TAG_SHIFT ID_BITS
#define CONTAINER_TAGS 32
/* A relay wrote the run, so its items may not be this context's own. */
#define KEY_FORWARDED (UINT64_C(1) << 20)
/* Keeps the short path from finding the run under PEAL_CHECK, so each call enters its context. */
#define KEY_CHECKED (UINT64_C(1) << 21)

static inline uint64_t items_key(uint32_t handle, unsigned tag)
{
    return OP_ITEMS | tag << ITEM_TAG_SHIFT | (uint64_t)handle << 32;
}

static inline uint32_t items_key_handle(uint64_t key)
{
    return (uint32_t)(key >> 32);
}

static inline unsigned items_key_tag(uint64_t key)
{
    return (key >> ITEM_TAG_SHIFT) % CONTAINER_TAGS;
}

/* What comes before a container's item on its way to a relay. */
struct relayed_item {
    uint16_t row; /* of the final endpoint, which is in the relay's column */
    uint16_t size;
};

static inline size_t item_prefix_size(bool relayed, bool varies)
{
    return relayed ? sizeof(struct relayed_item) : varies ? sizeof(uint16_t) : 0;
}

/* Depths wrap around at this, so that an endless chain of handlers cannot starve other batches. */
#define DEPTHS 1024

enum batch_kind {
    BATCH_DIRECT,
    BATCH_RELAYED,
    BATCH_CREDIT /* only a header */
};

struct batch_header {
    uint32_t to_context, from_endpoint;
    uint32_t hop;     /* the sender's number for the next hop, which a credit message echoes */
    uint16_t depth;   /* 0 from the program, else 1 more than the batch that caused it */
    uint8_t credits;  /* how many the receiver returns once the batch has run */
    uint8_t is_extra; /* it was sent without a credit */
    uint16_t kind;
    uint16_t phase;       /* how many barriers the sender has passed */
    uint32_t collectives; /* engine.collectives on the sender's PE */
};

static inline struct batch_header *header_of(struct buffer *batch)
{
    return (struct batch_header *)batch->data;
}

static inline struct batch_reader runs_of(struct buffer *batch)
{
    return batch_read(batch, sizeof(struct batch_header));
}

#endif
