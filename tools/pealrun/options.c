/* Reads the command line. Options end at the program's name. */
#include "options.h"

#include "base/clock.h"
#include "base/duration.h"
#include "base/environment.h"
#include "launch/report_path.h"
#include "open_mpi.h"
#include "support.h"
#include "words.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: pealrun -n N [OPTION]... PROGRAM [ARGUMENT]...\n"
    "Run PROGRAM as a job of N PEs on this host.\n"
    "\n"
    "  -n N, -np N        the number of PEs\n"
    "  --nodes K          split the PEs among K simulated hosts, joined by loopback TCP\n"
    "  -x NAME[=VALUE]    set a variable for the PEs, which inherit all others too\n"
    "  --bind cores       give each PE its share of the allowed cores (the default)\n"
    "  --bind none        let every PE run on any allowed core\n"
    "  --timeout TIME     after this long, say what each PE waits for and end the job\n"
    "  --report FILE      write a report of the job's traffic to FILE.html or FILE.json\n"
    "  -h, --help         print this text\n"
    "  -V, --version      print the version\n"
    "\n"
    "Open MPI's options for the number of PEs, this host, binding, and the folder and streams:\n"
    "  -c, --n, --npernode, --pernode, --npersocket, and as oshrun -N\n"
    "  -H, --host, --hostfile, --machinefile, --default-hostfile\n"
    "  --map-by, --bind-to, --cpus-per-proc, --cpus-per-rank, --use-hwthread-cpus\n"
    "  --report-bindings, --display-map\n"
    "  --wdir, --wd, --stdin, --merge-stderr-to-stdout\n"
    "These are accepted, and have no effect:\n"
    "  --mca, --gmca, --pmixmca, --prtemca, --oversubscribe, --allow-run-as-root\n"
    "  --report-state-on-timeout, --prefix, --noprefix, -q, --quiet, -v, --verbose\n"
    "\n"
    "Output is forwarded by whole lines, and standard input goes to PE 0.\n"
    "If a PE fails, the others are ended and its status is returned.\n"
    "SIGQUIT, or Ctrl-\\, says what each PE waits for and lets the job go on.\n";

static _Noreturn void print_and_exit(const char *text)
{
    exit(fputs(text, stdout) < 0 || fflush(stdout) != 0 ? STATUS_FAILED : 0);
}

static bool parse_binding(const char *text)
{
    if (!word_is(text, "cores") && !word_is(text, "core") && !word_is(text, "none"))
        die(STATUS_USAGE, "--bind takes cores or none, not \"%s\"", text);
    return !word_is(text, "none");
}

static int64_t parse_timeout(const char *text)
{
    uint64_t ns;
    if (!duration_parse(text, &ns))
        die(STATUS_USAGE, "--timeout takes " DURATION_FORMS ", not \"%s\"", text);
    return (int64_t)(ns / MILLISECOND);
}

static void set_variable(const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0)
        die(STATUS_FAILED, "out of memory");
}

static void export_report(const char *text)
{
    const char *problem;
    char *path = report_path_resolve(text, &problem);
    if (!path)
        die(STATUS_USAGE,
            "--report takes an .html or .json file that can be written, not \"%s\": %s", text,
            problem);
    set_variable("PEAL_REPORT", path);
    free(path);
}

/* The value is the user's own, spaces and all. */
static void export_variable(const char *text)
{
    size_t length = strcspn(text, "=" SPACES);
    const char *rest = skip_spaces(text + length);
    if (length == 0 || (*rest && *rest != '='))
        die(STATUS_USAGE, "-x takes NAME or NAME=VALUE, not \"%s\"", text);
    char *name = allocated(strndup(text, length));
    if (*rest)
        set_variable(name, rest + 1);
    if (!getenv(name))
        fprintf(stderr, "pealrun: warning: -x %s: no such variable is set\n", name);
    free(name);
}

static void parse_option(char ***word, struct options *options)
{
    const char *value, *text = skip_spaces(**word);
    if (open_mpi_take(word, options))
        return;
    /* Here case matters: other launchers' -N counts hosts, or PEs on each. */
    if (text[1] == 'N' && !isalpha((unsigned char)text[2]))
        die(STATUS_USAGE, "%s could mean either of -n, the number of PEs, and --nodes", text);
    if (word_is(text, "-h") || word_is(text, "--help"))
        print_and_exit(help);
    else if (word_is(text, "-V") || word_is(text, "--version"))
        print_and_exit("pealrun (Peal) " PEAL_VERSION "\n");
    else if (word_take(word, "-n", &value) || word_take(word, "-np", &value) ||
             word_take(word, "--np", &value) || word_take(word, "--n", &value) ||
             word_take(word, "-c", &value))
        options->n_pes = word_count("-n", "PEs", value);
    else if (word_take(word, "--nodes", &value))
        options->n_nodes = word_count("--nodes", "hosts", value);
    else if (word_take(word, "--bind", &value))
        options->bind = parse_binding(value);
    else if (word_take(word, "--timeout", &value) || word_take(word, "-timeout", &value))
        options->timeout_ms = parse_timeout(value);
    else if (word_take(word, "--report", &value)) {
        export_report(value);
        options->reports = true;
    } else if (word_take(word, "-x", &value))
        export_variable(value);
    else if (text[1] == 'n' && isdigit((unsigned char)text[2]))
        options->n_pes = word_count("-n", "PEs", text + 2);
    else
        die(STATUS_USAGE,
            "unknown option %s; the options are -n, --nodes, -x, --bind, --timeout, --report, "
            "--help and --version, and those of Open MPI's that --help lists",
            text);
}

struct options options_parse(char **arguments)
{
    struct options options = {.bind = true};
    char **word = arguments;
    for (; *word && *skip_spaces(*word) == '-' && !word_is(*word, "--"); word++)
        parse_option(&word, &options);
    options.command = *word && word_is(*word, "--") ? word + 1 : word;
    if (!options.command[0])
        die(STATUS_USAGE, "no program to run; usage: pealrun -n N PROGRAM [ARGUMENT]...");
    open_mpi_finish(&options);
    if (options.n_pes == 0)
        die(STATUS_USAGE, "give the number of PEs: pealrun -n N %s", options.command[0]);
    if (options.n_nodes > options.n_pes)
        die(STATUS_USAGE, "--nodes %d needs at least as many PEs, not %d", options.n_nodes,
            options.n_pes);
    return options;
}
