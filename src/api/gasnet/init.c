/* Starting the client, and ending the job. */
#include <stdlib.h>
#include <unistd.h>

#include "api/gasnet/events.h"
#include "api/gasnet/handlers.h"
#include "api/gasnet/segment.h"
#include "api/gasnet/teams.h"
#include "base/clock.h"
#include "base/log.h"
#include "coll/collective.h"
#include "progress/wait.h"

#define EXIT_TIMEOUT SECOND

int gex_impl_init(gex_Client_t *client, gex_EP_t *endpoint, gex_TM_t *team, const char *name,
                  gex_Flags_t flags, int threaded)
{
    static const char routine[] = "gex_Client_Init";
    require_unrestricted(routine);
    if (!client || !endpoint || !team || !name)
        return report_error(GASNET_ERR_BAD_ARG, "%s: a NULL argument", routine);
    if (client_is_running())
        return report_error(GASNET_ERR_RESOURCE, "%s: a process has only one client", routine);
    if (job_start() != PEAL_OK)
        return GASNET_ERR_BAD_ARG; /* job_start has said which setting is wrong */

    the_client.name = memcpy(must_calloc(strlen(name) + 1, 1), name, strlen(name));
    the_client.flags = flags;
    the_client.local_pes = must_calloc((size_t)topology()->n_local, sizeof *the_client.local_pes);
    for (int local_rank = 0; local_rank < topology()->n_local; local_rank++)
        the_client.local_pes[local_rank].gex_jobrank =
            (gex_Rank_t)topology()->local_pes[local_rank];
    *client = &the_client;
    *endpoint = &the_endpoint;
    *team = teams_open_primordial();
    /* Release pairs with client_is_running. */
    atomic_store_explicit(&the_client.running, true, memory_order_release);
    am_start(&(struct am_client){
        .refuse = handler_refuse, .progress = user_reductions_advance, .threaded = threaded});
    segment_agree_on_limit(routine); /* also the barrier that the call promises */
    return GASNET_OK;
}

/* A barrier with a timeout. It has a team of its own, so that it cannot be matched with another
 * collective on a PE that is not exiting. */
static bool all_exit_in_time(void)
{
    static struct team team;
    static struct collective barrier; /* outlives this call if the others do not come */
    struct reduction nothing = reduction_of(REDUCE_U64, REDUCE_MIN);
    team_init_private(&team, "gasnet_exit");
    coll_allreduce_start(&barrier, "gasnet_exit", &team, NULL, NULL, 0, &nothing);
    struct wait wait = wait_begin("gasnet_exit", WAIT_ON_MEMORY, WAIT_NO_PE);
    uint64_t start = clock_now();
    bool is_done;
    while (!(is_done = schedule_release(&barrier)) && clock_now() - start <= EXIT_TIMEOUT) {
        progress_note_idle();
        wait_poll(&wait);
    }
    wait_end(&wait);
    return is_done;
}

/* Runs the messages that have arrived now, and not after the program's exit handlers. The time is
 * bounded because other threads may still be sending. */
static void run_last_handlers(void)
{
    for (uint64_t start = clock_now(); clock_now() - start < EXIT_TIMEOUT;)
        if (!progress_poll(true))
            break;
    am_stop();
}

/* Any PE may end the job. Usually all do so together, and then each exits normally. */
void gasnet_exit(int status)
{
    static atomic_bool exiting; /* relaxed: it only picks one thread */
    static THREAD_LOCAL bool exiting_here;
    if (!client_is_running())
        exit(status);
    if (!exiting_here && atomic_exchange_explicit(&exiting, true, memory_order_relaxed))
        sleep(2 * EXIT_TIMEOUT / SECOND); /* another thread is ending the process */
    else if (!exiting_here && status == 0 && am_may_run()) {
        exiting_here = true;
        am_enter();
        am_net_flush();
        if (all_exit_in_time()) {
            job_abandon_collectives();
            run_last_handlers();
            exit(0);
        }
    }
    job_exit(__func__, status);
}
