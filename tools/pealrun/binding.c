/* Gives each PE a run of neighbouring cores. Binding only helps speed, so failure is silent. */
#include "binding.h"

#include "support.h"

#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

/* Room for 8192 CPUs, the most that Linux can be built for. */
struct cpu_mask {
    cpu_set_t sets[8192 / CPU_SETSIZE];
};

static struct cpu_mask *shares;

#ifdef PEAL_HAVE_HWLOC
#include <hwloc.h>

/* hwloc's plugins load GPU and PCI libraries, which takes longer than a short job. */
static bool init_without_plugins(hwloc_topology_t *topology)
{
    static const char variable[] = "HWLOC_PLUGINS_PATH";
    bool was_set = getenv(variable) != NULL;
    setenv(variable, "", 0);
    bool ready = hwloc_topology_init(topology) == 0;
    if (!was_set)
        unsetenv(variable);
    return ready;
}

/* Skips what does not change the order of cores, and the x86 probe, which visits every CPU. */
static bool load_cores(hwloc_topology_t topology, const struct cpu_mask *allowed)
{
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    hwloc_topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
    hwloc_topology_set_type_filter(topology, HWLOC_OBJ_PACKAGE, HWLOC_TYPE_FILTER_KEEP_ALL);
    hwloc_topology_set_type_filter(topology, HWLOC_OBJ_CORE, HWLOC_TYPE_FILTER_KEEP_ALL);
    /* The affinity mask already reflects the cgroup. */
    unsigned long flags = HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED;
#if HWLOC_API_VERSION >= 0x20800
    flags |= HWLOC_TOPOLOGY_FLAG_NO_DISTANCES | HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS |
             HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS;
#endif
    hwloc_topology_set_flags(topology, flags);
    if (hwloc_topology_load(topology) != 0)
        return false;

    hwloc_bitmap_t cpus = allocated(hwloc_bitmap_alloc());
    for (unsigned cpu = 0; cpu < 8 * sizeof *allowed; cpu++)
        if (CPU_ISSET_S(cpu, sizeof *allowed, allowed->sets))
            hwloc_bitmap_set(cpus, cpu);
    bool loaded = hwloc_topology_restrict(topology, cpus, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS) == 0;
    hwloc_bitmap_free(cpus);
    return loaded;
}

static void add_cpus(struct cpu_mask *mask, hwloc_const_cpuset_t cpus)
{
    for (int cpu = hwloc_bitmap_first(cpus); cpu >= 0; cpu = hwloc_bitmap_next(cpus, cpu))
        CPU_SET_S((size_t)cpu, sizeof *mask, mask->sets);
}

/* Whole cores if there are enough, otherwise hardware threads. */
static void share_out(hwloc_topology_t topology, int n_pes)
{
    hwloc_obj_type_t unit = HWLOC_OBJ_CORE;
    if (hwloc_get_nbobjs_by_type(topology, unit) < n_pes)
        unit = HWLOC_OBJ_PU;
    int count = hwloc_get_nbobjs_by_type(topology, unit);
    if (count < n_pes)
        return;
    shares = allocated(calloc((size_t)n_pes, sizeof *shares));
    for (int i = 0; i < count; i++)
        add_cpus(&shares[i * n_pes / count],
                 hwloc_get_obj_by_type(topology, unit, (unsigned)i)->cpuset);
}

void binding_plan(int n_pes)
{
    struct cpu_mask allowed;
    hwloc_topology_t topology;
    if (n_pes == 1 || sched_getaffinity(0, sizeof allowed, allowed.sets) != 0 ||
        CPU_COUNT_S(sizeof allowed, allowed.sets) < n_pes || !init_without_plugins(&topology))
        return;
    if (load_cores(topology, &allowed))
        share_out(topology, n_pes);
    hwloc_topology_destroy(topology);
}
#else
void binding_plan(int n_pes)
{
    (void)n_pes;
}
#endif

void binding_apply(int pe)
{
    if (shares)
        sched_setaffinity(0, sizeof shares[pe], shares[pe].sets);
}
