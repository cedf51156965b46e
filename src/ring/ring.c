#include "ring/ring.h"

/* Fills the ring to its edge, so that the next message lies in one piece. */
bool ring_pad(struct ring_end *writer)
{
    size_t to_edge = ring_to_edge(writer);
    if (!ring_has_bytes(writer, to_edge))
        return false;
    ring_publish(writer, to_edge - RING_HEADER, RING_PADDING);
    return true;
}
