/* The command line. */
#ifndef PEALRUN_OPTIONS_H
#define PEALRUN_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

struct options {
    int n_pes;
    int n_nodes; /* 0 without --nodes */
    bool bind, reports;
    int64_t timeout_ms; /* 0 for none */
    char **command;     /* the program and its arguments, then NULL */
};

/* Exits after --help, --version or a mistake. -x and --report set this process's own environment.
 */
struct options options_parse(char **arguments);

#endif
