/* What the two gather examples share: which records they want, and checking what came. */
#ifndef RECORDS_H
#define RECORDS_H

#include <errno.h>
#include <fcntl.h>
#include <peal/queue.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define RECORD 4096

static inline void must(peal_status status, const char *what)
{
    if (status == PEAL_OK)
        return;
    fprintf(stderr, "%s: %s\n", what,
            status == PEAL_ERR_SYSTEM ? strerror(errno) : peal_status_string(status));
    exit(1);
}

/* The command line is FILE [COUNT]. */
static inline size_t count_wanted(int argc, char **argv)
{
    size_t count = argc == 3 ? strtoul(argv[2], NULL, 10) : 10000;
    if (argc < 2 || argc > 3 || count == 0 || count > 1 << 24) {
        fprintf(stderr, "Usage: %s FILE [COUNT]\nReads random 4 KiB records of any file.\n",
                argv[0]);
        exit(2);
    }
    return count;
}

/* Where in the file each of the records lies. */
static inline uint64_t *choose_offsets(const peal_device *device, size_t count)
{
    peal_device_info info;
    info.size = sizeof info;
    must(peal_device_describe(device, &info), "describing the file");
    must(info.capacity < RECORD ? PEAL_ERR_RANGE : PEAL_OK, "finding a record in the file");
    uint64_t *offsets = (uint64_t *)calloc(count, sizeof *offsets), random = 1;
    must(offsets ? PEAL_OK : PEAL_ERR_MEMORY, "choosing records");
    for (size_t i = 0; i < count; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        offsets[i] = (random >> 20) % (info.capacity / RECORD) * RECORD;
    }
    return offsets;
}

static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Compares the records with what pread gives, and returns the program's exit status. */
static inline int report(const char *path, const uint64_t *offsets, peal_buffer records,
                         double seconds)
{
    int fd = open(path, O_RDONLY);
    must(fd < 0 ? PEAL_ERR_SYSTEM : PEAL_OK, path);
    size_t count = records.size / RECORD, wrong = 0;
    for (size_t i = 0; i < count; i++) {
        char expected[RECORD];
        wrong += pread(fd, expected, RECORD, (off_t)offsets[i]) != RECORD ||
                 memcmp(expected, (char *)records.data + i * RECORD, RECORD) != 0;
    }
    close(fd);
    printf("%zu records in %.3f s, %zu wrong\n", count, seconds, wrong);
    return wrong != 0;
}

#endif
