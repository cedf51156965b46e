/* Every environment variable that Peal reads, declared once. */
#ifndef PEAL_BASE_SETTINGS_H
#define PEAL_BASE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* X(id, name, kind, default, meaning). A CHOICE lists its values, the default first; they
 * are read in any case, and "on" and "off" also as 1, yes, true and the like. An empty
 * value means unset. */
#define SETTINGS(X)                                                                               \
    X(HEAP_SIZE, "SHMEM_SYMMETRIC_SIZE", SIZE, NULL,                                              \
      "most bytes in each PE's heap, such as 512M or 1.5g; unset, it grows while memory lasts")   \
    X(VERSION, "SHMEM_VERSION", FLAG, NULL, "if set, print the library's version at start")       \
    X(INFO, "SHMEM_INFO", FLAG, NULL, "if set, print these settings at start")                    \
    X(DEBUG, "SHMEM_DEBUG", FLAG, NULL, "if set, each PE reports its host and its heap's growth") \
    X(HUGE_PAGES, "PEAL_HUGE_PAGES", CHOICE, "on|off", "put the heap on huge pages")              \
    X(VECTOR, "PEAL_VECTOR", CHOICE, "auto|avx2|sse2|neon|scalar",                                \
      "the instructions of vector loops; auto takes the best that the CPU has")                   \
    X(ROUTING, "PEAL_ROUTING", CHOICE, "auto|direct|two-hop",                                     \
      "the route of aggregated operations; auto takes two hops past 64 contexts in the job")      \
    X(BUFFER_SIZE, "PEAL_BUFFER_SIZE", SIZE, NULL,                                                \
      "most bytes on each PE for sorting and combining aggregated operations")                    \
    X(CHECK, "PEAL_CHECK", CHOICE, "off|on", "add the costly checks, for debugging")              \
    X(DEADLOCK, "PEAL_DEADLOCK", CHOICE, "on|off", "end a job in which no PE can ever go on")     \
    X(REPORT, "PEAL_REPORT", TEXT, NULL,                                                          \
      "write a report of the job's traffic to this .html or .json file")                          \
    X(WAIT_WARNING, "PEAL_WAIT_WARNING", DURATION, "120s",                                        \
      "time before a stalled PE says what it waits for, such as 30s or 5m; or off")               \
    X(LINK_TIMEOUT, "PEAL_LINK_TIMEOUT", DURATION, "60s",                                         \
      "time without word from a PE on another host that ends the job; or off")                    \
    X(NODE, "PEAL_NODE", COUNT, "0",                                                              \
      "PEs that differ in this count as being on different hosts; pealrun --nodes sets it")       \
    X(CC, "PEAL_CC", TEXT, NULL, "the C compiler that pealcc runs")                               \
    X(CXX, "PEAL_CXX", TEXT, NULL, "the C++ compiler that oshc++ runs")

#define SETTING_ID(id, name, kind, fallback, meaning) SETTING_##id,
enum setting {
    SETTINGS(SETTING_ID) SETTINGS_COUNT
};
#undef SETTING_ID

/* Reads the environment. Returns false after naming each bad value on standard error; its setting
 * stays as it was. With `warn`, also names each PEAL_* variable that is not a setting. Any thread
 * may call it. */
bool settings_load(bool warn);

/* For mailboxes and queues, which need no job: loads the settings unless they are loaded
 * already. */
bool settings_load_once(void);

bool setting_given(enum setting setting);
const char *setting_name(enum setting setting); /* the one by which it was given */
uint64_t setting_number(enum setting setting); /* a SIZE, a COUNT, or a DURATION in whole seconds */
uint64_t setting_duration(enum setting setting);           /* in nanoseconds; 0 for off */
bool setting_is(enum setting setting, const char *choice); /* a CHOICE */

/* Every setting, with its value and meaning. */
void settings_print(FILE *out);

/* A number with an optional fraction and k, m, g or t suffix, rounded up to whole bytes. */
bool settings_parse_size(const char *text, uint64_t *bytes);

#endif
