/* Reads plain and gzipped files. It calls inflate itself, because gzread takes anything but a whole
 * gzip header after a member for the end of the file, and so would hide a loss of data. */
#include "input.h"

#include <errno.h>
#include <string.h>

static size_t read_file(struct input *input, void *bytes, size_t size)
{
    size_t count = fread(bytes, 1, size, input->file);
    if (ferror(input->file))
        input->cause = strerror(errno);
    return count;
}

static bool read_ahead(struct input *input, size_t size)
{
    input->stream.next_in = input->ahead;
    input->stream.avail_in = (uInt)read_file(input, input->ahead, size);
    return input->stream.avail_in > 0;
}

void input_open(struct input *input, const char *path, uint64_t offset)
{
    *input = (struct input){.file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb")};
    if (!input->file || (offset && fseeko(input->file, (off_t)offset, SEEK_SET) != 0)) {
        input->cause = strerror(errno);
    } else if (!offset && read_ahead(input, 2) && memcmp(input->ahead, "\x1f\x8b", 2) == 0) {
        input->is_gzip = true;
        if (inflateInit2(&input->stream, 16 + MAX_WBITS) != Z_OK)
            input->cause = strerror(ENOMEM);
    }
}

static void start_member(struct input *input)
{
    inflateReset(&input->stream);
    memset(input->extra, 0, sizeof input->extra);
    input->header = (gz_header){.extra = input->extra, .extra_max = sizeof input->extra};
    inflateGetHeader(&input->stream, &input->header);
    input->in_member = true;
}

static void inflate_some(struct input *input)
{
    z_stream *stream = &input->stream;
    int result = inflate(stream, Z_NO_FLUSH);
    if (result == Z_STREAM_END) {
        /* bgzip marks its members, and ends with an empty one so that a cut between two shows. */
        input->lacks_last_block = memcmp(input->extra, "BC", 2) == 0 && stream->total_out > 0;
        input->in_member = false;
    } else if (result != Z_OK) {
        snprintf(input->message, sizeof input->message, "damaged gzip data: %s",
                 stream->msg ? stream->msg : zError(result));
        input->cause = input->message;
    }
}

static size_t read_gzip(struct input *input, char *bytes, size_t size)
{
    z_stream *stream = &input->stream;
    stream->next_out = (Bytef *)bytes;
    stream->avail_out = (uInt)size;
    while (stream->avail_out && !input->cause) {
        if (!stream->avail_in && !read_ahead(input, sizeof input->ahead)) {
            if (!input->cause && input->in_member)
                input->cause = "truncated: the gzip stream ends early";
            else if (!input->cause && input->lacks_last_block)
                input->cause = "truncated: bgzip's end-of-file block is missing";
            break;
        }
        if (input->in_member) {
            inflate_some(input);
        } else if (*stream->next_in == 0) { /* padding, which gzip allows too */
            stream->next_in++;
            stream->avail_in--;
        } else {
            start_member(input);
        }
    }
    return size - stream->avail_out;
}

size_t input_read(struct input *input, char *bytes, size_t size)
{
    if (input->cause)
        return 0;
    if (input->is_gzip)
        return read_gzip(input, bytes, size);
    size_t count = 0;
    for (; count < size && input->stream.avail_in; input->stream.avail_in--)
        bytes[count++] = (char)*input->stream.next_in++;
    return count + read_file(input, bytes + count, size - count);
}

void input_close(struct input *input)
{
    if (input->is_gzip)
        inflateEnd(&input->stream);
    if (input->file && input->file != stdin)
        fclose(input->file);
}
