/* Parses and describes option tables, and applies the case filter. */
#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct bench_settings bench_settings;

const struct bench_option bench_common_options[] = {
    {"--case", "PATTERNS", "cases to run: names or globs, with commas between", .normal = "*",
     .text = &bench_settings.cases},
    {"--rounds", "N", "timed rounds of each case", "7", "3", 1, BENCH_MAX_ROUNDS,
     .number = &bench_settings.rounds},
    {"--seed", "N", "seed of the random accesses", "1", NULL, 0, UINT64_MAX,
     .number = &bench_settings.seed},
    {"--threads", "N", "threads on each PE", "1", NULL, 1, BENCH_MAX_THREADS,
     .number = &bench_settings.threads},
    {"--quick", .help = "smaller defaults, for a run of a few seconds",
     .flag = &bench_settings.quick},
    {"--json", .help = "print JSON Lines in place of the table", .flag = &bench_settings.json},
    {"--no-floor", .help = "do not measure the floor beside each case",
     .flag = &bench_settings.no_floor},
    {"--no-progress", .help = "draw no progress on the terminal",
     .flag = &bench_settings.no_progress},
    {"--list", .help = "print the names of the selected cases", .flag = &bench_settings.list},
    {"--help", .help = "print this text", .flag = &bench_settings.help},
    {0},
};

enum {
    MAX_OPTIONS = 64,
    FIRST_OPTION = 256 /* getopt_long's number for it, above every letter */
};

static char complaint[256];

/* Returns the text after the number, or NULL if there is no number in the option's range. */
static const char *read_number(const struct bench_option *option, const char *text,
                               uint64_t *number)
{
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return errno == 0 && *number >= option->min && *number <= option->max ? end : NULL;
}

static bool read_list(const struct bench_option *option, const char *text)
{
    struct bench_list *list = option->list;
    for (list->count = 0; list->count < BENCH_MAX_LIST; text++) {
        text = read_number(option, text, &list->items[list->count++]);
        if (!text || *text != ',')
            return text && !*text;
    }
    return false;
}

static bool assign(const struct bench_option *option, const char *value)
{
    if (option->flag)
        return *option->flag = true;
    if (option->text) {
        *option->text = value;
        return true;
    }
    if (option->list)
        return read_list(option, value);
    const char *end = read_number(option, value, option->number);
    if (!end || *end)
        return false;
    if (option->log2)
        *option->number = UINT64_C(1) << *option->number;
    return true;
}

static void assign_defaults(const struct bench_option *options, bool quick)
{
    for (const struct bench_option *option = options; option->name; option++)
        if (option->normal)
            assign(option, quick && option->quick ? option->quick : option->normal);
}

static const char *refuse(const char *word, const char *reason)
{
    snprintf(complaint, sizeof complaint, "%.100s %s", word, reason);
    return complaint;
}

static const char *refuse_value(const struct bench_option *option, const char *value)
{
    char what[48] = "a whole number";
    if (option->list)
        snprintf(what, sizeof what, "a list of up to %d whole numbers", BENCH_MAX_LIST);
    snprintf(complaint, sizeof complaint,
             "%s takes %s from %" PRIu64 " to %" PRIu64 ", not '%.100s'", option->name, what,
             option->min, option->max, value);
    return complaint;
}

static const char *read_words(const struct bench_option *const *options, const struct option *table,
                              int count, char **words)
{
    optind = 0;
    for (int found; (found = getopt_long(count, words, "+:h", table, NULL)) != -1;) {
        if (found == 'h') {
            bench_settings.help = true;
        } else if (found == '?' && optopt < FIRST_OPTION) {
            return refuse(optopt ? (char[]){'-', (char)optopt, 0} : words[optind - 1],
                          "is not an option");
        } else if (found == '?' || found == ':') {
            return refuse(options[optopt - FIRST_OPTION]->name,
                          found == ':' ? "needs a value" : "takes no value");
        } else if (!assign(options[found - FIRST_OPTION], optarg)) {
            return refuse_value(options[found - FIRST_OPTION], optarg);
        }
    }
    return optind < count ? refuse(words[optind], "is not an option") : NULL;
}

const char *bench_options_parse(const struct bench_option *suite_options, int count, char **words)
{
    const struct bench_option *options[MAX_OPTIONS],
        *lists[] = {suite_options, bench_common_options};
    struct option table[MAX_OPTIONS] = {0};
    for (int list = 0, n = 0; list < 2; list++) {
        assign_defaults(lists[list], false);
        for (const struct bench_option *option = lists[list]; option->name; options[n++] = option++)
            table[n] = (struct option){option->name + 2, !option->flag, NULL, FIRST_OPTION + n};
    }
    const char *problem = read_words(options, table, count, words);
    if (problem || !bench_settings.quick)
        return problem;
    assign_defaults(suite_options, true);
    assign_defaults(bench_common_options, true);
    return read_words(options, table, count, words);
}

void bench_options_describe(const struct bench_option *options)
{
    for (const struct bench_option *option = options; option->name; option++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s %s", option->name, option->flag ? "" : option->argument);
        printf("  %-19s %s", usage, option->help);
        if (option->quick)
            printf(" [%s; quick %s]", option->normal, option->quick);
        else if (option->normal)
            printf(" [%s]", option->normal);
        putchar('\n');
    }
}

enum {
    PATTERN_SIZE = 128
};

/* Copies out the first pattern of a list. Returns the rest, or NULL after the last. */
static const char *next_pattern(const char *list, char pattern[PATTERN_SIZE])
{
    size_t length = strcspn(list, ",");
    snprintf(pattern, PATTERN_SIZE, "%.*s", (int)length, list);
    return list[length] ? list + length + 1 : NULL;
}

bool bench_selected(const char *name)
{
    char pattern[PATTERN_SIZE];
    for (const char *rest = bench_settings.cases; rest;) {
        rest = next_pattern(rest, pattern);
        if (fnmatch(pattern, name, 0) == 0)
            return true;
    }
    return false;
}

const char *bench_check_selection(const char *(*case_name)(size_t number))
{
    char pattern[PATTERN_SIZE];
    for (const char *rest = bench_settings.cases; rest;) {
        rest = next_pattern(rest, pattern);
        size_t number = 0;
        while (case_name(number) && fnmatch(pattern, case_name(number), 0) != 0)
            number++;
        if (!case_name(number)) {
            snprintf(complaint, sizeof complaint, "no case matches '%s'; --list names them",
                     pattern);
            return complaint;
        }
    }
    return NULL;
}
