#include "batch/batch.h"

void batch_begin(struct batch_writer *writer, size_t capacity, size_t header_size)
{
    struct buffer *buffer = buffer_get(capacity);
    *writer = (struct batch_writer){
        .cursor = buffer->data + header_size, .end = buffer->data + capacity, .buffer = buffer};
}

static void close_run(struct batch_writer *writer)
{
    if (writer->run)
        writer->run->size = (uint32_t)(writer->cursor - (unsigned char *)(writer->run + 1));
}

bool batch_select(struct batch_writer *writer, uint64_t key, size_t words, size_t payload_size)
{
    size_t room = (uintptr_t)writer->end - (uintptr_t)writer->cursor;
    if (writer->run && writer->key == key && writer->payload_size == payload_size)
        return room >= writer->stride;
    size_t stride = record_size(words, payload_size);
    if (room < sizeof(struct run) + stride)
        return false;
    close_run(writer);
    writer->run = (struct run *)writer->cursor;
    *writer->run = (struct run){key, 0, (uint16_t)payload_size, (uint16_t)words};
    writer->cursor += sizeof(struct run);
    writer->key = key;
    writer->stride = (uint32_t)stride;
    writer->payload_size = (uint32_t)payload_size;
    return true;
}

struct buffer *batch_so_far(struct batch_writer *writer)
{
    close_run(writer);
    writer->buffer->size = (uint32_t)(writer->cursor - writer->buffer->data);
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
