#include "mailbox/doorbell_page.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "mailbox/process.h"

struct mapping {
    struct mapping *next;
    struct doorbell_page *doorbell_page;
    size_t size, users;
    dev_t device;
    ino_t inode;
};

static struct mapping *mappings;

static struct mapping *find_or_map(int fd, const struct stat *file)
{
    size_t size = (size_t)file->st_size;
    for (struct mapping *known = mappings; known; known = known->next)
        if (known->device == file->st_dev && known->inode == file->st_ino && known->size == size)
            return known;
    struct mapping *added = malloc(sizeof *added);
    void *doorbell_page =
        added ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) : MAP_FAILED;
    if (doorbell_page == MAP_FAILED) {
        free(added);
        return NULL;
    }
    *added = (struct mapping){mappings, doorbell_page, size, 0, file->st_dev, file->st_ino};
    return mappings = added;
}

peal_status doorbell_page_map(int fd, size_t slot, struct doorbell_page **doorbell_page)
{
    struct stat file;
    if (fstat(fd, &file) != 0 || (size_t)file.st_size <= sizeof(struct doorbell_page) + slot)
        return PEAL_ERR_PROTOCOL;
    mailbox_lock();
    struct mapping *mapping = find_or_map(fd, &file);
    if (mapping) {
        mapping->users++;
        *doorbell_page = mapping->doorbell_page;
    }
    mailbox_unlock();
    return mapping ? PEAL_OK : PEAL_ERR_MEMORY;
}

void doorbell_page_unmap(struct doorbell_page *doorbell_page)
{
    mailbox_lock();
    struct mapping **link = &mappings;
    while ((*link)->doorbell_page != doorbell_page)
        link = &(*link)->next;
    struct mapping *mapping = *link;
    if (--mapping->users == 0) {
        *link = mapping->next;
        munmap(doorbell_page, mapping->size);
        free(mapping);
    }
    mailbox_unlock();
}
