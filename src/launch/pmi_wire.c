/* Parses PMI-1 lines in place. Every byte here comes from another process. */
#include "launch/pmi_wire.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char hex_digits[] = "0123456789abcdef";

char *pmi_reader_space(struct pmi_reader *reader, size_t *room)
{
    reader->end -= reader->start;
    memmove(reader->bytes, reader->bytes + reader->start, reader->end);
    reader->start = 0;
    *room = sizeof reader->bytes - reader->end;
    return reader->bytes + reader->end;
}

void pmi_reader_add(struct pmi_reader *reader, size_t count)
{
    reader->end += count;
}

static bool split_fields(char *line, struct pmi_message *message)
{
    char *rest = NULL;
    message->field_count = 0;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        char *equals = strchr(word, '=');
        if (!equals || equals == word || message->field_count == PMI_FIELDS_MAX)
            return false;
        *equals = '\0';
        message->fields[message->field_count].key = word;
        message->fields[message->field_count++].value = equals + 1;
    }
    if (message->field_count == 0 || strcmp(message->fields[0].key, "cmd") != 0)
        return false;
    message->command = message->fields[0].value;
    return message->command[0] != '\0';
}

enum pmi_result pmi_reader_next(struct pmi_reader *reader, struct pmi_message *message)
{
    char *line = reader->bytes + reader->start;
    size_t held = reader->end - reader->start;
    char *newline = memchr(line, '\n', held);
    if (!newline)
        return held == sizeof reader->bytes ? PMI_MALFORMED : PMI_INCOMPLETE;

    size_t length = (size_t)(newline - line);
    reader->start += length + 1;
    *newline = '\0';
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)line[i] < ' ')
            return PMI_MALFORMED;
    return split_fields(line, message) ? PMI_MESSAGE : PMI_MALFORMED;
}

const char *pmi_field(const struct pmi_message *message, const char *key)
{
    for (size_t i = 0; i < message->field_count; i++)
        if (strcmp(message->fields[i].key, key) == 0)
            return message->fields[i].value;
    return NULL;
}

bool pmi_number(const char *text, long least, long most, long *number)
{
    if (!text || !isdigit((unsigned char)text[*text == '-'])) /* strtol would take " 1" and "+1" */
        return false;
    char *end;
    errno = 0;
    long value = strtol(text, &end, 10);
    if (*end || errno || value < least || value > most)
        return false;
    *number = value;
    return true;
}

void pmi_hex_encode(char *text, const void *bytes, size_t size)
{
    const unsigned char *byte = bytes;
    for (size_t i = 0; i < size; i++) {
        text[2 * i] = hex_digits[byte[i] >> 4];
        text[2 * i + 1] = hex_digits[byte[i] & 15];
    }
    text[2 * size] = '\0';
}

bool pmi_hex_decode(const char *text, void *bytes, size_t room, size_t *size)
{
    size_t length = strlen(text);
    if (length % 2 != 0 || length / 2 > room)
        return false;
    unsigned char *byte = bytes;
    for (size_t i = 0; i < length / 2; i++) {
        const char *high = strchr(hex_digits, text[2 * i]);
        const char *low = strchr(hex_digits, text[2 * i + 1]);
        if (!high || !low)
            return false;
        byte[i] = (unsigned char)((high - hex_digits) << 4 | (low - hex_digits));
    }
    *size = length / 2;
    return true;
}
