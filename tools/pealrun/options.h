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

/* Exits after --help, --version or a mistake. Some options act at once on this process, for the PEs
 * to inherit: on its environment, folder or standard streams. */
struct options options_parse(char **arguments);

#endif
