/* Turns FASTA or FASTQ text into codes of bases. It takes the text in pieces of any size, and keeps
 * none of it, so a line or a record may have any length. */
#ifndef KMERS_PARSER_H
#define KMERS_PARSER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A, C, G and T have the codes 0 to 3. This one stands for any other letter and for the start of a
 * record, so no k-mer contains it. */
#define NO_BASE 4

enum format {
    FORMAT_UNKNOWN,
    FORMAT_FASTA,
    FORMAT_FASTQ
};

enum line_kind {
    LINE_BLANK, /* so far */
    LINE_SKIPPED,
    LINE_HEADER,
    LINE_SEQUENCE,
    LINE_QUALITY
};

/* Where the parser is among FASTQ's records. */
enum section {
    SECTION_BETWEEN,
    SECTION_SEQUENCE,
    SECTION_QUALITY,
    SECTION_UNKNOWN
};

/* Zero it for the start of a file. */
struct parser {
    enum format format;
    enum line_kind line_kind;
    enum section section;
    bool after_return, saw_uracil;
    uint64_t lines;       /* that have ended */
    uint64_t record_line; /* the value of `lines` at the latest header */
    uint64_t letters, qualities, sequence_lines, quality_lines; /* of the latest FASTQ record */
    unsigned starts_to_find; /* if not 0, parser_find_start is at work */
    char cause[128];         /* empty unless the text is malformed */
    uint64_t cause_line;     /* counted from 1, or 0 for the file as a whole */
};

/* For the first piece of a file. Rejects other well-known formats by name, and returns the size of
 * the byte order mark, or 0. */
size_t parser_check_start(struct parser *parser, const char *text, size_t size);

/* Parses `size` bytes, which a NUL must follow. Returns how many codes it wrote, at most `size`. */
size_t parser_parse(struct parser *parser, const char *text, size_t size, uint8_t *codes);

/* Checks that a file may end here. */
void parser_finish(struct parser *parser);

/* Gives a parser for parser_find_start, which may begin at any byte of a file. */
struct parser parser_for_search(enum format format);

/* Looks for a place where a new parser can take over: a line of FASTA, or a record of FASTQ. The
 * latter is a guess, since a wrapped quality can look like any number of records. Returns its index
 * in `text`, or `size` if the search must go on in the next piece. It overwrites `scratch`. */
size_t parser_find_start(struct parser *parser, const char *text, size_t size, uint8_t *scratch);

#endif
