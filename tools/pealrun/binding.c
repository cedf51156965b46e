/* Chooses each PE's CPUs. By default a PE gets a run of neighbouring cores. That only helps speed,
 * so it is skipped silently if it cannot be done. */
#include "binding.h"

#include "support.h"

#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Room for 8192 CPUs, the most that Linux can be built for. */
struct cpu_mask {
    cpu_set_t sets[8192 / CPU_SETSIZE];
};

/* The objects of one level, such as the cores or the sockets, that have an allowed CPU. */
struct objects {
    unsigned count;
    struct cpu_mask *cpus;
};

static struct cpu_mask *pe_cpus;

static void start_plan(size_t n_pes)
{
    free(pe_cpus);
    pe_cpus = allocated(calloc(n_pes, sizeof *pe_cpus));
}

#ifdef PEAL_HAVE_HWLOC
#include <dlfcn.h>
#include <hwloc.h>

#define LIBRARY "libhwloc.so.15" /* every version 2 */
#define ROUTINES(X)                   \
    X(bitmap_alloc);                  \
    X(bitmap_first);                  \
    X(bitmap_free);                   \
    X(bitmap_next);                   \
    X(bitmap_set);                    \
    X(get_nbobjs_by_depth);           \
    X(get_obj_by_depth);              \
    X(get_type_depth);                \
    X(topology_destroy);              \
    X(topology_init);                 \
    X(topology_load);                 \
    X(topology_restrict);             \
    X(topology_set_all_types_filter); \
    X(topology_set_components);       \
    X(topology_set_flags);            \
    X(topology_set_type_filter)

#define ROUTINE_POINTER(name) __typeof__(hwloc_##name) *name
static struct {
    ROUTINES(ROUTINE_POINTER);
} hwloc;

/* hwloc is loaded only when it is needed, since loading it is much of a short job's start-up
 * time. */
static bool load_library(void)
{
    void *handle = dlopen(PEAL_HWLOC_LIBDIR "/" LIBRARY, RTLD_LAZY);
    if (!handle)
        handle = dlopen(LIBRARY, RTLD_LAZY);
    bool complete = handle != NULL;
#define LOAD_ROUTINE(name) complete = complete && (hwloc.name = dlsym(handle, "hwloc_" #name))
    ROUTINES(LOAD_ROUTINE);
    return complete;
}

/* hwloc's plugins load GPU and PCI libraries, which takes longer than a short job. */
static bool init_without_plugins(hwloc_topology_t *topology)
{
    static const char variable[] = "HWLOC_PLUGINS_PATH";
    bool was_set = getenv(variable) != NULL;
    setenv(variable, "", 0);
    bool ready = hwloc.topology_init(topology) == 0;
    if (!was_set)
        unsetenv(variable);
    return ready;
}

/* Skips what does not change the order of cores, and the x86 probe, which visits every CPU. */
static bool load_cores(hwloc_topology_t topology, const struct cpu_mask *allowed,
                       hwloc_obj_type_t also)
{
    hwloc.topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    hwloc.topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
    hwloc.topology_set_type_filter(topology, HWLOC_OBJ_PACKAGE, HWLOC_TYPE_FILTER_KEEP_ALL);
    hwloc.topology_set_type_filter(topology, HWLOC_OBJ_CORE, HWLOC_TYPE_FILTER_KEEP_ALL);
    hwloc.topology_set_type_filter(topology, also, HWLOC_TYPE_FILTER_KEEP_ALL);
    /* The affinity mask already reflects the cgroup. */
    unsigned long flags = HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED;
#if HWLOC_API_VERSION >= 0x20800
    flags |= HWLOC_TOPOLOGY_FLAG_NO_DISTANCES | HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS |
             HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS;
#endif
    hwloc.topology_set_flags(topology, flags);
    if (hwloc.topology_load(topology) != 0)
        return false;

    hwloc_bitmap_t cpus = allocated(hwloc.bitmap_alloc());
    for (unsigned cpu = 0; cpu < 8 * sizeof *allowed; cpu++)
        if (CPU_ISSET_S(cpu, sizeof *allowed, allowed->sets))
            hwloc.bitmap_set(cpus, cpu);
    bool loaded = hwloc.topology_restrict(topology, cpus, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS) == 0;
    hwloc.bitmap_free(cpus);
    return loaded;
}

static void add_cpus(struct cpu_mask *mask, hwloc_const_cpuset_t cpus)
{
    for (int cpu = hwloc.bitmap_first(cpus); cpu >= 0; cpu = hwloc.bitmap_next(cpus, cpu))
        CPU_SET_S((size_t)cpu, sizeof *mask, mask->sets);
}

/* Whole cores if there are enough, otherwise hardware threads. */
static void divide_cores(hwloc_topology_t topology, unsigned n_pes)
{
    int depth = hwloc.get_type_depth(topology, HWLOC_OBJ_CORE);
    if (depth < 0 || hwloc.get_nbobjs_by_depth(topology, depth) < n_pes)
        depth = hwloc.get_type_depth(topology, HWLOC_OBJ_PU);
    unsigned count = hwloc.get_nbobjs_by_depth(topology, depth);
    if (count < n_pes)
        return;
    start_plan(n_pes);
    for (unsigned i = 0; i < count; i++)
        add_cpus(&pe_cpus[i * n_pes / count], hwloc.get_obj_by_depth(topology, depth, i)->cpuset);
}

static void divide_by_topology(const struct cpu_mask *allowed, int n_pes)
{
    hwloc_topology_t topology;
    if (!load_library() || !init_without_plugins(&topology))
        return;
    if (load_cores(topology, allowed, HWLOC_OBJ_CORE))
        divide_cores(topology, (unsigned)n_pes);
    hwloc.topology_destroy(topology);
}

static struct objects list_by_topology(const struct cpu_mask *allowed, enum level level)
{
    static const hwloc_obj_type_t types[] = {
        [LEVEL_THREAD] = HWLOC_OBJ_PU,      [LEVEL_CORE] = HWLOC_OBJ_CORE,
        [LEVEL_L1] = HWLOC_OBJ_L1CACHE,     [LEVEL_L2] = HWLOC_OBJ_L2CACHE,
        [LEVEL_L3] = HWLOC_OBJ_L3CACHE,     [LEVEL_NUMA] = HWLOC_OBJ_NUMANODE,
        [LEVEL_PACKAGE] = HWLOC_OBJ_PACKAGE};
    struct objects objects = {0};
    hwloc_topology_t topology;
    if (!load_library() || !init_without_plugins(&topology))
        return objects;
    if (load_cores(topology, allowed, types[level])) {
        int depth = hwloc.get_type_depth(topology, types[level]);
        objects.count = hwloc.get_nbobjs_by_depth(topology, depth);
        objects.cpus = allocated(calloc(objects.count + 1, sizeof *objects.cpus));
        for (unsigned i = 0; i < objects.count; i++)
            add_cpus(&objects.cpus[i], hwloc.get_obj_by_depth(topology, depth, i)->cpuset);
    }
    hwloc.topology_destroy(topology);
    return objects;
}
#else
static struct objects list_by_topology(const struct cpu_mask *allowed, enum level level)
{
    (void)allowed;
    (void)level;
    return (struct objects){0};
}

static void divide_by_topology(const struct cpu_mask *allowed, int n_pes)
{
    (void)allowed;
    (void)n_pes;
}
#endif

static void give_one_cpu_each(const struct cpu_mask *allowed, int n_pes)
{
    start_plan((size_t)n_pes);
    for (size_t cpu = 0, pe = 0; pe < (size_t)n_pes; cpu++)
        if (CPU_ISSET_S(cpu, sizeof *allowed, allowed->sets))
            CPU_SET_S(cpu, sizeof *pe_cpus, pe_cpus[pe++].sets);
}

/* Returns at least one object, or dies. The caller frees `cpus`. */
static struct objects list_objects(enum level level)
{
    struct objects host = {1, allocated(calloc(1, sizeof *host.cpus))};
    sched_getaffinity(0, sizeof *host.cpus, host.cpus->sets);
    if (level == LEVEL_HOST || level == LEVEL_UNSET)
        return host;
    struct objects objects = list_by_topology(host.cpus, level);
    free(host.cpus);
    if (objects.count == 0)
        die(STATUS_USAGE, "cannot map or bind PEs as asked: hwloc is missing, or finds no such "
                          "part of this machine");
    return objects;
}

static bool overlap(const struct cpu_mask *a, const struct cpu_mask *b)
{
    struct cpu_mask both;
    CPU_AND_S(sizeof both, both.sets, a->sets, b->sets);
    return CPU_COUNT_S(sizeof both, both.sets) > 0;
}

/* Adds to `cpus_of_pe` each of `objects` that has a CPU in `cpus`. */
static void add_overlapping(struct cpu_mask *cpus_of_pe, struct objects objects,
                            const struct cpu_mask *cpus)
{
    for (unsigned i = 0; i < objects.count; i++)
        if (overlap(&objects.cpus[i], cpus))
            CPU_OR_S(sizeof *cpus_of_pe, cpus_of_pe->sets, cpus_of_pe->sets, objects.cpus[i].sets);
}

/* Takes the next core or thread of a domain, round-robin. `*taken` counts those taken so far. */
static const struct cpu_mask *take_unit(struct objects units, const struct cpu_mask *domain,
                                        unsigned *taken, bool may_share)
{
    unsigned count = 0;
    for (unsigned i = 0; i < units.count; i++)
        count += overlap(&units.cpus[i], domain);
    if (count == 0 || (*taken >= count && !may_share))
        die(STATUS_USAGE, "there are too few cores to give each PE as many as asked");
    const struct cpu_mask *unit = units.cpus;
    for (unsigned skip = (*taken)++ % count; !overlap(unit, domain) || skip-- > 0;)
        unit++;
    return unit;
}

/* Follows Open MPI's rules. A PE is mapped to a domain of the --map-by level, and takes the next
 * cores in it. It is bound to the objects of the --bind-to level that contain those cores. */
static void place(unsigned n_pes, struct placement asked)
{
    bool by_thread =
        asked.counts_threads || asked.map_by == LEVEL_THREAD || asked.bind_to == LEVEL_THREAD;
    enum level unit = by_thread ? LEVEL_THREAD : LEVEL_CORE;
    if (!asked.bind_to)
        asked.bind_to = asked.cpus_each ? unit : asked.map_by;
    if (!asked.map_by && !asked.cpus_each)
        asked.map_by = asked.bind_to;
    if (asked.map_by == unit && !asked.per_object)
        asked.map_by = LEVEL_HOST; /* so that a PE's several cores are neighbours */
    struct objects domains = list_objects(asked.map_by), units = list_objects(unit),
                   bounds = list_objects(asked.bind_to);
    unsigned *taken = allocated(calloc(domains.count, sizeof *taken));
    start_plan(n_pes);
    for (unsigned pe = 0; pe < n_pes; pe++) {
        unsigned domain = (asked.per_object ? pe / (unsigned)asked.per_object : pe) % domains.count;
        for (int i = 0; i == 0 || i < asked.cpus_each; i++)
            add_overlapping(
                &pe_cpus[pe], bounds,
                take_unit(units, &domains.cpus[domain], &taken[domain], !asked.cpus_each));
    }
    free(taken);
    free(domains.cpus);
    free(units.cpus);
    free(bounds.cpus);
}

int binding_count(enum level level)
{
    struct objects objects = list_objects(level);
    free(objects.cpus);
    return (int)objects.count;
}

void binding_report(int n_pes)
{
    for (int pe = 0; pe < n_pes; pe++) {
        fprintf(stderr, "pealrun: PE %d is %s", pe, pe_cpus ? "bound to CPUs" : "not bound");
        for (size_t cpu = 0; pe_cpus && cpu < 8 * sizeof *pe_cpus; cpu++)
            if (CPU_ISSET_S(cpu, sizeof *pe_cpus, pe_cpus[pe].sets))
                fprintf(stderr, " %zu", cpu);
        fputc('\n', stderr);
    }
}

void binding_plan(int n_pes, const struct placement *placement)
{
    bool maps = placement->map_by != LEVEL_UNSET && placement->map_by != LEVEL_HOST;
    if (maps || placement->bind_to || placement->cpus_each) {
        place((unsigned)n_pes, *placement);
        return;
    }
    struct cpu_mask allowed;
    if (n_pes == 1 || sched_getaffinity(0, sizeof allowed, allowed.sets) != 0)
        return;
    int n_cpus = CPU_COUNT_S(sizeof allowed, allowed.sets);
    if (n_cpus == n_pes)
        give_one_cpu_each(&allowed, n_pes);
    else if (n_cpus > n_pes)
        divide_by_topology(&allowed, n_pes);
}

void binding_apply(int pe)
{
    if (pe_cpus)
        sched_setaffinity(0, sizeof pe_cpus[pe], pe_cpus[pe].sets);
}
