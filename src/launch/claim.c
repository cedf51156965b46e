#include "launch/claim.h"

#include "base/environment.h"
#include "base/hash.h"
#include "base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Bounds the search, should processes come and go during it. */
#define MAX_ANCESTORS 256
/* Clear of the numbers that a shell script is likely to reuse. */
#define DESCRIPTOR_MIN 100

/* A launcher that the PE itself starts changes these, so its processes are PEs again. */
static struct text claim_name(void)
{
    static const char *const variables[] = {"PMI_RANK",      "PMI_SIZE",      "PMIX_RANK",
                                            "SLURM_PROCID",  "SLURM_STEP_ID", "SLURM_JOB_ID",
                                            "PMIX_NAMESPACE"};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = environment_get(variables[i]);
        hash = hash_mix(hash_text(hash, value ? value : ""), 0);
    }
    struct text name = {0};
    text_add(&name, "peal-rank-%016llx", (unsigned long long)hash);
    return name;
}

/* Unlike memory_create's, the descriptor stays open across exec, for a child that outlives its
 * parent. */
void claim_rank(void)
{
    int file = memfd_create(claim_name().chars, 0);
    if (file >= 0 && fcntl(file, F_DUPFD, DESCRIPTOR_MIN) >= 0)
        close(file);
}

static bool holds(const char *process, const char *name)
{
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%s/fd", process);
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(folder));) {
        char target[64] = "";
        found = readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1) > 0 &&
                strstr(target, name);
    }
    closedir(folder);
    return found;
}

/* Replaces the number with its parent's. False if there is none. */
static bool step_to_parent(char process[static 16])
{
    char path[64], line[256] = "";
    (void)snprintf(path, sizeof path, "/proc/%s/stat", process);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    /* The line starts "PID (NAME) STATE PARENT", and the name may hold anything. */
    const char *name_end = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
    close(file);
    return name_end && sscanf(name_end, ") %*c %15[0-9]", process) == 1 && *process != '0';
}

/* Ancestors count too, since Python and others close every descriptor in a child. */
bool claim_is_inherited(void)
{
    struct text name = claim_name();
    char process[16] = "self";
    for (int i = 0; !holds(process, name.chars); i++)
        if (i == MAX_ANCESTORS || !step_to_parent(process))
            return false;
    return true;
}
