/* Reads the command line. Options end at the program's name. */
#include "options.h"

#include "arguments.h"
#include "base/clock.h"
#include "base/duration.h"
#include "base/environment.h"
#include "base/text.h"
#include "launch/report_path.h"
#include "open_mpi.h"
#include "support.h"

#include <ctype.h>
#include <getopt.h>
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

static void print_help(const struct option_use *use)
{
    (void)use;
    print_and_exit(help);
}

static void print_version(const struct option_use *use)
{
    (void)use;
    print_and_exit("pealrun (Peal) " PEAL_VERSION "\n");
}

static void count_pes(const struct option_use *use)
{
    use->options->n_pes = argument_number("-n", "PEs", use->value);
}

static void count_nodes(const struct option_use *use)
{
    use->options->n_nodes = argument_number("--nodes", "hosts", use->value);
}

static void choose_binding(const struct option_use *use)
{
    const char *text = use->value;
    if (!text_is_one_of(text, "cores|core|none"))
        die(STATUS_USAGE, "--bind takes cores or none, not \"%s\"", text);
    use->options->bind = !text_is_one_of(text, "none");
}

static void set_timeout(const struct option_use *use)
{
    uint64_t ns;
    if (!duration_parse(use->value, &ns))
        die(STATUS_USAGE, "--timeout takes " DURATION_FORMS ", not \"%s\"", use->value);
    use->options->timeout_ms = (int64_t)(ns / MILLISECOND);
}

static void set_variable(const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0)
        die(STATUS_FAILED, "out of memory");
}

static void export_report(const struct option_use *use)
{
    const char *problem, *text = use->value;
    char *path = report_path_resolve(text, &problem);
    if (!path)
        die(STATUS_USAGE,
            "--report takes an .html or .json file that can be written, not \"%s\": %s", text,
            problem);
    set_variable("PEAL_REPORT", path);
    free(path);
    use->options->reports = true;
}

/* The value is kept exactly, including any spaces. */
static void export_variable(const struct option_use *use)
{
    const char *text = use->value;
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

static const struct option_rule own_rules[] = {
    {"-n", 1, .apply = count_pes},
    {"-np", 1, .apply = count_pes},
    {"-c", 1, .apply = count_pes},
    {"--nodes", 1, .apply = count_nodes},
    {"-x", 1, .apply = export_variable},
    {"--bind", 1, .apply = choose_binding},
    {"--timeout", 1, .apply = set_timeout},
    {"--report", 1, .apply = export_report},
    {"-h", 0, .apply = print_help},
    {"--help", 0, .apply = print_help},
    {"-v", 0, .apply = print_version},
    {"--version", 0, .apply = print_version},
    {0},
};

/* Rewrites an option as "--name" or "--name=value", so that case and spaces do not matter to
 * getopt. */
static char *canonical_form(const char *word, bool is_last)
{
    const char *name = word + strspn(word, "-");
    bool has_number = tolower(*name) == 'n' && isdigit(name[1]); /* -n4 */
    int length = has_number ? 1 : (int)strcspn(name, "=" SPACES);
    const char *value = skip_spaces(name + length);
    value = skip_spaces(value + (*value == '='));
    /* As the last argument, -v and -H are pealrun's --version and --help. Otherwise they are Open
     * MPI's. */
    if (strcmp(word, "-v") == 0 && !is_last)
        return "--verbose";
    bool keeps_case = length == 1 && (*name == 'N' || (*name == 'H' && (*value || !is_last)));
    char *form;
    if (asprintf(&form, "--%.*s%s%s", length, name, *value ? "=" : "", value) < 0)
        die(STATUS_FAILED, "out of memory");
    for (int i = 2; i < 2 + length && !keeps_case; i++)
        form[i] = (char)tolower(form[i]);
    return form;
}

static void apply_option(int argc, char **argv, const struct option *table,
                         const struct option_rule *const *rules, struct options *options)
{
    const char *word = skip_spaces(argv[optind]);
    const char *form = argv[optind] = canonical_form(word, optind == argc - 1);
    int at = 0, found = getopt_long(argc, argv, "+:", table, &at);
    /* Abbreviations are refused, since they may be another launcher's options. */
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the table is never empty
    if (found == '?' || (found != ':' && strlen(table[at].name) != strcspn(form + 2, "=")))
        die(STATUS_USAGE,
            "unknown option %s; the options are -n, --nodes, -x, --bind, --timeout, --report, "
            "--help and --version, and those of Open MPI's that --help lists",
            word);
    struct option_use use = {rules[at]->name, optarg ? skip_spaces(optarg) : NULL, options};
    if (use.value && *use.value == '=' && use.name[1] == '-') /* as in --nodes = 2 */
        use.value = use.value[1] ? use.value + 1 : argv[optind++];
    if (found == ':' || (rules[at]->n_values > 0 && !use.value))
        die(STATUS_USAGE, "%s needs a value; see pealrun --help", word);
    if (rules[at]->n_values == 2 && optind++ == argc)
        die(STATUS_USAGE, "%s needs a name and a value", use.name);
    if (rules[at]->instead)
        die(STATUS_USAGE, "cannot honour Open MPI's %s; %s", use.name, rules[at]->instead);
    if (rules[at]->apply)
        rules[at]->apply(&use);
}

struct options options_parse(int argc, char **argv)
{
    const struct option_rule *rules[128], *lists[] = {own_rules, open_mpi_rules};
    struct option table[COUNT_OF(rules)] = {0};
    for (size_t list = 0, count = 0; list < COUNT_OF(lists); list++) {
        for (const struct option_rule *rule = lists[list]; rule->name; rules[count++] = rule++) {
            table[count].name = rule->name + strspn(rule->name, "-");
            table[count].has_arg = rule->instead    ? optional_argument
                                   : rule->n_values ? required_argument
                                                    : no_argument;
        }
    }
    struct options options = {.bind = true};
    while (optind < argc && *skip_spaces(argv[optind]) == '-' &&
           !text_is_one_of(argv[optind], "--"))
        apply_option(argc, argv, table, rules, &options);
    options.command =
        optind < argc ? argv + optind + text_is_one_of(argv[optind], "--") : argv + argc;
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
