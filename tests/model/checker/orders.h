/* Included before each checked file. It passes every named memory order through the checker, which
 * can then weaken one without a change to the source. */
#ifndef PEAL_TESTS_MODEL_ORDERS_H
#define PEAL_TESTS_MODEL_ORDERS_H

#include <stdatomic.h>

struct order_site {
    const char *function;
    int line, order;
    unsigned listed_for; /* the number of the last model that reached it */
};

int order_at(struct order_site *site);

#define ORDER_HERE(order)                                                     \
    ({                                                                        \
        static struct order_site order_site = {__func__, __LINE__, order, 0}; \
        order_at(&order_site);                                                \
    })
#define memory_order_acquire ORDER_HERE(__ATOMIC_ACQUIRE)
#define memory_order_release ORDER_HERE(__ATOMIC_RELEASE)
#define memory_order_acq_rel ORDER_HERE(__ATOMIC_ACQ_REL)
#define memory_order_seq_cst ORDER_HERE(__ATOMIC_SEQ_CST)

#endif
