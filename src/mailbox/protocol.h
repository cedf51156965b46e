/* What a server and its clients say to each other, and the memory that they share. Any change here
 * needs a new PROTOCOL_VERSION. The first three words of a handshake never move.
 *
 * Every connection starts on a stream socket, with the server's greeting, the client's hello and
 * the server's welcome. After that a local socket carries only wake-up bytes, and its closing shows
 * that the other side has gone. A TCP socket carries frames. */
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
    uint32_t rdma_address_size; /* in a welcome: this many bytes follow */
    uint32_t slot, max_message;
    char local_alias[LOCAL_ALIAS_SIZE]; /* in a TCP greeting: the server's local name */
};

/* Shared by the server and all its clients. Any client can overwrite it, so it is only a hint. */
struct doorbell_page {
    _Atomic uint32_t sleep_epoch; /* 0 while the server is awake; otherwise counts its sleeps */
    alignas(CACHE_LINE) atomic_uchar doorbells[];
};

enum side {
    SIDE_SERVER,
    SIDE_CLIENT
};

/* The values of a need-wakeup flag. The other side clears the flag when it sends the wake-up. */
enum {
    WAKE_ON_MESSAGE = 1,
    WAKE_ON_ROOM = 2
};

/* A try-lock on the client's large-message area, so that the server does not free its pages while
 * the client writes to them. */
enum {
    AREA_UNLOCKED,
    AREA_WRITING,
    AREA_TRIMMING
};

struct channel_control {
    alignas(CACHE_LINE) _Atomic uint32_t need_wakeup[2]; /* by side */
    _Atomic uint32_t area_lock;
    _Atomic uint32_t magic;    /* lost if the client overwrites its memory */
    _Atomic uint32_t ended[2]; /* by side: it has closed, and has no message left to write */
    /* 1 more than the client had consumed when the server last found its backlog too long. While
     * that still holds, the server takes no request from it. */
    _Atomic uint64_t throttled_at;
};

/* The kinds of record in a ring. */
enum {
    RECORD_INLINE,
    RECORD_LARGE,
    RECORD_SWITCH /* what follows is in the other ring of this direction */
};

/* The record for a large message, whose bytes are in the large-message area. Both words are read
 * once and checked, and their accesses are relaxed: the ring's header publishes them. */
struct large_reference {
    _Atomic uint32_t offset, size;
};

/* One client's memory has three parts:
 * 1. The hot bytes: the control line, then the small rings for requests and for replies.
 * 2. The main rings for requests and for replies.
 * 3. From LARGE_AREAS_START, the large-message areas for requests and for replies. They take no
 *    memory until used.
 *
 * On one host, a writer uses its small ring while its messages are small and few. Such a client
 * touches a few lines of one page, so thousands of them fit the caches. The first two parts are
 * shifted by a number of lines that depends on the slot, or all clients would compete for the same
 * cache sets. */
#define RING_CAPACITY ((size_t)32 << 10)
#define RING_BYTES (sizeof(struct ring) + RING_CAPACITY)
#define SMALL_RING_CAPACITY ((size_t)512)
#define SMALL_RING_BYTES (sizeof(struct ring) + SMALL_RING_CAPACITY)
#define SMALL_RING_MAX_MESSAGE (SMALL_RING_CAPACITY / 2 - CACHE_LINE - RING_HEADER)
#define HOT_BYTES (sizeof(struct channel_control) + 2 * SMALL_RING_BYTES)
#define RINGS_BYTES (HOT_BYTES + 2 * RING_BYTES)
#define RINGS_SHIFTS ((4096 - HOT_BYTES) / CACHE_LINE + 1) /* the hot bytes fit one page */
#define LARGE_AREAS_START ((size_t)128 << 10)
#define INLINE_MAX (RING_CAPACITY / 4 - RING_HEADER)

static inline size_t large_area_size(size_t max_message)
{
    return round_up(size_max(max_message, (size_t)1 << 20), (size_t)64 << 10);
}

static inline size_t channel_memory_size(size_t max_message)
{
    return LARGE_AREAS_START + 2 * large_area_size(max_message);
}

/* ---- Between hosts ---- */

enum frame_kind {
    FRAME_RING,      /* ring bytes at `from`; the frames sent together end at `until` */
    FRAME_LARGE,     /* a large message at `from` in its area; with it, all total `until` bytes */
    FRAME_THROTTLED, /* `from` is the server's control->throttled_at */
    FRAME_END,       /* the last: the ring ends at `from`, and large messages total `until` */
    FRAME_HELLO      /* sets up RDMA, and travels only over it */
};

/* Followed by `size` bytes. */
struct frame {
    uint32_t kind, size;
    uint64_t from, until;
    uint64_t consumed; /* how far the frame's sender has read its incoming ring */
};

#endif
