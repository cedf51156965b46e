/* Reading the values of options. The spaces around a value do not matter. */
#ifndef PEALRUN_ARGUMENTS_H
#define PEALRUN_ARGUMENTS_H

#define PES_MAX 65536

const char *skip_spaces(const char *text);

/* Reads a number of `things` from 1 to PES_MAX, or dies with a message about the option `name`. */
int argument_number(const char *name, const char *things, const char *text);

#endif
