#include "mailbox/dense_map.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mailbox/process.h"

#define BLOCK_PAGES 512
#define UNUSED (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

/* Pages that are reserved for good and now map nothing. The array has room for every reserved page.
 * Guarded by mailbox_lock. */
static char **vacant;
static size_t n_vacant, n_reserved;

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void reserve_block(void)
{
    char **longer = realloc(vacant, (n_reserved + BLOCK_PAGES) * sizeof *vacant);
    if (!longer)
        return;
    vacant = longer;
    char *block = mmap(NULL, BLOCK_PAGES * page_size(), PROT_NONE, UNUSED, -1, 0);
    if (block == MAP_FAILED)
        return;
    n_reserved += BLOCK_PAGES;
    for (size_t i = BLOCK_PAGES; i-- > 0;)
        vacant[n_vacant++] = block + i * page_size();
}

/* A MAP_FIXED that fails may leave a hole that other code could map, so that page is not reused. */
char *dense_map_page(int fd)
{
    mailbox_lock();
    if (n_vacant == 0)
        reserve_block();
    char *page = n_vacant ? vacant[--n_vacant] : NULL;
    mailbox_unlock();
    return page && mmap(page, page_size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) ==
                       page
               ? page
               : NULL;
}

void dense_unmap_page(char *page)
{
    if (mmap(page, page_size(), PROT_NONE, UNUSED | MAP_FIXED, -1, 0) != page)
        return;
    mailbox_lock();
    vacant[n_vacant++] = page;
    mailbox_unlock();
}
