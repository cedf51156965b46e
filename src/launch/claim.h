/* A program that a PE starts inherits the launcher's variables, but is not that PE. So a PE
 * records in its environment that the place which they describe is taken. */
#ifndef PEAL_LAUNCH_CLAIM_H
#define PEAL_LAUNCH_CLAIM_H

#include <stdbool.h>

void claim_place(void);
bool claim_is_inherited(void);

#endif
