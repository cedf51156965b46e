/* gasnet-suites SUITE...: runs the cases of those suites in one job. */
#include "client.h"

#include <string.h>

static const struct {
    const char *name;
    const test_case *cases;
} suites[] = {
    {"queries", query_cases},   {"messages", message_cases},       {"floods", flood_cases},
    {"accesses", access_cases}, {"collectives", collective_cases}, {"threads", thread_cases},
};

int main(int argc, char **argv)
{
    int ran = 0;
    start_client();
    for (int word = 1; word < argc; word++) {
        for (size_t i = 0; i < COUNT_OF(suites); i++) {
            if (strcmp(argv[word], suites[i].name) != 0)
                continue;
            run_cases(suites[i].cases, NULL, barrier);
            ran++;
        }
    }
    CHECK(ran > 0 && ran == argc - 1);
    gasnet_exit(0);
}
