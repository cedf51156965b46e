/* peal-info: what this build of Peal offers on this machine, with this environment. */
#include <peal.h>
#include <shmem.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/settings.h"

#define EXIT_USAGE 2
#ifdef PEAL_HAVE_UCX
#define ALSO_UCX ", UCX"
#else
#define ALSO_UCX " (built without UCX: one host only)"
#endif
#ifdef PEAL_HAVE_PMIX
#define ALSO_PMIX ", PMIx"
#else
#define ALSO_PMIX " (built without PMIx)"
#endif
#ifdef PEAL_HAVE_LIBURING
#define ALSO_URING ", io_uring"
#else
#define ALSO_URING " (built without liburing)"
#endif

#define GIB ((double)(1 << 30))

static const char usage[] =
    "Usage: peal-info [--help | --version]\n"
    "Prints Peal's version and features, the vector instructions it chooses, whether huge pages\n"
    "work, and every setting with its value and meaning. Exits with 1 if a setting is invalid.\n";

static const char *huge_pages(void)
{
    if (setting_is(SETTING_HUGE_PAGES, "off"))
        return "off (PEAL_HUGE_PAGES)";
    return memory_huge_pages_work() ? "yes" : "no: the kernel granted none (it needs Linux 6.1)";
}

static void print_report(void)
{
    printf("Peal %s\n\n", peal_version());
    printf("Interfaces:          native, mailbox, queue, HABU, GASNet-EX, OpenSHMEM %d.%d\n",
           SHMEM_MAJOR_VERSION, SHMEM_MINOR_VERSION);
    printf("Transports:          shared memory%s\n", ALSO_UCX);
    printf("Launchers:           pealrun, PMI-1%s\n", ALSO_PMIX);
    printf("File queues:         pread and pwrite%s\n", ALSO_URING);
    printf("Vector instructions: %s\n", cpu_vector_name(cpu_vector()));
    printf("Huge pages:          %s\n", huge_pages());
    printf("Memory:              %.1f GiB available of %.1f GiB\n",
           (double)memory_available() / GIB, (double)memory_total() / GIB);
    printf("\nSettings:\n");
    settings_print(stdout);
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        if (!settings_load(true) || !cpu_vector_check())
            return EXIT_FAILURE;
        print_report();
    } else if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        fputs(usage, stdout);
    } else if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        printf("peal-info %s\n", peal_version());
    } else {
        fprintf(stderr, "peal-info: unexpected argument '%s'\n%s", argv[argc > 2 ? 2 : 1], usage);
        return EXIT_USAGE;
    }
    if (fflush(stdout) != 0) {
        perror("peal-info: standard output");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
