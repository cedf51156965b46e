#include "mailbox/rdma_ports.h"

#include <glob.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/text.h"

#define DEVICES "/sys/class/infiniband/"

/* An IPv4 address is given in its mapped form. */
static bool host_of(const struct sockaddr *address, struct in6_addr *host)
{
    *host = (struct in6_addr){0};
    if (address && address->sa_family == AF_INET6) {
        *host = ((const struct sockaddr_in6 *)address)->sin6_addr;
    } else if (address && address->sa_family == AF_INET) {
        host->s6_addr16[5] = 0xffff;
        host->s6_addr32[3] = ((const struct sockaddr_in *)address)->sin_addr.s_addr;
    } else {
        return false;
    }
    return true;
}

static bool find_interface(const struct in6_addr *host, char name[IF_NAMESIZE])
{
    struct ifaddrs *all;
    if (getifaddrs(&all) != 0)
        return false;
    const struct ifaddrs *one = all;
    for (struct in6_addr its; one; one = one->ifa_next)
        if (host_of(one->ifa_addr, &its) && memcmp(&its, host, sizeof its) == 0)
            break;
    if (one) /* an alias is named "eth0:1" */
        (void)snprintf(name, IF_NAMESIZE, "%.*s", (int)strcspn(one->ifa_name, ":"), one->ifa_name);
    freeifaddrs(all);
    return one != NULL;
}

/* RoCE names its interface; InfiniBand's is a child of the same device, numbered from 0. */
static bool port_serves(const char *device, const char *port, const char *interface)
{
    char text[32];
    text_read_file(text, sizeof text, DEVICES "%s/ports/%s/gid_attrs/ndevs/0", device, port);
    text[strcspn(text, "\n")] = '\0';
    if (*text)
        return strcmp(text, interface) == 0;
    text_read_file(text, sizeof text, DEVICES "%s/device/net/%s/dev_port", device, interface);
    return *text && strtol(text, NULL, 10) + 1 == strtol(port, NULL, 10);
}

static bool is_active(const char *port_folder)
{
    char state[32];
    text_read_file(state, sizeof state, "%s/state", port_folder);
    return strncmp(state, "4:", 2) == 0;
}

static bool list_has(const char *list, const char *name)
{
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return true;
    }
    return false;
}

/* An empty interface stands for all. */
static void list_ports(const char *interface, char ports[PORT_LIST_MAX])
{
    const char *chosen = environment_get("UCX_NET_DEVICES");
    if (!chosen || list_has(chosen, "all"))
        chosen = "^";
    glob_t found;
    if (glob(DEVICES "*/ports/*", 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char device[64], port[8], name[72];
        if (sscanf(found.gl_pathv[i], DEVICES "%63[^/]/ports/%7s", device, port) != 2)
            continue;
        (void)snprintf(name, sizeof name, "%s:%s", device, port);
        bool serves = !*interface || port_serves(device, port, interface);
        bool wanted =
            *chosen == '^' ? serves && !list_has(chosen + 1, name) : list_has(chosen, name);
        size_t used = strlen(ports);
        if (wanted && is_active(found.gl_pathv[i]) && used + strlen(name) + 2 <= PORT_LIST_MAX)
            (void)snprintf(ports + used, PORT_LIST_MAX - used, "%s%s", used ? "," : "", name);
    }
    globfree(&found);
}

bool rdma_ports_of_socket(int socket, char ports[PORT_LIST_MAX])
{
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    struct in6_addr host;
    if (getsockname(socket, (struct sockaddr *)&address, &length) != 0 ||
        !host_of((struct sockaddr *)&address, &host))
        return false;
    bool is_ipv4 = IN6_IS_ADDR_V4MAPPED(&host);
    bool loopback = is_ipv4 ? host.s6_addr[12] == IN_LOOPBACKNET : IN6_IS_ADDR_LOOPBACK(&host);
    bool wildcard = is_ipv4 ? host.s6_addr32[3] == INADDR_ANY : IN6_IS_ADDR_UNSPECIFIED(&host);
    char interface[IF_NAMESIZE] = "";
    *ports = '\0';
    if (!loopback && (wildcard || find_interface(&host, interface)))
        list_ports(interface, ports);
    return *ports != '\0';
}
