/* Writes a map of k-mers as text, with a line such as "ACGT 12" for each, in no particular order.
 */
#ifndef KMERS_DUMP_H
#define KMERS_DUMP_H

#include <peal.h>

/* The count of an entry, in a map whose values are PEAL_UINT32 or PEAL_UINT64. */
static inline uint64_t count_of(const peal_map_entry *entry, peal_type type)
{
    return type == PEAL_UINT32 ? *(const uint32_t *)entry->value : *(const uint64_t *)entry->value;
}

/* Collective. Ends the job with a message, before any time is spent on counting, if the dump cannot
 * be made or would replace one of the inputs. It leaves no file. */
void dump_check(const char *path, char *const *inputs, size_t input_count);

/* Collective. A regular file is replaced only once the new one is whole. Ends the job with a
 * message if it fails. */
void dump_write(const char *path, peal_map map, peal_type count_type, size_t k);

#endif
