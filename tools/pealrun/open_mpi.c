#include "open_mpi.h"

#include "arguments.h"
#include "base/environment.h"
#include "base/text.h"
#include "host_list.h"
#include "support.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static struct {
    bool names_hosts, maps_by_node;
    int slots;
    const char *folder;
} given;

static bool is_oshrun(void)
{
    return strcmp(program_invocation_short_name, "oshrun") == 0;
}

static enum level parse_level(const struct option_use *use, const char *text)
{
    static const struct {
        const char *name;
        enum level level;
    } levels[] = {{"hwthread", LEVEL_THREAD},
                  {"core", LEVEL_CORE},
                  {"l1cache", LEVEL_L1},
                  {"l2cache", LEVEL_L2},
                  {"l3cache", LEVEL_L3},
                  {"numa", LEVEL_NUMA},
                  {"socket|package", LEVEL_PACKAGE},
                  {"node|board", LEVEL_HOST},
                  {"|slot", LEVEL_UNSET}};
    for (size_t i = 0; text && i < COUNT_OF(levels); i++)
        if (text_is_one_of(text, levels[i].name))
            return levels[i].level;
    die(STATUS_USAGE,
        "%s takes hwthread, core, l1cache, l2cache, l3cache, numa, socket, node or %s, not \"%s\"",
        use->name, strstr(use->name, "bind") ? "none" : "slot, after ppr:N: or alone", use->value);
}

static _Noreturn void refuse_modifier(const struct option_use *use, const char *modifier)
{
    die(STATUS_USAGE, "%s: cannot honour the modifier \"%s\"", use->name, modifier);
}

static void bind_to(const struct option_use *use)
{
    char *copy = allocated(strdup(use->value)), *rest = copy;
    const char *level = strsep(&rest, ":");
    use->options->bind = !text_is_one_of(level, "none");
    if (use->options->bind)
        use->options->placement.bind_to = parse_level(use, level);
    for (const char *modifier; (modifier = strsep(&rest, ":,"));)
        if (!text_is_one_of(modifier, "overload-allowed"))
            refuse_modifier(use, modifier);
    free(copy);
}

static void map_by(const struct option_use *use)
{
    struct placement *placement = &use->options->placement;
    char *copy = allocated(strdup(use->value)), *rest = copy;
    const char *level = strsep(&rest, ":");
    if (text_is_one_of(level, "ppr") && rest) {
        placement->per_object = argument_number(use->name, "PEs", strsep(&rest, ":"));
        level = strsep(&rest, ":");
    }
    placement->map_by = parse_level(use, level);
    given.maps_by_node = placement->map_by == LEVEL_HOST;
    for (const char *modifier; (modifier = strsep(&rest, ":,"));) {
        if (strncasecmp(modifier, "PE=", 3) == 0)
            placement->cpus_each = argument_number(use->name, "cores", modifier + 3);
        else if (text_is_one_of(modifier, "hwtcpus"))
            placement->counts_threads = true;
        else if (!text_is_one_of(modifier, "oversubscribe|span"))
            refuse_modifier(use, modifier);
    }
    free(copy);
}

static void count_per_node(const struct option_use *use)
{
    use->options->placement.map_by = LEVEL_HOST;
    use->options->placement.per_object =
        use->value ? argument_number(use->name, "PEs", use->value) : 1;
}

/* Other launchers use -N for the number of hosts, so it is accepted only when we run as oshrun. */
static void count_per_node_as_oshrun(const struct option_use *use)
{
    if (!is_oshrun())
        die(STATUS_USAGE, "-N could mean either of -n, the number of PEs, and --nodes");
    count_per_node(use);
}

static void count_per_socket(const struct option_use *use)
{
    use->options->placement.map_by = LEVEL_PACKAGE;
    use->options->placement.per_object = argument_number(use->name, "PEs", use->value);
}

static void count_cpus_each(const struct option_use *use)
{
    use->options->placement.cpus_each = argument_number(use->name, "cores", use->value);
}

static void count_threads(const struct option_use *use)
{
    use->options->placement.counts_threads = true;
}

static void report_bindings(const struct option_use *use)
{
    use->options->reports_bindings = true;
}

static void name_hosts(const struct option_use *use)
{
    given.names_hosts = true;
    given.slots = host_list_read(use->value);
}

static void name_hosts_in_file(const struct option_use *use)
{
    given.names_hosts = true;
    given.slots = host_list_read_file(use->value);
}

static void name_folder(const struct option_use *use)
{
    given.folder = use->value;
}

static void redirect_input(const struct option_use *use)
{
    if (!text_is_one_of(use->value, "0|none"))
        die(STATUS_USAGE, "%s takes 0 or none, not \"%s\"", use->name, use->value);
    if (text_is_one_of(use->value, "none") && !freopen("/dev/null", "r", stdin))
        die(STATUS_FAILED, "cannot open /dev/null: %s", strerror(errno));
}

static void merge_output(const struct option_use *use)
{
    (void)use;
    dup2(STDOUT_FILENO, STDERR_FILENO);
}

/* MCA parameters tune Open MPI's own components, so they are ignored. Those listed here would
 * change how the job starts, so they are refused, with the option to use instead. */
static void set_parameter(const struct option_use *use)
{
    static const char *const exceptions[][2] = {
        {"mca_base_env_list", "-x"},
        {"hwloc_base_binding_policy", "--bind-to"},
        {"hwloc_default_binding_policy", "--bind-to"},
        {"hwloc_base_cpu_list", "taskset"},
        {"hwloc_base_cpu_set", "taskset"},
        {"rmaps_base_mapping_policy", "--map-by"},
        {"rmaps_default_mapping_policy", "--map-by"},
        {"orte_default_hostfile", "--hostfile"},
        {"orte_default_dash_host", "--host"},
    };
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        if (text_is_one_of(use->value, exceptions[i][0]))
            die(STATUS_USAGE, "cannot honour %s %s; use %s", use->name, use->value,
                exceptions[i][1]);
}

/* Those with no effect ask for what pealrun does anyway, or concern only other hosts. */
const struct option_rule open_mpi_rules[] = {
    {"-N", 1, .apply = count_per_node_as_oshrun},
    {"-H", 1, .apply = name_hosts},
    {"--npernode", 1, .apply = count_per_node},
    {"--pernode", 0, .apply = count_per_node},
    {"--npersocket", 1, .apply = count_per_socket},
    {"--host", 1, .apply = name_hosts},
    {"--hostfile", 1, .apply = name_hosts_in_file},
    {"--machinefile", 1, .apply = name_hosts_in_file},
    {"--default-hostfile", 1, .apply = name_hosts_in_file},
    {"--bind-to", 1, .apply = bind_to},
    {"--map-by", 1, .apply = map_by},
    {"--cpus-per-proc", 1, .apply = count_cpus_each},
    {"--cpus-per-rank", 1, .apply = count_cpus_each},
    {"--use-hwthread-cpus", 0, .apply = count_threads},
    {"--report-bindings", 0, .apply = report_bindings},
    {"--display-map", 0, .apply = report_bindings},
    {"--wdir", 1, .apply = name_folder},
    {"--wd", 1, .apply = name_folder},
    {"--stdin", 1, .apply = redirect_input},
    {"--merge-stderr-to-stdout", 0, .apply = merge_output},
    {"--mca", 2, .apply = set_parameter},
    {"--gmca", 2, .apply = set_parameter},
    {"--pmixmca", 2, .apply = set_parameter},
    {"--prtemca", 2, .apply = set_parameter},
    {"--oversubscribe", .n_values = 0},
    {"--allow-run-as-root", .n_values = 0},
    {"--report-state-on-timeout", .n_values = 0},
    {"--prefix", .n_values = 1},
    {"--noprefix", .n_values = 0},
    {"--q", .n_values = 0},
    {"--quiet", .n_values = 0},
    {"--verbose", .n_values = 0},
    {"--cpu-set", .instead = "start pealrun under taskset"},
    {"--cpu-list", .instead = "start pealrun under taskset"},
    {"--rank-by", .instead = "leave it out: PEs are numbered in the order of --map-by"},
    {"--rankfile", .instead = "use --map-by, or Open MPI's mpirun"},
    {"--rf", .instead = "use --map-by, or Open MPI's mpirun"},
    {"--bind-to-core", .instead = "use --bind-to core"},
    {"--bind-to-socket", .instead = "use --bind-to socket"},
    {"--bycore", .instead = "use --map-by core"},
    {"--bynode", .instead = "use --map-by node"},
    {"--byslot", .instead = "use --map-by slot"},
    {"--nolocal", .instead = "use Open MPI's mpirun, since pealrun starts PEs only on this host"},
    {"--nooversubscribe", .instead = "leave it out: pealrun starts as many PEs as it is asked for"},
    {"--tag-output", .instead = "use Open MPI's mpirun"},
    {"--timestamp-output", .instead = "use Open MPI's mpirun"},
    {"--output-filename",
     .instead = "use Open MPI's mpirun, or a wrapper that writes to FILE.$PMI_RANK"},
    {"--get-stack-traces", .instead = "leave it out: --timeout says what each PE waits for"},
    {"--path", .instead = "give the program's path"},
    {"--app", .instead = "use Open MPI's mpirun"},
    {"--tune", .instead = "use -x for the file's variables"},
    {0},
};

static void derive_pe_count(struct options *options)
{
    const struct placement *placement = &options->placement;
    if (placement->per_object) {
        long room = (long)placement->per_object * binding_count(placement->map_by);
        if (options->n_pes > room)
            die(STATUS_USAGE, "-n %d is more than the %ld that the mapping puts on this host",
                options->n_pes, room);
        if (options->n_pes == 0 && room <= PES_MAX)
            options->n_pes = (int)room;
    } else if (options->n_pes == 0) {
        options->n_pes = given.slots;
    }
}

static void enter_folder(const char *folder)
{
    char *path = chdir(folder) == 0 ? getcwd(NULL, 0) : NULL;
    if (!path || setenv("PWD", path, 1) != 0)
        die(STATUS_USAGE, "--wdir cannot enter %s: %s", folder, strerror(errno));
    free(path);
}

void open_mpi_finish(struct options *options)
{
    if (options->n_nodes &&
        (given.names_hosts || given.maps_by_node || options->placement.per_object))
        die(STATUS_USAGE, "--nodes decides which PEs share a host, so it cannot go with a list of "
                          "hosts, --map-by node or a count for each node or socket");
    for (char **word = options->command; is_oshrun() && *word; word++)
        if (strcmp(*word, ":") == 0 && word[1])
            die(STATUS_USAGE, "oshrun runs one program, so it cannot honour \":\"; use Open MPI's "
                              "mpirun, or pealrun if that is the program's own argument");
    derive_pe_count(options);
    if (given.folder)
        enter_folder(given.folder);
}
