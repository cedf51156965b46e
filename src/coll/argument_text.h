/* An argument's value as the program would write it, for the lines about PEs that differ in it. */
#ifndef PEAL_COLL_ARGUMENT_TEXT_H
#define PEAL_COLL_ARGUMENT_TEXT_H

#include "base/text.h"

/* `argument` is what the line calls it, such as "value type". Adds the name of the constant if that
 * argument takes constants, and otherwise the number. */
COLD void argument_text_add(struct text *text, const char *argument, uint64_t value);

#endif
