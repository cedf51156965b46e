#include "base/wait_description.h"

#include <ctype.h>
#include <string.h>

#include "base/duration.h"
#include "base/log.h"

struct wait_description wait_description_of(const char *routine)
{
    struct wait_description description = {0};
    memcpy(description.routine, routine, strnlen(routine, sizeof description.routine - 1));
    return description;
}

void wait_description_add_pe(struct wait_description *description, int pe)
{
    for (unsigned i = 0; i < description->n_pes; i++)
        if (description->pes[i] == pe)
            return;
    if (pe >= 0 && description->n_pes < WAIT_MAX_PES)
        description->pes[description->n_pes++] = pe;
}

static void make_printable(char *text, size_t size)
{
    text[size - 1] = '\0';
    for (; *text; text++)
        if (!isprint((unsigned char)*text))
            *text = '?';
}

void wait_description_sanitize(struct wait_description *description, int n_pes)
{
    make_printable(description->routine, sizeof description->routine);
    make_printable(description->object, sizeof description->object);
    make_printable(description->state, sizeof description->state);
    size_t given = size_min(description->n_pes, WAIT_MAX_PES);
    description->n_pes = 0;
    for (size_t i = 0; i < given; i++)
        if (description->pes[i] < n_pes)
            wait_description_add_pe(description, description->pes[i]);
}

void wait_format_details(struct text *text, const struct wait_description *description,
                         const char *before, const char *between, const char *after)
{
    const char *object = description->object, *state = description->state;
    if (*object || *state)
        text_add(text, "%s%s%s%s%s", before, object, *object && *state ? between : "", state,
                 after);
}

void wait_format(struct text *text, const struct wait_description *description)
{
    text_add(text, "%s", description->routine);
    wait_format_details(text, description, " (", ": ", ")");
}

void pe_list_add(struct pe_list *list, int pe)
{
    if (list->count && pe == list->last)
        return;
    list->count++;
    list->last = pe;
    if (list->n_ranges && list->ranges[list->n_ranges - 1].last == pe - 1)
        list->ranges[list->n_ranges - 1].last = pe;
    else if (list->n_ranges < COUNT_OF(list->ranges))
        list->ranges[list->n_ranges++] = (struct pe_range){pe, pe};
}

void pe_list_format(struct text *text, const struct pe_list *list)
{
    int unnamed = list->count;
    text_add(text, "PE%s ", text_plural((size_t)list->count));
    for (unsigned i = 0; i < list->n_ranges; i++) {
        struct pe_range range = list->ranges[i];
        text_add(text, "%s%d", i ? "," : "", range.first);
        if (range.last > range.first)
            text_add(text, "-%d", range.last);
        unnamed -= range.last - range.first + 1;
    }
    if (unnamed > 0)
        text_add(text, " and %d more", unnamed);
}

void wait_warn(const char *doing, const struct wait_description *description, uint64_t after_ns)
{
    struct text rest = {0};
    struct pe_list awaited = {0};
    for (unsigned i = 0; i < description->n_pes; i++)
        pe_list_add(&awaited, description->pes[i]);
    if (awaited.count) {
        text_add(&rest, ", for ");
        pe_list_format(&rest, &awaited);
    }
    wait_format_details(&rest, description, "; ", "; ", "");
    log_line("warning: still %s %s after %.9g s%s", doing, description->routine,
             duration_seconds(after_ns), rest.chars);
}
