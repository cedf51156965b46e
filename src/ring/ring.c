#include "ring/ring.h"

void *ring_make_room(struct ring_end *writer, size_t size)
{
    size_t span = ring_span(size), to_edge = ring_to_edge(writer);
    if (span > to_edge) {
        if (!ring_has_bytes(writer, to_edge))
            return NULL;
        ring_publish(writer, to_edge - RING_HEADER, RING_PADDING);
    }
    if (!ring_has_bytes(writer, span))
        return NULL;
    writer->limit =
        size_min(writer->consumed + writer->capacity, writer->position + ring_to_edge(writer));
    return ring_header_at(writer, writer->position) + 1;
}
