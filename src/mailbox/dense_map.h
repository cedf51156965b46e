/* The dense page map puts single pages of many files side by side. With thousands of clients, each
 * one's page misses the TLB, and the page walk is cheap only if their page-table entries share
 * cache lines. */
#ifndef PEAL_MAILBOX_DENSE_MAP_H
#define PEAL_MAILBOX_DENSE_MAP_H

/* Maps the first page of a file. Returns NULL on failure. Any thread may call either. */
char *dense_map_page(int fd);
void dense_unmap_page(char *page);

#endif
