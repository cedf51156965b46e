#include "mailbox/shelf.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mailbox/system.h"

#define SHELF_PAGES 512
#define UNUSED (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

/* Addresses that are reserved, for good, but hold nothing. The list has room for all. */
static char **vacant;
static size_t n_vacant, n_places;

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void add_shelf(void)
{
    char **longer = realloc(vacant, (n_places + SHELF_PAGES) * sizeof *vacant);
    if (!longer)
        return;
    vacant = longer;
    char *shelf = mmap(NULL, SHELF_PAGES * page_size(), PROT_NONE, UNUSED, -1, 0);
    if (shelf == MAP_FAILED)
        return;
    n_places += SHELF_PAGES;
    for (size_t place = SHELF_PAGES; place-- > 0;)
        vacant[n_vacant++] = shelf + place * page_size();
}

/* A fixed mapping that fails may leave a hole for anyone to take, so its place is given up. */
char *shelf_map(int fd)
{
    mailbox_lock();
    if (n_vacant == 0)
        add_shelf();
    char *page = n_vacant ? vacant[--n_vacant] : NULL;
    mailbox_unlock();
    return page && mmap(page, page_size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) ==
                       page
               ? page
               : NULL;
}

void shelf_unmap(char *page)
{
    if (mmap(page, page_size(), PROT_NONE, UNUSED | MAP_FIXED, -1, 0) != page)
        return;
    mailbox_lock();
    vacant[n_vacant++] = page;
    mailbox_unlock();
}
