/* The words of a command line, read without regard to letter case or the spaces around them. */
#ifndef PEALRUN_WORDS_H
#define PEALRUN_WORDS_H

#include <stdbool.h>

#define PES_MAX 65536

const char *skip_spaces(const char *text);
bool word_is(const char *word, const char *spelling);

/* A number of `things` from 1 to PES_MAX. Anything else is a mistake in the option `name`. */
int word_count(const char *name, const char *things, const char *text);

#endif
