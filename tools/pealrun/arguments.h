/* The words of a command line, read without regard to letter case or the spaces around them. */
#ifndef PEALRUN_ARGUMENTS_H
#define PEALRUN_ARGUMENTS_H

#define PES_MAX 65536

const char *skip_spaces(const char *text);

/* A number of `things` from 1 to PES_MAX. Anything else is a mistake in the option `name`. */
int argument_number(const char *name, const char *things, const char *text);

#endif
