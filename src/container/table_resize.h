/* Growing and shrinking a table, one subtable at a time. Only the table's own files use this. */
#ifndef PEAL_CONTAINER_TABLE_RESIZE_H
#define PEAL_CONTAINER_TABLE_RESIZE_H

#include "container/table.h"

/* Makes room for a key with this code. If that fails, the table keeps its entries. */
bool table_make_room(struct table *table, uint64_t code);

/* After an erasure: gives back some of the subtable's memory, if it has become sparse. */
void table_shrink(struct table *table, struct subtable *subtable);

/* Whether the subtables are blocks of the pool. Only a lone subtable can be smaller. */
bool table_has_blocks(const struct table *table);

void table_free_buckets(const struct table *table, unsigned char *buckets);

#endif
