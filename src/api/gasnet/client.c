/* The checks, the errors, and the queries of the client and its endpoint. */
#include "api/gasnet/client.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/log.h"

struct gex_impl_client the_client;
struct gex_impl_endpoint the_endpoint;
THREAD_LOCAL bool client_has_descriptor;
static atomic_bool quiet_errors; /* relaxed: it guards no other data */

void require_running(const char *routine)
{
    if (!client_is_running())
        log_fatal("%s: called before gex_Client_Init", routine);
}

void require_client(const char *routine, gex_Client_t client)
{
    if (client != &the_client)
        log_fatal("%s: %p is not a client", routine, (void *)client);
}

void require_endpoint(const char *routine, gex_EP_t endpoint)
{
    if (endpoint != &the_endpoint)
        log_fatal("%s: %p is not an endpoint", routine, (void *)endpoint);
}

void require_no_flags(const char *routine, gex_Flags_t flags)
{
    if (flags)
        log_fatal("%s: takes no flags, but got %#x", routine, flags);
}

void fail_restricted(const char *routine)
{
    log_fatal("%s: not allowed %s", routine,
              client_has_descriptor        ? "between a prepare and its commit"
              : am_handlers_are_disabled() ? "while a handler-safe lock is held"
                                           : "within a handler");
}

int report_error(int error, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (gex_System_GetVerboseErrors())
        log_line("%s (%s)", text, gasnet_ErrorName(error));
    return error;
}

static const struct {
    int error;
    const char *name, *meaning;
} errors[] = {
    {GASNET_OK, "GASNET_OK", "no error"},
    {GASNET_ERR_NOT_INIT, "GASNET_ERR_NOT_INIT", "GASNet has not been initialized"},
    {GASNET_ERR_RESOURCE, "GASNET_ERR_RESOURCE", "a resource has run out or is in use"},
    {GASNET_ERR_BAD_ARG, "GASNET_ERR_BAD_ARG", "an argument is invalid"},
    {GASNET_ERR_NOT_READY, "GASNET_ERR_NOT_READY", "the operation is not complete"},
    {GASNET_ERR_BARRIER_MISMATCH, "GASNET_ERR_BARRIER_MISMATCH", "the barrier's names differ"},
    {-1, "*unknown*", "not a GASNet error"},
};

static size_t find_error(int error)
{
    size_t index = 0;
    while (index < COUNT_OF(errors) - 1 && errors[index].error != error)
        index++;
    return index;
}

const char *gasnet_ErrorName(int error)
{
    return errors[find_error(error)].name;
}

const char *gasnet_ErrorDesc(int error)
{
    return errors[find_error(error)].meaning;
}

int gex_System_GetVerboseErrors(void)
{
    return !atomic_load_explicit(&quiet_errors, memory_order_relaxed);
}

void gex_System_SetVerboseErrors(int enable)
{
    atomic_store_explicit(&quiet_errors, !enable, memory_order_relaxed);
}

gex_Flags_t gex_Client_QueryFlags(gex_Client_t client)
{
    require_client(__func__, client);
    return client->flags;
}

const char *gex_Client_QueryName(gex_Client_t client)
{
    require_client(__func__, client);
    return client->name;
}

/* gex_Client_SetCData, gex_Client_QueryCData */
DEFINE_CDATA(gex_Client, require_client)

gex_Client_t gex_EP_QueryClient(gex_EP_t endpoint)
{
    require_endpoint(__func__, endpoint);
    return &the_client;
}

gex_Flags_t gex_EP_QueryFlags(gex_EP_t endpoint)
{
    require_endpoint(__func__, endpoint);
    return the_client.flags;
}

gex_EP_Index_t gex_EP_QueryIndex(gex_EP_t endpoint)
{
    require_endpoint(__func__, endpoint);
    return 0;
}

/* gex_EP_SetCData, gex_EP_QueryCData */
DEFINE_CDATA(gex_EP, require_endpoint)
