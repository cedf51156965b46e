#include "job/job.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/native/request.h"
#include "base/clock.h"
#include "base/cpu.h"
#include "base/exit.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/settings.h"
#include "base/signals.h"
#include "base/stats.h"
#include "base/threads.h"
#include "coll/collective.h"
#include "coll/deferred.h"
#include "job/executable_check.h"
#include "job/exit_flush.h"
#include "job/heap.h"
#include "launch/launch.h"
#include "launch/mpi.h"
#include "memory/bounds.h"
#include "memory/globals.h"
#include "progress/deadlock.h"
#include "progress/message.h"
#include "progress/peer_wait.h"
#include "report/report.h"
#include "rma/exclusion.h"
#include "rma/region.h"
#include "rma/rma.h"
#include "rma/zero_copy.h"
#include "transport/local.h"

#define MAX_PES (1 << CALL_SMALL_BITS) /* a signature holds a root */

static struct {
    pthread_mutex_t lock;
    atomic_int starts;
    _Atomic pid_t process; /* a forked child is not a PE */
    atomic_bool exiting, abandons_collectives;
    void (*_Atomic releases[8])(void); /* filled from the first, by any thread */
    rlim_t file_limit_before, file_limit_raised;
} job = {.lock = PTHREAD_MUTEX_INITIALIZER};

THREAD_LOCAL bool job_in_handler;

static void end_job(int status)
{
    if (getpid() != job.process)
        return;
    report_write_early();
    launch_abort(status);
}

/* A callback may issue further operations, and those may have callbacks. */
static void finish_one_sided(const char *routine)
{
    do
        rma_quiet(routine);
    while (requests_run_callbacks());
}

/* Callbacks may issue aggregated operations, and their handlers one-sided ones. */
static void finish_operations(const char *routine, enum completion_cause cause)
{
    if (cause == BEFORE_EXIT)
        deadlock_note_leaving();
    finish_one_sided(routine);
    deferred_complete(routine, team_world(), cause);
    finish_one_sided(routine);
}

static void take_leave(const char *routine)
{
    mpi_check();
    int pe = remote_first_failure();
    if (pe >= 0)
        log_fatal("%s: an operation was lost, and no flush has reported it: PE %d unregistered its "
                  "region while the operation was in flight, or before",
                  routine, pe);
    vigils_leave(job.exiting);
    collective_last_barrier(routine);
    if (!job.abandons_collectives)
        schedules_check_leftovers(routine);
    report_write();
    messages_disconnect();
}

/* After a failure the others may be anywhere, so this PE meets nobody and the launcher ends them.
 */
static void note_exit(int status, void *unused)
{
    (void)unused;
    if (status == 0)
        mpi_check();
    if (getpid() != job.process || job.starts == 0 || (status == 0 && !job.exiting))
        return;
    if (!atomic_exchange(&job.exiting, true) && strcmp(launch_name(), "pealrun") != 0 &&
        topology()->n_pes > 1)
        log_line("exits with status %d before finalizing", status); /* or nobody might say so */
    report_write_early();
    /* The threads must stop before UCX's destructors run, and cannot if a signal handler called
     * exit under one of Peal's locks. */
    if (!messages_stop_serving(SECOND)) {
        exit_flush_streams();
        _exit(status);
    }
}

/* After the program's exit handlers, which may use the job and finalize it themselves. Releases
 * no memory, which other threads may be reading. */
__attribute__((destructor)) static void leave_at_exit(void)
{
    if (getpid() != job.process || atomic_exchange(&job.exiting, true))
        return;
    if (job.starts > 0) {
        finish_operations("exit", BEFORE_EXIT);
        take_leave("exit");
        launch_set_running(false);
    }
    launch_close();
    report_at_exit();
}

/* Under a launcher, output is a pipe, which stdio would hold back until exit, or lose. */
__attribute__((constructor)) static void write_whole_lines(void)
{
    int saved_errno = errno; /* C promises main a zero */
    if (launch_present())
        (void)setvbuf(stdout, NULL, _IOLBF, 0);
    errno = saved_errno;
}

static void announce(void)
{
    if (topology()->pe == 0 && (setting_given(SETTING_VERSION) || setting_given(SETTING_INFO)))
        printf("Peal %s\n", peal_version());
    if (topology()->pe == 0 && setting_given(SETTING_INFO))
        settings_print(stdout);
    if (setting_given(SETTING_DEBUG))
        log_line("one of %d, on host %d of %d; launcher: %s", topology()->n_pes,
                 topology()->host_of[topology()->pe], topology()->n_hosts, launch_name());
}

static void raise_file_limit(int n_pes)
{
    job.file_limit_before = resources_limit(RLIMIT_NOFILE).rlim_cur;
    resources_raise_limit(RLIMIT_NOFILE, 4 * (rlim_t)n_pes + 256);
    job.file_limit_raised = resources_limit(RLIMIT_NOFILE).rlim_cur;
}

/* Leaves alone a limit that the program or a mailbox has changed since. */
static void restore_file_limit(void)
{
    struct rlimit limit = resources_limit(RLIMIT_NOFILE);
    if (limit.rlim_cur == job.file_limit_raised)
        (void)setrlimit(RLIMIT_NOFILE, &(struct rlimit){job.file_limit_before, limit.rlim_max});
}

static peal_status open_job(void)
{
    int pe, n_pes;
    bool is_valid = settings_load(false); /* the wait for the launcher needs them already */
    threads_expect_helpers();
    launch_open(&pe, &n_pes);
    log_attach(pe, end_job);
    bool is_first = !atomic_exchange(&job.process, getpid());
    if (is_first)
        on_exit(note_exit, NULL);
    sigset_t signals = signals_block();
    if (is_first && n_pes > 1)
        mpi_watch(launch_name(), n_pes);
    signals_restore(&signals);
    if (!is_valid || !settings_load(pe == 0) || !cpu_vector_check())
        return PEAL_ERR_SETTING;

    if (n_pes > MAX_PES)
        log_fatal("a job of %d PEs is over the limit of %d", n_pes, MAX_PES);
    raise_file_limit(n_pes);
    bounds_checked = setting_is(SETTING_CHECK, "on");
    launch_set_running(true);
    topology_discover(pe, n_pes);
    heap_open();
    globals_open();
    regions_open();
    exclusion_open();
    collectives_open();
    remote_open();
    transfers_open();
    exit_flush_open();
    vigils_open();
    messages_open();
    threads_note_helpers();
    if (!globals_all_mapped())
        messages_serve_local();
    local_disconnect();
    announce();
    executable_check("initialization");
    report_open();
    symmetric_open(bounds_checked || stats_enabled());
    job_barrier("initialization");
    return PEAL_OK;
}

static void run_releases(void)
{
    for (size_t i = COUNT_OF(job.releases); i-- > 0;) {
        void (*release)(void) = atomic_exchange(&job.releases[i], NULL);
        if (release)
            release();
    }
}

static void close_job(const char *routine)
{
    take_leave(routine);
    messages_close();
    deferred_close();
    run_releases();
    symmetric_close();
    vigils_close();
    transfers_close();
    remote_close();
    collectives_close();
    exclusion_close();
    regions_close();
    globals_close();
    heap_close();
    topology_clear();
    buffer_pool_release();
    restore_file_limit();
    launch_set_running(false);
}

peal_status job_start(void)
{
    int saved_errno = errno;
    pthread_mutex_lock(&job.lock);
    peal_status status = job.starts > 0 ? PEAL_OK : open_job();
    job.starts += status == PEAL_OK;
    pthread_mutex_unlock(&job.lock);
    errno = saved_errno;
    return status;
}

peal_status job_stop(const char *routine)
{
    if (job.exiting || (job.starts > 0 && getpid() != job.process))
        return PEAL_OK; /* from an exit handler, or a forked child's: there is nobody to meet */
    if (job_in_handler)
        return PEAL_ERR_STATE;
    int saved_errno = errno;
    if (job.starts > 0)
        finish_operations(routine, job.starts == 1 ? BEFORE_FINALIZING : BEFORE_COLLECTIVE);
    pthread_mutex_lock(&job.lock);
    peal_status status = job.starts > 0 ? PEAL_OK : PEAL_ERR_STATE;
    if (job.starts == 1)
        close_job(routine);
    else if (job.starts > 1)
        job_barrier(routine);
    job.starts -= status == PEAL_OK;
    pthread_mutex_unlock(&job.lock);
    errno = saved_errno;
    return status;
}

void job_abandon_collectives(void)
{
    job.abandons_collectives = true;
    vigils_abandon();
}

bool job_has_run(void)
{
    return job.process != 0;
}

void job_at_stop(void (*release)(void))
{
    /* One exchange both looks at a slot and takes it, so two threads never take the same. It
     * pairs with the one in run_releases. */
    for (size_t i = 0; i < COUNT_OF(job.releases); i++) {
        void (*held)(void) = NULL;
        if (atomic_compare_exchange_strong(&job.releases[i], &held, release) || held == release)
            return;
    }
    log_fatal("too many parts to release at the job's end");
}

void job_barrier(const char *routine)
{
    rma_quiet(routine);
    collective_barrier(routine, team_world());
}

void job_exit(const char *routine, int status)
{
    bool first = !atomic_exchange(&job.exiting, true);
    exit_flush_streams();
    if (first && job_running() && getpid() == job.process) {
        if (!exit_flush_all_pes(routine, status) && status == 0)
            status = EXIT_FAILURE;
    }
    end_job(status);
    exit(status);
}
