/* An active message as it travels: a header, the arguments, a Long's target, then any payload. A
 * record starts 8 bytes past a multiple of 16, as it does after a ring's header. Its payload starts
 * on a multiple of 16. */
#ifndef PEAL_AM_RECORD_H
#define PEAL_AM_RECORD_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

#define AM_MAX_ARGS 16
#define AM_MAX_MEDIUM (65536 - 128)
#define AM_MAX_LONG (4 << 20)
#define AM_MAX_RECORD (65536 - 8)

enum am_direction {
    AM_REPLY,
    AM_REQUEST,
    AM_DIRECTIONS
};

enum am_kind {
    AM_SHORT,
    AM_MEDIUM,
    AM_LONG,        /* its payload is at the target already */
    AM_LONG_INLINE, /* between hosts: a small Long, whose payload is in the record */
    AM_KINDS
};

struct am_record {
    uint8_t handler, n_args, kind, unused;
    uint32_t size; /* of the payload */
    int32_t args[];
};

/* What a sender gives. The caller has checked it against the limits. */
struct am_message {
    enum am_kind kind;
    uint8_t handler, n_args;
    uint32_t size;
    const int32_t *args;
    const void *payload;
    void *target; /* a Long's, as its receiver addresses it */
    void *mapped; /* the same in this process, for a local PE */
};

ALWAYS_INLINE size_t am_record_payload_offset(enum am_kind kind, size_t n_args)
{
    size_t end = sizeof(struct am_record) + n_args * sizeof(int32_t);
    return round_up(end + (kind >= AM_LONG ? sizeof(void *) : 0) + 8, 16) - 8;
}

ALWAYS_INLINE bool am_record_has_payload(enum am_kind kind)
{
    return kind == AM_MEDIUM || kind == AM_LONG_INLINE;
}

ALWAYS_INLINE size_t am_record_length(enum am_kind kind, size_t n_args, size_t size)
{
    return am_record_payload_offset(kind, n_args) + (am_record_has_payload(kind) ? size : 0);
}

ALWAYS_INLINE void *am_record_payload(const struct am_record *record)
{
    return (char *)record + am_record_payload_offset(record->kind, record->n_args);
}

ALWAYS_INLINE void *am_record_target(const struct am_record *record)
{
    void *target;
    memcpy(&target, record->args + record->n_args, sizeof target);
    return target;
}

/* Writes all but the payload. */
ALWAYS_INLINE void am_record_write_head(struct am_record *record, const struct am_message *message)
{
    uint64_t head = message->handler | (uint64_t)message->n_args << 8 |
                    (uint64_t)message->kind << 16 | (uint64_t)message->size << 32;
    memcpy(record, &head, sizeof head); /* as one store */
    for (size_t i = 0; i < message->n_args; i++) {
        record->args[i] = message->args[i];
        __asm__(""); /* or the loop becomes a call, which costs more than these few words */
    }
    if (message->kind >= AM_LONG)
        memcpy(record->args + message->n_args, &message->target, sizeof message->target);
}

ALWAYS_INLINE void am_record_write(struct am_record *record, const struct am_message *message)
{
    if (am_record_has_payload(message->kind) && message->size)
        memcpy((char *)record + am_record_payload_offset(message->kind, message->n_args),
               message->payload, message->size);
    am_record_write_head(record, message);
}

/* The length of a record that came from another process, or 0 if it is malformed or does not lie
 * within `available` bytes. */
ALWAYS_INLINE size_t am_record_check(const struct am_record *record, size_t available)
{
    if (UNLIKELY(available < sizeof *record || record->kind >= AM_KINDS ||
                 record->n_args > AM_MAX_ARGS))
        return 0;
    size_t length = am_record_length(record->kind, record->n_args, record->size);
    return LIKELY(length <= available) ? length : 0;
}

#endif
