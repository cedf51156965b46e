/* A shared file is cut near equal intervals, where its text suggests that a parser can start. The
 * PE that reads up to a cut learns the parser's true state there, and checks the guess. So the
 * first part that fails, in the order of the file, has either the file's first fault or a wrong
 * cut. */
#include "reads.h"

#include "fail.h"
#include "input.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SMALLEST_PART 65536
#define LONG_LINE (1 << 20) /* a FASTA line that goes on for this long is taken for sequence */
#define FILE_END UINT64_MAX

struct read_file {
    const char *path;
    bool everywhere; /* it is a regular file, and looks the same to every PE */
    enum format format;
    uint64_t size;
    uint64_t parts, first_pe; /* part i goes to PE (first_pe + i) % n_pes */
    uint64_t lines;           /* in this PE's part */
    bool has_uracil;          /* likewise */
};

struct cut {
    uint64_t offset;
    enum line_kind line_kind;
};

/* A file's text, a piece at a time. */
struct reader {
    struct input input;
    struct parser parser;
    uint64_t offset;
    size_t size, code_count;
    char text[READS_PIECE + 1];
    uint8_t codes[READS_PIECE];
};

struct scan {
    size_t k;
    void (*consume)(const uint8_t *codes, size_t count, void *user);
    void *user;
    bool wrong_cut;
    char cause[128];
    uint64_t cause_line; /* within the part, or 0 if the fault is in no line */
};

static void reader_open(struct reader *reader, const char *path, uint64_t offset,
                        struct parser parser)
{
    input_open(&reader->input, path, offset);
    reader->parser = parser;
    reader->offset = offset;
}

/* False at `end`, at the end of the file, and after a fault. */
static bool read_piece(struct reader *reader, uint64_t end)
{
    if (reader->parser.cause[0])
        return false;
    uint64_t left = end - reader->offset;
    reader->size =
        input_read(&reader->input, reader->text, left < READS_PIECE ? left : READS_PIECE);
    reader->text[reader->size] = '\0';
    reader->offset += reader->size;
    return reader->size > 0;
}

static bool parse_piece(struct reader *reader, uint64_t end)
{
    bool is_first = reader->offset == 0;
    if (!read_piece(reader, end))
        return false;
    size_t mark = is_first ? parser_check_start(&reader->parser, reader->text, reader->size) : 0;
    reader->code_count =
        parser_parse(&reader->parser, reader->text + mark, reader->size - mark, reader->codes);
    return true;
}

/* Notes the size of a regular file, and the format of one that is worth sharing. */
static void examine(struct read_file *file)
{
    struct stat status;
    if (strcmp(file->path, "-") == 0 || stat(file->path, &status) != 0 ||
        !S_ISREG(status.st_mode) || access(file->path, R_OK) != 0)
        return;
    file->everywhere = true;
    file->size = (uint64_t)status.st_size;
    if (file->size / SMALLEST_PART < 2)
        return;
    struct reader reader;
    reader_open(&reader, file->path, 0, (struct parser){0});
    if (!reader.input.is_gzip && parse_piece(&reader, FILE_END))
        file->format = reader.parser.format;
    input_close(&reader.input);
}

struct reads reads_open(char *const *paths, size_t count)
{
    struct reads reads = {calloc(count, sizeof *reads.files), count, true};
    if (!reads.files)
        require_here(PEAL_ERR_MEMORY);
    size_t readable = 0;
    while (readable < count &&
           (strcmp(paths[readable], "-") == 0 || access(paths[readable], R_OK) == 0))
        readable++;
    fail_with_pe_0(readable < count ? paths[readable] : NULL,
                   readable < count ? strerror(errno) : NULL);

    uint64_t pes = (uint64_t)peal_n_pes(), next_pe = 0;
    for (size_t i = 0; i < count; i++) {
        struct read_file *file = &reads.files[i];
        *file = (struct read_file){.path = paths[i], .parts = 1};
        examine(file);
        /* The PEs agree if no bit of the size or the format is 1 on one and 0 on another. */
        uint64_t format = file->format;
        uint64_t seen[] = {!file->everywhere, file->size, ~file->size, format, ~format};
        require(peal_allreduce(seen, 5, PEAL_UINT64, PEAL_OR));
        file->everywhere = !seen[0] && !(seen[1] & seen[2]) && !(seen[3] & seen[4]);
        reads.repeatable &= file->everywhere;
        if (!file->everywhere)
            continue;
        if (file->format != FORMAT_UNKNOWN)
            file->parts = file->size / SMALLEST_PART < pes ? file->size / SMALLEST_PART : pes;
        file->first_pe = next_pe;
        next_pe = (next_pe + file->parts) % pes;
    }
    return reads;
}

/* The cut at the start of a part, or FILE_END if its interval has none. The part before then takes
 * the interval too. The PEs on both sides find the same cut. */
static struct cut find_cut(const struct read_file *file, uint64_t part, struct scan *scan)
{
    uint64_t interval = file->size / file->parts, start = part * interval;
    bool is_fasta = file->format == FORMAT_FASTA;
    uint64_t end = start + (is_fasta && interval > LONG_LINE ? LONG_LINE : interval);
    struct cut cut = {FILE_END, LINE_BLANK};
    struct reader reader;
    reader_open(&reader, file->path, start, parser_for_search(file->format));
    while (cut.offset == FILE_END && read_piece(&reader, end)) {
        size_t found = parser_find_start(&reader.parser, reader.text, reader.size, reader.codes);
        if (found < reader.size)
            cut.offset = reader.offset - reader.size + found;
    }
    if (cut.offset == FILE_END && reader.offset < end)
        snprintf(scan->cause, sizeof scan->cause, "%s",
                 reader.input.cause ? reader.input.cause : "the file shrank while it was read");
    else if (cut.offset == FILE_END && is_fasta)
        cut = (struct cut){start + 1, LINE_SEQUENCE};
    input_close(&reader.input);
    return cut;
}

/* A run of bases belongs to the part in which it starts, so a part takes k - 1 codes of the next.
 * A fault among those is for the next part to report. */
static void read_overlap(struct reader *reader, struct scan *scan)
{
    for (size_t left = scan->k - 1; left && parse_piece(reader, FILE_END);) {
        size_t count = reader->code_count < left ? reader->code_count : left;
        scan->consume(reader->codes, count, scan->user);
        left -= count;
    }
}

static void read_part(struct read_file *file, uint64_t part, struct scan *scan)
{
    struct cut start = {0, LINE_BLANK}, end = {FILE_END, LINE_BLANK};
    if (part > 0 && (start = find_cut(file, part, scan)).offset == FILE_END)
        return;
    for (uint64_t next = part + 1; next < file->parts && end.offset == FILE_END; next++)
        end = find_cut(file, next, scan);
    if (scan->cause[0])
        return;

    struct reader reader;
    struct parser *parser = &reader.parser;
    reader_open(&reader, file->path, start.offset,
                (struct parser){.format = part > 0 ? file->format : FORMAT_UNKNOWN,
                                .line_kind = start.line_kind});
    scan->consume(&(uint8_t){NO_BASE}, 1, scan->user);
    while (parse_piece(&reader, end.offset))
        scan->consume(reader.codes, reader.code_count, scan->user);
    file->lines = parser->lines;

    if (!parser->cause[0] && !reader.input.cause) {
        if (end.offset == FILE_END)
            parser_finish(parser);
        else if (reader.offset < end.offset || parser->line_kind != end.line_kind ||
                 parser->section != SECTION_BETWEEN)
            scan->wrong_cut = true;
    }
    scan->cause_line = reader.input.cause ? 0 : parser->cause_line;
    snprintf(scan->cause, sizeof scan->cause, "%s",
             reader.input.cause ? reader.input.cause : parser->cause);
    if (end.offset != FILE_END && !scan->cause[0] && !scan->wrong_cut) {
        read_overlap(&reader, scan);
        if (reader.input.cause)
            snprintf(scan->cause, sizeof scan->cause, "%s", reader.input.cause);
    }
    file->has_uracil = parser->saw_uracil;
    input_close(&reader.input);
}

static uint64_t my_part(const struct read_file *file)
{
    uint64_t pes = (uint64_t)peal_n_pes();
    return ((uint64_t)peal_my_pe() + pes - file->first_pe) % pes;
}

/* Collective. The PE that read the part names the fault, by its line in the whole file. */
_Noreturn static void report(const struct read_file *file, uint64_t part, const struct scan *scan)
{
    uint64_t lines_before = my_part(file) < part ? file->lines : 0;
    require(peal_allreduce(&lines_before, 1, PEAL_UINT64, PEAL_ADD));
    char message[sizeof scan->cause + 32];
    snprintf(message, sizeof message, "line %" PRIu64 ": %s", lines_before + scan->cause_line,
             scan->cause);
    fail(file->path, my_part(file) != part ? NULL : scan->cause_line ? message : scan->cause);
}

static bool scan_files(struct reads *reads, bool everywhere, struct scan *scan)
{
    /* Failures are numbered by file and then by part, and the lowest bit is set for a wrong cut. */
    uint64_t pes = (uint64_t)peal_n_pes(), failure = UINT64_MAX;
    for (size_t i = 0; i < reads->count && failure == UINT64_MAX; i++) {
        struct read_file *file = &reads->files[i];
        if (file->everywhere != everywhere)
            continue;
        file->lines = 0;
        file->has_uracil = false;
        if (my_part(file) < file->parts)
            read_part(file, my_part(file), scan);
        if (scan->cause[0] || scan->wrong_cut)
            failure = (i * pes + my_part(file)) * 2 + scan->wrong_cut;
    }
    require(peal_allreduce(&failure, 1, PEAL_UINT64, PEAL_MIN));
    if (failure == UINT64_MAX)
        return true;
    struct read_file *file = &reads->files[failure / 2 / pes];
    if (failure % 2 == 0)
        report(file, failure / 2 % pes, scan);
    file->parts = 1;
    return false;
}

bool reads_scan(struct reads *reads, size_t k,
                void (*consume)(const uint8_t *codes, size_t count, void *user), void *user)
{
    /* A pipe can be read only once, so it waits until no cut can prove wrong. */
    struct scan scan = {.k = k, .consume = consume, .user = user};
    return scan_files(reads, true, &scan) && scan_files(reads, false, &scan);
}

void reads_close(struct reads *reads)
{
    uint64_t first = 0;
    while (first < reads->count && !reads->files[first].has_uracil)
        first++;
    require(peal_allreduce(&first, 1, PEAL_UINT64, PEAL_MIN));
    if (first < reads->count && peal_my_pe() == 0)
        fprintf(stderr, "kmers: %s: warning: U is skipped as N is; to count RNA, change U to T\n",
                reads->files[first].path);
    free(reads->files);
}
