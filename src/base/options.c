#include "base/options.h"

#include <string.h>

#include "base/compiler.h"

/* Far beyond any such struct: a size that was never set is refused, and not read through. */
#define MOST_SIZE 4096

bool options_read(void *own, size_t own_size, const void *given)
{
    memset(own, 0, own_size);
    if (!given)
        return true;
    size_t size = *(const size_t *)given;
    if (size < sizeof size || size > MOST_SIZE || size % sizeof size)
        return false;
    for (size_t i = own_size; i < size; i++)
        if (((const char *)given)[i])
            return false;
    memcpy(own, given, size_min(size, own_size));
    return true;
}
