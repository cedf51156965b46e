/* What a long wait says about itself, and how that is put into words. The wait warning, the
 * deadlock report and pealrun's account of a hang all use these. */
#ifndef PEAL_BASE_WAIT_DESCRIPTION_H
#define PEAL_BASE_WAIT_DESCRIPTION_H

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

#define WAIT_MAX_PES 16

/* Empty when zeroed. It holds no pointers, so another process can read it. */
struct wait_description {
    char routine[88]; /* completes "waiting in ..." */
    unsigned n_pes;
    int pes[WAIT_MAX_PES]; /* the PEs that it waits for */
    char object[96];       /* as "the lock at heap+0x40": the same on PEs that wait alike */
    char state[96];        /* as "it holds 3, and must be == 4": may differ between them */
};

struct wait_description wait_description_of(const char *routine);

/* Ignores a negative PE, a repeated one, and any past the limit. */
void wait_description_add_pe(struct wait_description *description, int pe);

/* Makes a description from another process safe to print and to index with. */
void wait_description_sanitize(struct wait_description *description, int n_pes);

/* Adds the object and the state, with `between` if it has both. If it has neither, adds nothing,
 * not even `before` and `after`. */
void wait_format_details(struct text *text, const struct wait_description *description,
                         const char *before, const char *between, const char *after);

/* Adds "shmem_set_lock (the lock at heap+0x40: PE 2 holds it)". */
void wait_format(struct text *text, const struct wait_description *description);

/* A set of PEs, kept as ranges for printing. Empty when zeroed. */
struct pe_list {
    int count, last;
    unsigned n_ranges;
    struct pe_range {
        int first, last;
    } ranges[12];
};

/* Adding the last PE again does nothing. Ascending order gives the fewest ranges. */
void pe_list_add(struct pe_list *list, int pe);

/* Adds "PE 3", or "PEs 0-2,5 and 40 more". */
void pe_list_format(struct text *text, const struct pe_list *list);

/* Logs "warning: still `doing` ROUTINE after 120 s", with the rest of the description. */
void wait_warn(const char *doing, const struct wait_description *description, uint64_t after_ns);

#endif
