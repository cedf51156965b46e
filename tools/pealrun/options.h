/* The command line. */
#ifndef PEALRUN_OPTIONS_H
#define PEALRUN_OPTIONS_H

#include <stdbool.h>

struct options {
    int n_pes;
    int n_nodes; /* 0 without --nodes */
    bool bind;
    char **command; /* the program and its arguments, then NULL */
};

/* Exits after --help, --version or a mistake. -x sets this process's own environment. */
struct options options_parse(char **arguments);

#endif
