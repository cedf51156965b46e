/* Starting and ending, errors, and what the client and its endpoint say of themselves. */
#include "api/gasnet/client.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "api/gasnet/handlers.h"
#include "api/gasnet/segment.h"
#include "api/gasnet/system.h"
#include "api/gasnet/teams.h"
#include "api/gasnet/user_reduction.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/wait.h"
#include "coll/collective.h"
#include "coll/reduce_ops.h"
#include "job/exit_flush.h"
#include "progress/message.h"

#define EXIT_PATIENCE SECOND

struct gex_impl_client the_client;
struct gex_impl_endpoint the_endpoint;
static atomic_bool quiet_errors;

void require_running(const char *routine)
{
    if (!the_client.running)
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
              draft_is_open()   ? "between a prepare and its commit"
              : am_thread.holds ? "while a handler-safe lock is held"
                                : "within a handler");
}

int report_error(int error, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!quiet_errors)
        log_line("%s (%s)", text, gasnet_ErrorName(error));
    return error;
}

int gex_impl_init(gex_Client_t *client, gex_EP_t *endpoint, gex_TM_t *team, const char *name,
                  gex_Flags_t flags, int threaded)
{
    static const char routine[] = "gex_Client_Init";
    require_unrestricted(routine);
    if (!client || !endpoint || !team || !name)
        return report_error(GASNET_ERR_BAD_ARG, "%s: a NULL argument", routine);
    if (the_client.running)
        return report_error(GASNET_ERR_RESOURCE, "%s: a process has only one client", routine);
    if (job_start() != PEAL_OK)
        return GASNET_ERR_BAD_ARG; /* the setting has been named */

    the_client.name = memcpy(must_calloc(strlen(name) + 1, 1), name, strlen(name));
    the_client.flags = flags;
    system_open();
    *client = &the_client;
    *endpoint = &the_endpoint;
    *team = teams_open_primordial();
    the_client.running = true;
    am_start(&(struct am_client){handler_refuse, user_reductions_advance, threaded});
    segment_agree_on_limit(routine); /* also the barrier that the call promises */
    return GASNET_OK;
}

/* On a team of its own, so that it meets no other collective of a PE that is not leaving. */
static bool all_leave_in_time(void)
{
    static struct team team;
    static struct collective meeting; /* outlives this call if the others do not come */
    struct reduction nothing = reduction_of(REDUCE_U64, REDUCE_MIN);
    team_init(&team, team_world(), TEAM_TAG_GASNET_EXIT, 0, 1, topology()->n_pes);
    collective_reduce_start(&meeting, "gasnet_exit", &team, NULL, NULL, 0, &nothing);
    struct waiter waiter = {.what = "gasnet_exit", .on_memory = true};
    for (uint64_t start = clock_now(); !schedule_release(&meeting); wait_step(&waiter)) {
        if (clock_now() - start > EXIT_PATIENCE)
            return false;
        farewell_note_idle();
    }
    return true;
}

/* What has arrived runs now, and not after the program's exit handlers. Other threads may be
 * sending still. */
static void run_last_handlers(void)
{
    for (uint64_t start = clock_now(); clock_now() - start < EXIT_PATIENCE;)
        if (!message_progress(true))
            break;
    am_stop();
}

/* Any PE may end the job. Usually all do so together, and then each should get to its end. */
void gasnet_exit(int status)
{
    static atomic_bool leaving;
    static THREAD_LOCAL bool leaving_here;
    if (!the_client.running)
        exit(status);
    if (!leaving_here && atomic_exchange(&leaving, true))
        sleep(2 * EXIT_PATIENCE / SECOND); /* another thread is ending the process */
    else if (!leaving_here && status == 0 && am_may_run()) {
        leaving_here = true;
        am_enter();
        am_hurry();
        if (all_leave_in_time()) {
            job_abandon_collectives();
            run_last_handlers();
            exit(0);
        }
    }
    job_exit(__func__, status);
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
    return !quiet_errors;
}

void gex_System_SetVerboseErrors(int enable)
{
    quiet_errors = !enable;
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

void gex_Client_SetCData(gex_Client_t client, const void *value)
{
    require_client(__func__, client);
    client->cdata = value;
}

void *gex_Client_QueryCData(gex_Client_t client)
{
    require_client(__func__, client);
    return (void *)client->cdata;
}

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

void gex_EP_SetCData(gex_EP_t endpoint, const void *value)
{
    require_endpoint(__func__, endpoint);
    endpoint->cdata = value;
}

void *gex_EP_QueryCData(gex_EP_t endpoint)
{
    require_endpoint(__func__, endpoint);
    return (void *)endpoint->cdata;
}
