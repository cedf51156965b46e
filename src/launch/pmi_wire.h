/* The PMI-1 wire format: lines of "cmd=NAME key=value ...". No allocation and no I/O. */
#ifndef PEAL_LAUNCH_PMI_WIRE_H
#define PEAL_LAUNCH_PMI_WIRE_H

#include <stdbool.h>
#include <stddef.h>

/* The first three limits include the terminating NUL, as MPICH's do. */
#define PMI_KVSNAME_MAX 256
#define PMI_KEY_MAX 64
#define PMI_VALUE_MAX 1024
#define PMI_LINE_MAX 2048
#define PMI_FIELDS_MAX 16

/* A client recognizes pealrun by this prefix of its store's name, and only then sends this
 * command. */
#define PMI_PEALRUN_KVSNAME "pealrun_"
#define PMI_PEALRUN_RUNNING "peal_running"

/* Points into the reader, until the next pmi_reader_space. */
struct pmi_message {
    const char *command;
    size_t field_count;
    struct {
        const char *key, *value;
    } fields[PMI_FIELDS_MAX];
};

/* Cuts a byte stream into messages. Starts zeroed. */
struct pmi_reader {
    size_t start, end;
    char bytes[PMI_LINE_MAX];
};

enum pmi_result {
    PMI_MESSAGE,
    PMI_INCOMPLETE, /* there is room for more bytes, and they are needed */
    PMI_MALFORMED,  /* the rest of the stream cannot be parsed */
};

/* Receive at most `*room` bytes at the result, then tell pmi_reader_add how many came. */
char *pmi_reader_space(struct pmi_reader *reader, size_t *room);
void pmi_reader_add(struct pmi_reader *reader, size_t count);
enum pmi_result pmi_reader_next(struct pmi_reader *reader, struct pmi_message *message);

/* NULL if the message has no such field. */
const char *pmi_field(const struct pmi_message *message, const char *key);

/* False if `text` is NULL, or anything but a decimal number from `least` to `most`. */
bool pmi_number(const char *text, long least, long most, long *number);

/* Writes 2 * size digits and a terminator. */
void pmi_hex_encode(char *text, const void *bytes, size_t size);

/* False unless `text` is pairs of lower-case digits that fit in `room` bytes. */
bool pmi_hex_decode(const char *text, void *bytes, size_t room, size_t *size);

#endif
