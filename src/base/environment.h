/* Reading the environment. An empty value counts as unset, since scripts often write NAME=$value
 * with no value. */
#ifndef PEAL_BASE_ENVIRONMENT_H
#define PEAL_BASE_ENVIRONMENT_H

#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

/* The variable's value, or NULL if it is unset, empty or all spaces. */
static inline const char *environment_get(const char *name)
{
    const char *value = getenv(name);
    return value && value[strspn(value, SPACES)] ? value : NULL;
}

#endif
