/* The grammar of FASTA and FASTQ. Lines end with LF, CR or both. Blanks and blank lines mean
 * nothing. A FASTQ quality ends when it is as long as its sequence, whatever its lines start with.
 */
#include "parser.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A false start in FASTQ soon fails or falls in step with the true records. So the search passes
 * over this many headers, and takes the next. */
#define TRIAL_RECORDS 3

enum {
    CODE_BITS = 7,
    IS_URACIL = 8,
    IS_LETTER = 16
};

/* The IUPAC codes, X for a masked base, and the marks for gaps and for bases that were not called.
 */
#define LETTER(upper, code) [upper] = IS_LETTER | (code), [(upper) + 'a' - 'A'] = IS_LETTER | (code)
static const uint8_t letters[256] = {
    LETTER('A', 0),
    LETTER('C', 1),
    LETTER('G', 2),
    LETTER('T', 3),
    LETTER('U', NO_BASE | IS_URACIL),
    LETTER('N', NO_BASE),
    LETTER('R', NO_BASE),
    LETTER('Y', NO_BASE),
    LETTER('S', NO_BASE),
    LETTER('W', NO_BASE),
    LETTER('K', NO_BASE),
    LETTER('M', NO_BASE),
    LETTER('B', NO_BASE),
    LETTER('D', NO_BASE),
    LETTER('H', NO_BASE),
    LETTER('V', NO_BASE),
    LETTER('X', NO_BASE),
    ['-'] = IS_LETTER | NO_BASE,
    ['.'] = IS_LETTER | NO_BASE,
    ['*'] = IS_LETTER | NO_BASE,
};

static void reject(struct parser *parser, uint64_t lines_before, const char *cause)
{
    snprintf(parser->cause, sizeof parser->cause, "%s", cause);
    parser->cause_line = lines_before + 1;
}

static void reject_byte(struct parser *parser, char byte, const char *cause)
{
    if (byte > ' ' && byte <= '~')
        snprintf(parser->cause, sizeof parser->cause, "'%c' %s", byte, cause);
    else
        snprintf(parser->cause, sizeof parser->cause, "byte 0x%02x %s", (uint8_t)byte, cause);
    parser->cause_line = parser->lines + 1;
}

static void reject_length(struct parser *parser)
{
    snprintf(parser->cause, sizeof parser->cause,
             "the record's quality is not as long as its sequence, which has %" PRIu64 " bases",
             parser->letters);
    parser->cause_line = parser->record_line + 1;
}

size_t parser_check_start(struct parser *parser, const char *text, size_t size)
{
    static const char *const others[][2] = {
        {"BZh", "bzip2"},
        {"\xfd\x37zXZ", "xz"},
        {"\x28\xb5\x2f\xfd", "zstd"},
        {"\x04\x22\x4d\x18", "lz4"},
        {"PK\3\4", "zip"},
        {"\x1f\x8b", "twice gzipped"},
        {"BAM\1", "BAM"},
        {"CRAM", "CRAM"},
        {"@HD\tVN:", "SAM"},
        {"@SQ\tSN:", "SAM"},
        {"NCBI.sra", "SRA"},
        {"\xff\xfe", "UTF-16"},
        {"\xfe\xff", "UTF-16"},
    };
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        if (size >= strlen(others[i][0]) && memcmp(text, others[i][0], strlen(others[i][0])) == 0) {
            snprintf(parser->cause, sizeof parser->cause,
                     "this is %s data; convert it to FASTA or FASTQ text, plain or gzipped",
                     others[i][1]);
        }
    }
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static void start_fastq_line(struct parser *parser, char first)
{
    if (parser->section == SECTION_QUALITY) {
        parser->line_kind = LINE_QUALITY;
        parser->quality_lines++;
    } else if (parser->section == SECTION_SEQUENCE && first == '+') {
        parser->line_kind = LINE_SKIPPED;
        parser->section = SECTION_QUALITY;
    } else if (parser->section == SECTION_SEQUENCE && first == '@') {
        reject(parser, parser->record_line, "the record has no '+' line and no quality");
    } else if (parser->section == SECTION_SEQUENCE) {
        parser->line_kind = LINE_SEQUENCE;
        parser->sequence_lines++;
    } else if (first == '@') {
        parser->line_kind = LINE_HEADER;
        parser->section = SECTION_SEQUENCE;
        parser->record_line = parser->lines;
        parser->letters = parser->qualities = parser->sequence_lines = parser->quality_lines = 0;
    } else if (parser->section == SECTION_UNKNOWN) {
        parser->line_kind = LINE_SKIPPED;
    } else if (parser->quality_lines > parser->sequence_lines) {
        reject_length(parser); /* the next header has made up for a short quality */
    } else {
        reject_byte(parser, first, "where a FASTQ record should start with '@'");
    }
}

static void start_line(struct parser *parser, char first)
{
    if (parser->format == FORMAT_UNKNOWN && (first == '>' || first == '@'))
        parser->format = first == '>' ? FORMAT_FASTA : FORMAT_FASTQ;
    if (parser->format == FORMAT_FASTQ)
        start_fastq_line(parser, first);
    else if (first == ';') /* a comment */
        parser->line_kind = LINE_SKIPPED;
    else if (parser->format == FORMAT_FASTA)
        parser->line_kind = first == '>' ? LINE_HEADER : LINE_SEQUENCE;
    else
        reject_byte(parser, first, "where FASTA has '>' and FASTQ has '@'");
}

static void end_line(struct parser *parser)
{
    parser->line_kind = LINE_BLANK;
    if (parser->section == SECTION_QUALITY && parser->qualities > parser->letters)
        reject_length(parser);
    else if (parser->section == SECTION_QUALITY && parser->qualities == parser->letters)
        parser->section = SECTION_BETWEEN;
}

/* Takes the bytes that are ordinary for this kind of line, and returns the first that is not. */
static const char *take_run(struct parser *parser, const char *text, uint8_t **codes)
{
    size_t count = 0;
    if (parser->line_kind == LINE_SEQUENCE) {
        uint8_t *next = *codes, seen = 0;
        for (uint8_t letter; (letter = letters[(uint8_t)text[count]]); count++) {
            next[count] = letter & CODE_BITS;
            seen |= letter;
        }
        *codes += count;
        parser->letters += count;
        parser->saw_uracil |= (seen & IS_URACIL) != 0;
    } else if (parser->line_kind == LINE_QUALITY) {
        while (text[count] > ' ' && text[count] <= '~')
            count++;
        parser->qualities += count;
    } else if (parser->line_kind != LINE_BLANK) {
        count = strcspn(text, "\r\n");
    }
    return text + count;
}

/* Returns the index at which it stopped: `size`, a fault, or the start that it was to find. */
static size_t parse(struct parser *parser, const char *text, size_t size, uint8_t **codes)
{
    const char *next = text, *end = text + size;
    while (!parser->cause[0] && (next = take_run(parser, next, codes)) < end) {
        if (*next == '\n' || *next == '\r') {
            bool after_return = next > text ? next[-1] == '\r' : parser->after_return;
            parser->lines += *next == '\r' || !after_return;
            end_line(parser);
            next++;
        } else if (*next == ' ' || *next == '\t') {
            next++;
        } else if (parser->line_kind == LINE_BLANK) {
            start_line(parser, *next);
            bool is_start = parser->format == FORMAT_FASTA || parser->line_kind == LINE_HEADER;
            if (parser->starts_to_find && is_start && --parser->starts_to_find == 0)
                break;
            if (parser->line_kind == LINE_HEADER) {
                *(*codes)++ = NO_BASE;
                next++;
            }
        } else {
            reject_byte(parser, *next,
                        parser->line_kind == LINE_SEQUENCE  ? "is not a nucleotide code"
                        : parser->line_kind == LINE_QUALITY ? "is not a quality"
                                                            : "is not text");
        }
    }
    if (next > text)
        parser->after_return = next[-1] == '\r';
    return (size_t)(next - text);
}

size_t parser_parse(struct parser *parser, const char *text, size_t size, uint8_t *codes)
{
    uint8_t *end = codes;
    parse(parser, text, size, &end);
    return (size_t)(end - codes);
}

void parser_finish(struct parser *parser)
{
    if (parser->line_kind == LINE_HEADER) {
        reject(parser, parser->lines, "truncated: the file ends in a header");
        return;
    }
    end_line(parser);
    if (!parser->cause[0] && parser->section != SECTION_BETWEEN)
        reject(parser, parser->record_line,
               parser->section == SECTION_SEQUENCE
                   ? "truncated: the last record has no quality"
                   : "truncated: the last record's quality is shorter than its sequence");
}

struct parser parser_for_search(enum format format)
{
    return (struct parser){.format = format,
                           .line_kind = LINE_SKIPPED,
                           .section = SECTION_UNKNOWN,
                           .starts_to_find = format == FORMAT_FASTA ? 1 : TRIAL_RECORDS + 1};
}

size_t parser_find_start(struct parser *parser, const char *text, size_t size, uint8_t *scratch)
{
    for (size_t done = 0;;) {
        uint8_t *codes = scratch;
        done += parse(parser, text + done, size - done, &codes);
        if (!parser->cause[0])
            return done;
        /* The start was false. The line that showed this may be a true header, so try it next. */
        bool at_line_start = parser->line_kind == LINE_BLANK;
        *parser = parser_for_search(parser->format);
        if (at_line_start)
            parser->line_kind = LINE_BLANK;
        else
            done++;
    }
}
