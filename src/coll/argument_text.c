#include "coll/argument_text.h"

#include <inttypes.h>
#include <peal.h>
#include <string.h>

#define CONSTANT(noun, name)          \
    {                                 \
        noun, (uint64_t)(name), #name \
    }

static const struct constant {
    const char *noun; /* it serves the arguments whose names have this in them */
    uint64_t value;
    const char *name;
} constants[] = {
    CONSTANT("type", PEAL_BYTES),          CONSTANT("type", PEAL_INT32),
    CONSTANT("type", PEAL_UINT32),         CONSTANT("type", PEAL_INT64),
    CONSTANT("type", PEAL_UINT64),         CONSTANT("type", PEAL_DOUBLE),
    CONSTANT("type", PEAL_FLOAT),          CONSTANT("operation", PEAL_ADD),
    CONSTANT("operation", PEAL_AND),       CONSTANT("operation", PEAL_OR),
    CONSTANT("operation", PEAL_XOR),       CONSTANT("operation", PEAL_MIN),
    CONSTANT("operation", PEAL_MAX),       CONSTANT("distribution", PEAL_BLOCK),
    CONSTANT("distribution", PEAL_CYCLIC), CONSTANT("size", PEAL_VARIABLE_SIZE),
    {"kind of container", 1, "stream"}, /* as in enum container_kind */
    {"kind of container", 2, "map"},
};

void argument_text_add(struct text *text, const char *argument, uint64_t value)
{
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (constants[i].value == value && strstr(argument, constants[i].noun)) {
            text_add(text, "%s", constants[i].name);
            return;
        }
    }
    text_add(text, "%" PRId64, (int64_t)value);
}
