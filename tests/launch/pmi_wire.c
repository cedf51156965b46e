/* The PMI-1 parser, on good, malformed and random input. */
#include "launch/pmi_wire.h"
#include "base/compiler.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "harness/unit.h"

static struct pmi_reader reader;
static struct pmi_message message;

static enum pmi_result feed(const char *bytes, size_t size)
{
    size_t room;
    char *space = pmi_reader_space(&reader, &room);
    assert_in_range(size, 0, room);
    memcpy(space, bytes, size);
    pmi_reader_add(&reader, size);
    return pmi_reader_next(&reader, &message);
}

static enum pmi_result parse(const char *text)
{
    reader = (struct pmi_reader){0};
    return feed(text, strlen(text));
}

static void splits_fields(void **state)
{
    (void)state;
    assert_int_equal(parse("cmd=put  key=k value=a=b empty= \n"), PMI_MESSAGE);
    assert_string_equal(message.command, "put");
    assert_string_equal(pmi_field(&message, "key"), "k");
    assert_string_equal(pmi_field(&message, "value"), "a=b");
    assert_string_equal(pmi_field(&message, "empty"), "");
    assert_null(pmi_field(&message, "ke"));
}

static void cuts_a_stream_into_lines(void **state)
{
    (void)state;
    assert_int_equal(parse("cmd=one\ncmd=two\ncmd=th"), PMI_MESSAGE);
    assert_string_equal(message.command, "one");
    assert_int_equal(pmi_reader_next(&reader, &message), PMI_MESSAGE);
    assert_string_equal(message.command, "two");
    assert_int_equal(pmi_reader_next(&reader, &message), PMI_INCOMPLETE);
    assert_int_equal(feed("ree", 3), PMI_INCOMPLETE);
    assert_int_equal(feed("\n", 1), PMI_MESSAGE);
    assert_string_equal(message.command, "three");
}

static void rejects_malformed_lines(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "\n",        "   \n",           "cmd\n",         "cmd=\n",
        "=get\n",    "key=k cmd=get\n", "cmd=get key\n", "cmd=a =b\n",
        "cmd=a\r\n", "cmd=a\tb=c\n",    "cmd=\033\n",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_int_equal(parse(lines[i]), PMI_MALFORMED);
    assert_int_equal(parse("cmd=a"), PMI_INCOMPLETE);
    assert_int_equal(feed("\0b\n", 3), PMI_MALFORMED);
}

static void limits_fields_and_length(void **state)
{
    (void)state;
    for (size_t extra = 0; extra < 2; extra++) {
        parse("cmd=a");
        for (size_t i = 1; i < PMI_FIELDS_MAX + extra; i++)
            feed(" k=v", 4);
        assert_int_equal(feed("\n", 1), extra ? PMI_MALFORMED : PMI_MESSAGE);

        parse("cmd=");
        for (size_t i = 4; i < PMI_LINE_MAX - 1; i++)
            assert_int_equal(feed("a", 1), PMI_INCOMPLETE);
        assert_int_equal(feed(extra ? "a" : "\n", 1), extra ? PMI_MALFORMED : PMI_MESSAGE);
    }
}

static void reads_only_exact_numbers(void **state)
{
    (void)state;
    long number = 0;
    assert_true(pmi_number("-7", -7, 7, &number) && number == -7);
    assert_true(pmi_number("9223372036854775807", 0, LONG_MAX, &number) && number == LONG_MAX);
    assert_true(pmi_number("-9223372036854775808", LONG_MIN, 0, &number) && number == LONG_MIN);
    assert_false(pmi_number("8", -7, 7, &number));
    assert_false(pmi_number("-8", -7, 7, &number));
    static const char *const bad[] = {
        NULL, "", "-", "+1", " 1", "1x", "0x1", "9223372036854775808", "99999999999999999999",
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(pmi_number(bad[i], LONG_MIN, LONG_MAX, &number));
}

static void hex_carries_every_byte(void **state)
{
    (void)state;
    unsigned char bytes[256], copy[256];
    char text[2 * sizeof bytes + 1];
    size_t size = 0;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)i;
    pmi_hex_encode(text, bytes, sizeof bytes);
    assert_memory_equal(text, "000102", 6);
    assert_true(pmi_hex_decode(text, copy, sizeof copy, &size));
    assert_int_equal(size, sizeof bytes);
    assert_memory_equal(copy, bytes, size);
    assert_false(pmi_hex_decode(text, copy, sizeof copy - 1, &size));
    assert_false(pmi_hex_decode("abc", copy, sizeof copy, &size));
    assert_false(pmi_hex_decode("0g", copy, sizeof copy, &size));
}

static void random_lines_yield_only_sound_fields(void **state)
{
    (void)state;
    static const char alphabet[] = "aaaab== \xff\t";
    unsigned seed = 1;
    int accepted = 0;
    for (int round = 0; round < 20000; round++) {
        parse("cmd=");
        for (int left = rand_r(&seed) % 16; left > 0; left--)
            feed(&alphabet[rand_r(&seed) % sizeof alphabet], 1);
        if (feed("\n", 1) != PMI_MESSAGE)
            continue;
        accepted++;
        for (size_t i = 0; i < message.field_count; i++) {
            const char *key = message.fields[i].key, *value = message.fields[i].value;
            assert_true(key >= reader.bytes && value + strlen(value) < reader.bytes + reader.end);
            assert_true(*key && !strpbrk(key, " =\t") && !strpbrk(value, " \t"));
        }
    }
    assert_in_range(accepted, 1000, 19000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_fields),
        cmocka_unit_test(cuts_a_stream_into_lines),
        cmocka_unit_test(rejects_malformed_lines),
        cmocka_unit_test(limits_fields_and_length),
        cmocka_unit_test(reads_only_exact_numbers),
        cmocka_unit_test(hex_carries_every_byte),
        cmocka_unit_test(random_lines_yield_only_sound_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
