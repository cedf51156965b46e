/* Usage: mailbox-tests ROUTE GROUP.PATTERN...
 *        mailbox-tests ROUTE --role ROLE ADDRESS SEED
 * Runs the matching cases of each group. ROUTE is local, same-host (a port, and so shared
 * memory), other-host, or tcp or rdma, which forgo shared memory. All but the first listen on
 * MAILBOX_HOST, or on loopback. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

struct setup setup;

static const struct {
    const char *prefix;
    const test_case *cases;
} groups[] = {{"messages.", message_tests}, {"events.", event_tests},
              {"errors.", error_tests},     {"kill.", kill_tests},
              {"endings.", ending_tests},   {"hostile.", hostile_tests},
              {"frames.", frame_tests},     {"discards.", discard_tests}};

static void choose_route(const char *name)
{
    setup.route_name = name;
    if (strcmp(name, "local") == 0)
        return;
    const char *host = getenv("MAILBOX_HOST");
    setup.host = host ? host : "";
    if (strcmp(name, "same-host") == 0)
        return;
    if (strcmp(name, "other-host") != 0)
        setup.flags = PEAL_MAILBOX_NO_SHARED_MEMORY;
    setup.brief = strcmp(name, "rdma") == 0;
    setup.route = setup.brief ? PEAL_CONNECTION_RDMA : PEAL_CONNECTION_MESSAGES;
}

static int run_matching(const char *pattern)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (strncmp(pattern, groups[i].prefix, strlen(groups[i].prefix)) == 0)
            return run_cases(groups[i].cases, pattern + strlen(groups[i].prefix), NULL);
    return 0;
}

int main(int argc, char **argv)
{
    CHECK(argc > 2);
    setvbuf(stdout, NULL, _IOLBF, 0);
    choose_route(argv[1]);
    if (argc == 6 && strcmp(argv[2], "--role") == 0)
        return play_role(argv[3], argv[4], strtoull(argv[5], NULL, 10));
    for (int i = 2; i < argc; i++)
        CHECK(run_matching(argv[i]) > 0);
    return 0;
}
