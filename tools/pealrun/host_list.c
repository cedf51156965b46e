#include "host_list.h"

#include "arguments.h"
#include "base/environment.h"
#include "base/text.h"
#include "support.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static bool is_own_address(const char *text)
{
    struct in_addr v4;
    struct in6_addr v6;
    bool is_v4 = inet_pton(AF_INET, text, &v4) == 1, is_v6 = inet_pton(AF_INET6, text, &v6) == 1;
    if ((is_v4 && ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET) || (is_v6 && IN6_IS_ADDR_LOOPBACK(&v6)))
        return true;
    struct ifaddrs *all;
    if (!(is_v4 || is_v6) || getifaddrs(&all) != 0)
        return false;
    bool found = false;
    for (const struct ifaddrs *one = all; one && !found; one = one->ifa_next) {
        const void *address = one->ifa_addr;
        int family = address ? one->ifa_addr->sa_family : AF_UNSPEC;
        if (is_v4 && family == AF_INET)
            found = ((const struct sockaddr_in *)address)->sin_addr.s_addr == v4.s_addr;
        if (is_v6 && family == AF_INET6)
            found = IN6_ARE_ADDR_EQUAL(&((const struct sockaddr_in6 *)address)->sin6_addr, &v6);
    }
    freeifaddrs(all);
    return found;
}

/* Either name may lack its domain. */
static bool is_same_name(const char *a, const char *b)
{
    size_t a_length = strcspn(a, "."), b_length = strcspn(b, ".");
    if (a[a_length] && b[b_length])
        return strcasecmp(a, b) == 0;
    return a_length == b_length && strncasecmp(a, b, a_length) == 0;
}

/* Asks no name server, which could take long to answer. */
static void require_this_host(const char *option, const char *name)
{
    char own[HOST_NAME_MAX + 1] = "";
    gethostname(own, sizeof own - 1);
    if (!is_same_name(name, "localhost.localdomain") && !is_same_name(name, own) &&
        !is_own_address(name))
        die(STATUS_USAGE,
            "%s names %s, and pealrun starts PEs only on this host, %s; for others use mpirun, "
            "mpiexec.hydra or srun",
            option, name, own);
}

static int add_slots(int total, int more)
{
    return total + more < PES_MAX ? total + more : PES_MAX;
}

/* A host without a count adds one slot each time that it is named. */
int host_list_read(const char *list)
{
    char *copy = allocated(strdup(list)), *rest;
    int slots = 0;
    for (char *name = strtok_r(copy, "," SPACES, &rest); name;
         name = strtok_r(NULL, "," SPACES, &rest)) {
        char *colon = is_own_address(name) ? NULL : strrchr(name, ':');
        if (colon)
            *colon = '\0';
        require_this_host("--host", name);
        slots = add_slots(slots, colon ? argument_number("--host", "slots", colon + 1) : 1);
    }
    free(copy);
    if (slots == 0)
        die(STATUS_USAGE, "--host takes a list of hosts, not \"%s\"", list);
    return slots;
}

/* The slots on a line, 0 if it gives no count, or -1 if it names no host. */
static int read_line(char *line)
{
    char *rest;
    line[strcspn(line, "#")] = '\0';
    const char *name = strtok_r(line, SPACES, &rest);
    if (!name)
        return -1;
    require_this_host("--hostfile", name);
    int slots = 0;
    for (const char *key; (key = strtok_r(NULL, "=" SPACES, &rest));) {
        const char *value = strtok_r(NULL, "=" SPACES, &rest);
        bool is_limit = text_is_one_of(key, "max_slots|max-slots");
        if (!value || !(is_limit || text_is_one_of(key, "slots")))
            die(STATUS_USAGE, "--hostfile takes lines of HOST or HOST slots=N, not \"%s\"", key);
        int count = argument_number("--hostfile", "slots", value);
        slots = is_limit && slots ? slots : count;
    }
    return slots;
}

/* A batch system names a host once for each slot. If the file names it only once and without a
 * count, the number of slots is left open. */
int host_list_read_file(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        die(STATUS_USAGE, "--hostfile cannot read %s: %s", path, strerror(errno));
    char *line = NULL;
    int slots = 0;
    bool is_counted = false;
    for (size_t capacity = 0; getline(&line, &capacity, file) >= 0;) {
        int more = read_line(line);
        if (more < 0)
            continue;
        is_counted |= more > 0 || slots > 0;
        slots = add_slots(slots, more ? more : 1);
    }
    free(line);
    fclose(file);
    if (slots == 0)
        die(STATUS_USAGE, "--hostfile %s names no host", path);
    return is_counted ? slots : 0;
}
