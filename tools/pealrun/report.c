#include "report.h"

#include "base/clock.h"
#include "base/environment.h"
#include "launch/report_path.h"
#include "report/data.h"
#include "shared_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static struct {
    time_t started;
    uint64_t started_at;
    struct timespec old_report;
} state;

static struct timespec report_time(const struct options *options)
{
    const char *path = options->reports ? getenv("PEAL_REPORT") : NULL;
    struct stat file;
    return path && stat(path, &file) == 0 ? file.st_mtim : (struct timespec){0};
}

void report_open(const struct options *options)
{
    state.started = time(NULL);
    state.started_at = clock_now();
    state.old_report = report_time(options);
}

/* Returns the PE's host. */
static int read_stats(int pe, int n_pes, struct stats_sums *sums)
{
    *sums = (struct stats_sums){0};
    struct shared_stats *stats = shared_file_map_stats(pe, n_pes);
    if (!stats)
        return 0;
    shared_stats_sum(stats, stats_columns(n_pes), sums);
    int host = atomic_load_explicit(&stats->host, memory_order_relaxed);
    munmap(stats, SHARED_STATS_SIZE);
    return host >= 0 && host < n_pes ? host : 0;
}

static char *join_command(char **command, size_t *size)
{
    char *joined;
    FILE *out = allocated(open_memstream(&joined, size));
    for (; *command; command++)
        fwrite(*command, 1, strlen(*command) + 1, out);
    return allocated(fclose(out) == 0 ? joined : NULL);
}

static bool save_from_stats(const char *path, const struct options *options)
{
    static struct stats_totals totals;
    static struct stats_sums sums;
    int n_pes = options->n_pes;
    size_t columns = (size_t)stats_columns(n_pes);
    struct report_pe *pes = allocated(calloc((size_t)n_pes, sizeof *pes));
    struct traffic *map = allocated(calloc(columns * columns, sizeof *map));
    struct report report = {.extent = REPORT_CUT_SHORT,
                            .launcher = "pealrun",
                            .started = state.started,
                            .n_pes = n_pes,
                            .totals = &totals,
                            .pes = pes,
                            .map = map};
    uint64_t run_ns = clock_now() - state.started_at;
    for (int pe = 0; pe < n_pes; pe++) {
        int host = read_stats(pe, n_pes, &sums);
        report.n_hosts = host < report.n_hosts ? report.n_hosts : host + 1;
        pes[pe] = (struct report_pe){.host = (uint64_t)host, .run_ns = run_ns};
        report_add_pe(&sums, n_pes, &pes[pe], &totals,
                      map + (size_t)(pe / stats_pes_per_column(n_pes)) * columns);
    }
    char *command = join_command(options->command, &report.command_size);
    report.command = command;
    bool saved = report_save(path, &report);
    free(command);
    free(pes);
    free(map);
    return saved;
}

static bool write_report(struct job *job, const struct options *options)
{
    const char *name = environment_get("PEAL_REPORT"), *problem = NULL;
    char *path = report_path_resolve(name, &problem);
    if (path && !save_from_stats(path, options))
        problem = strerror(errno);
    if (problem)
        job_add_message(job, "cannot write the report %s: %s", name, problem);
    free(path);
    return !problem;
}

/* Checks that the file has changed, so that an old report cannot pass for this job's. */
static bool check_report(struct job *job, const struct options *options)
{
    struct timespec before = state.old_report, after = report_time(options);
    if (!options->reports || after.tv_sec != before.tv_sec || after.tv_nsec != before.tv_nsec)
        return true;
    job_add_message(job, "no report was written: that takes a program that initializes Peal");
    return false;
}

void report_close(struct job *job, const struct options *options)
{
    struct shared_stats *first = shared_file_map_stats(0, job->n_pes);
    bool succeeded = true;
    /* Relaxed: the PEs that wrote these have exited. */
    if (!first || !atomic_load_explicit(&first->counting, memory_order_relaxed))
        succeeded = check_report(job, options);
    else if (!atomic_load_explicit(&first->reported, memory_order_relaxed))
        succeeded = write_report(job, options);
    if (first)
        munmap(first, SHARED_STATS_SIZE);
    if (!succeeded && job->status == 0)
        job->status = STATUS_FAILED;
}
