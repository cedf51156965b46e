/* Reading the environment. An empty value counts as unset, since scripts often write NAME=$value
 * with no value. */
#ifndef PEAL_BASE_ENVIRONMENT_H
#define PEAL_BASE_ENVIRONMENT_H

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

/* The variable's value, or NULL if it is unset, empty or all spaces. */
static inline const char *environment_get(const char *name)
{
    const char *value = getenv(name);
    return value && value[strspn(value, SPACES)] ? value : NULL;
}

/* The variable as a decimal number, or -1 if it is anything else or over INT_MAX. */
static inline int environment_number(const char *name)
{
    const char *value = environment_get(name);
    if (!value || value[strspn(value, "0123456789")])
        return -1;
    unsigned long number = strtoul(value, NULL, 10);
    return number <= INT_MAX ? (int)number : -1;
}

#endif
