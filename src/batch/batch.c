#include "batch/batch.h"

void batch_begin(struct batch_writer *writer, size_t capacity, size_t header_size)
{
    struct buffer *buffer = buffer_get(capacity);
    *writer = (struct batch_writer){
        .cursor = buffer->data + header_size, .end = buffer->data + capacity, .buffer = buffer};
}

/* Completes the open run's header, and returns where the next run would start. */
static unsigned char *close_run(struct batch_writer *writer)
{
    struct run *run = writer->run;
    unsigned char *end = writer->cursor;
    if (!run)
        return end;
    if (!writer->stride) {
        run->payload_size = (uint16_t)(end - ((unsigned char *)(run + 1) + sizeof(uint64_t)));
        while ((uintptr_t)end % 8)
            *end++ = 0; /* padding is sent, so it must not leak old data */
    }
    run->size = (uint32_t)(end - (unsigned char *)(run + 1));
    return end;
}

/* False unless `size` bytes fit after the run's header. */
static bool open_run(struct batch_writer *writer, struct run run, size_t stride, size_t size)
{
    if (round_up((uintptr_t)writer->cursor, 8) + sizeof run + size > (uintptr_t)writer->end)
        return false;
    writer->run = (struct run *)close_run(writer);
    *writer->run = run;
    writer->cursor = (unsigned char *)(writer->run + 1);
    writer->key = run.key;
    writer->stride = (uint32_t)stride;
    writer->payload_size = run.payload_size;
    return true;
}

bool batch_select(struct batch_writer *writer, uint64_t key, size_t words, size_t payload_size)
{
    if (writer->run && writer->key == key && writer->payload_size == payload_size)
        return batch_has_room(writer);
    size_t stride = record_size(words, payload_size);
    return open_run(writer, (struct run){key, 0, (uint16_t)payload_size, (uint16_t)words}, stride,
                    stride);
}

bool batch_open_ended(struct batch_writer *writer, uint64_t key, uint64_t word, size_t size)
{
    if (!open_run(writer, (struct run){.key = key, .words = 1}, 0, sizeof word + size))
        return false;
    memcpy(writer->cursor, &word, sizeof word);
    writer->cursor += sizeof word;
    return true;
}

struct buffer *batch_so_far(struct batch_writer *writer)
{
    writer->buffer->size = (uint32_t)(close_run(writer) - writer->buffer->data);
    return writer->buffer;
}

struct buffer *batch_finish(struct batch_writer *writer)
{
    struct buffer *batch = batch_so_far(writer);
    *writer = (struct batch_writer){0};
    return batch;
}

bool batch_next(struct batch_reader *reader, struct records *records)
{
    if (reader->end - reader->cursor < (ptrdiff_t)sizeof(struct run))
        return false;
    struct run *run = (struct run *)reader->cursor;
    size_t room = (size_t)(reader->end - reader->cursor) - sizeof *run;
    uint32_t stride = (uint32_t)record_size(run->words, run->payload_size);
    if (run->words < 1 || run->words > 3 || !run->size || run->size > room || run->size % stride)
        return false;
    *records = (struct records){run->key,   (uint64_t *)(run + 1), run->size / stride, stride / 8,
                                run->words, run->payload_size};
    reader->cursor += sizeof *run + run->size;
    return true;
}
