/* The words of a command line, read without regard to letter case or the spaces around them. */
#ifndef PEALRUN_WORDS_H
#define PEALRUN_WORDS_H

#include <stdbool.h>

#define PES_MAX 65536

const char *skip_spaces(const char *text);
bool word_is(const char *word, const char *spelling);

/* Whether the word at `*cursor` is the option `name`. If so, takes its value from the rest of the
 * word or the next one, after an '=' if there is one, and leaves the cursor on the last word used.
 */
bool word_take(char ***cursor, const char *name, const char **value);

/* A number of `things` from 1 to PES_MAX. Anything else is a mistake in the option `name`. */
int word_count(const char *name, const char *things, const char *text);

#endif
