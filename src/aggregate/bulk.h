/* Issuing one operation on many elements, by the cheapest method that their number allows. */
#ifndef PEAL_AGGREGATE_BULK_H
#define PEAL_AGGREGATE_BULK_H

#include "aggregate/input.h"

/* For an input that has passed every check. */
void bulk_issue(struct input *input, int context);

/* Two of the methods, in fetch.c and combine.c. Each advances `first` past what it issues.
 * bulk_combine issues all of the input or none, and returns which. */
void bulk_fetch(struct input *input);
bool bulk_combine(struct input *input);

#endif
