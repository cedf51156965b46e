/* The handler table, and the token that a handler is given. */
#ifndef PEAL_API_GASNET_HANDLERS_H
#define PEAL_API_GASNET_HANDLERS_H

#include "api/gasnet/client.h"

/* As in struct active_client. */
COLD _Noreturn void handler_refuse(const struct active_token *token);

/* Whether this thread is between a prepare and its commit. */
bool draft_is_open(void);

COLD _Noreturn void fail_reply(const char *routine, gex_Token_t token);

/* The token of the request that this thread is running, if it may still be answered. */
ALWAYS_INLINE struct active_token *require_may_reply(const char *routine, gex_Token_t token)
{
    struct active_token *current = active_thread.token;
    if (UNLIKELY(!current || (gex_Token_t)current != token || !current->is_request ||
                 current->replied || active_thread.holds))
        fail_reply(routine, token);
    return current;
}

#endif
