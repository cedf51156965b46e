/* A program that a PE starts inherits the launcher's variables, but is not that PE. So a PE claims
 * its rank by holding an empty memfd whose name is a hash of those variables, and its descendants
 * look for it. Setting a variable would be simpler, but other threads may be reading the
 * environment. */
#ifndef PEAL_LAUNCH_CLAIM_H
#define PEAL_LAUNCH_CLAIM_H

#include <stdbool.h>

void claim_rank(void);
bool claim_is_inherited(void);

#endif
