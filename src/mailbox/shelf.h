/* Maps single pages side by side. With thousands of clients each one's page misses the TLB, and
 * only if their page-table entries are dense does the walk find them in a cache. */
#ifndef PEAL_MAILBOX_SHELF_H
#define PEAL_MAILBOX_SHELF_H

/* Maps the first page of a file. Returns NULL on failure. Any thread may call either. */
char *shelf_map(int fd);
void shelf_unmap(char *page);

#endif
