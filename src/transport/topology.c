/* Not every launcher says which PEs share a host, so each PE publishes where it runs. PE 0 reads
 * all of that and publishes a short map, so a job's look-ups grow with its size and not its
 * square. */
#include "transport/topology.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/settings.h"
#include "base/text.h"
#include "launch/launch.h"
#include "transport/local.h"

struct topology topology_state;

struct pe_info {
    uint64_t machine, host;
    struct local_socket_name address;
    cpu_set_t cores;
};

/* Consecutive PEs on one host. */
struct pe_range {
    int32_t n_pes, host, machine_pes, machine_cores;
    struct local_socket_name first;
    uint64_t job;
};

struct topology_key topology_key(const char *name)
{
    struct topology_key key;
    (void)snprintf(key.text, sizeof key.text, "%s%u", name, topology_state.epoch);
    return key;
}

static struct pe_info describe_self(void)
{
    char boot[64], name[256] = "";
    gethostname(name, sizeof name - 1);
    text_read_file(boot, sizeof boot, "/proc/sys/kernel/random/boot_id");
    struct stat network = {0}; /* a local socket reaches only one network namespace */
    (void)stat("/proc/self/ns/net", &network);

    struct pe_info info = {.machine = hash_text(0, *boot ? boot : name)};
    info.host = hash_mix(hash_text(info.machine, name), network.st_ino);
    info.host = hash_mix(info.host, setting_number(SETTING_NODE));
    if (sched_getaffinity(0, sizeof info.cores, &info.cores) != 0)
        memset(&info.cores, 0xff, sizeof info.cores);
    info.address = local_listen();
    return info;
}

static struct pe_info read_info(int pe)
{
    size_t size;
    struct pe_info *published = launch_get(pe, topology_key("pe").text, &size);
    if (size != sizeof *published)
        log_fatal("PE %d runs another version of Peal", pe);
    struct pe_info info = *published;
    free(published);
    return info;
}

struct host {
    struct pe_info first; /* its first PE; in a machine's first host, with all the cores */
    int machine;          /* the first host that runs on the same kernel */
    int machine_pes;
};

/* The PE's host, added if it is new. We search backwards, since neighbours usually share one. */
static int find_host(struct host *known, int *count, const struct pe_info *info)
{
    int machine = *count;
    for (int host = *count - 1; host >= 0; host--) {
        if (known[host].first.host == info->host)
            return host;
        if (known[host].first.machine == info->machine)
            machine = host;
    }
    known[*count] = (struct host){*info, machine, 0};
    return (*count)++;
}

static void publish_map(void)
{
    struct host *known = must_calloc((size_t)topology_state.n_pes, sizeof *known);
    struct pe_range *map = must_calloc((size_t)topology_state.n_pes, sizeof *map);
    int n_hosts = 0;
    size_t length = 0;
    for (int pe = 0; pe < topology_state.n_pes; pe++) {
        struct pe_info info = read_info(pe);
        int host = find_host(known, &n_hosts, &info);
        struct host *machine = &known[known[host].machine];
        machine->machine_pes++;
        CPU_OR(&machine->first.cores, &machine->first.cores, &info.cores);
        if (length == 0 || map[length - 1].host != host)
            map[length++] = (struct pe_range){.host = host, .first = known[host].first.address};
        map[length - 1].n_pes++;
    }
    for (struct pe_range *range = map; range < map + length; range++) {
        const struct host *machine = &known[known[range->host].machine];
        range->job = topology_state.job;
        range->machine_pes = machine->machine_pes;
        range->machine_cores = CPU_COUNT(&machine->first.cores);
    }
    launch_put(topology_key("map").text, map, length * sizeof *map);
    free(map);
    free(known);
}

/* Fills in host_of and n_hosts, and returns this PE's range. */
static struct pe_range read_map(void)
{
    size_t size;
    struct pe_range *map = launch_get(0, topology_key("map").text, &size), mine = {0};
    int pe = 0;
    for (struct pe_range *range = map; range < map + size / sizeof *map; range++) {
        if (range->n_pes > topology_state.n_pes - pe || range->host < 0 ||
            range->host > topology_state.n_hosts)
            break;
        topology_state.n_hosts += range->host == topology_state.n_hosts;
        for (int i = 0; i < range->n_pes; i++, pe++) {
            topology_state.host_of[pe] = range->host;
            if (pe == topology_state.pe)
                mine = *range;
        }
    }
    free(map);
    if (pe != topology_state.n_pes || mine.machine_pes < 1)
        log_fatal("the launcher gave a damaged map of the hosts");
    return mine;
}

static void list_local_pes(void)
{
    topology_state.local_pes =
        must_calloc((size_t)topology_state.machine_pes, sizeof *topology_state.local_pes);
    topology_state.local_rank_of =
        must_calloc((size_t)topology_state.n_pes, sizeof *topology_state.local_rank_of);
    for (int pe = 0; pe < topology_state.n_pes; pe++) {
        topology_state.local_rank_of[pe] = -1;
        if (topology_state.host_of[pe] == topology_state.host_of[topology_state.pe] &&
            topology_state.n_local < topology_state.machine_pes) {
            topology_state.local_rank_of[pe] = topology_state.n_local;
            topology_state.local_pes[topology_state.n_local++] = pe;
        }
    }
}

void topology_discover(int pe, int n_pes)
{
    static unsigned epochs;
    topology_state =
        (struct topology){.pe = pe, .n_pes = n_pes, .machine_pes = 1, .epoch = epochs++};
    topology_state.job = hash_mix(clock_now(), (uint64_t)getpid());
    topology_state.host_of = must_calloc((size_t)n_pes, sizeof *topology_state.host_of);
    if (n_pes == 1) {
        topology_state.n_hosts = 1;
        list_local_pes();
        return;
    }

    struct pe_info info = describe_self();
    launch_put(topology_key("pe").text, &info, sizeof info);
    launch_fence(NULL);
    if (pe == 0)
        publish_map();
    launch_fence(NULL);

    struct pe_range mine = read_map();
    topology_state.job = mine.job;
    topology_state.machine_pes = mine.machine_pes;
    topology_state.oversubscribed = mine.machine_pes > mine.machine_cores;
    list_local_pes();
    local_connect(topology_state.local_rank_of[pe], topology_state.n_local,
                  topology_state.local_pes[0], mine.first);
}

void topology_clear(void)
{
    free(topology_state.host_of);
    free(topology_state.local_pes);
    free(topology_state.local_rank_of);
    topology_state = (struct topology){0};
}
