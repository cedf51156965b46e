/* The table of active-message handlers, and the call of one. */
#ifndef PEAL_AM_HANDLER_H
#define PEAL_AM_HANDLER_H

#include <stdatomic.h>

#include "am/am.h"

struct active_handler {
    /* Takes the token; unless it is for Shorts, the payload and its size; then the arguments. */
    void (*function)(void);
    /* For replies and requests of each kind: 0 if it takes none, else its count of arguments + 1.
     */
    atomic_uchar takes[2][ACTIVE_KINDS];
};

extern HIDDEN struct active_handler active_handlers[UINT8_MAX + 1];

/* clang-format off */
#define ACTIVE_ARGS_0(F)
#define ACTIVE_ARGS_1(F) F(0)
#define ACTIVE_ARGS_2(F) F(0) F(1)
#define ACTIVE_ARGS_3(F) F(0) F(1) F(2)
#define ACTIVE_ARGS_4(F) F(0) F(1) F(2) F(3)
#define ACTIVE_ARGS_5(F) ACTIVE_ARGS_4(F) F(4)
#define ACTIVE_ARGS_6(F) ACTIVE_ARGS_5(F) F(5)
#define ACTIVE_ARGS_7(F) ACTIVE_ARGS_6(F) F(6)
#define ACTIVE_ARGS_8(F) ACTIVE_ARGS_7(F) F(7)
#define ACTIVE_ARGS_9(F) ACTIVE_ARGS_8(F) F(8)
#define ACTIVE_ARGS_10(F) ACTIVE_ARGS_9(F) F(9)
#define ACTIVE_ARGS_11(F) ACTIVE_ARGS_10(F) F(10)
#define ACTIVE_ARGS_12(F) ACTIVE_ARGS_11(F) F(11)
#define ACTIVE_ARGS_13(F) ACTIVE_ARGS_12(F) F(12)
#define ACTIVE_ARGS_14(F) ACTIVE_ARGS_13(F) F(13)
#define ACTIVE_ARGS_15(F) ACTIVE_ARGS_14(F) F(14)
#define ACTIVE_ARGS_16(F) ACTIVE_ARGS_15(F) F(15)
#define ACTIVE_EACH_COUNT(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)
/* clang-format on */

#define ACTIVE_TYPE(i) , int32_t
#define ACTIVE_VALUE(i) , record->args[i]
#define ACTIVE_CALL_SHORT(M)                                      \
    case M:                                                       \
        ((void (*)(void *ACTIVE_ARGS_##M(ACTIVE_TYPE)))function)( \
            token ACTIVE_ARGS_##M(ACTIVE_VALUE));                 \
        break;
#define ACTIVE_CALL_WITH_PAYLOAD(M)                                                \
    case M:                                                                        \
        ((void (*)(void *, void *, size_t ACTIVE_ARGS_##M(ACTIVE_TYPE)))function)( \
            token, payload, record->size ACTIVE_ARGS_##M(ACTIVE_VALUE));           \
        break;

/* Runs the handler for a record that is known to be of this kind, and to hold its payload. */
ALWAYS_INLINE void active_run(struct active_token *token, bool is_request, unsigned kind,
                              const struct active_record *record)
{
    const struct active_handler *handler = &active_handlers[record->handler];
    size_t n_args = record->n_args;
    token->record = record;
    /* Acquire pairs with the store that registered the function. */
    if (UNLIKELY(atomic_load_explicit(&handler->takes[is_request][kind], memory_order_acquire) !=
                 n_args + 1))
        active_client.refuse(token);
    void (*function)(void) = handler->function;
    if (kind == ACTIVE_SHORT) {
        switch (n_args) {
            ACTIVE_EACH_COUNT(ACTIVE_CALL_SHORT)
        default:
            __builtin_unreachable();
        }
    } else {
        void *payload = kind == ACTIVE_MEDIUM ? record_payload(record) : record_target(record);
        switch (n_args) {
            ACTIVE_EACH_COUNT(ACTIVE_CALL_WITH_PAYLOAD)
        default:
            __builtin_unreachable();
        }
    }
    if (UNLIKELY(active_thread.holds))
        active_client.refuse(token);
}

#endif
