/* The report's data as JSON, which is also safe inside a page's script element.
 * It prints no floating-point number, whose form would follow the program's locale. */
#include <inttypes.h>
#include <peal.h>
#include <string.h>

#include "report/data.h"

#define KIND_NAME(id, name) name,
static const char *const kind_names[] = {STATS_KINDS(KIND_NAME)};
static const char *const place_names[STATS_LOCALITIES] = {"self", "same host", "other host"};
static const char *const batch_names[STATS_BATCH_KINDS] = {"one-sided", "aggregated"};

/* The caller looks at the stream's error flag once, at the end. */
#define PRINT(...) ((void)fprintf(out, __VA_ARGS__))

/* The length of the UTF-8 character at `text`, or 0 if there is none. */
static size_t character_length(const unsigned char *text)
{
    size_t length = *text < 0x80 ? 1 : *text < 0xc2 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    unsigned start = length > 2 ? (unsigned)text[0] << 8 | text[1] : 0;
    bool overlong = (start >= 0xe000 && start < 0xe0a0) || (start >= 0xf000 && start < 0xf090);
    bool surrogate = start >= 0xeda0 && start < 0xee00;
    return overlong || surrogate || start >= 0xf490 ? 0 : length;
}

static void print_string(FILE *out, const char *text)
{
    PRINT("\"");
    for (size_t length; *text; text += size_max(length, 1)) {
        length = character_length((const unsigned char *)text);
        if (length == 0)
            PRINT("\\ufffd");
        else if ((unsigned char)*text < ' ' || strchr("\"\\<>&\x7f", *text))
            PRINT("\\u%04x", (unsigned)*text);
        else
            PRINT("%.*s", (int)length, text);
    }
    PRINT("\"");
}

static void print_job(FILE *out, const struct report *report)
{
    PRINT("\"format\": 1,\n\"peal_version\": \"%s\",\n\"command\": [", peal_version());
    for (size_t at = 0; at < report->command_size; at += strlen(report->command + at) + 1) {
        PRINT("%s", at ? ", " : "");
        print_string(out, report->command + at);
    }
    PRINT("],\n\"launcher\": \"%s\",\n\"started\": %lld,\n\"n_pes\": %d,\n\"n_hosts\": %d,\n",
          report->launcher, (long long)report->started, report->n_pes, report->n_hosts);
    PRINT("\"finished\": %s,\n", report->extent == REPORT_WHOLE ? "true" : "false");
}

static void print_hints(FILE *out, const struct report *report)
{
    struct report_hints hints = report_hints(report);
    PRINT("\"hints\": [");
    for (size_t i = 0; i < hints.count; i++) {
        PRINT("%s\n {\"finding\": ", i ? "," : "");
        print_string(out, hints.list[i].finding);
        PRINT(", \"advice\": ");
        print_string(out, hints.list[i].advice);
        PRINT("}");
    }
    PRINT("],\n");
}

static void print_operations(FILE *out, const struct stats_totals *totals)
{
    const char *comma = "";
    PRINT("\"operations\": [");
    for (size_t kind = 0; kind < STATS_KIND_COUNT; kind++) {
        for (size_t cell = 0; cell < (size_t)STATS_LOCALITIES * STATS_SIZES; cell++) {
            size_t place = cell / STATS_SIZES, size = cell % STATS_SIZES;
            const struct traffic *traffic = &totals->operations[kind][place][size];
            if (!traffic->count)
                continue;
            PRINT("%s\n {\"kind\": \"%s\", \"target\": \"%s\", \"size_up_to\": ", comma,
                  kind_names[kind], place_names[place]);
            if (size == STATS_SIZES - 1)
                PRINT("null");
            else
                PRINT("%zu", (size_t)1 << size >> 1);
            PRINT(", \"count\": %" PRIu64 ", \"bytes\": %" PRIu64 "}", traffic->count,
                  traffic->bytes);
            comma = ",";
        }
    }
    PRINT("],\n");
}

static void print_batches(FILE *out, const struct stats_totals *totals)
{
    PRINT("\"batches\": [");
    for (size_t kind = 0; kind < STATS_BATCH_KINDS; kind++) {
        struct traffic all = report_sum(totals->batches[kind], STATS_FILLS);
        PRINT("%s\n {\"kind\": \"%s\", \"count\": %" PRIu64 ", \"bytes\": %" PRIu64
              ", \"capacity\": %" PRIu64 ", \"count_by_tenths_full\": [",
              kind ? "," : "", batch_names[kind], all.count, all.bytes,
              totals->batch_capacity[kind]);
        for (size_t fill = 0; fill < STATS_FILLS; fill++)
            PRINT("%s%" PRIu64, fill ? ", " : "", totals->batches[kind][fill].count);
        PRINT("]}");
    }
    PRINT("],\n");
}

static void print_pe(FILE *out, const struct report_pe *pe)
{
    PRINT("\n {\"host\": %" PRIu64 ", \"host_name\": ", pe->host);
    print_string(out, pe->host_name);
    PRINT(", \"count\": %" PRIu64 ", \"bytes\": %" PRIu64 ", \"run_ns\": %" PRIu64
          ", \"waited_ns\": %" PRIu64 ", \"waiting_threads\": %" PRIu64 ", \"waits\": [",
          pe->sent.count, pe->sent.bytes, pe->run_ns, pe->waited_ns, pe->threads);
    for (size_t i = 0; i < REPORT_ROUTINES && pe->routines[i].name[0]; i++) {
        PRINT("%s{\"in\": ", i ? ", " : "");
        print_string(out, pe->routines[i].name);
        PRINT(", \"ns\": %" PRIu64 "}", pe->routines[i].ns);
    }
    PRINT("]}");
}

static void print_matrix(FILE *out, const struct report *report, bool bytes)
{
    size_t side = (size_t)stats_columns(report->n_pes);
    PRINT(",\n\"%s\": [", bytes ? "bytes" : "count");
    for (size_t row = 0; row < side; row++) {
        const struct traffic *cells = report->map + row * side;
        PRINT("%s\n [", row ? "," : "");
        for (size_t column = 0; column < side; column++)
            PRINT("%s%" PRIu64, column ? "," : "",
                  bytes ? cells[column].bytes : cells[column].count);
        PRINT("]");
    }
    PRINT("]");
}

void report_print_json(FILE *out, const struct report *report)
{
    PRINT("{\n");
    print_job(out, report);
    print_hints(out, report);
    print_operations(out, report->totals);
    print_batches(out, report->totals);
    PRINT("\"pes\": [");
    for (int pe = 0; pe < report->n_pes; pe++) {
        PRINT("%s", pe ? "," : "");
        print_pe(out, &report->pes[pe]);
    }
    PRINT("],\n\"traffic\": {\"pes_per_cell\": %d", stats_pes_per_column(report->n_pes));
    print_matrix(out, report, false);
    print_matrix(out, report, true);
    PRINT("}\n}\n");
}
