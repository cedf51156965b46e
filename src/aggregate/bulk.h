/* Issuing one operation on many elements, by the cheapest method that their number allows. */
#ifndef PEAL_AGGREGATE_BULK_H
#define PEAL_AGGREGATE_BULK_H

#include "aggregate/input.h"

/* For an input that has passed every check. */
void bulk_issue(struct input *input, int context);

/* The methods, each in a file of its own. bulk_combine issues all of the input or none,
 * and returns which. The others advance `first` past what they issue. Only the last, which issues
 * all that are left, may be used in a handler. */
void bulk_fetch(struct input *input);
bool bulk_combine(struct input *input);
void bulk_issue_unsorted(struct input *input);

#endif
