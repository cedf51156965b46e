/* The passes of the messages suite, between the first PE and the last. */
#ifndef BENCH_MESSAGES_PASSES_H
#define BENCH_MESSAGES_PASSES_H

#include "pace.h"

enum pattern {
    PING_REPLY,
    PING_REQUEST,
    FLOOD,
    FLOOD_REPLY,
    FLOOD_BOTH,
    PATTERNS
};

enum message_kind {
    SHORT_MESSAGE,
    MEDIUM_MESSAGE,
    LONG_MESSAGE
};

struct traffic {
    enum pattern pattern;
    enum message_kind kind;
    bool negotiated; /* the payload is copied into the library's buffer */
    size_t size;
};

/* Collective. `largest` is the size of any payload. */
void traffic_start(bool threaded, size_t largest);

/* Takes a struct traffic. Every message's number is checked, and all of the last one's payload. */
struct bench_pass traffic_pass(const void *argument, size_t count, uint64_t serial);

#endif
