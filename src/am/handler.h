/* The table of active-message handlers, and the call of one. */
#ifndef PEAL_AM_HANDLER_H
#define PEAL_AM_HANDLER_H

#include <stdatomic.h>

#include "am/am.h"

struct am_handler {
    /* Takes the token; unless it is for Shorts, the payload and its size; then the arguments. */
    void (*function)(void);
    /* For replies and requests of each kind: 0 if it takes none, else its count of arguments + 1.
     */
    atomic_uchar takes[2][AM_KINDS];
};

extern HIDDEN struct am_handler am_handlers[UINT8_MAX + 1];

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
ALWAYS_INLINE void am_run(struct am_token *token, bool is_request, unsigned kind,
                          const struct am_record *record)
{
    const struct am_handler *handler = &am_handlers[record->handler];
    size_t n_args = record->n_args;
    token->record = record;
    /* Acquire pairs with the store that registered the function. */
    if (UNLIKELY(atomic_load_explicit(&handler->takes[is_request][kind], memory_order_acquire) !=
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
        void *payload = kind == AM_MEDIUM ? record_payload(record) : record_target(record);
        switch (n_args) {
            AM_EACH_COUNT(AM_CALL_WITH_PAYLOAD)
        default:
            __builtin_unreachable();
        }
    }
    if (UNLIKELY(am_thread.holds))
        am_client.refuse(token);
}

#endif
