#include "job/job.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "am/am.h"
#include "base/clock.h"
#include "base/cpu.h"
#include "base/exit.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/settings.h"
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
#include "progress/peer_state.h"
#include "progress/wait.h"
#include "report/report.h"
#include "rma/completion.h"
#include "rma/exclusion.h"
#include "rma/region.h"
#include "rma/remote.h"
#include "rma/rma.h"
#include "rma/zero_copy.h"
#include "transport/local.h"

#define MAX_PES (1 << SIGNATURE_SMALL_BITS) /* a collective's signature must hold the root */

static struct {
    pthread_mutex_t lock;
    atomic_int starts; /* changes under the lock, but any thread may exit at any time */
    /* These three are relaxed: they guard no data. */
    _Atomic pid_t process;
    atomic_bool exiting, abandons_collectives;
    void (*_Atomic releases[8])(void); /* from job_at_stop, in order */
    rlim_t file_limit_before, file_limit_raised;
} job = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Acquire pairs with the release in job_start and job_stop, so that a thread that exits without the
 * lock never sees a half-opened job. */
static int n_starts(void)
{
    return atomic_load_explicit(&job.starts, memory_order_acquire);
}

/* False in a forked child, and before the first start. */
static bool is_pe(void)
{
    return getpid() == atomic_load_explicit(&job.process, memory_order_relaxed);
}

static bool is_exiting(void)
{
    return atomic_load_explicit(&job.exiting, memory_order_relaxed);
}

/* True for the first caller only. */
static bool begin_exit(void)
{
    return !atomic_exchange_explicit(&job.exiting, true, memory_order_relaxed);
}

static void end_job(int status)
{
    if (!is_pe())
        return;
    report_write_early();
    launch_abort(status);
}

/* A callback may issue further operations, and those may have callbacks. */
static void finish_one_sided(const char *routine)
{
    do
        rma_quiet(routine);
    while (completion_run_callbacks());
}

/* Callbacks may issue aggregated operations, whose handlers may issue one-sided ones. So one-sided
 * operations are finished both before and after. */
static void finish_operations(const char *routine, enum completion_cause cause)
{
    if (cause == BEFORE_EXIT)
        deadlock_note_exiting();
    finish_one_sided(routine);
    deferred_complete(routine, team_world(), cause);
    finish_one_sided(routine);
}

static void leave_job(const char *routine)
{
    mpi_check();
    int pe = remote_take_failure(EVERY_PE);
    if (pe >= 0)
        log_fatal("%s: an operation was lost, and no flush has reported it: PE %d unregistered its "
                  "region while the operation was in flight, or before",
                  routine, pe);
    peer_state_finalize(is_exiting());
    coll_last_barrier(routine);
    if (!atomic_load_explicit(&job.abandons_collectives, memory_order_relaxed))
        schedules_check_leftovers(routine);
    report_write();
    progress_disconnect();
}

/* The exit handler for a non-zero status or a global exit; leave_at_exit handles a normal one. The
 * other PEs may be doing anything, so this PE does not wait for them, and the launcher ends
 * them. */
static void handle_abnormal_exit(int status, void *unused)
{
    (void)unused;
    if (status == 0)
        mpi_check();
    if (!is_pe() || n_starts() == 0 || (status == 0 && !is_exiting()))
        return;
    /* Unlike other launchers, pealrun reports this itself. */
    if (begin_exit() && strcmp(launch_name(), "pealrun") != 0 && topology()->n_pes > 1)
        log_line("exits with status %d before finalizing", status);
    report_write_early();
    /* The progress threads must stop before UCX's destructors run. They cannot if a signal handler
     * called exit while this thread held one of Peal's locks, so then we skip the destructors. */
    if (!progress_stop_threads(SECOND)) {
        exit_flush_streams();
        _exit(status);
    }
}

/* Finalizes a job that the program left running. As a destructor it runs after the program's exit
 * handlers, which may still use the job. It frees no memory, since other threads may be reading
 * it. */
__attribute__((destructor)) static void leave_at_exit(void)
{
    if (!is_pe() || !begin_exit())
        return;
    if (n_starts() > 0) {
        finish_operations("exit", BEFORE_EXIT);
        leave_job("exit");
        launch_set_running(false);
    }
    launch_close();
    report_at_exit();
}

/* Under a launcher stdout is a pipe, which stdio buffers fully. Output would then appear only at
 * exit, or be lost if the PE is killed. */
__attribute__((constructor)) static void make_stdout_line_buffered(void)
{
    int saved_errno = errno; /* C requires errno to be 0 when main starts */
    if (launch_present())
        (void)setvbuf(stdout, NULL, _IOLBF, 0);
    errno = saved_errno;
}

static void print_start_messages(void)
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
    bool is_valid = settings_load(false); /* launch_open needs PEAL_WAIT_WARNING */
    threads_expect_helpers();
    launch_open(&pe, &n_pes);
    log_set_job(pe, end_job);
    bool is_first = !atomic_exchange_explicit(&job.process, getpid(), memory_order_relaxed);
    if (is_first)
        on_exit(handle_abnormal_exit, NULL);
    if (is_first && n_pes > 1)
        mpi_start_checking(launch_name(), n_pes);
    if (!is_valid || !settings_load(pe == 0) || !cpu_vector_check())
        return PEAL_ERR_SETTING;

    if (n_pes > MAX_PES)
        log_fatal("a job of %d PEs is over the limit of %d", n_pes, MAX_PES);
    raise_file_limit(n_pes);
    bounds_open(setting_is(SETTING_CHECK, "on"));
    launch_set_running(true);
    topology_discover(pe, n_pes);
    heap_open();
    globals_open();
    regions_open();
    exclusion_open();
    coll_open();
    remote_open();
    zero_copy_open();
    exit_flush_open();
    wait_choose_spin_limit();
    peer_state_open();
    deadlock_open();
    progress_open();
    am_open();
    progress_connect();
    threads_note_helpers();
    if (!globals_all_mapped())
        progress_serve_local();
    local_disconnect();
    print_start_messages();
    executable_check("initialization");
    report_open();
    symmetric_set_fast_paths(!bounds_enabled() && !stats_enabled());
    job_barrier("initialization");
    return PEAL_OK;
}

static void run_releases(void)
{
    for (size_t i = COUNT_OF(job.releases); i-- > 0;) {
        void (*release)(void) =
            atomic_exchange_explicit(&job.releases[i], NULL, memory_order_acquire);
        if (release)
            release();
    }
}

static void close_job(const char *routine)
{
    leave_job(routine);
    am_close();
    progress_close();
    deferred_close();
    run_releases();
    symmetric_set_fast_paths(false);
    deadlock_close();
    peer_state_close();
    zero_copy_close();
    remote_close();
    coll_close();
    exclusion_close();
    regions_close();
    globals_close();
    heap_close();
    bounds_close();
    topology_clear();
    buffer_pool_release();
    restore_file_limit();
    launch_set_running(false);
}

peal_status job_start(void)
{
    int saved_errno = errno;
    pthread_mutex_lock(&job.lock);
    peal_status status = n_starts() > 0 ? PEAL_OK : open_job();
    atomic_fetch_add_explicit(&job.starts, status == PEAL_OK, memory_order_release);
    pthread_mutex_unlock(&job.lock);
    errno = saved_errno;
    return status;
}

THREAD_LOCAL bool job_thread_in_collective;

peal_status job_stop(const char *routine)
{
    if (is_exiting() || (n_starts() > 0 && !is_pe()))
        return PEAL_OK; /* in an exit handler or a forked child, no other PE waits for us */
    if (progress_in_handler() || job_thread_in_collective)
        return PEAL_ERR_STATE;
    int saved_errno = errno;
    if (n_starts() > 0)
        finish_operations(routine, n_starts() == 1 ? BEFORE_FINALIZING : BEFORE_COLLECTIVE);
    pthread_mutex_lock(&job.lock);
    peal_status status = n_starts() > 0 ? PEAL_OK : PEAL_ERR_STATE;
    if (n_starts() == 1)
        close_job(routine);
    else if (n_starts() > 1)
        job_barrier(routine);
    atomic_fetch_sub_explicit(&job.starts, status == PEAL_OK, memory_order_release);
    pthread_mutex_unlock(&job.lock);
    errno = saved_errno;
    return status;
}

void job_abandon_collectives(void)
{
    atomic_store_explicit(&job.abandons_collectives, true, memory_order_relaxed);
    peer_state_ignore_peers();
}

bool job_has_run(void)
{
    return atomic_load_explicit(&job.process, memory_order_relaxed) != 0;
}

void job_at_stop(void (*release)(void))
{
    /* The compare-exchange keeps two threads from taking one slot. Its release pairs with the
     * acquire in run_releases, so the function sees the state that it is to free. */
    for (size_t i = 0; i < COUNT_OF(job.releases); i++) {
        void (*held)(void) = NULL;
        if (atomic_compare_exchange_strong_explicit(&job.releases[i], &held, release,
                                                    memory_order_release, memory_order_relaxed) ||
            held == release)
            return;
    }
    log_fatal("too many parts to release at the job's end");
}

void job_barrier(const char *routine)
{
    rma_quiet(routine);
    coll_barrier(routine, team_world());
}

void job_exit(const char *routine, int status)
{
    bool first = begin_exit();
    exit_flush_streams();
    if (first && job_running() && is_pe() && !exit_flush_all_pes(routine, status) && status == 0)
        status = EXIT_FAILURE;
    end_job(status);
    exit(status);
}
