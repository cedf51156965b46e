/* What a server and its clients say to each other, and the memory that they share.
 *
 * Every connection starts on a stream socket: the server's greeting, the client's hello, the
 * server's welcome. After that a local socket carries only wake-up bytes and the news of a death,
 * and a TCP socket carries the frames of wire.h.
 * Any change here needs a new PROTOCOL_VERSION; the first three words of a handshake never move. */
#ifndef PEAL_MAILBOX_PROTOCOL_H
#define PEAL_MAILBOX_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

#include "ring/ring.h"

#define PROTOCOL_MAGIC UINT32_C(0x6c616550)
#define PROTOCOL_VERSION 2

#define MAX_CLIENTS 65536
#define MAX_RDMA_ADDRESS 65536
#define LOCAL_ALIAS_SIZE 40

/* All three steps have this form. Fields that a step does not use are zero. */
struct handshake {
    uint32_t magic, version;
    int32_t status;             /* a server that refuses says why, and hangs up */
    uint32_t rdma_address_size; /* in a welcome, so many bytes follow that offer RDMA */
    uint32_t slot, max_message;
    char
        local_alias[LOCAL_ALIAS_SIZE]; /* in a network greeting, a local name for the same server */
};

/* Shared by the server and all its clients, so it is only ever a hint. */
struct doorbell_page {
    _Atomic uint32_t sleep_epoch; /* 0 while the server is awake; otherwise it numbers the sleep */
    alignas(CACHE_LINE) atomic_uchar doorbells[];
};

enum side {
    SIDE_SERVER,
    SIDE_CLIENT
};

/* What a side wants to be woken for. The other side clears the word as it does so. */
enum {
    WAKE_ON_MESSAGE = 1,
    WAKE_ON_ROOM = 2
};

/* Who may touch the pages of the long messages that the client writes. */
enum {
    AREA_UNLOCKED,
    AREA_WRITING,
    AREA_TRIMMING
};

struct channel_control {
    alignas(CACHE_LINE) _Atomic uint32_t need_wakeup[2]; /* by side */
    _Atomic uint32_t area_lock;
    _Atomic uint32_t magic;    /* gone if the client has scribbled over everything */
    _Atomic uint32_t ended[2]; /* by side: it has closed, and has no message left to write */
    /* 1 more than the client had consumed when the server last found it too far behind with its
     * replies. The server takes no request until the client consumes more. */
    _Atomic uint64_t throttled_at;
};

/* The kinds of message in a ring. */
enum {
    RECORD_INLINE,
    RECORD_LARGE,
    RECORD_SWITCH /* what follows is in the other ring of this direction */
};

/* A long message lies in its direction's spill area, and this stands for it in the ring. */
struct large_reference {
    _Atomic uint32_t offset, size;
};

/* One client's memory: its front, which is the control line and the quick rings of requests and of
 * replies; the main rings of requests and of replies; then, from LARGE_AREAS_START, the spill area
 * of requests and that of replies, which have no pages until used.
 *
 * On one host, a writer uses its quick ring while its messages are small and few. Such a client
 * keeps to a few lines of one page, and thousands of such clients fit the caches. Each slot's rings
 * start at another line of their first page, or all would compete for the same cache sets. */
#define RING_CAPACITY ((size_t)32 << 10)
#define RING_BYTES (sizeof(struct ring) + RING_CAPACITY)
#define SMALL_RING_CAPACITY ((size_t)512)
#define SMALL_RING_BYTES (sizeof(struct ring) + SMALL_RING_CAPACITY)
#define SMALL_RING_MAX_MESSAGE (SMALL_RING_CAPACITY / 2 - CACHE_LINE - RING_HEADER)
#define HOT_BYTES (sizeof(struct channel_control) + 2 * SMALL_RING_BYTES)
#define RINGS_BYTES (HOT_BYTES + 2 * RING_BYTES)
#define RINGS_SHIFTS ((4096 - HOT_BYTES) / CACHE_LINE + 1) /* the front stays in one page */
#define LARGE_AREAS_START ((size_t)128 << 10)
#define INLINE_MAX (RING_CAPACITY / 4 - RING_HEADER)

static inline size_t large_area_size(size_t max_message)
{
    return round_up(size_max(max_message, (size_t)1 << 20), (size_t)64 << 10);
}

/* The size of one client's memory. */
static inline size_t channel_memory_size(size_t max_message)
{
    return LARGE_AREAS_START + 2 * large_area_size(max_message);
}

/* ---- Between hosts ---- */

enum frame_kind {
    FRAME_RING,      /* bytes `from` on of the ring; with the frames sent with it, up to `until` */
    FRAME_LARGE,     /* bytes `from` on of the spill area; all long bytes so far come to `until` */
    FRAME_THROTTLED, /* `from` is the server's control->throttled_at */
    FRAME_END,       /* the last frame: the ring ends at `from`, and the long bytes at `until` */
    FRAME_HELLO      /* only over RDMA, to set that up */
};

/* Followed by `size` bytes. */
struct frame {
    uint32_t kind, size;
    uint64_t from, until;
    uint64_t consumed; /* how far the sender has emptied its own ring */
};

#endif
