/* The client of active messages, its table of handlers, and the call of one. */
#ifndef PEAL_AM_HANDLER_H
#define PEAL_AM_HANDLER_H

#include <stdatomic.h>

#include "am/record.h"
#include "base/exceptions.h"
#include "progress/progress.h"

/* What a handler knows of its message. */
struct am_token {
    int pe;
    bool is_request, replied;
    const struct am_record *record;
    struct am_local_pe *local_pe; /* NULL if the sender is on another host */
};

/* The interface that uses active messages. There is at most one. */
struct am_client {
    /* Ends the job: the handler does not accept the message, or returned with handlers disabled. */
    __attribute__((noreturn)) void (*refuse)(const struct am_token *token);
    /* Unless NULL, more of the program's code, to be run wherever handlers may run. */
    bool (*progress)(void);
    /* If false, one thread at a time sends and runs handlers, and takes no locks. */
    bool threaded;
};

struct am_thread {
    unsigned disabled;      /* while above 0, this thread runs no handlers */
    struct am_token *token; /* of the handler that it is running */
    struct am_local_pe *last_sender;
};

struct am_handler {
    /* Its parameters are the token; unless it is for Shorts, the payload and its size; and the
     * arguments. */
    void (*function)(void);
    atomic_uchar accepts[AM_DIRECTIONS][AM_KINDS]; /* its count of arguments plus 1, or 0 */
};

extern HIDDEN struct am_client am_client;
extern HIDDEN THREAD_LOCAL struct am_thread am_thread;
extern HIDDEN struct am_handler am_handlers[UINT8_MAX + 1];

/* Set a handler's function first, then each sort of message that it accepts. */
void am_set_handler(uint8_t index, void (*function)(void));
void am_accept(uint8_t index, enum am_direction direction, enum am_kind kind, unsigned n_args);

ALWAYS_INLINE bool am_is_threaded(void)
{
    return am_client.threaded;
}

/* Differs between any two live threads. */
ALWAYS_INLINE const void *am_thread_id(void)
{
    return &am_thread;
}

/* NULL outside a handler. */
ALWAYS_INLINE struct am_token *am_current_token(void)
{
    return am_thread.token;
}

/* These apply to the calling thread, and nest. */
ALWAYS_INLINE void am_disable_handlers(void)
{
    am_thread.disabled++;
}

ALWAYS_INLINE void am_enable_handlers(void)
{
    am_thread.disabled--;
}

ALWAYS_INLINE bool am_handlers_are_disabled(void)
{
    return am_thread.disabled;
}

ALWAYS_INLINE bool am_may_run(void)
{
    return !am_handlers_are_disabled() && !progress_in_handler();
}

/* clang-format off */
#define AM_ARGS_0(F)
#define AM_ARGS_1(F) F(0)
#define AM_ARGS_2(F) F(0) F(1)
#define AM_ARGS_3(F) F(0) F(1) F(2)
#define AM_ARGS_4(F) F(0) F(1) F(2) F(3)
#define AM_ARGS_5(F) AM_ARGS_4(F) F(4)
#define AM_ARGS_6(F) AM_ARGS_5(F) F(5)
#define AM_ARGS_7(F) AM_ARGS_6(F) F(6)
#define AM_ARGS_8(F) AM_ARGS_7(F) F(7)
#define AM_ARGS_9(F) AM_ARGS_8(F) F(8)
#define AM_ARGS_10(F) AM_ARGS_9(F) F(9)
#define AM_ARGS_11(F) AM_ARGS_10(F) F(10)
#define AM_ARGS_12(F) AM_ARGS_11(F) F(11)
#define AM_ARGS_13(F) AM_ARGS_12(F) F(12)
#define AM_ARGS_14(F) AM_ARGS_13(F) F(13)
#define AM_ARGS_15(F) AM_ARGS_14(F) F(14)
#define AM_ARGS_16(F) AM_ARGS_15(F) F(15)
#define AM_EACH_COUNT(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)
/* clang-format on */

#define AM_TYPE(i) , int32_t
#define AM_VALUE(i) , record->args[i]
#define AM_CALL_SHORT(M)                                                               \
    case M:                                                                            \
        ((void (*)(void *AM_ARGS_##M(AM_TYPE)))function)(token AM_ARGS_##M(AM_VALUE)); \
        break;
#define AM_CALL_WITH_PAYLOAD(M)                                            \
    case M:                                                                \
        ((void (*)(void *, void *, size_t AM_ARGS_##M(AM_TYPE)))function)( \
            token, payload, record->size AM_ARGS_##M(AM_VALUE));           \
        break;

/* Runs the handler for a record that is known to be of this kind, and to hold its payload. */
ALWAYS_INLINE void am_run(struct am_token *token, enum am_direction direction, unsigned kind,
                          const struct am_record *record)
{
    const struct am_handler *handler = &am_handlers[record->handler];
    size_t n_args = record->n_args;
    token->record = record;
    /* Acquire pairs with am_accept, so that we see the function. */
    if (UNLIKELY(atomic_load_explicit(&handler->accepts[direction][kind], memory_order_acquire) !=
                 n_args + 1))
        am_client.refuse(token);
    void (*function)(void) = handler->function;
    if (kind == AM_SHORT) {
        switch (n_args) {
            AM_EACH_COUNT(AM_CALL_SHORT)
        default:
            __builtin_unreachable();
        }
    } else {
        void *payload = kind == AM_MEDIUM ? am_record_payload(record) : am_record_target(record);
        switch (n_args) {
            AM_EACH_COUNT(AM_CALL_WITH_PAYLOAD)
        default:
            __builtin_unreachable();
        }
    }
    STOP_EXCEPTIONS(message_handler);
    if (UNLIKELY(am_handlers_are_disabled()))
        am_client.refuse(token);
}

#endif
