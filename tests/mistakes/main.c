/*   mistakes-cases GROUP        lists the cases, each with its pattern
 *   mistakes-cases GROUP CASE   runs one, between shmem_init and shmem_finalize unless it is
 * "before_..." */
#include <stdio.h>
#include <string.h>

#include "cases.h"

shmem_team_t outer_pair(void)
{
    shmem_team_t team;
    CHECK_EQUAL(shmem_team_split_strided(WORLD, 0, 2, 2, NULL, 0, &team), 0);
    return team;
}

habu_mem_t habu_table(int contexts)
{
    habu_init(contexts);
    return habu_register_memory(shmem_calloc(64, 8), 8, 64);
}

peal_array native_table(void)
{
    peal_array array;
    peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    CHECK_OK(peal_array_register(symmetric(512), 64, &options, &array));
    return array;
}

static int run(const struct mistake *mistake)
{
    if (strncmp(mistake->name, "before_", strlen("before_")) != 0) {
        shmem_init();
        note_job();
    }
    mistake->commit();
    shmem_finalize();
    return 0;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        const struct mistake *cases;
    } groups[] = {{"collectives", collective_cases}, {"hangs", hang_cases},
                  {"gasnet", gasnet_cases},          {"misuse", misuse_cases},
                  {"checked", checked_cases},        {"correct", correct_cases}};
    for (size_t i = 0; argc > 1 && i < COUNT_OF(groups); i++) {
        if (strcmp(argv[1], groups[i].name) != 0)
            continue;
        for (const struct mistake *mistake = groups[i].cases; mistake->name; mistake++) {
            if (argc == 2)
                printf("%s %s\n", mistake->name, mistake->pattern);
            else if (strcmp(argv[2], mistake->name) == 0)
                return run(mistake);
        }
    }
    return argc == 2 ? 0 : 2;
}
