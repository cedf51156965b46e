#include "api/gasnet/handlers.h"

#include <pthread.h>
#include <stdio.h>

#include "base/log.h"

#define KINDS (GEX_FLAG_AM_SHORT | GEX_FLAG_AM_MEDLONG)

/* An entry is written once, under the lock and before am_accept publishes it. So a running handler
 * may read its own without the lock. Until then it is zero. */
static gex_AM_Entry_t entries[UINT8_MAX + 1];
static pthread_mutex_t registering = PTHREAD_MUTEX_INITIALIZER;

static const char *problem_with(const gex_AM_Entry_t *entry, const bool *taken)
{
    gex_Flags_t kind = entry->gex_flags & KINDS;
    if (!entry->gex_fnptr)
        return "has no function";
    if (entry->gex_nargs > AM_MAX_ARGS)
        return "takes more than 16 arguments";
    if (!kind || (kind & GEX_FLAG_AM_SHORT && kind != GEX_FLAG_AM_SHORT))
        return "must be one of GEX_FLAG_AM_SHORT, _MEDIUM, _LONG and _MEDLONG";
    if (!(entry->gex_flags & GEX_FLAG_AM_REQREP))
        return "must be one of GEX_FLAG_AM_REQUEST, _REPLY and _REQREP";
    if (entry->gex_index && entry->gex_index < GEX_AM_INDEX_BASE)
        return "has an index below 128";
    return entry->gex_index && taken[entry->gex_index] ? "has an index that is taken" : NULL;
}

static gex_Flags_t flags_needed(bool is_request, unsigned kind)
{
    return GEX_FLAG_AM_SHORT << (kind < AM_LONG ? kind : AM_LONG) |
           (is_request ? GEX_FLAG_AM_REQUEST : GEX_FLAG_AM_REPLY);
}

static void install(const gex_AM_Entry_t *entry)
{
    entries[entry->gex_index] = *entry;
    am_set_handler(entry->gex_index, (void (*)(void))entry->gex_fnptr);
    for (enum am_direction direction = 0; direction < AM_DIRECTIONS; direction++)
        for (enum am_kind kind = 0; kind < AM_KINDS; kind++)
            if (!(flags_needed(direction == AM_REQUEST, kind) & ~entry->gex_flags))
                am_accept(entry->gex_index, direction, kind, entry->gex_nargs);
}

/* Registers all of the table or none of it. */
static int register_all(const char *routine, gex_AM_Entry_t *table, size_t count)
{
    bool taken[COUNT_OF(entries)] = {false};
    size_t n_free = 0;
    for (size_t index = GEX_AM_INDEX_BASE; index < COUNT_OF(entries); index++) {
        taken[index] = entries[index].gex_flags != 0;
        n_free += !taken[index];
    }
    for (size_t i = 0; i < count; i++) {
        const char *problem = problem_with(&table[i], taken);
        if (problem)
            return report_error(GASNET_ERR_BAD_ARG, "%s: entry %zu %s", routine, i, problem);
        taken[table[i].gex_index] = true;
    }
    if (count > n_free)
        return report_error(GASNET_ERR_RESOURCE,
                            "%s: %zu handlers, but %zu of 128 indices are free", routine, count,
                            n_free);
    gex_AM_Index_t highest = UINT8_MAX;
    for (gex_AM_Entry_t *entry = table; entry < table + count; entry++) {
        while (!entry->gex_index && taken[highest])
            highest--;
        if (!entry->gex_index)
            entry->gex_index = highest--;
        install(entry);
    }
    return GASNET_OK;
}

int gex_EP_RegisterHandlers(gex_EP_t endpoint, gex_AM_Entry_t *table, size_t count)
{
    if (endpoint != &the_endpoint || (count && !table))
        return report_error(GASNET_ERR_BAD_ARG, "%s: no endpoint, or no table", __func__);
    pthread_mutex_lock(&registering);
    int result = register_all(__func__, table, count);
    pthread_mutex_unlock(&registering);
    return result;
}

/* Completes "handler N, which ...". NULL if only the count of arguments can be wrong. */
static const char *reason_to_refuse(const struct am_token *token, gex_Flags_t registered)
{
    gex_Flags_t missing = flags_needed(token->is_request, token->record->kind) & ~registered;
    if (am_handlers_are_disabled())
        return client_has_descriptor ? "returned without committing or cancelling its reply"
                                     : "returned while it held a handler-safe lock";
    if (!registered)
        return "is not registered";
    if (missing & KINDS)
        return "is registered for another kind of message";
    return !missing ? NULL : token->is_request ? "takes replies only" : "takes requests only";
}

void handler_refuse(const struct am_token *token)
{
    static const char *const kinds[] = {"Short", "Medium", "Long", "Long"};
    const struct am_record *record = token->record;
    pthread_mutex_lock(&registering);
    gex_AM_Entry_t entry = entries[record->handler];
    pthread_mutex_unlock(&registering);
    const char *name = entry.gex_name, *reason = reason_to_refuse(token, entry.gex_flags);
    char takes[32];
    (void)snprintf(takes, sizeof takes, "takes %u arguments", entry.gex_nargs);
    log_fatal("PE %d sent a %s %s with %u arguments to handler %u%s%s%s, which %s", token->pe,
              kinds[record->kind % AM_KINDS], token->is_request ? "request" : "reply",
              record->n_args, record->handler, name ? " (" : "", name ? name : "", name ? ")" : "",
              reason ? reason : takes);
}

static const struct am_token *require_token(const char *routine, gex_Token_t token)
{
    if (!am_current_token() || (gex_Token_t)am_current_token() != token)
        log_fatal("%s: the token is not that of a handler which this thread is running", routine);
    return am_current_token();
}

void fail_reply(const char *routine, gex_Token_t token)
{
    const struct am_token *current = require_token(routine, token);
    if (!current->is_request)
        log_fatal("%s: handler %u is running a reply, and cannot answer it", routine,
                  current->record->handler);
    if (current->replied)
        log_fatal("%s: a second reply from handler %u to PE %d", routine, current->record->handler,
                  current->pe);
    fail_restricted(routine);
}

gex_TI_t gex_Token_Info(gex_Token_t token, gex_Token_Info_t *info, gex_TI_t mask)
{
    (void)mask;
    const struct am_token *current = require_token(__func__, token);
    if (!info)
        log_fatal("%s: info is NULL", __func__);
    *info = (gex_Token_Info_t){.gex_srcrank = (gex_Rank_t)current->pe,
                               .gex_ep = &the_endpoint,
                               .gex_entry = &entries[current->record->handler],
                               .gex_is_req = current->is_request,
                               .gex_is_long = current->record->kind >= AM_LONG};
    return GEX_TI_ALL;
}
