/* The report as one page: its markup, the data, and the script that draws it. */
#include "report/data.h"

/* The files of the same names, as strings; see cmake/ReportPage.cmake. */
extern const unsigned char report_page_html[], report_page_js[];

void report_print_page(FILE *out, const struct report *report)
{
    (void)fputs((const char *)report_page_html, out);
    (void)fputs("<script type=\"application/json\" id=\"data\">\n", out);
    report_print_json(out, report);
    (void)fprintf(out, "</script>\n<script>\n%s</script>\n", (const char *)report_page_js);
}
