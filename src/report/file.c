/* The steps of making a report that a PE and pealrun share. */
#include <string.h>
#include <unistd.h>

#include "launch/report_path.h"
#include "report/data.h"

void report_add_pe(const struct stats_sums *sums, int n_pes, struct report_pe *pe,
                   struct stats_totals *totals, struct traffic *row)
{
    size_t columns = (size_t)stats_columns(n_pes);
    gethostname(pe->host_name, sizeof pe->host_name - 1);
    pe->waited_ns = sums->waits.total_ns;
    pe->threads = sums->waits.threads;
    pe->sent = report_sum(sums->row, columns);
    memcpy(pe->routines, sums->waits.routines, sizeof pe->routines);
    for (size_t column = 0; column < columns; column++) {
        row[column].count += sums->row[column].count;
        row[column].bytes += sums->row[column].bytes;
    }
    for (size_t i = 0; i < sizeof *totals / sizeof(uint64_t); i++)
        ((uint64_t *)totals)[i] += ((const uint64_t *)&sums->totals)[i];
}

/* page.html and page.js, as strings; see cmake/ReportPage.cmake. */
extern const unsigned char report_page_html[], report_page_js[];

void report_print_page(FILE *out, const struct report *report)
{
    (void)fputs((const char *)report_page_html, out);
    (void)fputs("<script type=\"application/json\" id=\"data\">\n", out);
    report_print_json(out, report);
    (void)fprintf(out, "</script>\n<script>\n%s</script>\n", (const char *)report_page_js);
}

bool report_save(const char *path, const struct report *report)
{
    FILE *out = fopen(path, "we");
    if (!out)
        return false;
    (report_path_is_json(path) ? report_print_json : report_print_page)(out, report);
    bool failed = ferror(out);
    return fclose(out) == 0 && !failed;
}
