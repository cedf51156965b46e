/* A program that a PE starts inherits the launcher's variables, but is not that PE. So a PE holds
 * an empty file named for the place which they describe, and its descendants look for that. A
 * variable would do, but other threads may be reading the environment. */
#ifndef PEAL_LAUNCH_CLAIM_H
#define PEAL_LAUNCH_CLAIM_H

#include <stdbool.h>

void claim_place(void);
bool claim_is_inherited(void);

#endif
