/* Command-line options, each declared once in a table that drives parsing, defaults and help. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BENCH_MAX_LIST = 32,
    BENCH_MAX_ROUNDS = 1000,
    BENCH_MAX_THREADS = 1024
};

struct bench_list {
    size_t count;
    uint64_t items[BENCH_MAX_LIST];
};

/* Exactly one of flag, text, number and list is set. A table ends with a NULL name. */
struct bench_option {
    const char *name;
    const char *argument;
    const char *help;
    const char *normal; /* the default, as a user would write it */
    const char *quick;  /* the default under --quick, if it differs */
    uint64_t min, max;
    bool *flag;
    const char **text;
    uint64_t *number;
    struct bench_list *list;
    bool log2; /* `number` gets 2 to the power given */
};

/* The options that every suite takes. */
struct bench_settings {
    const char *cases;
    uint64_t rounds, seed, threads;
    bool quick, json, no_floor, no_progress, list, help;
};

extern struct bench_settings bench_settings;
extern const struct bench_option bench_common_options[];

/* Sets the common options and the suite's, from the words after the first. Returns what is wrong
 * with them, or NULL. */
const char *bench_options_parse(const struct bench_option *suite_options, int count, char **words);

void bench_options_describe(const struct bench_option *options);

/* Whether --case selects this case. */
bool bench_selected(const char *name);

/* Returns a complaint about the first --case pattern that selects nothing, or NULL. */
const char *bench_check_selection(const char *(*case_name)(size_t number));

#endif
