/* The command line. */
#ifndef PEALRUN_OPTIONS_H
#define PEALRUN_OPTIONS_H

#include "binding.h"

#include <stdbool.h>
#include <stdint.h>

struct options {
    int n_pes;
    int n_nodes; /* 0 without --nodes */
    bool bind, reports;
    bool reports_bindings;
    struct placement placement;
    int64_t timeout_ms; /* 0 for none */
    char **command;     /* the program and its arguments, then NULL */
};

/* One occurrence of an option on the command line. */
struct option_use {
    const char *name;
    const char *value; /* the first, or NULL if it takes none */
    struct options *options;
};

/* An option may be written with one dash or two. A table of them ends with a NULL name. */
struct option_rule {
    const char *name;
    int n_values;
    void (*apply)(const struct option_use *use); /* NULL if it has no effect */
    const char *instead; /* for one that is refused, what to do in its place */
};

/* Exits after --help, --version or a mistake. Some options act at once on this process, for the PEs
 * to inherit: on its environment, folder or standard streams. */
struct options options_parse(int argc, char **argv);

#endif
