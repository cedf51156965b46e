/* Settings: sizes as OpenSHMEM spells them, defaults, old names and bad values. */
#include "base/settings.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "base/compiler.h"
#include "base/cpu.h"
#include "base/duration.h"
#include "harness/unit.h"

static int clear_environment(void **state)
{
    (void)state;
    return clearenv();
}

static bool load_with(const char *name, const char *value)
{
    assert_int_equal(setenv(name, value, 1), 0);
    return settings_load(false);
}

TEST(sizes_parse)
{
    static const struct {
        const char *text;
        uint64_t bytes;
    } cases[] = {
        {"0", 0},
        {"4097", 4097},
        {"20k", 20480},
        {"20K", 20480},
        {"20kk", 20480},
        {"20m", 20971520},
        {"3.1M", 3250586},
        {".5m", 524288},
        {"0.5m", 524288},
        {"1.5g", 1610612736},
        {"1GB", 1073741824},
        {"2t", 2199023255552},
        {"2T", 2199023255552},
        {"0.1", 1},
        {"1e3", 1000},
        {" 512 M ", 536870912},
        {"1.5 GiB", 1610612736},
        {"100 bytes", 100},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t bytes = UINT64_MAX;
        if (!settings_parse_size(cases[i].text, &bytes))
            fail_msg("'%s' was refused", cases[i].text);
        assert_int_equal(bytes, cases[i].bytes);
    }
}

TEST(bad_sizes_are_refused)
{
    static const char *const cases[] = {"",      "m",           ".",   "-1",  "-1m",  "1.2.3",
                                        "1-2",   "12x",         "inf", "nan", "0x10", "1e",
                                        "1e400", "9999999999t", " ",   "1 2", "1 x"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t bytes;
        if (settings_parse_size(cases[i], &bytes))
            fail_msg("'%s' was accepted", cases[i]);
    }
}

TEST(defaults_hold_when_unset)
{
    assert_true(settings_load(true));
    for (enum setting setting = 0; setting < SETTINGS_COUNT; setting++)
        assert_false(setting_given(setting));
    assert_true(setting_is(SETTING_HUGE_PAGES, "on"));
    assert_true(setting_is(SETTING_VECTOR, "auto"));
    assert_int_equal(setting_duration(SETTING_WAIT_WARNING), 120 * SECOND);
}

TEST(a_flag_is_set_by_any_value)
{
    assert_true(load_with("SHMEM_VERSION", "x"));
    assert_true(setting_given(SETTING_VERSION));
}

TEST(the_standard_name_overrides_the_deprecated_one)
{
    assert_true(load_with("SHMEM_SYMMETRIC_HEAP_SIZE", "3k"));
    assert_int_equal(setting_number(SETTING_HEAP_SIZE), 3072);
    assert_string_equal(setting_name(SETTING_HEAP_SIZE), "SHMEM_SYMMETRIC_HEAP_SIZE");
    assert_true(load_with("SMA_SYMMETRIC_SIZE", "1k"));
    assert_int_equal(setting_number(SETTING_HEAP_SIZE), 1024);
    assert_true(load_with("SHMEM_SYMMETRIC_SIZE", "2k"));
    assert_int_equal(setting_number(SETTING_HEAP_SIZE), 2048);
    assert_true(load_with("SHMEM_SYMMETRIC_SIZE", ""));
    assert_int_equal(setting_number(SETTING_HEAP_SIZE), 1024);
}

TEST(an_empty_value_means_unset)
{
#define NAME_OF(id, name, kind, fallback, meaning) name,
    static const char *const names[] = {"SMA_SYMMETRIC_SIZE", "SMA_DEBUG",
                                        "SHMEM_SYMMETRIC_HEAP_SIZE", SETTINGS(NAME_OF)};
    for (int spaces = 0; spaces < 2; spaces++) {
        for (size_t i = 0; i < COUNT_OF(names); i++)
            assert_true(load_with(names[i], spaces ? " \t" : ""));
        for (enum setting setting = 0; setting < SETTINGS_COUNT; setting++)
            assert_false(setting_given(setting));
        assert_true(setting_is(SETTING_DEADLOCK, "on"));
        assert_int_equal(setting_duration(SETTING_LINK_TIMEOUT), 60 * SECOND);
    }
}

TEST(durations_take_units_and_off)
{
    static const struct {
        const char *text;
        uint64_t ms;
    } cases[] = {{"0", 0},
                 {"off", 0},
                 {" Never ", 0},
                 {"0ms", 0},
                 {"30", 30000},
                 {"1.5", 1500},
                 {".25s", 250},
                 {"2.", 2000},
                 {"500ms", 500},
                 {"0.001ms", 1},
                 {"0.07", 70},
                 {"10m", 600000},
                 {" 1.5 Min ", 90000},
                 {"2 hours", 7200000},
                 {"1D", 86400000},
                 {"999999999", 999999999000}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(load_with("PEAL_LINK_TIMEOUT", cases[i].text));
        assert_int_equal(setting_duration(SETTING_LINK_TIMEOUT), cases[i].ms * MILLISECOND);
    }
    static const char *const bad[] = {"",      ".",     "s",     "on",  "-1",
                                      "1e3",   "0x10",  "inf",   "1,5", "1.2.3",
                                      "1m30s", "5 s s", "off 1", "1|s", "12000d"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        if (duration_parse(bad[i], &(uint64_t){0}))
            fail_msg("'%s' was accepted", bad[i]);
}

TEST(bad_values_fail_the_load)
{
    static const char *const cases[][2] = {
        {"SHMEM_SYMMETRIC_SIZE", "lots"},
        {"SMA_SYMMETRIC_SIZE", "-1"},
        {"PEAL_NODE", "1s"},
        {"PEAL_HUGE_PAGES", "o"},
        {"PEAL_HUGE_PAGES", "on|off"},
        {"PEAL_WAIT_WARNING", "-1"},
        {"PEAL_WAIT_WARNING", "5x"},
        {"PEAL_WAIT_WARNING", "99999999999999999999"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (load_with(cases[i][0], cases[i][1]))
            fail_msg("%s=%s was accepted", cases[i][0], cases[i][1]);
        unsetenv(cases[i][0]);
        assert_true(settings_load(false));
    }
}

TEST(spaces_and_case_do_not_matter)
{
    assert_true(load_with("PEAL_ROUTING", " Two_Hop\t"));
    assert_true(setting_is(SETTING_ROUTING, "two-hop"));
    assert_true(load_with("PEAL_WAIT_WARNING", " 7 "));
    assert_int_equal(setting_duration(SETTING_WAIT_WARNING), 7 * SECOND);
    assert_false(load_with("PEAL_WAIT_WARNING", "7 7"));
}

TEST(switches_take_the_usual_words)
{
    static const char *const words[][2] = {{"0", "1"},     {"OFF", "On"},
                                           {"no", " YES"}, {"False", "true"},
                                           {"n", "Y"},     {"disabled", "enable"}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        for (int on = 0; on < 2; on++) {
            assert_true(load_with("PEAL_CHECK", words[i][on]));
            assert_true(setting_is(SETTING_CHECK, on ? "on" : "off"));
        }
    }
    assert_false(load_with("PEAL_CHECK", "2"));
    unsetenv("PEAL_CHECK");
    assert_false(load_with("PEAL_ROUTING", "yes"));
}

TEST(the_vector_setting_forces_each_form)
{
    enum cpu_vector best = CPU_SCALAR;
    for (enum cpu_vector form = CPU_SCALAR; form <= CPU_NEON; form++) {
        assert_true(load_with("PEAL_VECTOR", cpu_vector_name(form)));
        assert_int_equal(cpu_vector_check(), cpu_has(form));
        if (cpu_has(form))
            assert_int_equal(cpu_vector(), best = form);
    }
    assert_true(load_with("PEAL_VECTOR", "auto"));
    assert_int_equal(cpu_vector(), best);
}

static atomic_bool reloads_are_over;

static void *read_settings(void *unused)
{
    (void)unused;
    while (!reloads_are_over) {
        uint64_t delay = setting_duration(SETTING_WAIT_WARNING);
        if (delay != SECOND && delay != 600 * SECOND)
            return "neither value";
    }
    return NULL;
}

/* As a mailbox's or a queue's thread does while a job starts. */
TEST(a_thread_may_read_while_they_are_loaded_again)
{
    assert_true(load_with("PEAL_WAIT_WARNING", "1s"));
    pthread_t reader;
    assert_int_equal(pthread_create(&reader, NULL, read_settings, NULL), 0);
    for (int round = 0; round < 1000; round++)
        assert_true(load_with("PEAL_WAIT_WARNING", round % 2 ? "1s" : "10m"));
    assert_false(load_with("PEAL_WAIT_WARNING", "5x"));
    reloads_are_over = true;
    void *fault = NULL;
    assert_int_equal(pthread_join(reader, &fault), 0);
    assert_null(fault);
    assert_int_equal(setting_duration(SETTING_WAIT_WARNING), SECOND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_parse),
        cmocka_unit_test(bad_sizes_are_refused),
        cmocka_unit_test_setup(defaults_hold_when_unset, clear_environment),
        cmocka_unit_test_setup(a_flag_is_set_by_any_value, clear_environment),
        cmocka_unit_test_setup(the_standard_name_overrides_the_deprecated_one, clear_environment),
        cmocka_unit_test_setup(an_empty_value_means_unset, clear_environment),
        cmocka_unit_test_setup(durations_take_units_and_off, clear_environment),
        cmocka_unit_test_setup(bad_values_fail_the_load, clear_environment),
        cmocka_unit_test_setup(a_thread_may_read_while_they_are_loaded_again, clear_environment),
        cmocka_unit_test_setup(spaces_and_case_do_not_matter, clear_environment),
        cmocka_unit_test_setup(switches_take_the_usual_words, clear_environment),
        cmocka_unit_test_setup(the_vector_setting_forces_each_form, clear_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
