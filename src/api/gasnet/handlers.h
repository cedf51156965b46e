/* The handler table, and the token that a handler is given. */
#ifndef PEAL_API_GASNET_HANDLERS_H
#define PEAL_API_GASNET_HANDLERS_H

#include "api/gasnet/client.h"

/* As in struct am_client. */
COLD __attribute__((noreturn)) void handler_refuse(const struct am_token *token);

COLD _Noreturn void fail_reply(const char *routine, gex_Token_t token);

/* Whether it is the token of a request that this thread is running, and may still answer. */
ALWAYS_INLINE bool may_reply(gex_Token_t token)
{
    const struct am_token *current = am_current_token();
    return current && (const void *)current == token && current->is_request && !current->replied &&
           !am_handlers_are_disabled();
}

ALWAYS_INLINE struct am_token *require_may_reply(const char *routine, gex_Token_t token)
{
    if (UNLIKELY(!may_reply(token)))
        fail_reply(routine, token);
    return am_current_token();
}

#endif
