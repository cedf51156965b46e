/* Usage: mailbox-tests ROUTE PATTERN...
 *        mailbox-tests ROUTE --role ROLE ADDRESS SEED
 * Runs the tests whose "group.name" matches. ROUTE is local, same-host (a port, and so shared
 * memory), other-host, or tcp or rdma, which forgo shared memory. All but the first listen on
 * MAILBOX_HOST, or on loopback. */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

struct setup setup;

static const struct {
    const char *name;
    const struct test *tests;
} groups[] = {{"messages", message_tests}, {"events", event_tests},   {"errors", error_tests},
              {"kill", kill_tests},        {"endings", ending_tests}, {"hostile", hostile_tests},
              {"frames", frame_tests}};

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
    int count = 0;
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        for (const struct test *test = groups[group].tests; test->name; test++) {
            char name[200];
            snprintf(name, sizeof name, "%s.%s", groups[group].name, test->name);
            if (fnmatch(pattern, name, 0) != 0)
                continue;
            printf("%s\n", name);
            uint64_t start = clock_now();
            test->run();
            printf("    %.2f s\n", (double)(clock_now() - start) / SECOND);
            count++;
        }
    }
    return count;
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
