/* Reads a graph's edges from text, plain or gzipped, as SNAP publishes them or a spreadsheet saves
 * them. Each line starts with two vertex ids, source first, apart by blanks, a comma or a
 * semicolon. Further columns, comments after '#' and a first line of column names are passed over.
 */
#ifndef EDGE_LIST_H
#define EDGE_LIST_H

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

struct edge_list {
    const char *path;
    gzFile file;
    size_t line_number, edges;
    bool past_header, after_return;
    char line[1024];  /* the start of the line, which is all that matters */
    char error[1024]; /* empty unless reading has failed */
};

static void edge_list_open(struct edge_list *list, const char *path)
{
    *list = (struct edge_list){.path = path, .file = gzopen(path, "rb")};
    if (!list->file)
        snprintf(list->error, sizeof list->error, "%s: %s", path, strerror(errno));
}

static bool edge_list_reject(struct edge_list *list, const char *cause)
{
    for (char *next = list->line; *next; next++)
        *next = isprint((unsigned char)*next) || *next == '\t' ? *next : '?';
    snprintf(list->error, sizeof list->error, "%s:%zu: %s: '%.60s'", list->path, list->line_number,
             cause, list->line);
    return false;
}

/* A line ends with LF, CR, both, or the file. */
static bool edge_list_read_line(struct edge_list *list)
{
    size_t length = 0;
    int byte = gzgetc(list->file), code;
    if (byte == '\n' && list->after_return)
        byte = gzgetc(list->file);
    for (; byte > 0 && byte != '\n' && byte != '\r'; byte = gzgetc(list->file)) {
        if (length < sizeof list->line - 1)
            list->line[length++] = (char)byte;
        else
            list->line[length - 1] = '?'; /* so that an id that was cut is no id */
    }
    list->line[length] = '\0';
    list->line_number++;
    list->after_return = byte == '\r';
    if (byte == 0)
        return edge_list_reject(list, "a zero byte, so this is not ASCII or UTF-8 text");
    if (byte > 0)
        return true;
    const char *cause = gzerror(list->file, &code); /* it starts with the path */
    if (code != Z_OK)
        snprintf(list->error, sizeof list->error, "%s", cause);
    return code == Z_OK && length > 0;
}

/* These stand in for strchr and strspn, whose calls cost more than the few bytes here. */
static inline bool edge_list_is_in(char byte, const char *set)
{
    while (*set && *set != byte)
        set++;
    return *set;
}

static inline const char *edge_list_skip(const char *text, const char *set)
{
    while (edge_list_is_in(*text, set))
        text++;
    return text;
}

/* Takes an id and what follows it: ' ' for blanks alone, ',' or ';', or 0 at the end of the line.
 * Returns NULL, or what is wrong. */
static const char *edge_list_take_id(const char **text, uint64_t *id, char *separator)
{
    bool quoted = **text == '"';
    const char *digits = *text + quoted, *end = digits;
    if (!*digits || *digits == '#')
        return "an edge needs two vertex ids";
    for (*id = 0; *end >= '0' && *end <= '9'; end++) {
        uint64_t digit = (uint64_t)(*end - '0');
        if (*id > (UINT64_MAX - digit) / 10)
            return "a vertex id is over 64 bits";
        *id = *id * 10 + digit;
    }
    if (end > digits && strncmp(end, ".0", 2) == 0) /* as data frames write whole numbers */
        end += 2;
    if (end == digits || (quoted && *end++ != '"') || (*end && !edge_list_is_in(*end, " \t,;#")))
        return "a vertex id must be a whole number, 0 or more";
    end = edge_list_skip(end, " \t");
    if (*end == ',' || *end == ';')
        *separator = *end++;
    else
        *separator = *end && *end != '#' ? ' ' : '\0';
    *text = edge_list_skip(end, " \t");
    return NULL;
}

static bool edge_list_is_header(const char *text)
{
    const char *second = text + strcspn(text, " \t,;");
    second = edge_list_skip(second, " \t,;\"");
    return isalpha((unsigned char)text[*text == '"']) && isalpha((unsigned char)*second);
}

/* False at the end of the file, or with `error` set. A file with no edge is an error. */
static bool edge_list_next(struct edge_list *list, uint64_t *source, uint64_t *target)
{
    while (!list->error[0] && edge_list_read_line(list)) {
        const char *text = list->line;
        if (strncmp(text, "\xef\xbb\xbf", 3) == 0) /* a byte order mark */
            text += 3;
        if (*edge_list_skip(text, " \t\"") == '#' || !*edge_list_skip(text, " \t,;"))
            continue;
        text = edge_list_skip(text, " "); /* a tab here would end an empty column */
        bool is_header = !list->past_header && edge_list_is_header(text);
        list->past_header = true;
        if (is_header)
            continue;
        char first, second;
        const char *cause = edge_list_take_id(&text, source, &first);
        if (cause || (cause = edge_list_take_id(&text, target, &second)))
            return edge_list_reject(list, cause);
        if (second && second != first) /* or "1,000 2,000" would pass for an edge from 1 to 0 */
            return edge_list_reject(list, "the columns are not all separated in the same way");
        list->edges++;
        return true;
    }
    if (!list->error[0] && !list->edges)
        snprintf(list->error, sizeof list->error, "%s: there are no edges", list->path);
    return false;
}

static void edge_list_close(struct edge_list *list)
{
    if (list->file)
        gzclose(list->file);
}

#endif
