/* Feeds the PMI-1 parser arbitrary bytes. The first byte says how finely the stream is cut, which
 * must make no difference to the messages. */
#include "launch/pmi_wire.h"
#include "base/compiler.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void check_number(const char *text)
{
    const char *digits = text + (*text == '-');
    bool is_decimal = *digits && !digits[strspn(digits, "0123456789")];
    errno = 0;
    long expected = strtol(text, NULL, 10), number = 0;
    bool valid = is_decimal && errno == 0;
    assert(pmi_number(text, LONG_MIN, LONG_MAX, &number) == valid);
    assert(!valid || number == expected);
    assert(pmi_number(text, 0, 255, &number) == (valid && expected >= 0 && expected <= 255));
}

static void check_hex(const char *text)
{
    unsigned char bytes[16];
    char again[2 * sizeof bytes + 1];
    size_t size, length = strlen(text);
    bool valid =
        length % 2 == 0 && length < sizeof again && !text[strspn(text, "0123456789abcdef")];
    assert(pmi_hex_decode(text, bytes, sizeof bytes, &size) == valid);
    if (valid) {
        pmi_hex_encode(again, bytes, size);
        assert(strcmp(again, text) == 0);
    }
}

static uint64_t digest_text(uint64_t digest, const char *text)
{
    do
        digest = digest * 31 + (unsigned char)*text;
    while (*text++);
    return digest;
}

static uint64_t check_message(uint64_t digest, const struct pmi_message *message)
{
    assert(message->field_count >= 1 && message->field_count <= PMI_FIELDS_MAX);
    assert(*message->command && message->command == pmi_field(message, "cmd"));
    for (size_t i = 0; i < message->field_count; i++) {
        const char *key = message->fields[i].key, *value = message->fields[i].value;
        assert(*key && !strpbrk(key, " =\n") && !strpbrk(value, " \n") && pmi_field(message, key));
        check_number(value);
        check_hex(value);
        digest = digest_text(digest_text(digest, key), value);
    }
    return digest;
}

static uint64_t parse(const uint8_t *bytes, size_t size, size_t piece)
{
    struct pmi_reader reader = {0};
    uint64_t digest = 0;
    while (size > 0) {
        size_t room;
        char *space = pmi_reader_space(&reader, &room);
        assert(room > 0);
        size_t count = size_min(size_min(piece, room), size);
        memcpy(space, bytes, count);
        pmi_reader_add(&reader, count);
        bytes += count;
        size -= count;

        struct pmi_message message;
        enum pmi_result result;
        while ((result = pmi_reader_next(&reader, &message)) == PMI_MESSAGE)
            digest = check_message(digest, &message);
        if (result == PMI_MALFORMED)
            return ~digest;
    }
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size > 0)
        assert(parse(bytes + 1, size - 1, bytes[0] + 1u) == parse(bytes + 1, size - 1, SIZE_MAX));
    return 0;
}
