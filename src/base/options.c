#include "base/options.h"

#include <string.h>

#include "base/compiler.h"

/* Far larger than any such struct, so that an uninitialized size is refused before it is used. */
#define MAX_SIZE 4096

/* A struct that starts with a size_t is a whole number of them long. */
static bool can_be_size(size_t size)
{
    return size >= sizeof size && size <= MAX_SIZE && size % sizeof size == 0;
}

bool options_read(void *own, size_t own_size, const void *given)
{
    memset(own, 0, own_size);
    if (!given)
        return true;
    size_t size = *(const size_t *)given;
    if (!can_be_size(size))
        return false;
    for (size_t i = own_size; i < size; i++)
        if (((const char *)given)[i])
            return false;
    memcpy(own, given, size_min(size, own_size));
    return true;
}

bool options_write(void *given, const void *own, size_t own_end)
{
    size_t size = given ? *(const size_t *)given : 0;
    if (!can_be_size(size))
        return false;
    size_t known = size_min(size, own_end);
    memcpy((char *)given + sizeof size, (const char *)own + sizeof size, known - sizeof size);
    memset((char *)given + known, 0, size - known);
    return true;
}
