/* Each PE formats its own entries, and sends the text to PE 0 in a stream. So the dump may be a
 * pipe, and the hosts need no common file system. */
#include "dump.h"

#include "fail.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LONGEST_LINE (32 + 1 + 20 + 1)

/* Only PE 0 opens one. */
struct output {
    FILE *file;
    int error; /* the first errno */
    char target[PATH_MAX];
    char partial[PATH_MAX + 32]; /* the file's name until it is whole; empty for a pipe or device */
};

struct lines {
    peal_stream stream;
    peal_type count_type;
    size_t k, size;
    char text[PEAL_MAX_PAYLOAD];
};

static bool is_same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static void note(struct output *output, bool succeeded)
{
    if (!succeeded && !output->error)
        output->error = errno;
}

static void output_open(struct output *output, const char *path)
{
    struct stat old, standard;
    bool exists = stat(path, &old) == 0;
    if (strcmp(path, "-") == 0 ||
        (exists && fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&old, &standard))) {
        output->file = stdout;
    } else if (exists && !S_ISREG(old.st_mode)) {
        output->file = fopen(path, "w");
    } else if (exists ? access(path, W_OK) == 0 && realpath(path, output->target)
                      : errno == ENOENT && *path) {
        if (!exists)
            snprintf(output->target, sizeof output->target, "%s", path);
        snprintf(output->partial, sizeof output->partial, "%s.partial-%d", output->target,
                 (int)getpid());
        output->file = fopen(output->partial, "wx");
        if (output->file && exists)
            fchmod(fileno(output->file), old.st_mode & 0777); /* not every file system has modes */
    }
    note(output, output->file != NULL);
}

static void output_close(struct output *output, bool keep)
{
    if (!output->file)
        return;
    note(output, (output->file == stdout ? fflush(stdout) : fclose(output->file)) == 0);
    if (output->partial[0] && keep && !output->error)
        note(output, rename(output->partial, output->target) == 0);
    if (output->partial[0] && (!keep || output->error))
        unlink(output->partial);
}

static const char *find_obstacle(const char *path, char *const *inputs, size_t input_count)
{
    struct stat old, input;
    bool exists = stat(path, &old) == 0;
    if (exists && S_ISFIFO(old.st_mode)) /* closing it would end its reader's input */
        return access(path, W_OK) == 0 ? NULL : strerror(errno);
    for (size_t i = 0; exists && S_ISREG(old.st_mode) && i < input_count; i++) {
        int result =
            strcmp(inputs[i], "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(inputs[i], &input);
        if (result == 0 && is_same_file(&old, &input))
            return "the dump would replace an input";
    }
    struct output output = {0};
    output_open(&output, path);
    output_close(&output, false);
    return output.error ? strerror(output.error) : NULL;
}

void dump_check(const char *path, char *const *inputs, size_t input_count)
{
    fail_with_pe_0(path, peal_my_pe() == 0 ? find_obstacle(path, inputs, input_count) : NULL);
}

static void write_text(const peal_items *items)
{
    struct output *output = items->user;
    const char *text = (const char *)items->items + items->offsets[0];
    size_t size = items->offsets[items->count] - items->offsets[0];
    if (!output->error)
        note(output, fwrite(text, 1, size, output->file) == size);
}

static void send_lines(struct lines *lines)
{
    require_here(peal_stream_send(0, lines->stream, 0, lines->text, lines->size));
    lines->size = 0;
}

static void add_line(const peal_map_entry *entry, void *user)
{
    struct lines *lines = user;
    if (lines->size + LONGEST_LINE > sizeof lines->text)
        send_lines(lines);
    char *line = lines->text + lines->size;
    size_t k = lines->k, digits = 1;
    uint64_t kmer, count = count_of(entry, lines->count_type);
    memcpy(&kmer, entry->key, sizeof kmer);
    for (size_t i = k; i-- > 0; kmer >>= 2)
        line[i] = "ACGT"[kmer & 3];
    line[k] = ' ';
    for (uint64_t rest = count; rest >= 10; rest /= 10)
        digits++;
    for (size_t i = digits; i > 0; i--, count /= 10)
        line[k + i] = (char)('0' + count % 10);
    line[k + digits + 1] = '\n';
    lines->size += k + digits + 2;
}

void dump_write(const char *path, peal_map map, peal_type count_type, size_t k)
{
    struct output output = {0};
    struct lines lines = {.count_type = count_type, .k = k};
    peal_stream_options options = {.size = sizeof options,
                                   .item_size = PEAL_VARIABLE_SIZE,
                                   .handler = write_text,
                                   .user = &output};
    if (peal_my_pe() == 0) {
        /* A write then fails with a cause, where the signal would end the PE. */
        signal(SIGPIPE, SIG_IGN);
        signal(SIGXFSZ, SIG_IGN);
        output_open(&output, path);
    }
    peal_status status = peal_stream_create(&options, &lines.stream);
    if (status == PEAL_OK)
        status = peal_map_for_each(map, add_line, &lines);
    if (status == PEAL_OK) {
        send_lines(&lines);
        status = peal_stream_destroy(lines.stream);
    }
    output_close(&output, status == PEAL_OK);
    output.error =
        status == PEAL_OK ? output.error : ECANCELED; /* so that nothing more is written */
    require(status);
    fail_with_pe_0(path, output.error ? strerror(output.error) : NULL);
}
